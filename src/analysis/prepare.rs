//! Everything before sampling: from a study to evidence and covariates.

use crate::analysis::fit::{default_prior, typical_standard_error};
use crate::analysis::markers::{Markers, genomic_inflation, refuse_filtered};
use crate::analysis::{
    Analysis, Choices, EffectPrior, GridRule, Likelihood, MixtureFit, covariates, grouping,
};
use crate::data::{GenotypeError, GenotypeSource, Genotypes, Labels, Statistics, Study};
use crate::error::{Error, Result};
use crate::evidence::{BayesFactors, Covariates, Evidence, LdSources, LdWeights, Proxy, Weights};

/// A study made ready for any sampler and prior, by [`Analysis::prepare`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Preparation {
    /// The study's index of each marker in the evidence.
    pub indices: Vec<usize>,
    /// The Bayes factors, grouped into genes and windows, with LD weights.
    pub evidence: Evidence,
    /// The covariates, coded.
    pub covariates: Covariates,
    /// By place in the evidence.
    pub(super) strongest_proxy: Vec<Option<Proxy>>,
    /// What was chosen and fitted on the way.
    pub choices: Choices,
}

/// A source whose markers are numbered as those in use.
struct Renumbered<'a>(&'a dyn GenotypeSource, &'a [usize]);

impl GenotypeSource for Renumbered<'_> {
    fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError> {
        self.0.genotypes(self.1[marker])
    }
}

