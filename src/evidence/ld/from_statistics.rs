//! LD inferred without genotypes.
//!
//! At each distance, pairs of markers are a mixture over a few values of r², whose shares are
//! fitted to the bulk of the study's own statistics. Each pair then gets its posterior mean |r|. So
//! two equal peaks side by side count as one, while a peak among quiet neighbours counts in full.

use rayon::prelude::*;

use super::neighbours::{LEAST_R2, Sequence, WINDOW, lags};
use crate::math::normal;

/// The values of r² in the mixture. The second soaks up faint LD, which does not count.
const R2: [f64; 6] = [0.0, 0.08, 0.35, 0.6, 0.85, 0.98];

/// Statistics are ranked into bands of this width, on the scale of a null |z|.
const BAND_WIDTH: f64 = 0.25;
const BANDS: usize = 20;
/// Only the bands below |z| = 2.5 inform the shares, so that real signals do not pass for LD.
const BULK: usize = 10;

/// Distances are grouped by their number of binary digits, in units of 512 base pairs.
const DISTANCES: usize = distance_class(WINDOW) + 1;

/// Pairs are counted from about this many markers at most.
const ENOUGH_MARKERS: usize = 1 << 20;

type Table<T = f64> = [[T; BANDS]; BANDS];

const fn distance_class(distance: u32) -> usize {
    (distance / 512 + 1).ilog2() as usize
}

/// For each place, the expected Σ |r| over its neighbours, leaving out pairs that are both `measured`.
pub(super) fn redundancies(sequence: &Sequence, strength: &[f64], measured: &[bool]) -> Vec<f32> {
    let (bands, lags) = (rank_into_bands(sequence, strength), lags(6));
    let mut shares = [0.0; BANDS];
    bands.iter().for_each(|&band| shares[band as usize] += 1.0 / bands.len() as f64);

    let mut pairs = vec![[[0.0; BANDS]; BANDS]; DISTANCES];
    for place in (0..bands.len()).step_by(bands.len().div_ceil(ENOUGH_MARKERS)) {
        sequence.each_neighbour(place, &lags, |neighbour, distance, _| {
            pairs[distance_class(distance)][bands[place] as usize][bands[neighbour] as usize] +=
                1.0;
        });
    }
    let components = R2.map(|r2| joint_probabilities(r2, &shares));
    let expected: Vec<_> =
        pairs.par_iter().map(|pairs| expected_correlations(pairs, &components)).collect();

    let mut sums = sequence.merge(
        |total, sum| *total += sum,
        sequence.map_units(|own, reach| {
            let mut sums = vec![0.0_f32; reach.len()];
            for place in own {
                let mut total = 0.0;
                sequence.each_neighbour(place, &lags, |neighbour, distance, stands_for| {
                    if !(measured[place] && measured[neighbour]) {
                        let table = &expected[distance_class(distance)];
                        let term =
                            stands_for * table[bands[place] as usize][bands[neighbour] as usize];
                        sums[neighbour - reach.start] += term;
                        total += term;
                    }
                });
                sums[place - reach.start] += total;
            }
            sums
        }),
    );
    level_across_bands(&mut sums, &bands, measured);
    sums
}

/// Each place's band: where its statistic would fall if all were null, which inflation leaves alone.
fn rank_into_bands(sequence: &Sequence, strength: &[f64]) -> Vec<u8> {
    let values = || sequence.markers.par_iter().map(|&marker| strength[marker as usize] as f32);
    let mut unsorted: Vec<_> = values().collect();
    let (count, mut passed) = (unsorted.len(), 0);
    let edges: Vec<_> = (1..BANDS)
        .map(|band| {
            let below = 1.0 - 2.0 * normal::cdf(-BAND_WIDTH * band as f64);
            let rank = ((below * count as f64) as usize).min(count - 1);
            let edge = *unsorted[passed..].select_nth_unstable_by(rank - passed, f32::total_cmp).1;
            passed = rank;
            edge
        })
        .collect();
    values().map(|value| edges.iter().filter(|&&edge| edge <= value).count() as u8).collect()
}

