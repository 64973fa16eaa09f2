//! r² measured in genotypes, by counting bits.

use std::ops::Range;
use std::sync::OnceLock;

use multiversion::multiversion;

use super::Proxy;
use super::neighbours::{LEAST_R2, Sequence, lags};
use crate::data::{GenotypeSource, Genotypes};
use crate::error::{Error, Result};

/// The least r² at which one marker is a proxy of another.
const PROXY_R2: f32 = 0.2;
/// A proxy's r² times the number of people, a χ², must reach this, to rule out chance.
const PROXY_CHI_SQUARE: f32 = 40.0;
/// Markers with fewer copies than about this can share their carriers by chance.
const PROXY_COPIES: f32 = 8.0;

/// Common markers need no more people than about this many words hold.
const ENOUGH_WORDS: usize = 32;

/// One marker's calls as two sets: people with at least one copy, and with two.
struct Calls {
    planes: Vec<[u64; 2]>,
    people: f32,
    mean: f32,
    sum_of_squares: f32,
    /// Turns a covariance into a correlation, making up for the calls that were filled in.
    inverse_spread: f32,
    common: bool,
}

impl Calls {
    /// `None` if the marker does not vary. A missing call is given the rounded mean.
    fn new(genotypes: &Genotypes) -> Option<Self> {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        // Pairs of words hold 64 people; taking every nth pair samples a sorted panel evenly.
        let pairs = genotypes.words().chunks(2);
        let stride = pairs.len().div_ceil(ENOUGH_WORDS).max(1);
        let codes: Vec<[u64; 3]> = (pairs.enumerate().step_by(stride))
            .map(|(index, pair)| {
                let (first, second) = (pair[0], pair.get(1).copied().unwrap_or(LOW_BITS));
                let weave = |a: u64, b: u64| a & LOW_BITS | (b & LOW_BITS) << 1;
                let present = (genotypes.people() - 64 * index).min(64) as u32;
                let mask = |people: u32| u64::MAX.checked_shr(64 - 2 * people).unwrap_or(0);
                let people = weave(mask(present.min(32)), mask(present.saturating_sub(32)));
                [weave(first, second), weave(first >> 1, second >> 1), people]
            })
            .collect();
        let count = |set: &dyn Fn(u64, u64, u64) -> u64| {
            codes
                .iter()
                .map(|&[low, high, people]| set(low, high, people).count_ones())
                .sum::<u32>() as f32
        };
        let people = count(&|_, _, people| people);
        let called = count(&|low, high, people| people & (high | !low));
        let copies = count(&|_, high, _| high) + count(&|low, high, _| low & high);
        let fill = (copies / called).round();

        let filled = |at_least: f32, missing: u64| if fill >= at_least { missing } else { 0 };
        let planes: Vec<_> = (codes.iter())
            .map(|&[low, high, people]| {
                let missing = people & low & !high;
                [high | filled(1.0, missing), high & low | filled(2.0, missing)]
            })
            .collect();
        let [one, two] = [0, 1]
            .map(|plane| planes.iter().map(|sets| sets[plane].count_ones()).sum::<u32>() as f32);
        let (mean, sum_of_squares) = ((one + two) / people, one + 3.0 * two);
        let variance = sum_of_squares / people - mean * mean;
        let inverse_spread = (variance * called / people).sqrt().recip();
        let common = variance * people >= PROXY_COPIES;
        (variance > 1e-5).then_some(Self {
            planes,
            people,
            mean,
            sum_of_squares,
            inverse_spread,
            common,
        })
    }

    #[inline(always)]
    fn r2(&self, other: &Self) -> f32 {
        let (mut differ, mut opposite) = (0, 0);
        for (a, b) in self.planes.iter().zip(&other.planes) {
            let (one, two) = (a[0] ^ b[0], a[1] ^ b[1]);
            differ += (one | two).count_ones();
            opposite += (one & two).count_ones();
        }
        let squared_distance = (differ + 3 * opposite) as f32;
        let product = 0.5 * (self.sum_of_squares + other.sum_of_squares - squared_distance);
        let covariance = product / self.people - self.mean * other.mean;
        (covariance * self.inverse_spread * other.inverse_spread).powi(2).min(1.0)
    }
}

