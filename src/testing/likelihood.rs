//! The laws of every marginal likelihood.

use std::fmt::Debug;

use super::{Violation, ensure};
use crate::data::{Counts, Effect, StandardizedDifference};
use crate::likelihood::MarginalLikelihood;

/// How far from 1 a total probability may be.
const TOLERANCE: f64 = 1e-5;

const EXTREME_Z: [f64; 7] = [-1e6, -40.0, -1.0, 0.0, 1e-9, 900.0, 1e6];

const VALID: &str = "the check's own data are valid";

/// Checks that a likelihood for counts sums to 1 over all tables of several sizes, and passes
/// [`check_batch`] on empty, monomorphic, separated and very large tables.
///
/// ```
/// bayes_gwas::testing::check_count_likelihood(&bayes_gwas::LocalBeta::default())?;
/// # Ok::<(), bayes_gwas::testing::Violation>(())
/// ```
///
/// # Errors
/// The first law that is broken.
pub fn check_count_likelihood(
    likelihood: &impl MarginalLikelihood<Counts>,
) -> Result<(), Violation> {
    for (cases, controls) in [(0, 3), (1, 1), (5, 5), (4, 23)] {
        let row = |s1| (0..=controls).map(move |s0| Counts::new(s1, cases, s0, controls));
        let tables: Vec<Counts> = (0..=cases).flat_map(row).map(|t| t.expect(VALID)).collect();
        check_sums_to_one(likelihood, &tables)?;
    }
    let groups = [(0, 0), (0, 5), (5, 5), (70, 300), (1, 1_000_000), (400_000, 1_000_000)];
    let tables =
        groups.map(|(s1, n1)| groups.map(|(s0, n0)| Counts::new(s1, n1, s0, n0).expect(VALID)));
    check_batch(likelihood, tables.as_flattened())
}

/// Checks that a likelihood for effects integrates to 1 over the estimate, at standard errors of
/// ⅛ and 1, and passes [`check_batch`] up to |z| = 10⁶.
///
/// # Errors
/// The first law that is broken.
pub fn check_effect_likelihood(
    likelihood: &impl MarginalLikelihood<Effect>,
) -> Result<(), Violation> {
    [0.125, 1.0].into_iter().try_for_each(|error| {
        check_density(likelihood, error, |z| Effect::new(z * error, error).expect(VALID))
    })
}

/// Checks that a likelihood for standardized differences integrates to 1 over y, at sizes of 10 and
/// 400, and passes [`check_batch`] up to |y| = 10⁶.
///
/// # Errors
/// The first law that is broken.
pub fn check_difference_likelihood(
    likelihood: &impl MarginalLikelihood<StandardizedDifference>,
) -> Result<(), Violation> {
    [10.0, 400.0].into_iter().try_for_each(|size| {
        check_density(likelihood, 1.0, |y| StandardizedDifference::new(y, size).expect(VALID))
    })
}

/// Checks that the probabilities of `outcomes` sum to 1, and [`check_batch`] on them.
///
/// For discrete data of your own type, list every outcome of one small study.
///
/// # Errors
/// The first law that is broken.
pub fn check_sums_to_one<Data: Debug + Sync>(
    likelihood: &impl MarginalLikelihood<Data>,
    outcomes: &[Data],
) -> Result<(), Violation> {
    let total: f64 = checked_values(likelihood, outcomes)?.iter().map(|value| value.exp()).sum();
    ensure((total - 1.0).abs() <= TOLERANCE, "probabilities sum to 1", || {
        format!("the {} outcomes up to {:?} sum to {total}", outcomes.len(), outcomes.last())
    })
}

/// Checks that every value is finite, and that `ln_marginals` agrees with `ln_marginal` within
/// 1e-6 + 1e-9 · |value|.
///
/// # Errors
/// The first law that is broken.
pub fn check_batch<Data: Debug + Sync>(
    likelihood: &impl MarginalLikelihood<Data>,
    data: &[Data],
) -> Result<(), Violation> {
    checked_values(likelihood, data).map(drop)
}

fn checked_values<Data: Debug + Sync>(
    likelihood: &impl MarginalLikelihood<Data>,
    data: &[Data],
) -> Result<Vec<f64>, Violation> {
    const AGREES: &str = "a batch equals its markers taken singly";
    let batch = likelihood.ln_marginals(data);
    ensure(batch.len() == data.len(), AGREES, || {
        format!("{} markers give {} values", data.len(), batch.len())
    })?;
    for (marker, together) in data.iter().zip(&batch) {
        let alone = likelihood.ln_marginal(marker);
        ensure(alone.is_finite(), "every value is finite", || format!("{marker:?} gives {alone}"))?;
        ensure((together - alone).abs() <= 1e-6 + 1e-9 * alone.abs(), AGREES, || {
            format!("{marker:?} gives {together} in a batch and {alone} alone")
        })?;
    }
    Ok(batch)
}

/// Checks a density over `unit` · z, where `observe` makes the data from z.
fn check_density<Data: Debug + Sync>(
    likelihood: &impl MarginalLikelihood<Data>,
    unit: f64,
    observe: impl Fn(f64) -> Data,
) -> Result<(), Violation> {
    // With z = 10 sinh t, nodes are under 1 apart out to |z| = 300, and reach nearly 10⁶.
    const STEP: f64 = 0.003;
    const LAST: i32 = 4000;
    check_batch(likelihood, &EXTREME_Z.map(&observe))?;
    let nodes = (-LAST..=LAST).map(|node| f64::from(node) * STEP);
    let data: Vec<Data> = nodes.clone().map(|t| observe(10.0 * t.sinh())).collect();
    let masses: Vec<f64> = (nodes.zip(checked_values(likelihood, &data)?))
        .map(|(t, ln_density)| ln_density.exp() * unit * 10.0 * t.cosh() * STEP)
        .collect();
    // A polynomial tail in z is a geometric series in t.
    let tail =
        |last: f64, before: f64| if last < before { last * last / (before - last) } else { 0.0 };
    let end = masses.len() - 1;
    let total = masses.iter().sum::<f64>()
        + tail(masses[0], masses[1])
        + tail(masses[end], masses[end - 1]);
    ensure((total - 1.0).abs() <= TOLERANCE, "the density integrates to 1", || {
        format!("over data like {:?} it integrates to {total}", observe(1.0))
    })
}