/// The probability of each pair of bands for two markers with this r², with margins `shares`.
fn joint_probabilities(r2: f64, shares: &[f64; BANDS]) -> Table {
    let z = |band: usize| BAND_WIDTH * (band as f64 + 0.5);
    // Only the cross term of the bivariate normal matters; the margins are then scaled to fit.
    let affinity = |a: f64, b: f64| {
        let pull = r2.sqrt() / (1.0 - r2);
        (-0.5 * pull * (a - b).powi(2)).exp() + (-0.5 * pull * (a + b).powi(2)).exp()
    };
    let kernel: Table = std::array::from_fn(|a| std::array::from_fn(|b| affinity(z(a), z(b))));
    let mut scale = *shares;
    for _ in 0..200 {
        scale = std::array::from_fn(|a| {
            let margin: f64 = (0..BANDS).map(|b| kernel[a][b] * scale[b]).sum();
            (scale[a] * shares[a] / margin.max(f64::MIN_POSITIVE)).sqrt()
        });
    }
    std::array::from_fn(|a| std::array::from_fn(|b| scale[a] * kernel[a][b] * scale[b]))
}

/// Fits the mixture's shares to one distance's `pairs` by EM, and gives each cell's mean |r|.
fn expected_correlations(pairs: &Table, components: &[Table; R2.len()]) -> Table<f32> {
    let bulk = || (0..BULK).flat_map(|a| (0..BULK).map(move |b| (a, b)));
    let in_bulk = components.map(|joint| bulk().map(|(a, b)| joint[a][b]).sum::<f64>());
    let memberships = |shares: &[f64; R2.len()], a: usize, b: usize| {
        let parts: [f64; R2.len()] = std::array::from_fn(|k| shares[k] * components[k][a][b]);
        let total = parts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        parts.map(|part| part / total)
    };
    let mut shares = [1.0; R2.len()];
    for _ in 0..1000 {
        // One imagined pair of each kind keeps a distance with few pairs on the cautious side.
        let mut counts = [1.0; R2.len()];
        for (a, b) in bulk() {
            counts
                .iter_mut()
                .zip(memberships(&shares, a, b))
                .for_each(|(count, part)| *count += part * pairs[a][b]);
        }
        shares = std::array::from_fn(|k| counts[k] / in_bulk[k].max(1e-9));
    }
    let mean = |a, b| {
        memberships(&shares, a, b)
            .iter()
            .zip(R2)
            .map(|(part, r2)| if r2 > LEAST_R2.into() { part * r2.sqrt() } else { 0.0 })
            .sum::<f64>()
    };
    std::array::from_fn(|a| std::array::from_fn(|b| mean(a, b) as f32))
}

/// Lowers weights until no band averages more than the bulk. Weights that rose with the statistic
/// would make noise look like signal.
///
/// A marker that tags many others is likelier to be a peak, which pairs of statistics show only in
/// part. So beyond the bulk the sums grow by up to twice, as sums measured in genotypes do.
fn level_across_bands(sums: &mut [f32], bands: &[u8], measured: &[bool]) {
    let mut totals = [(0.0, 0.0); BANDS];
    let inferred = || (0..bands.len()).filter(|&place| !measured[place]);
    for place in inferred() {
        let (weight, count) = &mut totals[bands[place] as usize];
        (*weight, *count) = (*weight + f64::from(1.0 + sums[place]).recip(), *count + 1.0);
    }
    let means = totals.map(|(weight, count)| weight / count);
    let least = means[..BULK].iter().fold(1.0, |least, &mean| f64::min(least, mean));
    // Where one dense region fills a band, its low weights are real and must not spread.
    let (weight, count) =
        totals.iter().fold((0.0, 0.0), |sum, band| (sum.0 + band.0, sum.1 + band.1));
    let target = least.max(0.9 * weight / count);
    for place in inferred() {
        let excess = (means[bands[place] as usize] / target).max(1.0) as f32;
        let unseen = (1.0 + 0.25 * (f32::from(bands[place]) - BULK as f32)).clamp(1.0, 2.0);
        sums[place] = ((1.0 + sums[place]) * excess - 1.0) * unseen;
    }
}
