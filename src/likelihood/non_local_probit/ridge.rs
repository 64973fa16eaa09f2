//! The fast integral: the log likelihood of α₁ is found at a few lattice points, and interpolated.
//!
//! That function is concave, and far smoother than the likelihood itself or the prior, so a dozen
//! points serve a common variant in a study of any size.

use multiversion::multiversion;

use super::lattice::Lattice;
use super::table::Table;
use crate::likelihood::inverse_moment::LnSize;
use crate::math::log_space::ln_add;
use crate::math::quadrature::DEPTH;

/// The points that each interpolating polynomial passes through.
const STENCIL: usize = 10;

/// An integrand is followed until what lies beyond is below exp(−this) of its integral.
const TAIL_DEPTH: f64 = 16.5;

/// ln ∫∫ likelihood × priors, without the binomial coefficients. There is none if the integrand
/// leaves the lattices, as when the groups separate completely.
pub(super) fn ln_integral(table: &Table, prior: &LnSize) -> Option<f64> {
    let mut curvature = 1.0 + table.information().iter().sum::<f64>();
    let ridge = loop {
        match Ridge::trace(table, prior, 1.1 * curvature) {
            Ok(ridge) => break ridge,
            Err(Obstacle::Curvature(found)) => curvature = 1.3 * found,
            Err(Obstacle::Edge) => return None,
        }
    };

    let [smallest, largest] =
        prior.support(prior.ln_top + ridge.ln_ceiling - ridge.ln_guess + DEPTH);
    let [positive, negative] = [1.0, -1.0].map(|sign: f64| {
        let [a, b] = ridge.range.map(|effect| sign * effect);
        let (near, far) = (a.min(b), a.max(b));
        let low = if near > 0.0 { smallest.max(near.ln()) } else { smallest };
        let high = if far > 0.0 { largest.min(far.ln()) } else { low };
        if low >= high {
            return f64::NEG_INFINITY;
        }
        prior.ln_integral([low, high], table.max_ln_step(), |sizes| {
            interpolate(&ridge.values, sign / ridge.spacing, -ridge.first / ridge.spacing, sizes);
        })
    });
    Some(ln_add(positive, negative)).filter(|total| total.is_finite())
}

/// The log likelihood of α₁, at evenly spaced effects that span all that matters.
struct Ridge {
    values: Vec<f64>,
    first: f64,
    spacing: f64,
    /// The effects outside which the integrand is negligible.
    range: [f64; 2],
    /// At least the largest log likelihood.
    ln_ceiling: f64,
    /// Roughly the logarithm of the integral, or less.
    ln_guess: f64,
}

enum Obstacle {
    /// The integrand over α₀ is this sharply curved, and needs a finer lattice.
    Curvature(f64),
    Edge,
}

