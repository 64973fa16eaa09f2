//! A 2 × 2 table on the probit scale, and the scales on which its likelihood changes.

use std::f64::consts::FRAC_PI_2;

use crate::math::normal;

pub(super) struct Table {
    /// The counts with and without the allele, in controls and then in cases.
    pub cells: [[f64; 2]; 2],
    /// The probit of each group's rate, with half a count added to each cell.
    pub probits: [f64; 2],
}

impl Table {
    pub fn new(cells: [[f64; 2]; 2]) -> Self {
        let probit =
            |[with, without]: [f64; 2]| normal::quantile((with + 0.5) / (with + without + 1.0));
        Self { cells, probits: cells.map(probit) }
    }

    /// A rough estimate of the effect α₁.
    pub fn effect(&self) -> f64 {
        0.5 * (self.probits[1] - self.probits[0])
    }

    /// Each group's Fisher information about its probit.
    pub fn information(&self) -> [f64; 2] {
        [0, 1].map(|group| {
            let [with, without] = self.cells[group];
            let density = normal::ln_pdf(self.probits[group]).exp();
            (with + without) * (density * (with + without + 1.0)).powi(2)
                / ((with + 0.5) * (without + 0.5))
        })
    }

    /// How fast the logarithm of the rarest cell's rate changes with its probit.
    ///
    /// Rare counts are nearly Poisson, so their likelihood is skewed on this scale however little
    /// information they hold.
    pub fn steepness(&self) -> f64 {
        let probit = self.probits[0].abs().max(self.probits[1].abs());
        (probit * probit + 2.0).sqrt()
    }

    /// The distance from the real axis to the nearest singularity of the log likelihood of α₁.
    pub fn smoothness(&self) -> f64 {
        FRAC_PI_2 / self.steepness()
    }

    /// The widest step in ln |α₁| that follows the likelihood's bend near the estimate.
    pub fn max_ln_step(&self) -> f64 {
        (0.3 * self.smoothness() / self.effect().abs()).min(0.17)
    }
}
