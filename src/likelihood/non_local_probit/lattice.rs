//! The integral over α₀, on a lattice that holds both groups' probits.
//!
//! When 2α₁ is a whole number of steps, the trapezoid rule needs ln Φ only at lattice points. Those
//! values are tabulated once for the whole process, so an integral costs a few multiplications and
//! one exponential a node.

use std::sync::OnceLock;

use multiversion::multiversion;

use crate::math::exp::exp_single;
use crate::math::normal::{self, LN_SQRT_2PI};

/// Lattices cover probits up to this size.
const REACH: f64 = 20.0;

/// The coarsest lattice's step. It halves every four levels.
const COARSEST_STEP: f64 = 0.35;

/// The finest lattice resolves about 10⁷ alleles a group, and takes 2.6 MB.
const LEVELS: usize = 43;

/// Nodes are summed in blocks of this many.
const BLOCK: usize = 8;

pub(super) struct Lattice {
    pub step: f64,
    /// ln Φ(x) and ln Φ(−x) at each node. The middle node is x = 0.
    ln_rates: [Vec<f64>; 2],
}

/// The integral over α₀ at one effect.
pub(super) struct Section {
    pub ln_likelihood: f64,
    /// The node of the controls' probit at the integrand's top.
    pub peak: isize,
    /// The second derivative of the log integrand there, negated.
    pub curvature: f64,
}

impl Lattice {
    /// The coarsest lattice whose step is at most `step`.
    pub fn with_step(step: f64) -> Option<&'static Self> {
        static LATTICES: [OnceLock<Lattice>; LEVELS] = [const { OnceLock::new() }; LEVELS];
        let level = (4.0 * (COARSEST_STEP / step).log2()).ceil() as usize;
        Some(LATTICES.get(level)?.get_or_init(|| {
            let step = COARSEST_STEP * (-0.25 * level as f64).exp2();
            let last = (REACH / step) as i32;
            let rising: Vec<f64> =
                (-last..=last).map(|node| normal::ln_cdf(f64::from(node) * step)).collect();
            let falling = rising.iter().rev().copied().collect();
            Self { step, ln_rates: [rising, falling] }
        }))
    }

    /// The integral where the cases' probit is `shift` nodes above the controls', whose peak is
    /// sought from the node `guess`. Summing stops where the log integrand has fallen by `depth`.
    /// There is none if the integrand runs off the lattice.
    pub fn section(
        &self,
        cells: &[[f64; 2]; 2],
        shift: isize,
        guess: isize,
        depth: f64,
    ) -> Option<Section> {
        section(self, cells, shift, guess, depth)
    }

    /// The log integrand, less ln √(2π), at `N` nodes of the controls' probit from `first` on.
    #[inline(always)]
    fn ln_integrand<const N: usize>(
        &self,
        cells: &[[f64; 2]; 2],
        shift: isize,
        first: isize,
    ) -> Option<[f64; N]> {
        let mut values = [0.0; N];
        let start = (first as f64 + 0.5 * shift as f64) * self.step;
        for (node, value) in values.iter_mut().enumerate() {
            let intercept = start + node as f64 * self.step;
            *value = -0.5 * intercept * intercept;
        }
        for (group, first) in cells.iter().zip([first, first + shift]) {
            for (count, ln_rates) in group.iter().zip(&self.ln_rates) {
                let index = (ln_rates.len() / 2).wrapping_add_signed(first);
                let ln_rates = ln_rates.get(index..)?.first_chunk::<N>()?;
                for node in 0..N {
                    values[node] += count * ln_rates[node];
                }
            }
        }
        Some(values)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn section(
    lattice: &Lattice,
    cells: &[[f64; 2]; 2],
    shift: isize,
    guess: isize,
    depth: f64,
) -> Option<Section> {
    // Newton's method on the nodes. Bounding each jump by its predecessors rules out cycles.
    let (mut peak, mut low, mut high) = (guess, isize::MIN, isize::MAX);
    let (top, bend) = loop {
        let [before, here, after, _] = lattice.ln_integrand(cells, shift, peak - 1)?;
        let (slope, bend) = (0.5 * (after - before), 2.0 * here - before - after);
        if slope.abs() <= bend || low + 2 >= high {
            break (here, bend);
        }
        *(if slope > 0.0 { &mut low } else { &mut high }) = peak;
        let jump = (slope / bend).clamp(-1.0 / lattice.step, 1.0 / lattice.step) as isize;
        peak = (peak + jump).max(low + 1).min(high - 1);
    };

    // Single precision costs under 1e-7 here, as the terms that count are near 1.
    let mut sums = [0.0; BLOCK];
    for (mut first, advance, outermost) in
        [(peak, BLOCK as isize, BLOCK - 1), (peak - BLOCK as isize, -(BLOCK as isize), 0)]
    {
        loop {
            let values: [f64; BLOCK] = lattice.ln_integrand(cells, shift, first)?;
            for node in 0..BLOCK {
                sums[node] += exp_single((values[node] - top) as f32);
            }
            if values[outermost] < top - depth {
                break;
            }
            first += advance;
        }
    }
    let [a, b, c, d] =
        std::array::from_fn(|lane| f64::from(sums[lane]) + f64::from(sums[lane + 4]));
    let ln_likelihood = top + (((a + c) + (b + d)) * lattice.step).ln() - LN_SQRT_2PI;
    Some(Section { ln_likelihood, peak, curvature: bend / (lattice.step * lattice.step) })
}
