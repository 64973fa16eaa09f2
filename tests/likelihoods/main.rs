//! The specification of the marginal likelihoods.

mod accuracy;
mod inputs;
#[cfg(feature = "testing")]
mod kit;
mod laws;
mod reference;
mod strategies;

use bayes_gwas::{MarginalLikelihood, Null};

fn ln_bayes_factor<Data>(alternative: &impl MarginalLikelihood<Data>, data: &Data) -> f64
where
    Null: MarginalLikelihood<Data>,
{
    alternative.ln_marginal(data) - Null.ln_marginal(data)
}

/// Asserts the accuracy that the crate promises.
#[track_caller]
fn assert_close(found: f64, expected: f64, case: impl std::fmt::Debug) {
    let tolerance = 1e-6 + 1e-9 * expected.abs();
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}, for {case:?}");
}
