//! Adds one tile of draws to the running sums.
//!
//! The vectors run across the tile's draws, so each marker is read once a tile. The work is split
//! at fixed places, so the sums do not depend on the threads.

use std::ops::Range;

use multiversion::multiversion;

use crate::evidence::Layout;
use crate::math::exp::exp_saturating;
use crate::math::lanes::{ln_1p, normal_cdf, smaller};
use crate::posterior::draw::{Draw, TILE, Tile, total};
use crate::posterior::histogram::Histogram;
use crate::posterior::series::Series;

/// The most markers in one unit of work.
const UNIT: usize = 4096;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct MarkerSums {
    pub probability: f64,
    pub squared_probability: f64,
    pub prior: f64,
}

#[derive(Debug, Clone)]
pub(super) struct GeneSums {
    pub probability: f64,
    pub holds_association: f64,
    /// Σ w (ln BF − the kernels' limit) over the markers above that limit.
    pub excess_evidence: f64,
    pub levels: Histogram,
}

/// One tile of draws.
pub(super) struct Batch<'a> {
    layout: &'a Layout,
    draws: &'a [Draw],
    coefficients: Vec<Tile>,
    /// 1 in the lanes that hold a draw, and 0 in the rest.
    live: Tile,
}

/// Sums over some of a gene's markers, for each draw.
struct Partial {
    prior: Tile<f64>,
    /// −Σ w ln(1 − p).
    hazard: Tile<f64>,
}

#[inline(always)]
fn plus(a: Tile<f64>, b: &Tile<f64>) -> Tile<f64> {
    std::array::from_fn(|d| a[d] + b[d])
}

impl<'a> Batch<'a> {
    pub(super) fn new(layout: &'a Layout, draws: &'a [Draw]) -> Self {
        let across_draws = |k: usize| {
            std::array::from_fn(|d| draws.get(d).map_or(0.0, |draw| draw.coefficients[k] as f32))
        };
        let coefficients = (0..layout.coefficients).map(across_draws).collect();
        Self {
            layout,
            draws,
            coefficients,
            live: std::array::from_fn(|d| f32::from(d < draws.len())),
        }
    }

    /// Adds the genes from `first` on, and returns each draw's sum of prior probabilities.
    pub(super) fn add_genes(
        &self,
        first: usize,
        genes: &mut [GeneSums],
        markers: &mut [MarkerSums],
    ) -> Tile<f64> {
        if genes.len() == 1 || markers.len() <= UNIT {
            return add_unit_of_genes(self, first, genes, markers);
        }
        let middle = first + genes.len() / 2;
        let (early_genes, late_genes) = genes.split_at_mut(middle - first);
        let (early, late) = markers.split_at_mut(self.layout.slots_of(first..middle).len());
        let (a, b) = rayon::join(
            || self.add_genes(first, early_genes, early),
            || self.add_genes(middle, late_genes, late),
        );
        plus(a, &b)
    }

    /// Adds the markers of one gene from slot `first` on, where `run` is the run that holds it.
    fn add_markers(
        &self,
        levels: &Tile,
        run: usize,
        first: usize,
        markers: &mut [MarkerSums],
    ) -> Partial {
        if markers.len() <= UNIT {
            return add_unit_of_markers(self, levels, run, first..first + markers.len(), markers);
        }
        let (early, late) = markers.split_at_mut(markers.len() / 2);
        let middle = first + early.len();
        let (a, b) = rayon::join(
            || self.add_markers(levels, run, first, early),
            || self.add_markers(levels, self.layout.locate(middle).0, middle, late),
        );
        Partial { prior: plus(a.prior, &b.prior), hazard: plus(a.hazard, &b.hazard) }
    }

    #[inline(always)]
    fn add_term(&self, eta: &mut Tile, (coefficient, x): (usize, f32)) {
        let beta = &self.coefficients[coefficient];
        (0..TILE).for_each(|d| eta[d] = x.mul_add(beta[d], eta[d]));
    }

