use rayon::prelude::*;

use super::inverse_moment::LnSize;
use super::{InverseMoment, MarginalLikelihood};
use crate::data::Effect;
use crate::error::Result;
use crate::math::log_space::ln_add;
use crate::math::normal::LN_SQRT_2PI;
use crate::math::quadrature::DEPTH;
use crate::math::surface::Surface;

/// The widest step in ln |effect| that follows the normal likelihood's fall.
const MAX_STEP: f64 = 0.17;

/// Tiles of a batch's table for each unit of √|z|, and for each unit of ln(standard error).
const TILES_PER_UNIT: [f64; 2] = [16.0, 4.0];

/// The non-local alternative for an effect estimate: the true effect has an [`InverseMoment`] prior.
///
/// Values are good to 1e-6 + 1e-9 · |value|. [`ln_marginals`](MarginalLikelihood::ln_marginals)
/// interpolates a table where markers are dense, to the same accuracy.
///
/// ```
/// use bayes_gwas::{Effect, MarginalLikelihood, NonLocalNormal, Null};
///
/// let alternative = NonLocalNormal::new(0.1, 2.0, 1.0)?;
/// let ln_bayes_factor = |effect| alternative.ln_marginal(&effect) - Null.ln_marginal(&effect);
/// assert!(ln_bayes_factor(Effect::new(0.2, 0.02)?) > 40.0);
/// // A precise estimate near zero is strong evidence for the null.
/// assert!(ln_bayes_factor(Effect::new(0.0, 0.02)?) < -15.0);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct NonLocalNormal {
    prior: InverseMoment,
}

impl NonLocalNormal {
    /// The alternative whose prior has the scale `tau`, in squared units of the effect.
    ///
    /// # Errors
    /// As [`InverseMoment::new`].
    pub fn new(tau: f64, nu: f64, k: f64) -> Result<Self> {
        Ok(Self { prior: InverseMoment::new(tau, nu, k)? })
    }

    /// The prior of the effect.
    pub fn prior(&self) -> InverseMoment {
        self.prior
    }

    /// The log density of a z-score of this `size`.
    fn ln_density_of_z(&self, size: f64, ln_standard_error: f64) -> f64 {
        let prior = self.prior.ln_size().in_units(ln_standard_error);
        let same_sign = ln_positive_part(&prior, size);
        let is_one_sided = -0.5 * size * size < same_sign - DEPTH;
        let both = if is_one_sided {
            same_sign
        } else {
            ln_add(same_sign, ln_positive_part(&prior, -size))
        };
        both - LN_SQRT_2PI
    }
}

/// ln ∫ exp(−(x − z)²/2) prior(x) dx over positive x.
fn ln_positive_part(prior: &LnSize, z: f64) -> f64 {
    let ln_likelihood = |size: f64| -0.5 * (size - z) * (size - z);
    let ln_integrand = |ln_size: f64| ln_likelihood(ln_size.exp()) + prior.ln_density(ln_size);
    // Any value of the integrand bounds how far each factor can fall and still matter.
    let beyond_z = (z.max(0.0) + 1.0).ln();
    let guesses = [prior.mode, beyond_z, prior.mode.midpoint(beyond_z)];
    let floor = guesses.map(ln_integrand).into_iter().fold(-1e300, f64::max) - DEPTH;
    let [low, high] = prior.support(prior.ln_top + ln_likelihood(z.max(0.0)) - floor);
    let reach = (2.0 * (prior.ln_top - floor)).sqrt();
    let low = if z > reach { low.max((z - reach).ln()) } else { low };
    let high = high.min((z + reach).ln());
    if low >= high {
        // Only an integrand below the range of f64 leaves no window.
        return floor;
    }
    prior.ln_integral([low, high], MAX_STEP, |sizes| {
        sizes.iter_mut().for_each(|size| *size = ln_likelihood(*size));
    })
}

impl MarginalLikelihood<Effect> for NonLocalNormal {
    fn ln_marginal(&self, effect: &Effect) -> f64 {
        let ln_standard_error = effect.standard_error().ln();
        self.ln_density_of_z(effect.z().abs(), ln_standard_error) - ln_standard_error
    }

    fn ln_marginals(&self, effects: &[Effect]) -> Vec<f64> {
        // The square root gives narrow tiles near z = 0, where the two signs of effect trade places.
        let [across, down] = TILES_PER_UNIT;
        let place = |effect: &Effect| {
            [across * effect.z().abs().sqrt(), down * effect.standard_error().ln()]
        };
        let table = Surface::covering(effects, place, |[x, y]| {
            self.ln_density_of_z((x / across).powi(2), y / down) - y / down
        });
        let look_up = |effect| table.at(place(effect)).unwrap_or_else(|| self.ln_marginal(effect));
        effects.par_iter().map(look_up).collect()
    }
}
