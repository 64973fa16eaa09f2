use std::f64::consts::LN_2;

use super::MarginalLikelihood;
use crate::data::StandardizedDifference;
use crate::error::{Error, Result, require, within};
use crate::math::{log_space::ln_add, normal};

/// The largest bound on γ accepted.
pub(super) const MAX_GAMMA: f64 = 1e12;

/// The alternative of Wei et al.: y ~ N(√n γ, 1), with γ uniform on (−u, −t) ∪ (t, u).
///
/// It is named for γ, not for the Gamma distribution. The default has the paper's bounds for allele
/// frequencies, t = 0.071 and u = 0.825. That t suits studies of a few thousand people: with
/// 100,000 a group it takes y = 10 for null, so lower it as the study grows.
///
/// ```
/// use bayes_gwas::{BayesianMixtureGamma, Counts, MarginalLikelihood, Null, StandardizedDifference};
///
/// let marker = StandardizedDifference::from_counts(&Counts::new(520, 1000, 400, 1000)?)?;
/// let alternative = BayesianMixtureGamma::default();
/// assert!(alternative.ln_marginal(&marker) - Null.ln_marginal(&marker) > 100_f64.ln());
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct BayesianMixtureGamma {
    t: f64,
    u: f64,
}

deserialize_by_new!(BayesianMixtureGamma { t, u });

impl BayesianMixtureGamma {
    /// The alternative that |γ| lies between `t` and `u`.
    ///
    /// # Errors
    /// Unless 0 ≤ t < u ≤ 10¹².
    pub fn new(t: f64, u: f64) -> Result<Self> {
        within("t", t, 0.0, MAX_GAMMA)?;
        require("u", u, u > t && u <= MAX_GAMMA, &format!("above t, {t}, and at most 1e12"))?;
        Ok(Self { t, u })
    }

    /// The paper's rule for continuous measurements, on the scale of γ: t is the 10th percentile
    /// of |y| / √n (interpolated linearly), and u is the maximum.
    ///
    /// # Errors
    /// If there are no markers, or those two values are equal.
    pub fn from_percentiles(markers: &[StandardizedDifference]) -> Result<Self> {
        let mut gammas: Vec<f64> =
            markers.iter().map(|marker| marker.statistic().abs() / marker.size().sqrt()).collect();
        gammas.sort_unstable_by(f64::total_cmp);
        let &largest = gammas.last().ok_or(Error::NoMarkers)?;
        let place = (gammas.len() - 1) as f64 / 10.0;
        let (below, above) = (gammas[place as usize], gammas[place.ceil() as usize]);
        Self::new(below + place.fract() * (above - below), largest)
    }

    /// The smallest |γ|.
    pub fn t(&self) -> f64 {
        self.t
    }

    /// The largest |γ|.
    pub fn u(&self) -> f64 {
        self.u
    }
}

impl Default for BayesianMixtureGamma {
    fn default() -> Self {
        Self { t: 0.071, u: 0.825 }
    }
}

impl MarginalLikelihood<StandardizedDifference> for BayesianMixtureGamma {
    fn ln_marginal(&self, difference: &StandardizedDifference) -> f64 {
        let (y, half_root) = (difference.statistic(), 0.5 * difference.size().sqrt());
        let (centre, half_width) = (half_root * (self.u + self.t), half_root * (self.u - self.t));
        let [positive, negative] = [y, -y].map(|y| normal::ln_mean_pdf(centre - y, half_width));
        ln_add(positive, negative) - LN_2
    }
}
