//! Hyperparameters and inflation, by mixture marginal likelihood.

use rayon::prelude::*;

use crate::analysis::bins::{Bin, bin};
use crate::analysis::{EffectPrior, Likelihood};
use crate::data::Effect;
use crate::error::{self, Error, Result, each_marker, same_length};
use crate::math::log_space::logistic;
use crate::math::optimize::{maximize, maximize_between};

/// The least typical effect, in standard errors. Any closer, and on noise the alternative would
/// collapse onto the null.
const FLOOR: f64 = 2.0;
/// The typical effect where nothing is fitted, in standard errors.
const DEFAULT_EFFECT: f64 = 3.0;
/// The |z| of p = 5e-8. No marker this strong may fall in the prior's gap around zero.
const SIGNIFICANT: f64 = 5.45;
/// With less total weight than this, inflation cannot be told from signal.
const LEAST_FOR_INFLATION: f64 = 200.0;
/// The gain in log likelihood that shows inflation: a one-sided test at about 16%. A weaker
/// inflation is harmless.
const INFLATION_GAIN: f64 = 0.5;

/// If equal weights give this many times the inflation, the weights are hiding it.
const HIDDEN_INFLATION: f64 = 1.05;

/// The effect-size prior, the inflation s² and the share π of associated markers that maximise
///
/// Σⱼ wⱼ [ ln N(zⱼ; 0, s²) + ln(1 − π + π BFⱼ(s²)) ].
///
/// The prior's typical effect stays at least 2 standard errors of a well-measured marker from 0,
/// and its gap never swallows a marker with p < 5e-8. ν stays between 1 and 10. Inflation is at
/// least 1, and stays 1 if the weights sum to less than 200 or the data do not show it. Where
/// equal weights give an inflation over 5% higher, that one is taken.
///
/// ```
/// use bayes_gwas::{Effect, Likelihood, analysis::MixtureFit};
///
/// let z = [0.3, -1.1, 0.8, 6.5, -0.2, -7.0];
/// let effects = Effect::from_columns(&z, &[1.0; 6])?;
/// let fit = MixtureFit::new(&effects, &[1.0; 6], Likelihood::default(), None)?;
/// assert_eq!(fit.inflation, 1.0);
/// assert!((fit.proportion - 1.0 / 3.0).abs() < 0.01);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MixtureFit {
    /// The effect-size prior, in the units of the effects.
    pub effect_prior: EffectPrior,
    /// The variance s² of a null z-score.
    pub inflation: f64,
    /// The share π of associated markers.
    pub proportion: f64,
}

impl MixtureFit {
    /// Fits whatever `likelihood` and `inflation` leave as `None`. `KaplanGrid` is fitted as the
    /// default non-local prior.
    ///
    /// # Errors
    /// If there are no effects, the lengths differ, or a weight or setting is out of range.
    pub fn new(
        effects: &[Effect],
        weights: &[f64],
        likelihood: Likelihood,
        inflation: Option<f64>,
    ) -> Result<Self> {
        same_length("weights", weights.len(), effects.len())?;
        each_marker("weight", weights, error::weight)?;
        likelihood.check()?;
        inflation.map(|inflation| error::positive("the inflation", inflation)).transpose()?;
        if effects.is_empty() {
            return Err(Error::NoMarkers);
        }
        let unit = typical_standard_error(effects);
        let problem = Problem { bins: bin(effects, |marker| weights[marker]), unit, likelihood };
        let total: f64 = weights.iter().sum();
        if inflation.is_some() || total < LEAST_FOR_INFLATION {
            return Ok(problem.solve(inflation.or(Some(1.0)))?.0);
        }
        let fit = problem.solve_with_inflation()?;
        if weights.iter().all(|&weight| weight == weights[0]) {
            return Ok(fit);
        }
        // Ancestry correlates the very markers that it inflates most, and so lowers their weights.
        let bins = bin(effects, |_| total / effects.len() as f64);
        let overall = Problem { bins, unit, likelihood }.solve_with_inflation()?.inflation;
        if overall > HIDDEN_INFLATION * fit.inflation {
            Ok(problem.solve(Some(overall))?.0)
        } else {
            Ok(fit)
        }
    }
}

/// The standard error of the well-measured markers, however few they are among the rest.
pub(super) fn typical_standard_error(effects: &[Effect]) -> f64 {
    let least = effects.iter().map(Effect::standard_error).fold(f64::MAX, f64::min);
    let precisions = effects.iter().map(|effect| (least / effect.standard_error()).powi(2));
    let (squares, cubes) = precisions.fold((0.0, 0.0), |(a, b), p| (a + p * p, b + p * p * p));
    least * f64::sqrt(squares / cubes)
}

/// The prior where nothing is fitted, given the typical standard error.
pub(super) fn default_prior(likelihood: Likelihood, unit: f64) -> EffectPrior {
    settle(likelihood, DEFAULT_EFFECT * unit, 0.5)
}

