use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::analysis::{Analysis, EffectPrior, Locus};
use crate::error::Result;
use crate::evidence::{BayesFactors, LdSources, Weights};
use crate::posterior::{Diagnostics, Estimate, GeneSummary, Hybrid, Parameter, Trace};

/// What an [`Analysis`] found.
///
/// ```
/// use bayes_gwas::{Analysis, Effect, Prior, Statistics, Study};
///
/// let effects = [Effect::from_z(0.4)?, Effect::from_z(7.0)?];
/// let study = Study::new(Statistics::Effects(effects.into()))?;
/// let findings = Analysis::default().with_prior(Prior::Fixed(0.001)).run(&study)?;
/// assert_eq!(findings.selected()[0].index, 1);
/// assert!(findings.marker(0).is_some_and(|marker| marker.ppa < 0.001));
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Findings {
    /// The markers used, in the study's order. The rest are counted in [`Choices::dropped`].
    pub markers: Vec<MarkerResult>,
    /// The genes, and the windows that group markers outside genes, in order of first appearance.
    /// Each is at least as likely to hold an association as its best marker is to be one.
    pub genes: Vec<GeneSummary>,
    /// The selected markers grouped into loci, strongest first.
    pub loci: Vec<Locus>,
    /// What was learned of the prior, with covariate effects and diagnostics; `None` if the prior was fixed.
    pub posterior: Option<ModelSummary>,
    /// Every setting and fitted value behind these findings.
    pub choices: Choices,
}

/// The parts of a [`Posterior`](crate::Posterior) that belong to no one marker or gene.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ModelSummary {
    /// The share of markers expected to be associated.
    pub mean_prior_probability: Estimate,
    /// The covariates' effects, on the probit scale.
    pub coefficients: Vec<Parameter>,
    /// Each class's prior probability in a gene of average level.
    pub class_probabilities: Vec<Parameter>,
    /// The prior's own parameters, such as the Dirichlet process's `concentration`.
    pub parameters: Vec<Parameter>,
    /// Whether the run converged, and how well.
    pub diagnostics: Diagnostics,
    /// Every draw of the scalar quantities, as in [`Posterior::traces`](crate::Posterior::traces).
    pub traces: Vec<Trace>,
}

/// One marker's result.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MarkerResult {
    /// The marker's place in the study.
    pub index: usize,
    /// Its gene's or window's place in [`Findings::genes`].
    pub gene: usize,
    /// Its natural-log Bayes factor.
    pub ln_bf: f64,
    /// Its LD weight.
    pub weight: f64,
    /// The posterior mean of its prior probability.
    pub prior: f64,
    /// Its posterior probability of marginal association.
    pub ppa: f64,
    /// The study's index of the stronger marker in LD that this PPA comes from, if it is not
    /// the marker's own.
    pub proxy: Option<u32>,
    /// The least false discovery rate at which it is selected.
    pub q_value: f64,
}

impl MarkerResult {
    /// Strongest first. Among markers that are all but certain, the Bayes factor decides.
    pub(crate) fn by_strength(&self, other: &Self) -> Ordering {
        (other.ppa.min(0.999).total_cmp(&self.ppa.min(0.999)))
            .then(other.ln_bf.total_cmp(&self.ln_bf))
            .then(self.index.cmp(&other.index))
    }
}

/// What an [`Analysis`] was told, and what it chose for itself.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Choices {
    /// The settings as given. With the same study they repeat the run exactly.
    pub settings: Analysis,
    /// The effect-size prior used; `None` if the study gave Bayes factors.
    pub effect_prior: Option<EffectPrior>,
    /// The standard error of a well-measured marker, on that prior's scale.
    pub typical_standard_error: Option<f64>,
    /// The variance of a null z-score that was used.
    pub inflation: f64,
    /// The genomic-control λ, from the median z², for comparison. It plays no part in the result.
    pub genomic_inflation: Option<f64>,
    /// Where the LD weights came from.
    pub ld_sources: LdSources,
    /// The sum of the LD weights.
    pub effective_markers: f64,
    /// How each covariate was coded.
    pub covariate_codings: BTreeMap<String, String>,
    /// The markers left out, by the study's source or by the analysis, for each reason.
    pub dropped: BTreeMap<String, usize>,
}

impl Findings {
    /// Whether the sampler converged; true if none was needed.
    pub fn converged(&self) -> bool {
        self.posterior.as_ref().is_none_or(|posterior| posterior.diagnostics.converged)
    }

    /// The result of the study's marker `index`; `None` if it was set aside.
    pub fn marker(&self, index: usize) -> Option<&MarkerResult> {
        self.markers
            .binary_search_by_key(&index, |marker| marker.index)
            .ok()
            .map(|place| &self.markers[place])
    }

    /// The markers selected at the analysis's false discovery rate, strongest first.
    pub fn selected(&self) -> Vec<&MarkerResult> {
        let mut markers: Vec<_> = self
            .markers
            .iter()
            .filter(|marker| marker.q_value <= self.choices.settings.fdr)
            .collect();
        markers.sort_by(|a, b| a.by_strength(b));
        markers
    }

    /// The `count` strongest markers, selected or not.
    pub fn top_markers(&self, count: usize) -> Vec<&MarkerResult> {
        let mut markers: Vec<_> = self.markers.iter().collect();
        if count < markers.len() {
            markers.select_nth_unstable_by(count, |a, b| a.by_strength(b));
            markers.truncate(count);
        }
        markers.sort_by(|a, b| a.by_strength(b));
        markers
    }

    /// The `count` genes and windows likeliest to hold an association. The best Bayes factor
    /// settles ties.
    pub fn top_genes(&self, count: usize) -> Vec<&GeneSummary> {
        let mut genes: Vec<_> = self.genes.iter().map(|gene| (gene, f64::MIN)).collect();
        for marker in &self.markers {
            if let Some((_, best)) = genes.get_mut(marker.gene) {
                *best = marker.ln_bf.max(*best);
            }
        }
        genes.sort_by(|a, b| {
            b.0.holds_association.total_cmp(&a.0.holds_association).then(b.1.total_cmp(&a.1))
        });
        genes.into_iter().take(count).map(|(gene, _)| gene).collect()
    }

    /// Wei's hybrid procedure on these Bayes factors and weights, with markers by their place in
    /// the study.
    ///
    /// # Errors
    /// If [`markers`](Self::markers) has been emptied or given invalid values.
    pub fn hybrid(&self) -> Result<Hybrid> {
        let (ln_bf, weights) =
            self.markers.iter().map(|marker| (marker.ln_bf, marker.weight)).unzip();
        let mut hybrid = Hybrid::new(BayesFactors::from_ln(ln_bf)?, Weights::Given(weights))?;
        for marker in hybrid.candidates.iter_mut().chain(&mut hybrid.decisive) {
            *marker = self.markers[*marker].index;
        }
        Ok(hybrid)
    }
}
