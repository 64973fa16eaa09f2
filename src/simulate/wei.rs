use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Poisson, StandardNormal};

use super::check_size;
use crate::data::StandardizedDifference;
use crate::error::{Result, positive, require, within};
use crate::likelihood::BayesianMixtureGamma;

/// Neighbours are 1 apart, plus a Poisson count with this mean.
const MEAN_EXTRA_GAP: f64 = 4.0;

/// The simulations of Wei et al.: standardized differences y = √n γ + ε, where γ is 0 but for a
/// proportion λ of the markers.
///
/// The noise ε is standard normal. Between markers a distance d apart its correlation is ρᵈ, and
/// neighbours are 1 + Poisson(4) apart. The paper also has Poisson distances, but this formula is
/// ours. Effects do not spread to neighbours, so λ keeps its meaning.
///
/// ```
/// use bayes_gwas::simulate::WeiDesign;
///
/// let data = WeiDesign { proportion: 0.05, correlation: 0.95, ..Default::default() }.simulate(1)?;
/// assert_eq!(data.associated.iter().filter(|&&associated| associated).count(), 50);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct WeiDesign {
    /// The number of markers M. Default 1,000.
    pub markers: usize,
    /// λ: the whole number nearest to Mλ of the markers are associated. Default 0.01.
    pub proportion: f64,
    /// The size n of each group, in alleles. Default 1,000.
    pub size: f64,
    /// The distribution of an associated marker's γ. By default, the paper's.
    pub effects: BayesianMixtureGamma,
    /// ρ: the correlation at distance 1, which is the most that two markers can have. Default 0.
    pub correlation: f64,
}

impl Default for WeiDesign {
    fn default() -> Self {
        let effects = BayesianMixtureGamma::default();
        Self { markers: 1000, proportion: 0.01, size: 1000.0, effects, correlation: 0.0 }
    }
}

/// One draw of a [`WeiDesign`], with the truth behind it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct WeiData {
    /// Each marker's statistic.
    pub differences: Vec<StandardizedDifference>,
    /// Each marker's place along the chromosome, rising.
    pub positions: Vec<u32>,
    /// Whether each marker is associated.
    pub associated: Vec<bool>,
}

impl WeiDesign {
    /// Draws a data set.
    ///
    /// # Errors
    /// Unless there are from 1 to 10⁸ markers, λ and ρ are between 0 and 1, n is positive, and the
    /// largest mean √n u is at most 10⁵.
    pub fn simulate(&self, seed: u64) -> Result<WeiData> {
        let Self { markers, proportion, size, effects, correlation } = *self;
        check_size(markers)?;
        within("the proportion", proportion, 0.0, 1.0)?;
        within("the correlation", correlation, 0.0, 1.0)?;
        let largest = positive("the size", size)?.sqrt() * effects.u();
        require("the largest mean of y", largest, largest <= 1e5, "at most 1e5")?;
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);

        let (mut associated, mut means) = (vec![false; markers], vec![0.0; markers]);
        let count = (proportion * markers as f64).round() as usize;
        for marker in rand::seq::index::sample(rng, markers, count) {
            let mean = size.sqrt() * rng.random_range(effects.t()..effects.u());
            (associated[marker], means[marker]) = (true, if rng.random() { mean } else { -mean });
        }

        // Correlation that decays exponentially is Markov, so each marker needs only the last.
        let extra_gaps = Poisson::new(MEAN_EXTRA_GAP).expect("the mean is positive");
        let (mut differences, mut positions) = (Vec::new(), Vec::new());
        let (mut position, mut noise) = (0, rng.sample::<f64, _>(StandardNormal));
        for mean in means {
            let gap = 1 + rng.sample(extra_gaps) as u32;
            let kept = correlation.powi(gap as i32);
            noise =
                kept * noise + (1.0 - kept * kept).sqrt() * rng.sample::<f64, _>(StandardNormal);
            position += gap;
            positions.push(position);
            differences.push(StandardizedDifference::new(mean + noise, size)?);
        }
        Ok(WeiData { differences, positions, associated })
    }
}
