use multiversion::multiversion;
use rand::distr::{Distribution, Open01};
use rand::{Rng, RngExt};
use rand_distr::Gamma;

use crate::error::{Result, positive, within};
use crate::math::exp::exp;
use crate::math::quadrature;

/// Likelihoods are never asked about effects above e to this power, whose squares stay finite.
const MAX_LN_EFFECT: f64 = 330.0;

/// The inverse-moment distribution: a non-local prior, with no mass near zero and heavy tails.
///
/// Its density is k τ^(ν/2) / Γ(ν/2k) · |x|^−(ν+1) · exp(−(τ/x²)ᵏ). The scale τ is in squared
/// units of the effect x, ν sets the tails, and k sets how sharply the gap around zero ends.
///
/// ```
/// use bayes_gwas::InverseMoment;
/// use rand::{RngExt, SeedableRng};
///
/// let prior = InverseMoment::new(0.06, 2.0, 1.0)?;
/// assert!((prior.mode() - 0.2).abs() < 1e-12);
/// let effect = rand_chacha::ChaCha8Rng::seed_from_u64(1).sample(prior);
/// assert!(prior.ln_density(effect) <= prior.ln_density(prior.mode()));
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct InverseMoment {
    tau: f64,
    nu: f64,
    k: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    ln_size: LnSize,
}

deserialize_by_new!(InverseMoment { tau, nu, k });

impl InverseMoment {
    /// The distribution with the scale `tau` and the shapes `nu` and `k`.
    ///
    /// # Errors
    /// Unless τ is positive and finite, ν is between 0.01 and 1,000, and k is between 0.01 and
    /// 100.
    pub fn new(tau: f64, nu: f64, k: f64) -> Result<Self> {
        positive("tau", tau)?;
        within("nu", nu, 0.01, 1e3)?;
        within("k", k, 0.01, 100.0)?;
        let shape = 0.5 * nu / k;
        let ln_top = k.ln() - libm::lgamma(shape) + shape * (shape.ln() - 1.0);
        let ln_size = LnSize {
            mode: 0.5 * (tau.ln() - shape.ln() / k),
            ln_top,
            ln_tail_at_mode: ln_top + shape - nu.ln(),
            shape,
            rate: 2.0 * k,
        };
        Ok(Self { tau, nu, k, ln_size })
    }

    /// The scale τ.
    pub fn tau(&self) -> f64 {
        self.tau
    }

    /// The tail shape ν.
    pub fn nu(&self) -> f64 {
        self.nu
    }

    /// The gap shape k.
    pub fn k(&self) -> f64 {
        self.k
    }

    /// The positive one of the two modes.
    pub fn mode(&self) -> f64 {
        self.tau.sqrt() * (2.0 * self.k / (self.nu + 1.0)).powf(0.5 / self.k)
    }

    /// The natural logarithm of the density, which is −∞ at zero.
    pub fn ln_density(&self, effect: f64) -> f64 {
        if effect == 0.0 {
            return f64::NEG_INFINITY;
        }
        let ln_size = effect.abs().ln();
        self.ln_size.ln_density(ln_size) - ln_size
    }

    pub(super) fn ln_size(&self) -> LnSize {
        self.ln_size
    }
}

/// Exact draws, since (τ/x²)ᵏ ~ Gamma(ν/2k, 1). A draw beyond the range of `f64` is ±`f64::MAX`.
impl Distribution<f64> for InverseMoment {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> f64 {
        // Gamma(s) is Gamma(s + 1) · U^(1/s), whose logarithm cannot underflow at small shapes.
        let shape = self.ln_size.shape;
        let boosted = Gamma::new(shape + 1.0, 1.0).expect("`new` has bounded the shape");
        let ln_gamma = rng.sample(boosted).ln() + rng.sample::<f64, _>(Open01).ln() / shape;
        let size = (0.5 * (self.tau.ln() - ln_gamma / self.k)).exp().min(f64::MAX);
        if rng.random() { size } else { -size }
    }
}

/// The prior on one side of zero, as a density of mass ½ over the logarithm of the effect's size.
///
/// On this scale it is log-concave, and smooth enough for the trapezoid rule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct LnSize {
    pub mode: f64,
    /// The log density at the mode.
    pub ln_top: f64,
    ln_tail_at_mode: f64,
    shape: f64,
    rate: f64,
}

impl LnSize {
    /// The same prior, for effects measured in units of exp(`ln_unit`).
    pub fn in_units(self, ln_unit: f64) -> Self {
        Self { mode: self.mode - ln_unit, ..self }
    }

    #[inline(always)]
    pub fn ln_density(&self, ln_size: f64) -> f64 {
        let excess = self.rate * (self.mode - ln_size);
        // The cap keeps sums finite, and the second term keeps the density falling beyond it.
        let capped = if excess > 680.0 { 680.0 } else { excess };
        self.ln_top - self.shape * (exp(capped) * (1.0 + (excess - capped)) - excess - 1.0)
    }

    /// At least the logarithm of the mass beyond `ln_size`, which the polynomial tail bounds.
    pub fn ln_tail_bound(&self, ln_size: f64) -> f64 {
        (self.ln_tail_at_mode + self.shape * self.rate * (self.mode - ln_size)).min(0.0)
    }

    /// An interval outside which the log density is more than `depth` below its top.
    pub fn support(&self, depth: f64) -> [f64; 2] {
        let drop = depth.min(1e290) / self.shape;
        let reach = (2.0 * drop).sqrt();
        [
            self.mode - (drop + reach).ln_1p() / self.rate,
            self.mode + ((drop + reach.min(1.0)) / self.rate).min(1e4),
        ]
    }

    /// ln ∫ likelihood × prior, over the sizes whose logarithms are in `window`.
    ///
    /// `ln_likelihood` replaces each size by the log likelihood there.
    pub fn ln_integral(
        &self,
        window: [f64; 2],
        max_step: f64,
        mut ln_likelihood: impl FnMut(&mut [f64]),
    ) -> f64 {
        let mut ln_priors = Vec::new();
        quadrature::ln_integral(window, max_step, |nodes| {
            ln_priors.resize(nodes.len(), 0.0);
            expand(*self, nodes, &mut ln_priors);
            ln_likelihood(nodes);
            nodes.iter_mut().zip(&ln_priors).for_each(|(node, ln_prior)| *node += ln_prior);
        })
    }
}

/// Fills in the prior at each node, and turns the node from a logarithm into a size.
#[multiversion(targets("x86_64+avx2"))]
fn expand(prior: LnSize, nodes: &mut [f64], ln_priors: &mut [f64]) {
    for (node, ln_prior) in nodes.iter_mut().zip(ln_priors) {
        *ln_prior = prior.ln_density(*node);
        *node = exp(if *node > MAX_LN_EFFECT { MAX_LN_EFFECT } else { *node });
    }
}