/// Fills the gaps in `likelihood` from a typical `effect`, and a `tail` from 0 (light) to 1 (heavy).
fn settle(likelihood: Likelihood, effect: f64, tail: f64) -> EffectPrior {
    match likelihood {
        Likelihood::KaplanGrid => settle(Likelihood::default(), effect, tail),
        Likelihood::NonLocal { tau, nu, k } => {
            let nu = nu.unwrap_or(10_f64.powf(1.0 - tail));
            let tau = tau.unwrap_or(effect * effect * ((nu + 1.0) / (2.0 * k)).powf(k.recip()));
            EffectPrior::NonLocal { tau, nu, k }
        }
        Likelihood::Local { variance } => {
            EffectPrior::Local { variance: variance.unwrap_or(effect * effect) }
        }
        Likelihood::MixtureGamma { lower, upper } => {
            let lower = lower.unwrap_or(effect.min(upper.map_or(f64::MAX, |upper| upper / 1.5)));
            let upper = upper.unwrap_or(lower.max(effect) * 1.5 * 40_f64.powf(tail));
            EffectPrior::MixtureGamma { lower, upper }
        }
    }
}

struct Problem {
    bins: Vec<Bin>,
    /// The typical standard error.
    unit: f64,
    likelihood: Likelihood,
}

impl Problem {
    /// The best fit, with an inflation above 1 only if the data show one.
    fn solve_with_inflation(&self) -> Result<MixtureFit> {
        let ((plain, plain_value), (inflated, value)) = (self.solve(Some(1.0))?, self.solve(None)?);
        Ok(if value > plain_value + INFLATION_GAIN { inflated } else { plain })
    }

    /// The best fit with its log likelihood, at `inflation` if that is given.
    fn solve(&self, inflation: Option<f64>) -> Result<(MixtureFit, f64)> {
        let at = |point: &[f64]| {
            let inflation = inflation.unwrap_or_else(|| point[2].abs().min(9.0).exp());
            let (floor, ceiling) = self.bounds(inflation);
            // Folding the axes keeps the search inside its bounds without flat regions.
            let effect = (floor * point[0].abs().exp()).min(ceiling);
            self.profile(settle(self.likelihood, effect, point[1].sin().powi(2)), inflation)
        };
        let value = |point: &[f64]| at(point).map_or(f64::NEG_INFINITY, |(_, value)| value);
        let axes = if inflation.is_some() { 2 } else { 3 };
        // Weak polygenic effects and a few strong ones can each hold a peak.
        let guess = self.median_inflation().max(1.0).ln();
        let climb =
            |start: &[f64; 3]| maximize(&start[..axes], &[0.3, 0.4, 0.05][..axes], 0.01, value);
        let peaks: Vec<_> = [[0.1, 0.5, guess], [1.0, 0.8, guess]].par_iter().map(climb).collect();
        at(&peaks[usize::from(peaks[1].1 > peaks[0].1 + 0.01)].0)
    }

    /// The least and the largest typical effect.
    fn bounds(&self, inflation: f64) -> (f64, f64) {
        let floor = FLOOR * self.unit * inflation.sqrt();
        let significant = self.bins.iter().filter(|bin| bin.z > SIGNIFICANT * inflation.sqrt());
        let weakest = significant.map(|bin| bin.z * bin.standard_error).fold(1e6 * floor, f64::min);
        // With no significant marker, one must still be recognised if it were just so.
        let weakest = if weakest == 1e6 * floor { floor * SIGNIFICANT / FLOOR } else { weakest };
        let ceiling = match self.likelihood {
            Likelihood::Local { .. } => 1e6 * floor,
            Likelihood::MixtureGamma { .. } => weakest,
            _ => 1.6 * weakest,
        };
        (floor, ceiling.max(floor))
    }

    /// The genomic-control estimate, as a place to start.
    fn median_inflation(&self) -> f64 {
        let bins = &self.bins;
        let mut left = 0.5 * bins.iter().map(|bin| bin.weight).sum::<f64>();
        let median = bins.iter().find(|bin| {
            left -= bin.weight;
            left <= 0.0
        });
        median.map_or(1.0, |bin| bin.z * bin.z / MEDIAN_CHI_SQUARE)
    }

    /// The log likelihood at its best π.
    fn profile(&self, effect_prior: EffectPrior, inflation: f64) -> Result<(MixtureFit, f64)> {
        let factors = effect_prior
            .bayes_factors(self.bins.iter().map(|bin| (bin.z, bin.standard_error)), inflation)?;
        let weights = self.bins.iter().map(|bin| bin.weight);
        let (proportion, gain) = best_proportion(factors.ln().iter().copied().zip(weights));
        let null = |bin: &Bin| -0.5 * bin.weight * (bin.z * bin.z / inflation + inflation.ln());
        let value = gain + self.bins.iter().map(null).sum::<f64>();
        Ok((MixtureFit { effect_prior, inflation, proportion }, value))
    }
}

/// The median of χ² with one degree of freedom.
pub(super) const MEDIAN_CHI_SQUARE: f64 = 0.454_936_423_119_572_8;

/// The π that maximises Σ w ln(1 − π + π BF) over pairs of ln BF and w, with that maximum.
pub(super) fn best_proportion(markers: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    // Dividing each marker's likelihood by the larger of 1 and BF keeps both parts in range.
    let mut constant = 0.0;
    let parts: Vec<_> = markers
        .map(|(ln_bf, weight)| {
            constant += weight * ln_bf.max(0.0);
            ((-ln_bf.max(0.0)).exp(), ln_bf.min(0.0).exp(), weight)
        })
        .collect();
    let value = |ln_odds: f64| {
        let (proportion, rest) = (logistic(ln_odds), logistic(-ln_odds));
        parts
            .iter()
            .map(|(null, alternative, weight)| {
                weight * (rest * null + proportion * alternative).ln()
            })
            .sum()
    };
    let ln_odds = maximize_between(-25.0, 15.0, value);
    (logistic(ln_odds), constant + value(ln_odds))
}