impl Ridge {
    /// Walks outwards from the estimated effect, on a lattice that resolves `curvature`.
    fn trace(table: &Table, prior: &LnSize, curvature: f64) -> Result<Self, Obstacle> {
        let skew = 4.5 * table.steepness().powi(2);
        let rarest = table.cells.iter().map(|group| group[0].min(group[1])).sum::<f64>();
        let max_spacing = 0.125 * table.smoothness() * (rarest + 1.0).powf(-0.1);
        let step = (curvature + skew).sqrt().recip().min(2.0 * max_spacing);
        let lattice = Lattice::with_step(step).ok_or(Obstacle::Edge)?;
        let max_curvature = lattice.step.powi(-2) - skew;
        let stride = ((2.0 * max_spacing / lattice.step) as isize).max(1);
        let effect_at = |shift: isize| 0.5 * lattice.step * shift as f64;
        let spacing = effect_at(stride);

        let [controls, cases] = table.information().map(|information| information + 0.25);
        let origin = (2.0 * table.effect() / lattice.step) as isize;
        let mut start = (table.probits[0] / lattice.step) as isize;
        let mut values = Vec::with_capacity(64);
        let (mut ln_guess, mut ends, mut first) = (f64::MIN, [0.0; 2], 0.0);
        for (end, direction) in [-stride, stride].into_iter().enumerate() {
            let mut drift = (-direction as f64 * cases / (controls + cases)) as isize;
            let (mut shift, mut guess) =
                if end == 0 { (origin, start) } else { (origin + direction, start + drift) };
            let mut is_done = false;
            for taken in 1.. {
                // A point needs less precision once its whole stencil lies in the tail.
                let inner =
                    if taken > STENCIL / 2 { values[values.len() - STENCIL / 2] } else { ln_guess };
                let depth = TAIL_DEPTH - (ln_guess - inner).clamp(0.0, 0.5 * TAIL_DEPTH);
                let section =
                    lattice.section(&table.cells, shift, guess, depth).ok_or(Obstacle::Edge)?;
                if section.curvature > max_curvature {
                    return Err(Obstacle::Curvature(section.curvature));
                }
                let (effect, value) = (effect_at(shift), section.ln_likelihood);
                if !is_done {
                    let size = effect.abs().max(0.5 * spacing);
                    if value > ln_guess {
                        let ln_mass = prior.ln_density(size.ln()) + (spacing / size).ln();
                        ln_guess = ln_guess.max(value + ln_mass.min(0.0));
                    } else if value < ln_guess - 0.5 * TAIL_DEPTH {
                        let is_outward = shift * direction > 0;
                        let ln_mass = if is_outward { prior.ln_tail_bound(size.ln()) } else { 0.0 };
                        is_done = value + ln_mass < ln_guess - TAIL_DEPTH;
                    }
                    ends[end] = effect;
                }
                values.push(value);
                if shift == origin {
                    start = section.peak;
                } else {
                    drift += section.peak - guess;
                }
                if is_done && taken >= STENCIL / 2 {
                    break;
                }
                (shift, guess) = (shift + direction, section.peak + drift);
            }
            if end == 0 {
                first = effect_at(shift);
                values.reverse();
            }
        }
        // By concavity, no peak between points rises above its neighbour by more than the bend.
        let ln_ceiling = (values.windows(3))
            .filter(|near| near[1] >= near[0].max(near[2]))
            .map(|near| near[1] + 0.25 * (2.0 * near[1] - near[0] - near[2]))
            .fold(ln_guess, f64::max);
        Ok(Self { values, first, spacing, range: ends, ln_ceiling, ln_guess })
    }
}

/// Replaces each x by the interpolant of `values` at the fractional index `slope` · x + `offset`.
#[multiversion(targets("x86_64+avx2"))]
fn interpolate(values: &[f64], slope: f64, offset: f64, points: &mut [f64]) {
    const LANES: usize = 4;
    let last_start = (values.len() - STENCIL) as i32;
    for points in points.as_chunks_mut::<LANES>().0 {
        let mut stencils = [[0.0; LANES]; STENCIL];
        for lane in 0..LANES {
            let index = slope * points[lane] + offset;
            let start = (index as i32 - (STENCIL as i32 / 2 - 1)).clamp(0, last_start);
            points[lane] = index - f64::from(start);
            for (node, value) in values[start as usize..][..STENCIL].iter().enumerate() {
                stencils[node][lane] = *value;
            }
        }
        // Lagrange's formula, with each term's product of distances built as the sum grows.
        let (mut sums, mut products) = ([0.0; LANES], [1.0; LANES]);
        for node in 0..STENCIL {
            for lane in 0..LANES {
                let distance = points[lane] - node as f64;
                sums[lane] =
                    sums[lane] * distance + products[lane] * (WEIGHTS[node] * stencils[node][lane]);
                products[lane] *= distance;
            }
        }
        *points = sums;
    }
}

/// 1 / Π (node − other), over the other nodes of a stencil.
const WEIGHTS: [f64; STENCIL] = {
    let mut weights = [1.0; STENCIL];
    let mut pair = 0;
    while pair < STENCIL * STENCIL {
        let (node, other) = (pair / STENCIL, pair % STENCIL);
        if node != other {
            weights[node] /= node as f64 - other as f64;
        }
        pair += 1;
    }
    weights
};
