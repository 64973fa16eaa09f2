use crate::error::{Result, require};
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
        require("the prior's mean", mean, mean.abs() <= 10.0, "between -10 and 10")?;
        let usable = (1e-6..=100.0).contains(&sd);
        require("the prior's standard deviation", sd, usable, "between 1e-6 and 100")?;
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
