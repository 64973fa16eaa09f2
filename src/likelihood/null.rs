use super::MarginalLikelihood;
use crate::data::{Counts, Effect, StandardizedDifference, TemperedCounts};
use crate::math::{log_space::ln_beta, normal};

/// No association.
///
/// For counts, cases and controls share one rate, which is uniform. For an effect estimate or a
/// standardized difference, the true effect is zero.
///
/// ```
/// use bayes_gwas::{Counts, MarginalLikelihood, Null};
///
/// let both_carry = Counts::new(1, 1, 1, 1)?;
/// assert!((Null.ln_marginal(&both_carry).exp() - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Null;

impl MarginalLikelihood<TemperedCounts> for Null {
    fn ln_marginal(&self, table: &TemperedCounts) -> f64 {
        let [controls, cases] = table.cells();
        table.ln_coefficients()
            + ln_beta(1.0 + controls[0] + cases[0], 1.0 + controls[1] + cases[1])
    }
}

impl MarginalLikelihood<Counts> for Null {
    fn ln_marginal(&self, table: &Counts) -> f64 {
        self.ln_marginal(&TemperedCounts::from(*table))
    }
}

impl MarginalLikelihood<Effect> for Null {
    fn ln_marginal(&self, effect: &Effect) -> f64 {
        normal::ln_pdf(effect.z()) - effect.standard_error().ln()
    }
}

impl MarginalLikelihood<StandardizedDifference> for Null {
    fn ln_marginal(&self, difference: &StandardizedDifference) -> f64 {
        normal::ln_pdf(difference.statistic())
    }
}
