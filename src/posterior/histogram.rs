//! A gene's levels over all draws, in fixed memory.

use crate::math::lanes::smaller;

/// Bins on each side of the centre: eight for each doubling of the distance.
const SIDE: usize = 80;
/// Added to each distance, so that the finest bins are 1/512 wide.
const NEAREST: f32 = 1.0 / 64.0;
/// Dropping this many bits of an `f32` leaves its exponent and three bits of its fraction.
const DROPPED_BITS: u32 = 20;

/// Counts in bins that widen with distance from a centre, so that a narrow posterior and a
/// distant second mode are both resolved.
#[derive(Debug, Clone)]
pub(super) struct Histogram {
    centre: f32,
    lowest: f32,
    highest: f32,
    counts: [u32; 2 * SIDE],
}

impl Histogram {
    pub(super) const EMPTY: Self = Self {
        centre: 0.0,
        lowest: f32::INFINITY,
        highest: f32::NEG_INFINITY,
        counts: [0; 2 * SIDE],
    };

    #[inline(always)]
    pub(super) fn add(&mut self, levels: &[f32]) {
        if self.lowest > self.highest {
            let mut first = levels.to_vec();
            self.centre = *first.select_nth_unstable_by(levels.len() / 2, f32::total_cmp).1;
        }
        for &level in levels {
            let distance = (level - self.centre).abs() + NEAREST;
            let steps = (distance.to_bits() - NEAREST.to_bits()) >> DROPPED_BITS;
            let steps = smaller(steps as usize, SIDE - 1);
            self.counts[if level < self.centre { SIDE - 1 - steps } else { SIDE + steps }] += 1;
            self.lowest = smaller(level, self.lowest);
            self.highest = -smaller(-level, -self.highest);
        }
    }

    /// The level below which `share` of the draws lie.
    pub(super) fn quantile(&self, share: f64) -> f64 {
        let mut wanted = share * self.counts.iter().map(|&count| f64::from(count)).sum::<f64>();
        for (bin, count) in self.counts.iter().map(|&count| f64::from(count)).enumerate() {
            if count > 0.0 && wanted <= count {
                let (low, high) = (self.edge(bin), self.edge(bin + 1));
                return low + (high - low) * wanted / count;
            }
            wanted -= count;
        }
        self.highest.into()
    }

    fn edge(&self, bin: usize) -> f64 {
        let steps = bin.abs_diff(SIDE) as u32;
        let distance = f32::from_bits(NEAREST.to_bits() + (steps << DROPPED_BITS)) - NEAREST;
        let edge = if bin < SIDE { self.centre - distance } else { self.centre + distance };
        edge.clamp(self.lowest, self.highest).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::normal::quantile;

    #[test]
    fn quantiles_are_close_for_narrow_and_wide_posteriors() {
        for spread in [0.005, 0.1, 2.0] {
            let level = |p: f64| -3.0 + spread * quantile(p);
            let draws: Vec<_> =
                (1..20_000).map(|i| level((f64::from(i) * 0.618_033_989).fract()) as f32).collect();
            let mut histogram = Histogram::EMPTY;
            draws.chunks(64).for_each(|tile| histogram.add(tile));
            for share in [0.025, 0.5, 0.975] {
                assert!((histogram.quantile(share) - level(share)).abs() < 0.05 * spread);
            }
        }
    }
}
