//! Running sums for every marker and gene, so that no draw needs to be kept.
//!
//! Draws arrive in tiles, and the vectors run across a tile's draws: each marker is then read
//! once a tile. The work is split at fixed places, so sums do not depend on the threads.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use crate::evidence::{Evidence, LN_BF_LIMIT, Layout};
use crate::math::lanes::{self, LANES, ln_1p, normal_cdf, smaller};
use crate::math::normal;
use crate::posterior::histogram::Histogram;
use crate::posterior::{Estimate, GeneSummary};

/// Draws summed at a time.
const TILE: usize = 64;
/// The most markers in one unit of work.
const UNIT: usize = 4096;

type Tile<T = f32> = [T; TILE];

/// One draw of the model's parameters.
#[derive(Debug)]
pub(crate) struct Draw {
    /// One a gene, or one for all.
    pub levels: Vec<f32>,
    pub coefficients: Vec<f64>,
}

impl Draw {
    #[inline(always)]
    fn level(&self, gene: usize) -> f32 {
        self.levels[smaller(gene, self.levels.len() - 1)]
    }

    /// The probability, given this draw, that the marker in `slot` is associated.
    pub(crate) fn probability(&self, layout: &Layout, slot: usize) -> f64 {
        let (run, gene) = layout.locate(slot);
        let offset = layout.offset(run, slot, &self.coefficients);
        let (prior, rest) = normal_cdf(self.level(gene) + offset as f32);
        let support = f64::from(prior) * f64::from(layout.factors.plain[slot]);
        support / (support + f64::from(rest))
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct MarkerSums {
    probability: f64,
    squared_probability: f64,
    prior: f64,
}

#[derive(Debug, Clone)]
struct GeneSums {
    probability: f64,
    holds_association: f64,
    /// Σ w (ln BF − the kernels' limit) over the markers above that limit.
    excess_evidence: f64,
    levels: Histogram,
}

#[derive(Debug)]
pub(crate) struct Accumulator<'a> {
    layout: &'a Layout,
    draws: usize,
    /// In slot order.
    markers: Vec<MarkerSums>,
    genes: Vec<GeneSums>,
}

impl<'a> Accumulator<'a> {
    pub(crate) fn new(layout: &'a Layout, evidence: &Evidence) -> Self {
        let empty = GeneSums {
            probability: 0.0,
            holds_association: 0.0,
            excess_evidence: 0.0,
            levels: Histogram::EMPTY,
        };
        let mut genes = vec![empty; layout.genes()];
        for (marker, &ln_bf) in evidence.ln_bayes_factors().iter().enumerate() {
            if ln_bf > LN_BF_LIMIT {
                let excess = evidence.weight(marker) * (ln_bf - LN_BF_LIMIT);
                genes[evidence.gene_of(marker)].excess_evidence += excess;
            }
        }
        Self { layout, draws: 0, markers: vec![MarkerSums::default(); layout.markers()], genes }
    }

    /// Adds `draws`, and returns each one's mean prior probability over the markers.
    pub(crate) fn add(&mut self, draws: &[Draw]) -> Vec<f64> {
        let (layout, mut mean_priors) = (self.layout, Vec::new());
        for draws in draws.chunks(TILE) {
            let coefficients = (0..layout.coefficients)
                .map(|k| {
                    std::array::from_fn(|d| {
                        draws.get(d).map_or(0.0, |draw| draw.coefficients[k] as f32)
                    })
                })
                .collect();
            let live = std::array::from_fn(|d| f32::from(d < draws.len()));
            let batch = Batch { layout, draws, coefficients, live };
            let priors = batch.add_genes(0, &mut self.genes, &mut self.markers);
            mean_priors
                .extend(priors[..draws.len()].iter().map(|sum| sum / layout.markers() as f64));
        }
        self.draws += draws.len();
        mean_priors
    }

    /// For each gene, the slot whose probability varies most between draws, with its variance.
    pub(crate) fn most_variable(&self) -> Vec<(usize, f64)> {
        let draws = self.draws as f64;
        let variance = |slot: usize| {
            let MarkerSums { probability, squared_probability, .. } = self.markers[slot];
            (slot, (squared_probability / draws - (probability / draws).powi(2)).max(0.0))
        };
        let of_gene = |gene| {
            self.layout.slots_of(gene..gene + 1).map(variance).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        (0..self.genes.len()).into_par_iter().with_min_len(1024).filter_map(of_gene).collect()
    }

    /// Each marker's PPA and mean prior probability, in the caller's order.
    pub(crate) fn markers(&self) -> (Vec<f64>, Vec<f64>) {
        let (mut ppa, mut prior) = (vec![0.0; self.markers.len()], vec![0.0; self.markers.len()]);
        for (&marker, sums) in self.layout.marker.iter().zip(&self.markers) {
            ppa[marker as usize] = sums.probability / self.draws as f64;
            prior[marker as usize] = sums.prior / self.draws as f64;
        }
        (ppa, prior)
    }

    pub(crate) fn genes(&self, names: &[String], credible_mass: f64) -> Vec<GeneSummary> {
        let draws = self.draws as f64;
        let summary = |(gene, sums): (usize, &GeneSums)| GeneSummary {
            name: names[gene].clone(),
            markers: self.layout.slots_of(gene..gene + 1).len(),
            probability: Estimate::from_quantiles(
                sums.probability / draws,
                credible_mass,
                |share| normal::cdf(sums.levels.quantile(share)),
            ),
            holds_association: sums.holds_association / draws,
        };
        self.genes.par_iter().with_min_len(1024).enumerate().map(summary).collect()
    }
}

/// One tile of draws.
struct Batch<'a> {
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

impl Batch<'_> {
    /// Adds the genes from `first` on, and returns each draw's sum of prior probabilities.
    fn add_genes(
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

#[inline(always)]
fn total(values: &Tile) -> f64 {
    let mut lanes = [0.0; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        (0..LANES).for_each(|lane| lanes[lane] += chunk[lane]);
    }
    lanes::across(lanes).into()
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
            let none = lanes::exp(-partial.hazard[d] - sums.excess_evidence);
            *holds = (1.0 - none) as f32 * batch.live[d];
        }
        sums.holds_association += total(&holds);
    }
    priors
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
    let (mut probability, mut square) = ([0.0; TILE], [0.0; TILE]);
    let mut from = slots.start;
    while from < slots.end {
        let to = slots.end.min(layout.slots_of_run(run).end);
        let mut shared_eta = *levels;
        layout.shared_covariates(run).for_each(|term| batch.add_term(&mut shared_eta, term));
        let mut prior_sum = 0.0;
        for slot in from..to {
            if slot == from || !layout.dense.is_empty() {
                let mut eta = shared_eta;
                for (k, values) in &layout.dense {
                    batch.add_term(&mut eta, (*k, values[slot]));
                }
                prior_sum = batch.prior_at(&eta, &mut prior, &mut odds);
            }
            let (factor, weight) = (layout.factors.plain[slot], layout.factors.weight[slot]);
            for d in 0..TILE {
                let posterior_odds = smaller(odds[d] * factor, 1e37);
                probability[d] = posterior_odds / (1.0 + posterior_odds);
                square[d] = probability[d] * probability[d];
                hazard[d] = weight.mul_add(ln_1p(posterior_odds), hazard[d]);
                priors[d] += prior[d];
            }
            let sums = &mut markers[slot - slots.start];
            sums.probability += total(&probability);
            sums.squared_probability += total(&square);
            sums.prior += prior_sum;
        }
        (run, from) = (run + 1, to);
    }
    Partial { prior: priors.map(f64::from), hazard: hazard.map(f64::from) }
}
