use crate::error::Result;
use crate::evidence::{GeneLikelihood, Levels};
use crate::prior::chain::TunedSlice;
use crate::prior::normal::Normal;
use crate::prior::{Chain, GenePrior};

/// One level θ ~ N(0, 1) for all genes, so that all markers share a uniform prior probability.
///
/// This is Kaplan's joint model. Its posterior of Φ(θ) is Wei's posterior of λ.
///
/// ```
/// use bayes_gwas::Joint;
///
/// let uniform = Joint::default();
/// let sparse = Joint::default().with_base(-3.0, 0.5)?;
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Joint {
    base: Normal,
}

impl Joint {
    /// Sets the normal prior on θ.
    ///
    /// # Errors
    /// Unless the mean is within ±10 and the standard deviation is between 10⁻⁶ and 100.
    pub fn with_base(self, mean: f64, standard_deviation: f64) -> Result<Self> {
        Ok(Self { base: Normal::new(mean, standard_deviation)? })
    }
}

/// A chain's state under [`Joint`].
#[derive(Debug, Clone)]
pub struct JointState {
    level: f64,
    slice: TunedSlice,
}

impl GenePrior for Joint {
    type State = JointState;

    fn start(&self, _: &GeneLikelihood<'_>, chain: &mut Chain) -> JointState {
        JointState { level: self.base.draw(chain), slice: TunedSlice::new(6.0 * self.base.sd) }
    }

    fn update(&self, state: &mut JointState, data: &GeneLikelihood<'_>, chain: &mut Chain) {
        let ln_density = |level| self.base.ln_density(level) + data.total(Levels::Shared(level));
        let mut point = (state.level, ln_density(state.level));
        // A draw costs a pass over all markers to record, so make it nearly independent.
        for _ in 0..if data.coefficients().is_empty() { 3 } else { 1 } {
            point = state.slice.step(point, chain, ln_density);
        }
        state.level = point.0;
    }

    fn levels<'s>(&self, state: &'s JointState) -> Levels<'s> {
        Levels::Shared(state.level)
    }

    fn ln_density_if_shifted(&self, state: &JointState, by: f64) -> Option<f64> {
        Some(self.base.ln_density(state.level + by))
    }

    fn shift(&self, state: &mut JointState, by: f64) {
        state.level += by;
    }
}
