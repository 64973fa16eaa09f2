use crate::data::Labels;
use crate::error::{self, Error, Result, each_marker, require, same_length};
use crate::evidence::BayesFactors;

/// How much each marker counts when markers inform their gene's prior.
///
/// There is no default, because neighbours in a real genome are correlated: counted as
/// independent, one chance peak looks like a gene full of signal.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Weights {
    /// Every marker counts in full, as in the papers. Right only for markers free of LD.
    Independent,
    /// One weight wⱼ a marker, above 0 and at most 1. A marker with m − 1 perfect proxies has 1/m.
    Given(Vec<f64>),
}

/// Bayes factors grouped into genes, with weights: what a sampler runs on.
///
/// ```
/// use bayes_gwas::{BayesFactors, Evidence, Labels, Weights};
///
/// let bayes_factors = BayesFactors::from_ln(vec![7.2, -1.5, 6.9])?;
/// let genes = Labels::new(["TOMM40", "PML", "TOMM40"]);
/// let evidence = Evidence::new(bayes_factors, genes, Weights::Given(vec![0.5, 1.0, 0.5]))?;
/// assert_eq!(evidence.genes().levels().len(), 2);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Evidence {
    bayes_factors: BayesFactors,
    genes: Labels,
    weights: Weights,
}

impl Evidence {
    /// Groups markers by their gene labels, which may come in any order.
    ///
    /// # Errors
    /// If lengths differ, a marker has no gene, a weight is out of range, or there are 2³¹ markers.
    pub fn new(bayes_factors: BayesFactors, genes: Labels, weights: Weights) -> Result<Self> {
        let markers = bayes_factors.ln().len();
        require("the number of markers", markers as f64, markers < 1 << 31, "below 2^31")?;
        same_length("genes", genes.len(), markers)?;
        if let Some(index) = (0..markers).find(|&marker| genes.level_of(marker).is_none()) {
            return Err(Error::MissingLabel { index, name: "gene".into() });
        }
        if let Weights::Given(weights) = &weights {
            same_length("weights", weights.len(), markers)?;
            each_marker("weight", weights, error::weight)?;
        }
        Ok(Self { bayes_factors, genes, weights })
    }

    /// The number of markers.
    pub fn markers(&self) -> usize {
        self.genes.len()
    }

    /// Each marker's natural-log Bayes factor.
    pub fn ln_bayes_factors(&self) -> &[f64] {
        self.bayes_factors.ln()
    }

    /// Each marker's gene.
    pub fn genes(&self) -> &Labels {
        &self.genes
    }

    /// The markers' weights.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn weight(&self, marker: usize) -> f64 {
        match &self.weights {
            Weights::Independent => 1.0,
            Weights::Given(weights) => weights[marker],
        }
    }

    pub(crate) fn gene_of(&self, marker: usize) -> usize {
        self.genes.level_of(marker).expect("`new` refuses a marker without a gene")
    }
}