impl Analysis {
    /// Takes every step short of sampling, so that you can run a prior of your own.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn prepare(
        &self,
        study: &Study,
        genotypes: Option<&dyn GenotypeSource>,
    ) -> Result<Preparation> {
        self.check()?;
        self.sampler.on_threads(|| {
            let markers = Markers::new(study, self)?;
            self.prepare_markers(study, &markers, genotypes)
                .map_err(|error| error.renumbered(&markers.indices))
        })
    }

    fn prepare_markers(
        &self,
        study: &Study,
        markers: &Markers,
        genotypes: Option<&dyn GenotypeSource>,
    ) -> Result<Preparation> {
        let regular = markers.regular();
        if self.learns() {
            refuse_filtered(&keep(&markers.effects, &regular))?;
        }
        // With a fixed prior covariates play no part, but a wrong name is still a mistake.
        let names = self.covariates.as_deref().or((!self.learns()).then_some(&[]));
        let (covariates, codings) = covariates::from_annotations(study, &markers.indices, names)?;
        let (groups, placed_groups) = grouping::group(study, &markers.indices, self.window);
        let ld = self.weigh(study, markers, &placed_groups, genotypes)?;
        drop(placed_groups);

        let (bayes_factors, effect_prior, inflation) = if let Statistics::LnBayesFactors(ln) =
            study.statistics()
        {
            if self.likelihood != Likelihood::default()
                || self.inflation.is_some_and(|given| given != 1.0)
            {
                return Err(Error::Unsuitable(
                    "the study gives Bayes factors, so no likelihood or inflation can be applied",
                ));
            }
            (BayesFactors::from_ln(ln.clone())?, None, 1.0)
        } else {
            let (prior, inflation) = self.settle_likelihood(markers, &regular, &ld.weights)?;
            (markers.bayes_factors(prior, inflation)?, Some(prior), inflation)
        };

        let mut dropped = study.dropped().clone();
        markers
            .set_aside
            .iter()
            .for_each(|(reason, count)| *dropped.entry(reason.clone()).or_default() += count);
        let choices = Choices {
            settings: self.clone(),
            effect_prior,
            typical_standard_error: effect_prior.map(|_| typical_standard_error(&markers.effects)),
            inflation,
            genomic_inflation: genomic_inflation(&keep(&markers.effects, &regular)),
            ld_sources: ld.sources,
            effective_markers: ld.weights.iter().sum(),
            covariate_codings: if self.learns() { codings } else { Default::default() },
            dropped,
        };
        Ok(Preparation {
            indices: markers.indices.clone(),
            evidence: Evidence::new(bayes_factors, groups, Weights::Given(ld.weights))?,
            covariates,
            strongest_proxy: ld.strongest_proxy,
            choices,
        })
    }

    /// The LD weights, from the best source at hand.
    fn weigh(
        &self,
        study: &Study,
        markers: &Markers,
        groups: &Labels,
        genotypes: Option<&dyn GenotypeSource>,
    ) -> Result<LdWeights> {
        let (indices, count) = (&markers.indices, markers.indices.len());
        let known =
            |weights, sources| Ok(LdWeights { weights, strongest_proxy: Vec::new(), sources });
        if self.independent {
            return known(
                vec![1.0; count],
                LdSources { independent: count, ..LdSources::default() },
            );
        }
        if let Some(given) = study.ld_weights() {
            let weights = indices.iter().map(|&j| given[j]).collect();
            return known(weights, LdSources { given: count, ..LdSources::default() });
        }
        let positions: Vec<_> = indices.iter().map(|&j| study.positions()?.get(j)).collect();
        let strength: Vec<_> = match study.statistics() {
            Statistics::LnBayesFactors(ln) => ln.clone(),
            _ => markers.effects.iter().map(|effect| effect.z().abs()).collect(),
        };
        let source = genotypes.map(|source| Renumbered(source, indices));
        LdWeights::estimate(
            groups,
            &positions,
            &strength,
            source.as_ref().map(|source| source as _),
        )
    }

    /// The effect-size prior and the inflation: as given, fitted, or by default.
    fn settle_likelihood(
        &self,
        markers: &Markers,
        regular: &[bool],
        weights: &[f64],
    ) -> Result<(EffectPrior, f64)> {
        let likelihood = match (self.likelihood, markers.counts.is_empty()) {
            (Likelihood::KaplanGrid, true) => {
                return Err(Error::Unsuitable("Kaplan's grid rule needs counts"));
            }
            (Likelihood::KaplanGrid, false) => {
                let (tau, nu) = GridRule::select_as_published(&markers.counts)?;
                Likelihood::NonLocal { tau: Some(tau), nu: Some(nu), k: 1.0 }
            }
            (Likelihood::Local { variance: Some(_) }, false) => {
                return Err(Error::Unsuitable(
                    "the local likelihood for counts has no variance to set",
                ));
            }
            (likelihood, _) => likelihood,
        };
        let (prior, inflation) = if !self.learns() {
            (
                default_prior(likelihood, typical_standard_error(&markers.effects)),
                self.inflation.unwrap_or(1.0),
            )
        } else if 10 * regular.iter().filter(|&&regular| regular).count() < regular.len().min(2000)
        {
            // With nearly every table sparse, z-scores say something of effects but nothing of inflation.
            let fit = MixtureFit::new(
                &markers.effects,
                weights,
                likelihood,
                self.inflation.or(Some(1.0)),
            )?;
            (fit.effect_prior, fit.inflation)
        } else {
            let fit = MixtureFit::new(
                &keep(&markers.effects, regular),
                &keep(weights, regular),
                likelihood,
                self.inflation,
            )?;
            (fit.effect_prior, fit.inflation)
        };
        let uniform_rates =
            matches!(prior, EffectPrior::Local { .. }) && !markers.counts.is_empty();
        Ok((if uniform_rates { EffectPrior::Local { variance: 0.5 } } else { prior }, inflation))
    }
}

/// The values that are marked, copied only if some are not.
fn keep<'a, T: Clone>(values: &'a [T], marked: &[bool]) -> std::borrow::Cow<'a, [T]> {
    if marked.contains(&false) {
        values
            .iter()
            .zip(marked)
            .filter(|(_, marked)| **marked)
            .map(|(value, _)| value.clone())
            .collect()
    } else {
        values.into()
    }
}
