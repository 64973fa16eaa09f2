//! The markers that carry information, and their statistics on a common scale.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::analysis::fit::MEDIAN_CHI_SQUARE;
use crate::analysis::{Analysis, EffectPrior, Likelihood};
use crate::data::{Counts, Effect, StandardizedDifference, Statistics, Study};
use crate::error::{Error, Result};
use crate::evidence::BayesFactors;
use crate::likelihood::{LocalBeta, NonLocalProbit, Null};
use crate::math::normal;

/// A table's z-score is near normal when every cell expects this many.
const LEAST_EXPECTED: f64 = 5.0;

/// Fewer markers than this may all be real, so they are never taken for a filtered file.
const LEAST_FOR_FILTERED: usize = 50;

pub(super) struct Markers {
    /// Each one's index in the study.
    pub indices: Vec<usize>,
    pub set_aside: BTreeMap<String, usize>,
    /// Each one's effect, on the scale of the likelihood's hyperparameters. Empty if the study
    /// gives Bayes factors.
    pub effects: Vec<Effect>,
    /// Empty unless the study gives counts.
    pub counts: Vec<Counts>,
}

impl Markers {
    pub(super) fn new(study: &Study, analysis: &Analysis) -> Result<Self> {
        let all = || (0..study.markers()).collect();
        let of_effects = |effects| Self {
            indices: all(),
            set_aside: BTreeMap::new(),
            effects,
            counts: Vec::new(),
        };
        match study.statistics() {
            Statistics::GenotypeCounts(genotypes) => Self::of_counts(
                genotypes.iter().map(|marker| marker.coded(analysis.coding)),
                analysis.likelihood,
            ),
            Statistics::Counts(counts) => {
                Self::of_counts(counts.iter().copied(), analysis.likelihood)
            }
            Statistics::Effects(effects) => {
                Ok(of_effects(standardize(effects, study.sample_sizes())?))
            }
            Statistics::LnBayesFactors(_) => Ok(of_effects(Vec::new())),
        }
    }

    fn of_counts(all: impl Iterator<Item = Counts>, likelihood: Likelihood) -> Result<Self> {
        let (mut indices, mut counts, mut set_aside) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (index, table) in all.enumerate() {
            let [case, control] = groups(&table);
            let reason = if case.1 == 0.0 || control.1 == 0.0 {
                "a group has no calls"
            } else if case.0 + control.0 == 0.0 || case.0 + control.0 == case.1 + control.1 {
                "monomorphic"
            } else {
                indices.push(index);
                counts.push(table);
                continue;
            };
            *set_aside.entry(reason.to_owned()).or_default() += 1;
        }
        if counts.is_empty() {
            return Err(Error::NoInformation { markers: set_aside.values().sum() });
        }
        let effect = if matches!(likelihood, Likelihood::MixtureGamma { .. }) {
            gamma_effect
        } else {
            probit_effect
        };
        let effects = counts.par_iter().map(effect).collect::<Result<_>>()?;
        Ok(Self { indices, set_aside, effects, counts })
    }

    /// Which markers have z-scores that are near normal under the null: those that fitting may use.
    pub(super) fn regular(&self) -> Vec<bool> {
        let regular: Vec<_> = (self.counts.iter().map(groups))
            .map(|[case, control]| {
                let rate = (case.0 + control.0) / (case.1 + control.1);
                rate.min(1.0 - rate) * case.1.min(control.1) >= LEAST_EXPECTED
            })
            .collect();
        if self.counts.is_empty() { vec![true; self.effects.len()] } else { regular }
    }

    /// The Bayes factors under `prior`, given the variance of a null z-score.
    pub(super) fn bayes_factors(&self, prior: EffectPrior, inflation: f64) -> Result<BayesFactors> {
        let tempered = || {
            self.counts.iter().map(|table| table.tempered(inflation)).collect::<Result<Vec<_>>>()
        };
        match prior {
            EffectPrior::NonLocal { tau, nu, k } if !self.counts.is_empty() => {
                BayesFactors::compute(&Null, &NonLocalProbit::new(tau, nu, k)?, &tempered()?)
            }
            EffectPrior::Local { .. } if !self.counts.is_empty() => {
                BayesFactors::compute(&Null, &LocalBeta::default(), &tempered()?)
            }
            _ => prior.bayes_factors(
                self.effects.iter().map(|effect| (effect.z(), effect.standard_error())),
                inflation,
            ),
        }
    }
}

