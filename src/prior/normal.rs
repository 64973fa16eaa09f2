use crate::error::{Result, within};
use crate::prior::Chain;

/// The normal prior on a level or a coefficient.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Normal {
    pub mean: f64,
    pub sd: f64,
}

impl Default for Normal {
    fn default() -> Self {
        Self { mean: 0.0, sd: 1.0 }
    }
}

impl Normal {
    pub(super) fn new(mean: f64, sd: f64) -> Result<Self> {
        within("the prior's mean", mean, -10.0, 10.0)?;
        within("the prior's standard deviation", sd, 1e-6, 100.0)?;
        Ok(Self { mean, sd })
    }

    /// The log density, up to a constant.
    pub(super) fn ln_density(&self, x: f64) -> f64 {
        -0.5 * ((x - self.mean) / self.sd).powi(2)
    }

    pub(super) fn draw(&self, chain: &mut Chain) -> f64 {
        self.mean + self.sd * chain.normal()
    }
}
