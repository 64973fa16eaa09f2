//! Marginal likelihoods of one marker's data, under no association and under association.
//!
//! A marker's log Bayes factor is the alternative's value less the null's.
//!
//! | Data | Null | Alternatives |
//! |---|---|---|
//! | [`Counts`], [`TemperedCounts`] | [`Null`] | [`NonLocalProbit`], [`LocalBeta`] |
//! | [`Effect`] | [`Null`] | [`NonLocalNormal`], [`LocalNormal`] |
//! | [`StandardizedDifference`] | [`Null`], [`IntervalNull`] | [`BayesianMixtureGamma`] |
//!
//! [`Counts`]: crate::Counts
//! [`TemperedCounts`]: crate::data::TemperedCounts
//! [`Effect`]: crate::Effect
//! [`StandardizedDifference`]: crate::StandardizedDifference

/// Implements `Deserialize` by way of the type's `new`, which refuses invalid values.
macro_rules! deserialize_by_new {
    ($name:ident { $($field:ident),+ }) => {
        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                struct Fields {
                    $($field: f64),+
                }
                let fields = Fields::deserialize(input)?;
                Self::new($(fields.$field),+).map_err(serde::de::Error::custom)
            }
        }
    };
}

mod interval_null;
mod inverse_moment;
mod local_beta;
mod local_normal;
mod mixture_gamma;
mod non_local_normal;
mod non_local_probit;
mod null;

use rayon::prelude::*;

pub use interval_null::IntervalNull;
pub use inverse_moment::InverseMoment;
pub use local_beta::LocalBeta;
pub use local_normal::LocalNormal;
pub use mixture_gamma::BayesianMixtureGamma;
pub use non_local_normal::NonLocalNormal;
pub use non_local_probit::NonLocalProbit;
pub use null::Null;

/// The probability of one marker's data under a hypothesis, with its parameters integrated out.
///
/// A null and an alternative can be compared when they take the same `Data`.
///
/// ```
/// use bayes_gwas::{Effect, MarginalLikelihood, Null};
///
/// /// The true effect is +size or −size, with equal probability.
/// struct FixedSize {
///     size: f64,
/// }
///
/// impl MarginalLikelihood<Effect> for FixedSize {
///     fn ln_marginal(&self, effect: &Effect) -> f64 {
///         let (z, shift) = (effect.z().abs(), self.size / effect.standard_error());
///         let ln_cosh = z * shift + (0.5 + 0.5 * (-2.0 * z * shift).exp()).ln();
///         Null.ln_marginal(effect) + ln_cosh - 0.5 * shift * shift
///     }
/// }
///
/// let effect = Effect::new(0.3, 0.1)?;
/// let ln_bayes_factor = FixedSize { size: 0.3 }.ln_marginal(&effect) - Null.ln_marginal(&effect);
/// assert!((ln_bayes_factor - 3.807).abs() < 0.001);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
pub trait MarginalLikelihood<Data>: Sync {
    /// The natural logarithm of the probability, or density, of `data`. It must be finite.
    fn ln_marginal(&self, data: &Data) -> f64;

    /// [`ln_marginal`](Self::ln_marginal) of every marker, in order, computed in parallel.
    ///
    /// Override it to share work between markers. The result must not depend on the number of
    /// threads.
    fn ln_marginals(&self, data: &[Data]) -> Vec<f64>
    where
        Data: Sync,
    {
        data.par_iter().map(|marker| self.ln_marginal(marker)).collect()
    }
}
