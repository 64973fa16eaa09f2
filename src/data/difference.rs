use crate::data::Effect;
use crate::error::{Result, positive};

/// Wei's statistic: a standardized difference y between two groups, with y ~ N(√n γ, 1).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StandardizedDifference {
    statistic: f64,
    size: f64,
}

impl StandardizedDifference {
    /// The statistic y and the size n of one group.
    ///
    /// # Errors
    /// Unless |y| is at most 10⁶, and n is positive and finite.
    pub fn new(statistic: f64, size: f64) -> Result<Self> {
        Ok(Self { statistic: Effect::from_z(statistic)?.z(), size: positive("size", size)? })
    }

    /// The statistic y.
    pub fn statistic(&self) -> f64 {
        self.statistic
    }

    /// The size n.
    pub fn size(&self) -> f64 {
        self.size
    }
}
