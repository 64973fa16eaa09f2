//! The data as a prior sees them. This file chooses between curves and direct evaluation.

use std::sync::OnceLock;

use crate::error::Result;
use crate::evidence::curves::{self, Curves, GeneCurves};
use crate::evidence::design::MAX_TABULATED_PATTERNS;
use crate::evidence::rare::Rare;
use crate::evidence::{Conditional, Covariates, Evidence, Layout, terms};

/// Above this many runs, gene curves would take more than about 600 MB.
const MAX_TABULATED_RUNS: usize = 750_000;

/// Each gene's level θ: the probit of the prior probability of its markers, before covariates.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Levels<'a> {
    /// One level for all genes.
    Shared(f64),
    /// One level a gene.
    ByGene(&'a [f64]),
}

impl Levels<'_> {
    #[inline(always)]
    pub(crate) fn of(&self, gene: usize) -> f64 {
        match self {
            Self::Shared(level) => *level,
            Self::ByGene(levels) => levels.get(gene).copied().unwrap_or(f64::NAN),
        }
    }
}

/// What all chains share: the markers, and curves where they pay.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub layout: Layout,
    /// One curve a pattern, over all genes.
    pub(super) pooled: Option<Curves>,
    pub(super) by_gene: Option<GeneCurves>,
    pub(super) rare: Vec<Rare>,
}

impl Prepared {
    pub(crate) fn new(evidence: &Evidence, covariates: &Covariates) -> Result<Self> {
        let layout = Layout::new(evidence, covariates)?;
        let patterns = layout.patterns.len();
        let tabulate = layout.dense.is_empty() && patterns <= MAX_TABULATED_PATTERNS;
        let pooled = tabulate.then(|| Curves::new(layout.run_pattern.clone(), patterns));
        let by_gene =
            (tabulate && layout.runs() <= MAX_TABULATED_RUNS).then(|| GeneCurves::new(&layout));
        Ok(Self { rare: Rare::find(&layout), layout, pooled, by_gene })
    }

    /// The gene curves, if they beat direct evaluation even when each gene reads its own nodes.
    pub(super) fn curves_for_scattered_levels(&self) -> Option<&Curves> {
        // A table that fits in the cache is quick to read in any order.
        let pays = self.layout.runs() <= 4096 || self.layout.markers() >= 16 * self.layout.runs();
        self.by_gene.as_ref().filter(|_| pays).map(|table| &table.curves)
    }

    /// A view for one chain, with every coefficient at 0.
    pub(crate) fn view(&self) -> GeneLikelihood<'_> {
        GeneLikelihood {
            prepared: self,
            coefficients: vec![0.0; self.layout.coefficients],
            pattern_offsets: vec![0.0; self.layout.patterns.len()],
            slot_offsets: OnceLock::new(),
        }
    }
}

/// The log likelihood of each gene as a function of its level θ, at the current coefficients β:
///
/// Σⱼ wⱼ ln(1 − πⱼ + πⱼ BFⱼ) over the gene's markers, with πⱼ = Φ(θ + xⱼ·β), up to a constant.
///
/// This is all that a prior sees of the data; [`GenePrior`](crate::GenePrior) has an example.
/// Genes are numbered from 0 in order of first appearance. The probit θ + xⱼ·β is held within ±11.
#[derive(Debug, Clone)]
pub struct GeneLikelihood<'a> {
    pub(super) prepared: &'a Prepared,
    coefficients: Vec<f64>,
    pub(super) pattern_offsets: Vec<f64>,
    /// Needed only for direct evaluation.
    slot_offsets: OnceLock<Vec<f32>>,
}

impl GeneLikelihood<'_> {
    /// The number of genes.
    pub fn genes(&self) -> usize {
        self.prepared.layout.genes()
    }

    /// One gene's log likelihood at `level`.
    ///
    /// # Panics
    /// If `gene` is not below [`genes`](Self::genes).
    pub fn of_gene(&self, gene: usize, level: f64) -> f64 {
        let layout = &self.prepared.layout;
        let Some(curves) = self.prepared.curves_for_scattered_levels() else {
            return terms::one_gene(layout, self.slot_offsets(), gene, level as f32);
        };
        let of_run = |run| curves.at(layout, level + self.offset(run)).of(curves.cell_of(run)).0;
        layout.runs_of(gene).map(of_run).sum()
    }

    /// Fills `values` with every gene's log likelihood at its level, far faster than asking for
    /// each in turn.
    pub fn of_each_gene(&self, levels: Levels<'_>, values: &mut Vec<f64>) {
        let layout = &self.prepared.layout;
        values.clear();
        let Levels::Shared(level) = levels else {
            if self.prepared.curves_for_scattered_levels().is_some() {
                return values
                    .extend((0..self.genes()).map(|gene| self.of_gene(gene, levels.of(gene))));
            }
            values.resize(self.genes(), 0.0);
            let eta = |run: usize| levels.of(layout.run_gene[run] as usize) + self.offset(run);
            terms::total(layout, eta, &self.coefficients, terms::Sums::ByGene(values));
            return;
        };
        values.resize(self.genes(), 0.0);
        let Some(table) = &self.prepared.by_gene else {
            return terms::add_every_gene(layout, self.slot_offsets(), level as f32, values);
        };
        for (cells, offset) in table.cells_of_pattern.iter().zip(&self.pattern_offsets) {
            if !cells.is_empty() {
                let point = table.curves.at(layout, level + offset);
                curves::add_cells(point, cells.clone(), &table.gene_of_cell, values);
            }
        }
    }

    /// The log likelihood of all genes at their `levels`.
    pub fn total(&self, levels: Levels<'_>) -> f64 {
        Conditional::of(self.prepared, levels).total(self, 0.0, None)
    }

    /// The coefficients β, in the order of [`Covariates::coefficient_names`].
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// Moves the coefficients β.
    ///
    /// # Panics
    /// If `coefficients` differs in length from [`coefficients`](Self::coefficients).
    pub fn set_coefficients(&mut self, coefficients: &[f64]) {
        self.coefficients.copy_from_slice(coefficients);
        self.prepared.layout.patterns.offsets(coefficients, &mut self.pattern_offsets);
        self.slot_offsets.take();
    }

    /// The largest |x| of each coefficient's covariate.
    pub(crate) fn covariate_scales(&self) -> Vec<f64> {
        let layout = &self.prepared.layout;
        let shared =
            (0..layout.patterns.len()).filter_map(|p| layout.patterns.row(p as u32).next());
        let dense = layout.dense.iter().flat_map(|(k, values)| values.iter().map(|&x| (*k, x)));
        let mut scales = vec![0.0_f64; layout.coefficients];
        shared.chain(dense).for_each(|(k, x)| scales[k] = scales[k].max(x.abs().into()));
        scales
    }

    #[inline(always)]
    pub(super) fn offset(&self, run: usize) -> f64 {
        self.pattern_offsets[self.prepared.layout.run_pattern[run] as usize]
    }

    fn slot_offsets(&self) -> &[f32] {
        let layout = &self.prepared.layout;
        self.slot_offsets
            .get_or_init(|| terms::offsets(layout, &self.pattern_offsets, &self.coefficients))
    }
}

#[cfg(test)]
mod tests;