/// What the genotypes say of one marker's neighbours.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Measured {
    /// Σ |r|.
    pub redundancy: f32,
    pub strongest_proxy: Option<Proxy>,
}

impl Measured {
    /// Adds `other`'s neighbours to this marker's.
    #[inline(always)]
    fn add(&mut self, other: Self, strength: &[f64]) {
        self.redundancy += other.redundancy;
        let strength_of = |proxy: Option<Proxy>| proxy.map(|proxy| strength[proxy.marker as usize]);
        if strength_of(other.strongest_proxy) > strength_of(self.strongest_proxy) {
            self.strongest_proxy = other.strongest_proxy;
        }
    }
}

/// Measures each place; `None` if its marker is not in `source`, or does not vary there.
pub(super) fn measure(
    sequence: &Sequence,
    strength: &[f64],
    source: &dyn GenotypeSource,
) -> Result<Vec<Option<Measured>>> {
    let (lags, people) = (lags(128), OnceLock::new());
    let load = |marker: usize| {
        let found = source
            .genotypes(marker)
            .map_err(|source| Error::Genotypes { index: marker, source })?;
        let Some(genotypes) = found else { return Ok(None) };
        let expected = *people.get_or_init(|| genotypes.people());
        if genotypes.people() != expected {
            let expected = format!("{expected}, as at other markers");
            return Err(Error::invalid(
                "the number of people",
                genotypes.people() as f64,
                expected,
            )
            .at_marker(marker));
        }
        Ok(Calls::new(&genotypes))
    };
    let units = sequence.map_units(|own, reach| {
        let calls = sequence.markers[reach].iter().map(|&marker| load(marker as usize));
        let calls = calls.collect::<Result<Vec<_>>>()?;
        Ok(measure_unit(sequence, own, &calls, strength, &lags))
    });
    let combine = |total: &mut Option<Measured>, part: Option<_>| {
        part.into_iter().for_each(|part| total.get_or_insert_default().add(part, strength));
    };
    Ok(sequence.merge(combine, units.into_iter().collect::<Result<_>>()?))
}

#[multiversion(targets("x86_64+avx2+fma+popcnt"))]
fn measure_unit(
    sequence: &Sequence,
    own: Range<usize>,
    calls: &[Option<Calls>],
    strength: &[f64],
    lags: &[(usize, f32)],
) -> Vec<Option<Measured>> {
    let mut measured = vec![Measured::default(); calls.len()];
    for place in own.clone() {
        let Some(here) = &calls[place - own.start] else { continue };
        sequence.each_neighbour(
            place,
            lags,
            #[inline(always)]
            |neighbour, _, stands_for| {
                let Some(there) = &calls[neighbour - own.start] else { return };
                let r2 = here.r2(there);
                if r2 <= LEAST_R2 {
                    return;
                }
                let certain = here.common && there.common && r2 * here.people >= PROXY_CHI_SQUARE;
                for (to, from) in [(place, neighbour), (neighbour, place)] {
                    let [own_marker, marker] = [to, from].map(|place| sequence.markers[place]);
                    let stronger = strength[marker as usize] > strength[own_marker as usize];
                    let strongest_proxy =
                        (r2 >= PROXY_R2 && certain && stronger).then_some(Proxy { marker, r2 });
                    let redundancy = stands_for * r2.sqrt();
                    measured[to - own.start]
                        .add(Measured { redundancy, strongest_proxy }, strength);
                }
            },
        );
    }
    measured
        .into_iter()
        .zip(calls)
        .map(|(measured, calls)| calls.as_ref().map(|_| measured))
        .collect()
}