/// Refuses effects that were selected by p-value: many of them, and next to none with p > 0.5.
pub(super) fn refuse_filtered(effects: &[Effect]) -> Result<()> {
    let unremarkable =
        effects.iter().filter(|effect| effect.z().powi(2) < MEDIAN_CHI_SQUARE).count();
    if effects.len() >= LEAST_FOR_FILTERED && 100 * unremarkable < effects.len() {
        return Err(Error::Filtered { markers: effects.len(), unremarkable });
    }
    Ok(())
}

/// The genomic-control λ: the median z² over its null value.
pub(super) fn genomic_inflation(effects: &[Effect]) -> Option<f64> {
    let mut squares: Vec<_> = effects.iter().map(|effect| effect.z().powi(2)).collect();
    let middle = squares.len().checked_sub(1)? / 2;
    Some(*squares.select_nth_unstable_by(middle, f64::total_cmp).1 / MEDIAN_CHI_SQUARE)
}

/// The z-scores of those `tables` that [`genomic_inflation`] is taken over.
#[cfg(feature = "report")]
pub(crate) fn regular_z_scores(
    tables: impl Iterator<Item = Counts>,
    likelihood: Likelihood,
) -> Vec<f64> {
    let Ok(markers) = Markers::of_counts(tables, likelihood) else { return Vec::new() };
    let marked = markers.effects.iter().zip(markers.regular());
    marked.filter(|(_, regular)| *regular).map(|(effect, _)| effect.z()).collect()
}

/// z-scores with standard error 1 at the median sample size.
fn standardize(effects: &[Effect], sizes: Option<&[f64]>) -> Result<Vec<Effect>> {
    let median = sizes
        .map(|sizes| *sizes.to_vec().select_nth_unstable_by(sizes.len() / 2, f64::total_cmp).1);
    let standardized = effects.iter().enumerate().map(|(index, effect)| {
        let error = sizes.zip(median).map_or(1.0, |(sizes, median)| (median / sizes[index]).sqrt());
        Effect::new(effect.z() * error, error).map_err(|error| error.at_marker(index))
    });
    standardized.collect()
}

/// The count and total of the cases, then of the controls.
fn groups(table: &Counts) -> [(f64, f64); 2] {
    [
        (table.case_count().into(), table.case_total().into()),
        (table.control_count().into(), table.control_total().into()),
    ]
}

/// Wei's γ, with standard error 1/√n.
fn gamma_effect(table: &Counts) -> Result<Effect> {
    let difference = StandardizedDifference::from_counts(table)?;
    let error = difference.size().sqrt().recip();
    // The margin leaves room for rounding, and for an inflation below 1.
    Effect::new(difference.statistic().clamp(-9e4, 9e4) * error, error)
}

/// Kaplan's α₁, with the standard error that makes its z the likelihood-ratio statistic's root.
fn probit_effect(table: &Counts) -> Result<Effect> {
    let [case, control] = groups(table);
    let pooled = (case.0 + control.0) / (case.1 + control.1);
    let term =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    let deviance = |(count, total): (f64, f64)| {
        term(count, total * pooled) + term(total - count, total * (1.0 - pooled))
    };
    let z = (2.0 * (deviance(case) + deviance(control))).max(0.0).sqrt();

    let probit =
        |(count, total): (f64, f64)| normal::quantile(count.clamp(0.25, total - 0.25) / total);
    let null_error = 0.5 * (pooled * (1.0 - pooled) * (case.1.recip() + control.1.recip())).sqrt()
        / normal::ln_pdf(normal::quantile(pooled)).exp();
    let error = if z < 1.0 {
        null_error
    } else {
        (0.5 * (probit(case) - probit(control)).abs() / z).max(null_error)
    };
    Effect::new((z * error).copysign(case.0 / case.1 - control.0 / control.1), error)
}
