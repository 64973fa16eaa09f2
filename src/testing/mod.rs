//! Checks that any implementation of the crate's traits should pass, each in one line.

mod calibration;
mod likelihood;
mod prior;
mod recorder;

pub use likelihood::{
    check_batch, check_count_likelihood, check_difference_likelihood, check_effect_likelihood,
    check_sums_to_one,
};
pub use prior::{PriorCheck, check_gene_prior};
pub use recorder::PriorDraw;

/// A law that an implementation breaks, with the evidence.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected that {law}, but {evidence}")]
#[non_exhaustive]
pub struct Violation {
    /// What should hold.
    pub law: &'static str,
    /// What was found instead, and for which input.
    pub evidence: String,
}

fn ensure(
    holds: bool,
    law: &'static str,
    evidence: impl FnOnce() -> String,
) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation { law, evidence: evidence() }) }
}
