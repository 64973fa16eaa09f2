use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Exp1, StandardNormal};

/// One chain's random stream, and the basic moves built on it.
///
/// A prior that takes all its randomness from here gives one result a seed, on any number of
/// threads.
#[derive(Debug, Clone)]
pub struct Chain {
    rng: ChaCha8Rng,
    pub(crate) warming_up: bool,
}

impl Chain {
    pub(crate) fn new(seed: u64, index: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(index as u64);
        Self { rng, warming_up: true }
    }

    /// Whether draws are being discarded. Only then may a prior tune its moves.
    pub fn is_warming_up(&self) -> bool {
        self.warming_up
    }

    /// The stream itself, for use with `rand_distr`.
    pub fn rng(&mut self) -> &mut (impl Rng + use<>) {
        &mut self.rng
    }

    /// A uniform draw from [0, 1).
    pub fn uniform(&mut self) -> f64 {
        self.rng.random()
    }

    /// A standard normal draw.
    pub fn normal(&mut self) -> f64 {
        self.rng.sample(StandardNormal)
    }

    /// The Metropolis–Hastings decision for a log acceptance ratio. NaN is rejected.
    pub fn accepts(&mut self, ln_ratio: f64) -> bool {
        ln_ratio >= 0.0 || -self.exponential() < ln_ratio
    }

    /// One slice-sampling step from `x` (Neal 2003), which leaves `ln_density` invariant.
    ///
    /// Any `width` is valid; about three standard deviations is fastest.
    pub fn slice(&mut self, x: f64, width: f64, mut ln_density: impl FnMut(f64) -> f64) -> f64 {
        let here = ln_density(x);
        self.slice_from((x, here), width, 32, ln_density).0
    }

    pub(crate) fn exponential(&mut self) -> f64 {
        self.rng.sample(Exp1)
    }

    /// A uniform draw from 0 to `count` − 1.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    /// A slice step from a point whose log density is known, stepping out to at most `widths`.
    /// Returns the new point with its log density.
    pub(crate) fn slice_from(
        &mut self,
        (x, here): (f64, f64),
        width: f64,
        widths: usize,
        mut ln_density: impl FnMut(f64) -> f64,
    ) -> (f64, f64) {
        let floor = here - self.exponential();
        let mut low = x - width * self.uniform();
        let mut high = low + width;
        if widths > 1 {
            let mut steps_down = self.index(widths);
            let mut steps_up = widths - 1 - steps_down;
            while steps_down > 0 && ln_density(low) > floor {
                (low, steps_down) = (low - width, steps_down - 1);
            }
            while steps_up > 0 && ln_density(high) > floor {
                (high, steps_up) = (high + width, steps_up - 1);
            }
        }
        // The bound matters only for a density that is NaN, where staying put is the safe move.
        for _ in 0..100 {
            let candidate = low + (high - low) * self.uniform();
            let there = ln_density(candidate);
            if there > floor {
                return (candidate, there);
            }
            *(if candidate < x { &mut low } else { &mut high }) = candidate;
        }
        (x, here)
    }
}

/// A slice sampler for one scalar, which learns its width during warm-up.
#[derive(Debug, Clone, Copy)]
pub(super) struct TunedSlice {
    width: f64,
}

impl TunedSlice {
    pub(super) fn new(width: f64) -> Self {
        Self { width }
    }

    /// As [`Chain::slice_from`]. A wide bracket that only shrinks needs the fewest evaluations.
    pub(super) fn step(
        &mut self,
        from: (f64, f64),
        chain: &mut Chain,
        ln_density: impl FnMut(f64) -> f64,
    ) -> (f64, f64) {
        let to = chain.slice_from(from, self.width, 1, ln_density);
        if chain.is_warming_up() {
            self.width = (0.9 * self.width + 0.1 * 8.0 * (to.0 - from.0).abs()).min(20.0);
        }
        to
    }
}
