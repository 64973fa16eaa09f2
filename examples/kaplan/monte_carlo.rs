//! The paper's Monte Carlo marginal likelihood (section 3.1), to show what its noise costs.

use bayes_gwas::{BayesFactors, Counts, InverseMoment, MarginalLikelihood, Null, Result};
use nalgebra::DMatrix;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use statrs::function::factorial::ln_binomial;

const DRAWS: usize = 1000;
const PEOPLE: usize = 100;

/// Averages the likelihood of every table of 100 cases and 100 controls over draws from the prior.
pub fn bayes_factors(
    prior: InverseMoment,
    counts: &[Counts],
    rng: &mut impl Rng,
) -> Result<BayesFactors> {
    let draws: Vec<(f64, f64)> =
        (0..DRAWS).map(|_| (rng.sample(StandardNormal), rng.sample(prior))).collect();
    let ln_ways: Vec<_> = (0..=PEOPLE as u64).map(|k| ln_binomial(PEOPLE as u64, k)).collect();
    let [cases, controls] = [1.0, -1.0].map(|side| {
        let ln_rates = |(middle, effect): &(f64, f64)| {
            let x = (middle + side * effect) * std::f64::consts::FRAC_1_SQRT_2;
            [-x, x].map(|x| (0.5 * libm::erfc(x)).max(f64::MIN_POSITIVE).ln())
        };
        let ln_rates: Vec<_> = draws.iter().map(ln_rates).collect();
        DMatrix::from_fn(PEOPLE + 1, DRAWS, |k, draw| {
            let [with, without] = ln_rates[draw];
            (ln_ways[k] + k as f64 * with + (PEOPLE - k) as f64 * without).max(-300.0).exp()
        })
    });
    let marginals = cases * controls.transpose() / DRAWS as f64;
    let ln_bf = |table: &Counts| {
        let place = (table.case_count() as usize, table.control_count() as usize);
        marginals[place].ln() - Null.ln_marginal(table)
    };
    BayesFactors::from_ln(counts.iter().map(ln_bf).collect())
}
