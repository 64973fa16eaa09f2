use std::collections::BTreeMap;

use crate::data::{Counts, Effect, GenotypeCounts, Labels, Positions, Texts};
use crate::error::{self, Error, Result, each_marker, same_length};

/// What was measured at each marker.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Statistics {
    /// Genotype counts in cases and controls.
    GenotypeCounts(Vec<GenotypeCounts>),
    /// 2 × 2 tables.
    Counts(Vec<Counts>),
    /// Effect estimates, z-scores or p-values.
    Effects(Vec<Effect>),
    /// The caller's own natural-log Bayes factors; large means associated.
    LnBayesFactors(Vec<f64>),
}

impl Statistics {
    fn len(&self) -> usize {
        match self {
            Self::GenotypeCounts(values) => values.len(),
            Self::Counts(values) => values.len(),
            Self::Effects(values) => values.len(),
            Self::LnBayesFactors(values) => values.len(),
        }
    }
}

/// A property of each marker that may change its prior probability.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Annotation {
    /// A class, such as coding or intronic.
    Categories(Labels),
    /// A number, `None` where it is missing.
    Numbers(Vec<Option<f64>>),
}

/// A study's markers: their statistics, and whatever else is known of them.
///
/// Every column has one entry a marker; each `with_` method fails if its length differs.
///
/// ```
/// use bayes_gwas::{Effect, Labels, Statistics, Study};
///
/// let effects = Effect::from_columns(&[0.21, -0.02], &[0.03, 0.04])?;
/// let study = Study::new(Statistics::Effects(effects))?
///     .with_ids(["rs2075650", "rs906283"].into_iter().collect())?
///     .with_genes(Labels::new(["TOMM40", "PIEZO2"]))?;
/// assert_eq!(study.markers(), 2);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Study {
    statistics: Statistics,
    ids: Option<Texts>,
    positions: Option<Positions>,
    genes: Option<Labels>,
    ld_weights: Option<Vec<f64>>,
    sample_sizes: Option<Vec<f64>>,
    annotations: Vec<(String, Annotation)>,
    alleles: Option<Labels>,
    reported_effects: Option<Vec<Option<f64>>>,
    dropped: BTreeMap<String, usize>,
}

impl Study {
    /// A study with nothing known but its statistics.
    ///
    /// # Errors
    /// If there are no markers, or a log Bayes factor is not finite.
    pub fn new(statistics: Statistics) -> Result<Self> {
        if statistics.len() == 0 {
            return Err(Error::NoMarkers);
        }
        if let Statistics::LnBayesFactors(values) = &statistics {
            each_marker("ln BF", values, error::finite)?;
        }
        Ok(Self {
            statistics,
            ids: None,
            positions: None,
            genes: None,
            ld_weights: None,
            sample_sizes: None,
            annotations: Vec::new(),
            alleles: None,
            reported_effects: None,
            dropped: BTreeMap::new(),
        })
    }

    /// Names the markers. Ids need not be distinct.
    pub fn with_ids(self, ids: Texts) -> Result<Self> {
        same_length("ids", ids.len(), self.markers())?;
        Ok(Self { ids: Some(ids), ..self })
    }

    /// Places the markers on the genome.
    pub fn with_positions(self, positions: Positions) -> Result<Self> {
        same_length("positions", positions.len(), self.markers())?;
        Ok(Self { positions: Some(positions), ..self })
    }

    /// Gives each marker's gene. A marker outside genes has no label, or a blank one.
    pub fn with_genes(self, genes: Labels) -> Result<Self> {
        same_length("genes", genes.len(), self.markers())?;
        Ok(Self { genes: Some(genes), ..self })
    }

    /// Gives the caller's own LD weights, each above 0 and at most 1.
    pub fn with_ld_weights(self, weights: Vec<f64>) -> Result<Self> {
        same_length("LD weights", weights.len(), self.markers())?;
        each_marker("LD weight", &weights, error::weight)?;
        Ok(Self { ld_weights: Some(weights), ..self })
    }

    /// Gives the number of people behind each marker's effect; each must be positive.
    pub fn with_sample_sizes(self, sizes: Vec<f64>) -> Result<Self> {
        same_length("sample sizes", sizes.len(), self.markers())?;
        each_marker("sample size", &sizes, error::positive)?;
        Ok(Self { sample_sizes: Some(sizes), ..self })
    }

    /// Adds an annotation for use as a covariate. Its name must be new and its numbers finite.
    pub fn with_annotation(
        mut self,
        name: impl Into<String>,
        annotation: Annotation,
    ) -> Result<Self> {
        let name = name.into();
        if self.annotations.iter().any(|(known, _)| *known == name) {
            return Err(Error::InvalidCovariate { name, problem: "is given twice".into() });
        }
        match &annotation {
            Annotation::Categories(labels) => same_length(&name, labels.len(), self.markers())?,
            Annotation::Numbers(values) => {
                same_length(&name, values.len(), self.markers())?;
                for (index, value) in values.iter().enumerate() {
                    error::finite(&name, value.unwrap_or(0.0)).map_err(|e| e.at_marker(index))?;
                }
            }
        }
        self.annotations.push((name, annotation));
        Ok(self)
    }

    /// Gives each marker's counted allele, to be shown beside its result.
    pub fn with_alleles(self, alleles: Labels) -> Result<Self> {
        same_length("alleles", alleles.len(), self.markers())?;
        Ok(Self { alleles: Some(alleles), ..self })
    }

    /// Gives the effect of each counted allele as its source reported it, to be shown beside its result.
    pub fn with_reported_effects(self, effects: Vec<Option<f64>>) -> Result<Self> {
        same_length("reported effects", effects.len(), self.markers())?;
        Ok(Self { reported_effects: Some(effects), ..self })
    }

    /// Records that `count` markers of the source were left out of this study for `reason`.
    #[must_use]
    pub fn with_dropped(mut self, reason: impl Into<String>, count: usize) -> Self {
        if count > 0 {
            *self.dropped.entry(reason.into()).or_default() += count;
        }
        self
    }

    /// The number of markers.
    pub fn markers(&self) -> usize {
        self.statistics.len()
    }

    /// What was measured at each marker.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// The markers' ids.
    pub fn ids(&self) -> Option<&Texts> {
        self.ids.as_ref()
    }

    /// The markers' positions.
    pub fn positions(&self) -> Option<&Positions> {
        self.positions.as_ref()
    }

    /// The markers' genes.
    pub fn genes(&self) -> Option<&Labels> {
        self.genes.as_ref()
    }

    /// The caller's own LD weights.
    pub fn ld_weights(&self) -> Option<&[f64]> {
        self.ld_weights.as_deref()
    }

    /// The number of people behind each marker.
    pub fn sample_sizes(&self) -> Option<&[f64]> {
        self.sample_sizes.as_deref()
    }

    /// The annotations with their names, in the order added.
    pub fn annotations(&self) -> &[(String, Annotation)] {
        &self.annotations
    }

    /// The counted alleles.
    pub fn alleles(&self) -> Option<&Labels> {
        self.alleles.as_ref()
    }

    /// The effects as their source reported them.
    pub fn reported_effects(&self) -> Option<&[Option<f64>]> {
        self.reported_effects.as_deref()
    }

    /// How many markers of the source were left out, by reason.
    pub fn dropped(&self) -> &BTreeMap<String, usize> {
        &self.dropped
    }
}
