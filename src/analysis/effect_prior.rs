//! The alternative hypothesis: as asked for, and with every hyperparameter settled.

use crate::data::{Effect, StandardizedDifference};
use crate::error::{Result, positive};
use crate::evidence::BayesFactors;
use crate::likelihood::{BayesianMixtureGamma, InverseMoment, LocalNormal, NonLocalNormal, Null};
use crate::math::normal;

/// The alternative hypothesis to use. Each hyperparameter left as `None` is fitted.
///
/// For counts, τ is in squared probit units and t and u are on Wei's scale of γ. For effects, all
/// are in units of z at the median sample size.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "family", rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Likelihood {
    /// An inverse-moment prior: [`NonLocalProbit`](crate::NonLocalProbit) for counts and
    /// [`NonLocalNormal`] for effects. The default.
    NonLocal {
        /// The scale τ.
        tau: Option<f64>,
        /// The shape ν.
        nu: Option<f64>,
        /// The power k, which is not fitted; usually 1.
        k: f64,
    },
    /// [`NonLocalProbit`](crate::NonLocalProbit), with τ and ν chosen by [`GridRule::Kaplan`](super::GridRule::Kaplan)
    /// on the grid of the paper's ADNI analysis. For counts only.
    KaplanGrid,
    /// [`LocalBeta`](crate::LocalBeta) for counts, and Wakefield's [`LocalNormal`] for effects.
    Local {
        /// Wakefield's prior variance. Counts have no such parameter.
        variance: Option<f64>,
    },
    /// [`BayesianMixtureGamma`].
    MixtureGamma {
        /// The smallest |γ|, Wei's t.
        lower: Option<f64>,
        /// The largest |γ|, Wei's u.
        upper: Option<f64>,
    },
}

impl Default for Likelihood {
    fn default() -> Self {
        Self::NonLocal { tau: None, nu: None, k: 1.0 }
    }
}

impl Likelihood {
    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self::NonLocal { tau, nu, k } => {
                InverseMoment::new(tau.unwrap_or(1.0), nu.unwrap_or(1.0), k).map(drop)
            }
            Self::Local { variance: Some(variance) } => LocalNormal::new(variance).map(drop),
            Self::MixtureGamma { lower, upper: Some(upper) } => {
                BayesianMixtureGamma::new(lower.unwrap_or(0.5 * positive("u", upper)?), upper)
                    .map(drop)
            }
            Self::MixtureGamma { lower: Some(lower), .. } => {
                BayesianMixtureGamma::new(lower, 2.0 * lower + 1.0).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// The prior on an associated marker's effect, with every hyperparameter settled.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "family", rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum EffectPrior {
    /// The inverse-moment prior.
    NonLocal {
        /// The scale τ.
        tau: f64,
        /// The shape ν.
        nu: f64,
        /// The power k.
        k: f64,
    },
    /// A normal prior centred on 0. Under `LocalBeta` the probit effect has variance ½.
    Local {
        /// Its variance.
        variance: f64,
    },
    /// |γ| uniform between two bounds.
    MixtureGamma {
        /// Wei's t.
        lower: f64,
        /// Wei's u.
        upper: f64,
    },
}

impl EffectPrior {
    /// The prior density at `effect`; 0 if the hyperparameters are invalid.
    pub fn density(&self, effect: f64) -> f64 {
        match *self {
            Self::NonLocal { tau, nu, k } => {
                InverseMoment::new(tau, nu, k).map_or(0.0, |prior| prior.ln_density(effect).exp())
            }
            Self::Local { variance } if variance > 0.0 => {
                normal::ln_pdf(effect / variance.sqrt()).exp() / variance.sqrt()
            }
            Self::MixtureGamma { lower, upper } if (lower..upper).contains(&effect.abs()) => {
                0.5 / (upper - lower)
            }
            _ => 0.0,
        }
    }

    /// The Bayes factors of normal estimates whose variances are multiplied by `inflation`.
    pub(super) fn bayes_factors(
        &self,
        effects: impl Iterator<Item = (f64, f64)>,
        inflation: f64,
    ) -> Result<BayesFactors> {
        let scale = inflation.sqrt();
        let inflated = effects.enumerate().map(|(index, (z, error))| {
            Effect::new(z * error, error * scale).map_err(|error| error.at_marker(index))
        });
        let inflated: Vec<_> = inflated.collect::<Result<_>>()?;
        match *self {
            Self::NonLocal { tau, nu, k } => {
                BayesFactors::compute(&Null, &NonLocalNormal::new(tau, nu, k)?, &inflated)
            }
            Self::Local { variance } => {
                BayesFactors::compute(&Null, &LocalNormal::new(variance)?, &inflated)
            }
            Self::MixtureGamma { lower, upper } => {
                let difference = |effect: Effect| {
                    StandardizedDifference::new(effect.z(), effect.standard_error().powi(-2))
                };
                let differences: Vec<_> =
                    inflated.into_iter().map(difference).collect::<Result<_>>()?;
                BayesFactors::compute(
                    &Null,
                    &BayesianMixtureGamma::new(lower, upper)?,
                    &differences,
                )
            }
        }
    }
}
