use super::MarginalLikelihood;
use crate::data::{Counts, TemperedCounts};
use crate::error::{Result, require};
use crate::math::log_space::ln_beta;

/// The local alternative for counts: cases and controls have independent Beta(a, b) rates.
///
/// The default is uniform, a = b = 1.
///
/// ```
/// use bayes_gwas::{Counts, LocalBeta, MarginalLikelihood, Null};
///
/// let table = Counts::new(90, 200, 35, 210)?;
/// assert!(LocalBeta::default().ln_marginal(&table) - Null.ln_marginal(&table) > 10.0);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct LocalBeta {
    a: f64,
    b: f64,
}

deserialize_by_new!(LocalBeta { a, b });

impl LocalBeta {
    /// Rates with the shapes `a` and `b`.
    ///
    /// # Errors
    /// Unless both are positive and at most 10⁶.
    pub fn new(a: f64, b: f64) -> Result<Self> {
        let shape = |name, value| {
            require(name, value, value > 0.0 && value <= 1e6, "above 0 and at most 1e6")
        };
        Ok(Self { a: shape("a", a)?, b: shape("b", b)? })
    }

    /// The shape that goes with the counted allele.
    pub fn a(&self) -> f64 {
        self.a
    }

    /// The shape that goes with the other allele.
    pub fn b(&self) -> f64 {
        self.b
    }
}

impl Default for LocalBeta {
    fn default() -> Self {
        Self { a: 1.0, b: 1.0 }
    }
}

impl MarginalLikelihood<TemperedCounts> for LocalBeta {
    fn ln_marginal(&self, table: &TemperedCounts) -> f64 {
        let [controls, cases] =
            table.cells().map(|[with, without]| ln_beta(self.a + with, self.b + without));
        table.ln_coefficients() + controls + cases - 2.0 * ln_beta(self.a, self.b)
    }
}

impl MarginalLikelihood<Counts> for LocalBeta {
    fn ln_marginal(&self, table: &Counts) -> f64 {
        self.ln_marginal(&TemperedCounts::from(*table))
    }
}
