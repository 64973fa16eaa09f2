//! Markers in genome order, and the pairs of them that are compared.

use std::ops::Range;

use rayon::prelude::*;

use crate::data::Position;

/// The distance beyond which LD is ignored.
pub(super) const WINDOW: u32 = 1_000_000;

/// An r² below this is ignored: it is mostly a panel's sampling noise, or its ancestry.
pub(super) const LEAST_R2: f32 = 0.1;

/// The most markers that may lie between a pair.
const MAX_LAG: usize = 16_384;

/// Markers in one unit of work.
const UNIT: usize = 8192;

/// The placed markers, in order along the genome.
pub(super) struct Sequence {
    pub markers: Vec<u32>,
    /// The chromosome in the high bits, so that other chromosomes are far away.
    coordinates: Vec<u64>,
}

impl Sequence {
    pub(super) fn new(positions: impl Iterator<Item = Option<Position>>) -> Self {
        let coordinate = |at: Position| u64::from(at.chromosome) << 33 | u64::from(at.base_pair);
        let mut placed: Vec<_> = positions
            .zip(0_u32..)
            .filter_map(|(at, marker)| Some((coordinate(at?), marker)))
            .collect();
        placed.par_sort_unstable();
        let (coordinates, markers) = placed.into_iter().unzip();
        Self { markers, coordinates }
    }

    pub(super) fn len(&self) -> usize {
        self.markers.len()
    }

    /// Calls `visit` with each later neighbour of `place`: where it is, how far off, and how many
    /// markers it stands for.
    #[inline(always)]
    pub(super) fn each_neighbour(
        &self,
        place: usize,
        lags: &[(usize, f32)],
        mut visit: impl FnMut(usize, u32, f32),
    ) {
        let here = self.coordinates[place];
        for &(lag, stands_for) in lags {
            match self.coordinates.get(place + lag).map(|there| there - here) {
                Some(distance) if distance <= WINDOW.into() => {
                    visit(place + lag, distance as u32, stands_for)
                }
                _ => break,
            }
        }
    }

    /// Runs `work` on each unit of places, with the wider range that their neighbours reach.
    pub(super) fn map_units<T: Send>(
        &self,
        work: impl Fn(Range<usize>, Range<usize>) -> T + Sync,
    ) -> Vec<T> {
        let unit = |start: usize| {
            let end = self.len().min(start + UNIT);
            let horizon = self.coordinates[end - 1] + u64::from(WINDOW);
            let reach = self.coordinates.partition_point(|&at| at <= horizon).min(end + MAX_LAG);
            work(start..end, start..reach)
        };
        (0..self.len()).into_par_iter().step_by(UNIT).map(unit).collect()
    }

    /// Combines what [`map_units`](Self::map_units) made over each unit's wider range.
    pub(super) fn merge<T: Clone + Default>(
        &self,
        combine: impl Fn(&mut T, T),
        units: Vec<Vec<T>>,
    ) -> Vec<T> {
        let mut totals = vec![T::default(); self.len()];
        for (unit, parts) in units.into_iter().enumerate() {
            totals[unit * UNIT..]
                .iter_mut()
                .zip(parts)
                .for_each(|(total, part)| combine(total, part));
        }
        totals
    }
}

/// The lags to compare, each with the number that it stands for: all of the first `2 × run`, then
/// ever sparser samples, so that dense data cost little more a marker than sparse data.
pub(super) fn lags(run: usize) -> Vec<(usize, f32)> {
    let (mut lags, mut covered) = (Vec::new(), 0);
    while covered < MAX_LAG {
        let stride = 1 << (covered / run).max(1).ilog2();
        lags.push((covered + usize::div_ceil(stride, 2), stride as f32));
        covered += stride;
    }
    lags
}
