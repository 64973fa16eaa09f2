//! The non-local likelihoods against slow integrals that share no code with the crate.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use bayes_gwas::{Counts, Effect, MarginalLikelihood, NonLocalNormal, NonLocalProbit};
use proptest::prelude::*;

use crate::assert_close;
use crate::strategies::{effect, prior, seeded, table};

fn ln_pdf(x: f64) -> f64 {
    -0.5 * (x * x + TAU.ln())
}

fn ln_cdf(x: f64) -> f64 {
    match x {
        ..-35.0 => {
            ln_pdf(x) - (-x).ln() + (-x.powi(-2) + 3.0 * x.powi(-4) - 15.0 * x.powi(-6)).ln_1p()
        }
        ..0.0 => (0.5 * libm::erfc(-x * FRAC_1_SQRT_2)).ln(),
        _ => (-0.5 * libm::erfc(x * FRAC_1_SQRT_2)).ln_1p(),
    }
}

fn ln_sum(values: &[f64]) -> f64 {
    let top = values.iter().copied().fold(f64::MIN, f64::max);
    top + values.iter().map(|value| (value - top).exp()).sum::<f64>().ln()
}

/// ln ∫ exp(f), by zooming in on where f is within 40 of its top until that fills the grid.
fn ln_integral(f: impl Fn(f64) -> f64, [mut low, mut high]: [f64; 2], cells: usize) -> f64 {
    loop {
        let step = (high - low) / cells as f64;
        let values: Vec<f64> = (0..=cells).map(|i| f(low + i as f64 * step)).collect();
        let top = values.iter().copied().fold(f64::MIN, f64::max);
        let is_live = |value: &f64| *value >= top - 40.0 - 1e-12 * top.abs();
        let first = values.iter().position(is_live).unwrap().saturating_sub(1);
        let last = cells.min(values.iter().rposition(is_live).unwrap() + 1);
        if 2 * (last - first) > cells {
            return ln_sum(&values) + step.ln();
        }
        (low, high) = (low + first as f64 * step, low + last as f64 * step);
    }
}

/// ln ∫ likelihood × prior, over effects whose size is below exp(`ln_largest`).
fn over_effects(
    ln_likelihood: impl Fn(f64) -> f64,
    (tau, nu, k): (f64, f64, f64),
    ln_largest: f64,
    cells: usize,
) -> f64 {
    let ln_constant = k.ln() + 0.5 * nu * tau.ln() - libm::lgamma(0.5 * nu / k);
    let ln_prior = |u: f64| ln_constant - nu * u - (k * (tau.ln() - 2.0 * u)).exp();
    ln_sum(&[-1.0, 1.0].map(|sign: f64| {
        ln_integral(|u| ln_likelihood(sign * u.exp()) + ln_prior(u), [-70.0, ln_largest], cells)
    }))
}

fn slow_probit(table: Counts, power: f64, prior: (f64, f64, f64)) -> f64 {
    let ln_binomial = |count: u32, total: u32| {
        let (s, f) = (f64::from(count), f64::from(total - count));
        let ln_choose = libm::lgamma(s + f + 1.0) - libm::lgamma(s + 1.0) - libm::lgamma(f + 1.0);
        move |x: f64| power * (ln_choose + s * ln_cdf(x) + f * ln_cdf(-x))
    };
    let controls = ln_binomial(table.control_count(), table.control_total());
    let cases = ln_binomial(table.case_count(), table.case_total());
    let ln_likelihood = |effect: f64| {
        // By 100, the likelihood is either at its limit or nothing.
        let effect = effect.clamp(-100.0, 100.0);
        ln_integral(|x| ln_pdf(x) + controls(x - effect) + cases(x + effect), [-120.0, 120.0], 120)
    };
    let cells = 400.0 * prior.2.max(1.0) / prior.1.min(1.0);
    over_effects(ln_likelihood, prior, 5.0 + 25.0 / prior.1, cells as usize)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn non_local_probit_equals_a_slow_integral(
        table in table(),
        prior in prior(),
        inflation in prop_oneof![Just(1.0), 1.0..3.0],
    ) {
        let likelihood = NonLocalProbit::new(prior.0, prior.1, prior.2).unwrap();
        let found = likelihood.ln_marginal(&table.tempered(inflation).unwrap());
        assert_close(found, slow_probit(table, 1.0 / inflation, prior), (table, prior, inflation));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn non_local_normal_equals_a_slow_integral(effect in effect(), prior in prior()) {
        let found = NonLocalNormal::new(prior.0, prior.1, prior.2).unwrap().ln_marginal(&effect);
        let error = effect.standard_error();
        let ln_likelihood = |x: f64| ln_pdf((effect.estimate() - x) / error) - error.ln();
        assert_close(found, over_effects(ln_likelihood, prior, 20.0, 8000), (effect, prior));
    }
}

#[test]
fn both_modes_on_one_side_are_counted() {
    // As z rises, the mass moves from the prior's mode to the likelihood's.
    for prior in [(1e-6, 4.0, 1.0), (1e-6, 20.0, 2.0)] {
        let likelihood = NonLocalNormal::new(prior.0, prior.1, prior.2).unwrap();
        for z in (20..100).map(|quarters| 0.25 * f64::from(quarters)) {
            let found = likelihood.ln_marginal(&Effect::from_z(z).unwrap());
            assert_close(found, over_effects(|x| ln_pdf(z - x), prior, 6.0, 4000), (z, prior));
        }
    }
}
