//! Direct evaluation: each marker's term w ln(1 − π + π BF), where π = Φ(η), and sums of them.

use std::ops::Range;

use multiversion::multiversion;

use crate::evidence::{Factors, Layout};
use crate::math::lanes::{self, PADDING, by_sign, ln_1p, normal_tail};

/// Markers evaluated at a time, so that the buffers stay in the first-level cache.
const BLOCK: usize = 512;

type Buffer = [f32; BLOCK + PADDING];

/// One block's terms.
struct Terms<const N: usize> {
    /// Each marker's η on the way in, and its term on the way out.
    values: [f32; N],
    /// Each term's derivative in η.
    slopes: [f32; N],
    excess: [f32; N],
}

impl<const N: usize> Terms<N> {
    #[inline(always)]
    fn new() -> Self {
        Self { values: [0.0; N], slopes: [0.0; N], excess: [0.0; N] }
    }

    /// Several short loops keep more vectors in flight than one long one.
    #[inline(always)]
    fn evaluate<const SLOPES: bool>(&mut self, factors: &Factors, slots: Range<usize>) {
        let tails = self.excess.iter_mut().zip(&mut self.slopes);
        for ((tail, slope), &eta) in tails.zip(&self.values[..slots.len()]) {
            let density;
            (*tail, density) = normal_tail(eta);
            if SLOPES {
                *slope = by_sign(eta, density, -density);
            }
        }
        self.finish::<SLOPES>(factors, slots);
    }

    /// Completes the terms, given each η's normal tail in `excess` and its derivative in `slopes`.
    #[inline(always)]
    fn finish<const SLOPES: bool>(&mut self, factors: &Factors, slots: Range<usize>) {
        let count = slots.len();
        let (factor, inverse) = (&factors.plain[slots.clone()], &factors.inverse[slots.clone()]);
        let (ln_factor, weight) = (&factors.ln[slots.clone()], &factors.weight[slots]);
        let (values, slopes) = (&mut self.values[..count], &mut self.slopes[..count]);
        let excess = &mut self.excess[..count];
        // Expanding about the nearer of π = 0 and π = 1 keeps both tails accurate.
        for j in 0..count {
            let ratio = by_sign(values[j], factor[j], inverse[j]) - 1.0;
            excess[j] *= ratio;
            values[j] = by_sign(values[j], 0.0, ln_factor[j]);
            if SLOPES {
                slopes[j] *= weight[j] * ratio / (1.0 + excess[j]);
            }
        }
        for j in 0..count {
            values[j] = weight[j] * (values[j] + ln_1p(excess[j]));
        }
    }
}

/// Calls `visit` with each group that meets `block`, and their overlap counted from its start.
#[inline(always)]
fn each_overlap(starts: &[u32], block: &Range<usize>, mut visit: impl FnMut(usize, Range<usize>)) {
    let mut group = starts.partition_point(|&start| start as usize <= block.start) - 1;
    let mut from = block.start;
    while from < block.end {
        let to = block.end.min(starts[group + 1] as usize);
        visit(group, from - block.start..to - block.start);
        (group, from) = (group + 1, to);
    }
}

#[inline(always)]
fn blocks(slots: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    slots.clone().step_by(BLOCK).map(move |start| start..slots.end.min(start + BLOCK))
}

/// Sets η in `block` to each run's value plus the dense covariates' share of x·β.
#[inline(always)]
fn predict(
    layout: &Layout,
    block: &Range<usize>,
    of_run: impl Fn(usize) -> f64,
    coefficients: &[f64],
    eta: &mut Buffer,
) {
    each_overlap(
        &layout.run_starts,
        block,
        #[inline(always)]
        |run, part| {
            // Whole vectors are written; the next run overwrites the excess.
            let (value, mut at) = ([of_run(run) as f32; PADDING], part.start);
            while at < part.end {
                eta[at..at + PADDING].copy_from_slice(&value);
                at += PADDING;
            }
        },
    );
    for (coefficient, values) in &layout.dense {
        let coefficient = coefficients[*coefficient] as f32;
        for (eta, x) in eta.iter_mut().zip(&values[block.clone()]) {
            *eta = x.mul_add(coefficient, *eta);
        }
    }
}

/// Each slot's x·β, padded like the layout's columns.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn offsets(layout: &Layout, pattern_offsets: &[f64], coefficients: &[f64]) -> Vec<f32> {
    let mut offsets = Vec::with_capacity(layout.markers() + PADDING);
    let mut eta = [0.0; _];
    for block in blocks(0..layout.markers()) {
        let of_run = |run: usize| pattern_offsets[layout.run_pattern[run] as usize];
        predict(layout, &block, of_run, coefficients, &mut eta);
        offsets.extend_from_slice(&eta[..block.len()]);
    }
    offsets.extend([0.0; PADDING]);
    offsets
}

