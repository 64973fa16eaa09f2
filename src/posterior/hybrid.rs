use crate::data::Labels;
use crate::error::Result;
use crate::evidence::{BayesFactors, Covariates, Evidence, Levels, Prepared, Weights};
use crate::math::normal;
use crate::math::optimize::maximize_between;
use crate::posterior::{Estimate, rank};

/// Points on the grid over which the posterior of λ is integrated.
const GRID: usize = 2000;

/// Wei's hybrid procedure: estimate the proportion λ of associated markers, then take that many
/// in order of Bayes factor.
///
/// λ has a uniform prior, so its posterior is that of π under [`Joint`](crate::Joint), weights
/// included. It is integrated numerically, without sampling.
///
/// ```
/// use bayes_gwas::{BayesFactors, Hybrid, Weights};
///
/// let ln_bf = (0..1000).map(|j| if j < 10 { 20.0 } else { -5.0 }).collect();
/// let hybrid = Hybrid::new(BayesFactors::from_ln(ln_bf)?, Weights::Independent)?;
/// assert_eq!(hybrid.candidates.len(), 10);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hybrid {
    /// The posterior mode λ̂, which Wei calls the global estimate.
    pub mode: f64,
    /// The posterior of λ, with its 95% interval.
    pub proportion: Estimate,
    /// The M·λ̂ markers with the largest Bayes factors, largest first.
    pub candidates: Vec<usize>,
    /// The markers with a Bayes factor above 100, largest first.
    pub decisive: Vec<usize>,
}

impl Hybrid {
    /// Runs the procedure.
    ///
    /// # Errors
    /// If the weights are out of range, or differ in number from the Bayes factors.
    pub fn new(bayes_factors: BayesFactors, weights: Weights) -> Result<Self> {
        let one_gene = Labels::from_indices(bayes_factors.ln().iter().map(|_| Some(0)), &[""]);
        let evidence = &Evidence::new(bayes_factors, one_gene, weights)?;
        let prepared = Prepared::new(evidence, &Covariates::default())?;
        let data = prepared.view();
        // In terms of the probit of λ. The likelihood is log-concave in λ, so it has one peak.
        let ln_likelihood = |level| data.total(Levels::Shared(level));
        let ln_density = |level| ln_likelihood(level) + normal::ln_pdf(level);
        let peak = maximize_between(-8.0, 8.0, ln_density);
        let top = ln_density(peak);
        let [low, high] = [-1.0, 1.0].map(|side: f64| {
            let reaches = (0..16).map(|doublings| peak + side * 0.001 * 2_f64.powi(doublings));
            reaches.into_iter().find(|&level| ln_density(level) < top - 20.0).unwrap_or(peak)
        });

        let step = (high - low) / GRID as f64;
        let middle = |cell: usize| low + step * (cell as f64 + 0.5);
        let masses: Vec<_> = (0..GRID).map(|cell| (ln_density(middle(cell)) - top).exp()).collect();
        let total: f64 = masses.iter().sum();
        let mean =
            (0..GRID).map(|cell| masses[cell] * normal::cdf(middle(cell))).sum::<f64>() / total;
        let proportion = Estimate::from_quantiles(mean, 0.95, |share| {
            let (mut wanted, mut cell) = (share * total, 0);
            while wanted > masses[cell] {
                (wanted, cell) = (wanted - masses[cell], cell + 1);
            }
            normal::cdf(low + step * (cell as f64 + wanted / masses[cell]))
        });
        let mode = normal::cdf(maximize_between(low, high, ln_likelihood));

        let ln_bf = evidence.ln_bayes_factors();
        let ranked = rank(ln_bf);
        let candidates = ranked[..(mode * ranked.len() as f64).round() as usize].to_vec();
        let decisive =
            ranked.into_iter().take_while(|&marker| ln_bf[marker] > 100_f64.ln()).collect();
        Ok(Self { mode, proportion, candidates, decisive })
    }
}