    /// Sets each draw's prior probability and prior odds, and returns the probabilities' sum.
    #[inline(always)]
    fn prior_at(&self, eta: &Tile, prior: &mut Tile, odds: &mut Tile) -> f64 {
        for d in 0..TILE {
            let (probability, rest) = normal_cdf(eta[d]);
            prior[d] = probability * self.live[d];
            odds[d] = prior[d] / rest;
        }
        total(prior)
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn add_unit_of_genes(
    batch: &Batch<'_>,
    first: usize,
    genes: &mut [GeneSums],
    mut markers: &mut [MarkerSums],
) -> Tile<f64> {
    let (mut priors, mut levels) = ([0.0; TILE], [0.0; TILE]);
    let (mut probability, mut odds, mut holds) = ([0.0; TILE], [0.0; TILE], [0.0; TILE]);
    for (gene, sums) in (first..).zip(genes) {
        levels.iter_mut().zip(batch.draws).for_each(|(level, draw)| *level = draw.level(gene));
        sums.levels.add(&levels[..batch.draws.len()]);
        sums.probability += batch.prior_at(&levels, &mut probability, &mut odds);

        let slots = batch.layout.slots_of(gene..gene + 1);
        let own = markers.split_off_mut(..slots.len()).unwrap_or_default();
        let partial =
            batch.add_markers(&levels, batch.layout.runs_of(gene).start, slots.start, own);
        priors = plus(priors, &partial.prior);
        for (d, holds) in holds.iter_mut().enumerate() {
            let none = exp_saturating(-partial.hazard[d] - sums.excess_evidence);
            *holds = (1.0 - none) as f32 * batch.live[d];
        }
        sums.holds_association += total(&holds);
    }
    priors
}

/// Σ p and Σ p² over the draws for one marker, whose −w ln(1 − p) is added to `hazard`.
#[inline(always)]
fn add_directly(odds: &Tile, factor: f32, weight: f32, hazard: &mut Tile) -> (f64, f64) {
    let (mut y, mut probability, mut square) = ([0.0; TILE], [0.0; TILE], [0.0; TILE]);
    for d in 0..TILE {
        y[d] = smaller(odds[d] * factor, 1e37);
        probability[d] = y[d] / (1.0 + y[d]);
        square[d] = probability[d] * probability[d];
    }
    for d in 0..TILE {
        hazard[d] = weight.mul_add(ln_1p(y[d]), hazard[d]);
    }
    (total(&probability), total(&square))
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn add_unit_of_markers(
    batch: &Batch<'_>,
    levels: &Tile,
    mut run: usize,
    slots: Range<usize>,
    markers: &mut [MarkerSums],
) -> Partial {
    let layout = batch.layout;
    let (mut priors, mut hazard) = ([0.0_f32; TILE], [0.0_f32; TILE]);
    let (mut prior, mut odds) = ([0.0; TILE], [0.0; TILE]);
    let mut from = slots.start;
    while from < slots.end {
        // The markers from here that share their covariates.
        let run_end = layout.slots_of_run(run).end;
        let to = if layout.dense.is_empty() { slots.end.min(run_end) } else { from + 1 };
        let mut eta = *levels;
        layout.shared_covariates(run).for_each(|term| batch.add_term(&mut eta, term));
        for (k, values) in &layout.dense {
            batch.add_term(&mut eta, (*k, values[from]));
        }
        let prior_sum = batch.prior_at(&eta, &mut prior, &mut odds);
        (0..TILE).for_each(|d| priors[d] = prior[d].mul_add((to - from) as f32, priors[d]));

        let mut series = if to - from > 2 { Some(Series::new(&odds)) } else { None };
        for (slot, sums) in (from..to).zip(&mut markers[from - slots.start..]) {
            let (factor, weight) = (layout.factors.plain[slot], layout.factors.weight[slot]);
            let (probability, square) = if let Some(series) = &mut series
                && let Some(sums) = series.add(factor, weight)
            {
                sums
            } else {
                add_directly(&odds, factor, weight, &mut hazard)
            };
            sums.probability += probability;
            sums.squared_probability += square;
            sums.prior += prior_sum;
        }
        if let Some(series) = &series {
            series.add_hazard(&mut hazard);
        }
        (run, from) = (run + usize::from(to == run_end), to);
    }
    Partial { prior: priors.map(f64::from), hazard: hazard.map(f64::from) }
}
