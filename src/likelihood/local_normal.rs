use super::MarginalLikelihood;
use crate::data::Effect;
use crate::error::{Result, positive};
use crate::math::normal;

/// Wakefield's local alternative for an effect estimate: the true effect is N(0, variance).
///
/// ```
/// use bayes_gwas::{Effect, LocalNormal, MarginalLikelihood, Null};
///
/// let effect = Effect::new(0.25, 0.05)?;
/// let ln_bayes_factor = LocalNormal::new(0.04)?.ln_marginal(&effect) - Null.ln_marginal(&effect);
/// assert!((ln_bayes_factor - 10.348).abs() < 0.001);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct LocalNormal {
    variance: f64,
}

deserialize_by_new!(LocalNormal { variance });

impl LocalNormal {
    /// A prior with this `variance`, in squared units of the effect.
    ///
    /// # Errors
    /// Unless it is positive and finite.
    pub fn new(variance: f64) -> Result<Self> {
        Ok(Self { variance: positive("variance", variance)? })
    }

    /// The prior variance of the effect.
    pub fn variance(&self) -> f64 {
        self.variance
    }
}

impl MarginalLikelihood<Effect> for LocalNormal {
    fn ln_marginal(&self, effect: &Effect) -> f64 {
        let spread = effect.standard_error().hypot(self.variance.sqrt());
        normal::ln_pdf(effect.estimate() / spread) - spread.ln()
    }
}
