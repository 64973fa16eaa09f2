//! Symmetries and orderings of the Bayes factors.

use bayes_gwas::{
    BayesianMixtureGamma, Counts, Effect, IntervalNull, InverseMoment, LocalBeta, LocalNormal,
    MarginalLikelihood, NonLocalNormal, NonLocalProbit, Null, StandardizedDifference,
};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Gamma};

use crate::strategies::{effect, log_uniform, prior, seeded, table, z};
use crate::{assert_close, ln_bayes_factor};

/// The table with its groups swapped, and with its alleles swapped.
fn mirrored(table: Counts) -> [Counts; 2] {
    let (s1, n1) = (table.case_count(), table.case_total());
    let (s0, n0) = (table.control_count(), table.control_total());
    [Counts::new(s0, n0, s1, n1).unwrap(), Counts::new(n1 - s1, n1, n0 - s0, n0).unwrap()]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn swapping_alleles_or_groups_changes_no_bayes_factor(
        table in table(),
        (tau, nu, k) in prior(),
        shape in log_uniform(0.1, 100.0),
    ) {
        let non_local = NonLocalProbit::new(tau, nu, k).unwrap();
        let local = LocalBeta::new(shape, shape).unwrap();
        let bayes_factors = |table: Counts| {
            let wei = StandardizedDifference::from_counts(&table)
                .map_or(0.0, |y| ln_bayes_factor(&BayesianMixtureGamma::default(), &y));
            [ln_bayes_factor(&non_local, &table), ln_bayes_factor(&local, &table), wei]
        };
        let expected = bayes_factors(table);
        for swapped in mirrored(table) {
            for (found, expected) in bayes_factors(swapped).into_iter().zip(expected) {
                assert_close(found, expected, swapped);
            }
        }
    }

    #[test]
    fn normal_bayes_factors_ignore_the_sign_and_rise_with_z(
        effect in effect(),
        (tau, nu, k) in prior(),
        shrinkage in 0.0..0.99,
    ) {
        let (non_local, local) = (NonLocalNormal::new(tau, nu, k).unwrap(), LocalNormal::new(tau).unwrap());
        for likelihood in [&non_local as &dyn MarginalLikelihood<Effect>, &local] {
            let [whole, flipped, shrunk] = [1.0, -1.0, shrinkage].map(|factor| {
                let effect = Effect::new(factor * effect.estimate(), effect.standard_error()).unwrap();
                likelihood.ln_marginal(&effect) - Null.ln_marginal(&effect)
            });
            prop_assert_eq!(whole, flipped);
            prop_assert!(shrunk <= whole + 1e-6 + 1e-9 * whole.abs());
        }
    }

    #[test]
    fn an_inflation_of_one_changes_nothing(table in table(), (tau, nu, k) in prior()) {
        let tempered = table.tempered(1.0).unwrap();
        let (local, non_local) = (LocalBeta::default(), NonLocalProbit::new(tau, nu, k).unwrap());
        prop_assert_eq!(Null.ln_marginal(&tempered), Null.ln_marginal(&table));
        prop_assert_eq!(local.ln_marginal(&tempered), local.ln_marginal(&table));
        prop_assert_eq!(non_local.ln_marginal(&tempered), non_local.ln_marginal(&table));
    }

    #[test]
    fn an_inflation_of_two_halves_the_counts(table in table(), (tau, nu, k) in prior()) {
        let [s1, n1, s0, n0] =
            [table.case_count(), table.case_total(), table.control_count(), table.control_total()];
        let tempered = Counts::new(2 * s1, 2 * n1, 2 * s0, 2 * n0).unwrap().tempered(2.0).unwrap();
        let (local, non_local) = (LocalBeta::default(), NonLocalProbit::new(tau, nu, k).unwrap());
        assert_close(ln_bayes_factor(&local, &tempered), ln_bayes_factor(&local, &table), table);
        assert_close(ln_bayes_factor(&non_local, &tempered), ln_bayes_factor(&non_local, &table), table);
    }

    #[test]
    fn the_interval_null_and_the_alternative_make_one_wider_interval(
        y in z(),
        size in log_uniform(1.0, 1e7),
        t in log_uniform(1e-8, 0.5),
        ratio in 1.001..100.0,
    ) {
        let marker = StandardizedDifference::new(y, size).unwrap();
        let inner = IntervalNull::new(t).unwrap().ln_marginal(&marker) - f64::ln(ratio);
        let outer = BayesianMixtureGamma::new(t, t * ratio).unwrap().ln_marginal(&marker)
            + f64::ln(1.0 - 1.0 / ratio);
        let mixed = inner.max(outer) + (-(inner - outer).abs()).exp().ln_1p();
        assert_close(IntervalNull::new(t * ratio).unwrap().ln_marginal(&marker), mixed, marker);
        prop_assert_eq!(IntervalNull::new(0.0).unwrap().ln_marginal(&marker), Null.ln_marginal(&marker));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_dense_batch_of_effects_equals_single_calls_on_any_number_of_threads(
        (tau, nu, k) in prior(),
        error in log_uniform(1e-3, 1.0),
        largest_z in log_uniform(1.0, 30.0),
    ) {
        let likelihood = NonLocalNormal::new(tau, nu, k).unwrap();
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut draw = || {
            let error = error * rng.random_range(1.0..1.6);
            Effect::new(error * largest_z * rng.random_range(-1.0..1.0_f64).powi(3), error).unwrap()
        };
        let effects: Vec<Effect> = (0..40_000).map(|_| draw()).collect();
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| likelihood.ln_marginals(&effects))
        });
        prop_assert!(one == three);
        for (effect, found) in effects.iter().zip(one).step_by(7) {
            assert_close(found, likelihood.ln_marginal(effect), effect);
        }
    }

    #[test]
    fn a_batch_of_repeated_tables_equals_single_calls(
        tables in prop::collection::vec(table(), 0..6),
        (tau, nu, k) in prior(),
    ) {
        let likelihood = NonLocalProbit::new(tau, nu, k).unwrap();
        let at = |inflation| tables.iter().map(move |table| table.tempered(inflation).unwrap());
        let batch: Vec<_> = at(1.0).chain(at(1.3)).chain(at(1.0).rev()).collect();
        let singly: Vec<f64> = batch.iter().map(|table| likelihood.ln_marginal(table)).collect();
        prop_assert_eq!(likelihood.ln_marginals(&batch), singly);
    }

    #[test]
    fn inverse_moment_draws_follow_its_density((tau, nu, k) in prior()) {
        let prior = InverseMoment::new(tau, nu, k).unwrap();
        let gamma = Gamma::new(0.5 * nu / k, 1.0).unwrap();
        // Near zero the Gamma's distribution function is its leading power.
        let cdf = |x: f64| {
            let (shape, ln_y) = (0.5 * nu / k, k * (tau.ln() - 2.0 * x.abs().ln()));
            let power = (shape * ln_y - libm::lgamma(shape + 1.0)).exp();
            0.5 + 0.5 * x.signum() * (1.0 - if ln_y < -20.0 { power } else { gamma.cdf(ln_y.exp()) })
        };
        let mut draws: Vec<f64> = ChaCha8Rng::seed_from_u64(1).sample_iter(prior).take(10_000).collect();
        draws.sort_by(f64::total_cmp);
        for (rank, &draw) in draws.iter().enumerate() {
            // Kolmogorov's bound, which exact draws break with probability 3e-8.
            prop_assert!((cdf(draw) - rank as f64 / 1e4).abs() < 0.03);
        }
        let (mode, step) = (prior.mode(), 1e-4 * prior.mode());
        let slope = (cdf(draws[7500] * 1.00001) - cdf(draws[7500] * 0.99999)) / (2e-5 * draws[7500]);
        prop_assert!((prior.ln_density(-draws[7500]) - slope.ln()).abs() < 1e-4);
        prop_assert!(prior.ln_density(mode) > prior.ln_density(mode - step).max(prior.ln_density(mode + step)));
    }
}
