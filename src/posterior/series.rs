//! Sums over a tile of draws for markers whose posterior odds y are small in all of them.
//!
//! A power series in y separates markers from draws, so that such a marker costs the same however
//! many draws there are. In a GWAS nearly every marker is one.

use crate::math::lanes::larger;
use crate::posterior::draw::{TILE, Tile, total};

const TERMS: usize = 5;
/// Below this the series is as exact as an `f32`.
const SMALL_ODDS: f32 = 0.035;

/// For markers that share their prior odds.
pub(super) struct Series {
    largest_odds: f32,
    /// Each draw's prior odds over the largest.
    relative_odds: Tile,
    /// Σ over draws of each power of the relative odds.
    of_draws: [f32; TERMS],
    /// Σ over markers of the weight times each power of the largest y.
    of_markers: [f32; TERMS],
}

impl Series {
    #[inline(always)]
    pub(super) fn new(odds: &Tile) -> Self {
        // Positive floats order as their bits do, and integer maxima vectorise.
        let largest_odds =
            f32::from_bits(odds.iter().fold(0, |most, odds| odds.to_bits().max(most)));
        let (mut relative_odds, mut of_draws) = (*odds, [0.0; TERMS]);
        relative_odds.iter_mut().for_each(|odds| *odds *= largest_odds.recip());
        let mut power = relative_odds;
        for sum in &mut of_draws {
            *sum = total(&power) as f32;
            // Floors like this one keep clear of subnormal numbers, which are slow.
            (0..TILE).for_each(|d| power[d] = larger(power[d], 1e-9) * relative_odds[d]);
        }
        Self { largest_odds, relative_odds, of_draws, of_markers: [0.0; TERMS] }
    }

    /// Σ p and Σ p² over the draws, where p = y / (1 + y); `None` unless y is small.
    #[inline(always)]
    pub(super) fn add(&mut self, factor: f32, weight: f32) -> Option<(f64, f64)> {
        let y = factor * self.largest_odds;
        if y > SMALL_ODDS {
            return None;
        }
        let (s, ratio) = (self.of_draws, larger(y, 1e-7));
        let mut power = weight * y;
        for sum in &mut self.of_markers {
            *sum += power;
            power *= ratio;
        }
        let probability = y * (s[0] - y * (s[1] - y * (s[2] - y * (s[3] - y * s[4]))));
        let square = y * ratio * (s[1] - y * (2.0 * s[2] - y * (3.0 * s[3] - 4.0 * y * s[4])));
        Some((probability.into(), square.into()))
    }

    /// Adds each draw's Σ w ln(1 + y) over the markers added.
    #[inline(always)]
    pub(super) fn add_hazard(&self, hazard: &mut Tile) {
        let m: [f32; TERMS] = std::array::from_fn(|k| self.of_markers[k] / (k + 1) as f32);
        for (hazard, &u) in hazard.iter_mut().zip(&self.relative_odds) {
            *hazard += u * (m[0] - u * (m[1] - u * (m[2] - u * (m[3] - u * m[4]))));
        }
    }
}
