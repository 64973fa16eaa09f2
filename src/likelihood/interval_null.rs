use super::MarginalLikelihood;
use crate::data::StandardizedDifference;
use crate::error::{Result, within};
use crate::math::normal;

/// The interval null of Wei et al.: γ is too small to matter, and uniform on (−t, t).
///
/// ```
/// use bayes_gwas::{IntervalNull, MarginalLikelihood, Null, StandardizedDifference};
///
/// // In a large study, y = 4 is a small effect: γ is near 0.013.
/// let marker = StandardizedDifference::new(4.0, 100_000.0)?;
/// assert!(IntervalNull::new(0.02)?.ln_marginal(&marker) > Null.ln_marginal(&marker));
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct IntervalNull {
    t: f64,
}

deserialize_by_new!(IntervalNull { t });

impl IntervalNull {
    /// The null that |γ| is below `t`. At 0 it is the point null.
    ///
    /// # Errors
    /// Unless `t` is between 0 and 10¹².
    pub fn new(t: f64) -> Result<Self> {
        Ok(Self { t: within("t", t, 0.0, super::mixture_gamma::MAX_GAMMA)? })
    }

    /// The largest |γ|.
    pub fn t(&self) -> f64 {
        self.t
    }
}

impl MarginalLikelihood<StandardizedDifference> for IntervalNull {
    fn ln_marginal(&self, difference: &StandardizedDifference) -> f64 {
        normal::ln_mean_pdf(difference.statistic(), difference.size().sqrt() * self.t)
    }
}
