//! The markers in the order and precision that the kernels want.

use std::ops::Range;

use rayon::prelude::*;

use crate::error::{Result, same_length};
use crate::evidence::design::{Design, Patterns};
use crate::evidence::{Covariates, Evidence};
use crate::math::lanes::PADDING;

/// The largest |ln BF| that the kernels hold. Priors stay above e⁻⁶⁴, so any more than this only
/// multiplies the likelihood by a constant.
pub(crate) const LN_BF_LIMIT: f64 = 80.0;

/// Markers' Bayes factors in three forms, and their weights.
#[derive(Debug)]
pub(crate) struct Factors {
    pub plain: Vec<f32>,
    pub(super) inverse: Vec<f32>,
    pub(super) ln: Vec<f32>,
    pub weight: Vec<f32>,
}

/// Markers sorted into slots by gene, then by covariate pattern.
///
/// The `f32` columns are padded, so that a kernel may read past a range's end.
#[derive(Debug)]
pub(crate) struct Layout {
    /// The caller's index of the marker in each slot.
    pub marker: Vec<u32>,
    pub factors: Factors,
    /// The covariates outside the patterns: each one's coefficient and values.
    pub dense: Vec<(usize, Vec<f32>)>,
    pub(super) patterns: Patterns,
    /// The first slot of each run: the markers of one gene that share a pattern.
    pub(super) run_starts: Vec<u32>,
    pub(super) run_pattern: Vec<u32>,
    pub(super) run_gene: Vec<u32>,
    /// The first slot of each gene.
    pub(super) gene_starts: Vec<u32>,
    gene_first_run: Vec<u32>,
    pub coefficients: usize,
}

impl Layout {
    pub(super) fn new(evidence: &Evidence, covariates: &Covariates) -> Result<Self> {
        let markers = evidence.markers();
        for column in covariates.columns() {
            same_length(&column.name, column.len(), markers)?;
        }
        let Design { patterns, pattern_of_marker, dense } = Design::new(covariates, markers);
        let (mut marker, gene_starts) = sort_by_gene(evidence);

        let (mut run_starts, mut run_pattern, mut run_gene) = (Vec::new(), Vec::new(), Vec::new());
        let mut gene_first_run = vec![0];
        let pattern = |marker: &u32| pattern_of_marker[*marker as usize];
        for (gene, bounds) in gene_starts.windows(2).enumerate() {
            let members = &mut marker[bounds[0] as usize..bounds[1] as usize];
            members.sort_by_key(pattern);
            let mut start = bounds[0];
            for run in members.chunk_by(|a, b| pattern(a) == pattern(b)) {
                run_starts.push(start);
                run_pattern.push(pattern(&run[0]));
                run_gene.push(gene as u32);
                start += run.len() as u32;
            }
            gene_first_run.push(run_starts.len() as u32);
        }
        run_starts.push(markers as u32);

        let ln_bf = |j: usize| evidence.ln_bayes_factors()[j].clamp(-LN_BF_LIMIT, LN_BF_LIMIT);
        let plain = in_slots(&marker, |j| ln_bf(j).exp() as f32);
        Ok(Self {
            factors: Factors {
                inverse: plain.iter().map(|factor| factor.recip()).collect(),
                plain,
                ln: in_slots(&marker, |j| ln_bf(j) as f32),
                weight: in_slots(&marker, |j| evidence.weight(j) as f32),
            },
            dense: dense.iter().map(|&(k, values)| (k, in_slots(&marker, |j| values[j]))).collect(),
            marker,
            patterns,
            run_starts,
            run_pattern,
            run_gene,
            gene_starts,
            gene_first_run,
            coefficients: covariates.coefficient_names().len(),
        })
    }

    pub(crate) fn markers(&self) -> usize {
        self.marker.len()
    }

    pub(crate) fn genes(&self) -> usize {
        self.gene_starts.len() - 1
    }

    pub(super) fn runs(&self) -> usize {
        self.run_gene.len()
    }

    /// The slots of a range of genes.
    pub(crate) fn slots_of(&self, genes: Range<usize>) -> Range<usize> {
        self.gene_starts[genes.start] as usize..self.gene_starts[genes.end] as usize
    }

    pub(crate) fn runs_of(&self, gene: usize) -> Range<usize> {
        self.gene_first_run[gene] as usize..self.gene_first_run[gene + 1] as usize
    }

    pub(crate) fn slots_of_run(&self, run: usize) -> Range<usize> {
        self.run_starts[run] as usize..self.run_starts[run + 1] as usize
    }

    /// The run that holds `slot`, and its gene.
    pub(crate) fn locate(&self, slot: usize) -> (usize, usize) {
        let run = self.run_starts.partition_point(|&start| start as usize <= slot) - 1;
        (run, self.run_gene[run] as usize)
    }

    /// x·β for the marker in `slot`, which belongs to `run`.
    pub(crate) fn offset(&self, run: usize, slot: usize, coefficients: &[f64]) -> f64 {
        let dense = self.dense.iter().map(|(k, values)| (*k, values[slot]));
        self.shared_covariates(run).chain(dense).map(|(k, x)| f64::from(x) * coefficients[k]).sum()
    }

    /// The non-zero covariates that a run's markers share, as coefficient and value.
    pub(crate) fn shared_covariates(&self, run: usize) -> impl Iterator<Item = (usize, f32)> {
        self.patterns.row(self.run_pattern[run])
    }
}

/// A stable counting sort: the markers in order of gene, and where each gene starts.
fn sort_by_gene(evidence: &Evidence) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0_u32; evidence.genes().levels().len() + 1];
    (0..evidence.markers()).for_each(|marker| starts[evidence.gene_of(marker) + 1] += 1);
    (1..starts.len()).for_each(|gene| starts[gene] += starts[gene - 1]);
    let (mut next, mut sorted) = (starts.clone(), vec![0; evidence.markers()]);
    for marker in 0..evidence.markers() {
        let slot = &mut next[evidence.gene_of(marker)];
        sorted[*slot as usize] = marker as u32;
        *slot += 1;
    }
    (sorted, starts)
}

fn in_slots(markers: &[u32], value: impl Fn(usize) -> f32 + Sync) -> Vec<f32> {
    let values = markers.par_iter().with_min_len(4096).map(|&marker| value(marker as usize));
    values.chain([1.0; PADDING]).collect()
}