/// One gene's log likelihood at `level`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn one_gene(layout: &Layout, offsets: &[f32], gene: usize, level: f32) -> f64 {
    let slots = layout.slots_of(gene..gene + 1);
    let (mut terms, mut total) = (Terms::<PADDING>::new(), 0.0);
    for first in slots.clone().step_by(PADDING) {
        let offsets = &offsets[first..first + PADDING];
        terms.values = std::array::from_fn(|lane| level + offsets[lane]);
        terms.evaluate::<false>(&layout.factors, first..first + PADDING);
        total += lanes::sum(&terms.values, 0..PADDING.min(slots.end - first));
    }
    total
}

/// Adds every gene's log likelihood at `level` to `totals`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_every_gene(layout: &Layout, offsets: &[f32], level: f32, totals: &mut [f64]) {
    let mut terms = Terms::<{ BLOCK + PADDING }>::new();
    for block in blocks(0..layout.markers()) {
        for (eta, offset) in terms.values.iter_mut().zip(&offsets[block.clone()]) {
            *eta = level + offset;
        }
        terms.evaluate::<false>(&layout.factors, block.clone());
        each_overlap(
            &layout.gene_starts,
            &block,
            #[inline(always)]
            |gene, part| totals[gene] += lanes::sum(&terms.values, part),
        );
    }
}

/// The log likelihood of `factors` where each marker's η is `base + by · x`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn along_line(factors: &Factors, base: &[f32], x: &[f32], by: f32) -> f64 {
    let (mut terms, mut total) = (Terms::<{ BLOCK + PADDING }>::new(), 0.0);
    for block in blocks(0..base.len()) {
        for ((eta, base), x) in
            terms.values.iter_mut().zip(&base[block.clone()]).zip(&x[block.clone()])
        {
            *eta = x.mul_add(by, *base);
        }
        terms.evaluate::<false>(factors, block.clone());
        total += lanes::sum(&terms.values, 0..block.len());
    }
    total
}

/// Adds each run's log likelihood at one `eta`, and its slope there, to its cell's.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_every_run(
    layout: &Layout,
    eta: f32,
    cell_of_run: &[u32],
    cells: &mut [(f64, f64)],
) {
    let (mut terms, (tail, density)) = (Terms::<{ BLOCK + PADDING }>::new(), normal_tail(eta));
    for block in blocks(0..layout.markers()) {
        terms.values.fill(eta);
        terms.excess.fill(tail);
        terms.slopes.fill(by_sign(eta, density, -density));
        terms.finish::<true>(&layout.factors, block.clone());
        each_overlap(
            &layout.run_starts,
            &block,
            #[inline(always)]
            |run, part| {
                let (value, slope) = &mut cells[cell_of_run[run] as usize];
                *value += lanes::sum(&terms.values, part.clone());
                *slope += lanes::sum(&terms.slopes, part);
            },
        );
    }
}

/// The sums that [`total`] makes on the way.
pub(super) enum Sums<'a> {
    /// Adds each run's slope to its pattern's, and the dense covariates' derivatives to `gradient`.
    Gradient {
        pattern_slopes: &'a mut [f64],
        gradient: &'a mut [f64],
    },
    /// Adds each gene's value to its total.
    ByGene(&'a mut [f64]),
    None,
}

/// The log likelihood of all markers, given each run's η before the dense covariates.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn total<Eta: Fn(usize) -> f64>(
    layout: &Layout,
    eta_of_run: Eta,
    coefficients: &[f64],
    mut sums: Sums<'_>,
) -> f64 {
    let (mut terms, mut total) = (Terms::new(), 0.0);
    for block in blocks(0..layout.markers()) {
        predict(layout, &block, &eta_of_run, coefficients, &mut terms.values);
        if matches!(sums, Sums::ByGene(_) | Sums::None) {
            terms.evaluate::<false>(&layout.factors, block.clone());
        } else {
            terms.evaluate::<true>(&layout.factors, block.clone());
        }
        let Terms { values, slopes, excess: products } = &mut terms;
        total += lanes::sum(values, 0..block.len());
        match &mut sums {
            Sums::Gradient { pattern_slopes, gradient } => {
                // Pattern 0 has no coefficients, so only the sum over all patterns is needed of it.
                let mut unclaimed = lanes::sum(slopes, 0..block.len());
                each_overlap(
                    &layout.run_starts,
                    &block,
                    #[inline(always)]
                    |run, part| {
                        if layout.run_pattern[run] != 0 {
                            let slope = lanes::sum(slopes, part);
                            pattern_slopes[layout.run_pattern[run] as usize] += slope;
                            unclaimed -= slope;
                        }
                    },
                );
                pattern_slopes[0] += unclaimed;
                for (coefficient, column) in &layout.dense {
                    for ((product, slope), x) in
                        products.iter_mut().zip(&*slopes).zip(&column[block.clone()])
                    {
                        *product = slope * x;
                    }
                    gradient[*coefficient] += lanes::sum(products, 0..block.len());
                }
            }
            Sums::ByGene(totals) => each_overlap(
                &layout.gene_starts,
                &block,
                #[inline(always)]
                |gene, part| totals[gene] += lanes::sum(values, part),
            ),
            Sums::None => {}
        }
    }
    total
}
