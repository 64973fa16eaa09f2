//! Generators of data and priors, which favour the hard cases.

use bayes_gwas::{Counts, Effect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A seeded run. Setting `PROPTEST_CASES` makes it longer.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub fn log_uniform(low: f64, high: f64) -> impl Strategy<Value = f64> + Clone {
    (low.ln()..high.ln()).prop_map(f64::exp)
}

/// τ, ν and k.
pub fn prior() -> impl Strategy<Value = (f64, f64, f64)> {
    let k = prop_oneof![2 => Just(1.0), 3 => log_uniform(0.5, 4.0), 1 => log_uniform(0.1, 30.0)];
    let nu = prop_oneof![5 => log_uniform(0.5, 20.0), 1 => log_uniform(0.1, 200.0)];
    (log_uniform(1e-6, 10.0), nu, k)
}

/// Tables of up to 2,000,000 alleles a group, whose rates are close or unrelated.
pub fn table() -> impl Strategy<Value = Counts> {
    let total = prop_oneof![1 => Just(0.0), 30 => log_uniform(1.0, 2e6)];
    let totals = prop_oneof![total.clone().prop_map(|n| [n, n]), [total.clone(), total]];
    let rate = || {
        let rare = log_uniform(1e-6, 0.1);
        prop_oneof![1 => Just(0.0), 1 => Just(1.0), 4 => 0.0..1.0, 3 => rare.clone(), 1 => rare.prop_map(|p| 1.0 - p)]
    };
    let noise = prop::option::weighted(0.6, -12.0..12.0);
    (totals, rate(), rate(), noise).prop_map(
        |(totals, p0, p1, noise): (_, f64, f64, Option<f64>)| {
            let [n0, n1] = totals.map(f64::round);
            let error = (p0 * (1.0 - p0) / (n0.min(n1) + 1.0)).sqrt();
            let p1 = noise.map_or(p1, |z| (p0 + z * error).clamp(0.0, 1.0));
            Counts::new((p1 * n1).round() as u32, n1 as u32, (p0 * n0).round() as u32, n0 as u32)
                .unwrap()
        },
    )
}

pub fn z() -> impl Strategy<Value = f64> {
    prop_oneof![2 => -3.0..3.0, 3 => -20.0..20.0, 1 => log_uniform(10.0, 999_000.0)]
}

pub fn effect() -> impl Strategy<Value = Effect> {
    (z(), log_uniform(1e-4, 10.0)).prop_map(|(z, error)| Effect::new(z * error, error).unwrap())
}
