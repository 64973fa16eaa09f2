//! Counts the genotypes of cases and controls in rows of two-bit calls.

use multiversion::multiversion;

use super::people::{Group, Sex};
use crate::data::{GroupGenotypes, chromosome_name};

/// The low bit of each call.
const LOW: u64 = 0x5555_5555_5555_5555;

/// How a chromosome is inherited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Inheritance {
    Autosomal,
    X,
    Y,
    Mitochondrial,
}

impl Inheritance {
    pub const ALL: [Self; 4] = [Self::Autosomal, Self::X, Self::Y, Self::Mitochondrial];

    pub fn of(chromosome: &str) -> Self {
        match chromosome_name(chromosome).as_str() {
            "X" => Self::X,
            "Y" => Self::Y,
            "MT" => Self::Mitochondrial,
            _ => Self::Autosomal,
        }
    }

    /// How many alleles a person carries.
    pub fn ploidy(self, sex: Sex) -> u8 {
        match (self, sex) {
            (Self::Y, Sex::Female) => 0,
            (Self::X, Sex::Male) | (Self::Y | Self::Mitochondrial, _) => 1,
            _ => 2,
        }
    }
}

/// One marker's calls in cases and controls.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub groups: [GroupGenotypes; 2],
    /// The people who could have had a call.
    pub eligible: u32,
}

/// Counts rows in which each person has a given group and ploidy.
pub(super) struct Counter {
    diploid: Masks,
    haploid: Masks,
}

impl Counter {
    pub fn new(groups: &[Option<Group>], ploidy: impl Fn(usize) -> u8) -> Self {
        let masks = |wanted| Masks::new(groups, |person| ploidy(person) == wanted);
        Self { diploid: masks(2), haploid: masks(1) }
    }

    /// A haploid person's heterozygous call is an error, and counts as missing.
    pub fn count(&self, row: &[u8]) -> Tally {
        let (diploid, haploid) = (self.diploid.count(row), self.haploid.count(row));
        let groups = [0, 1].map(|group| GroupGenotypes {
            diploid: diploid[group],
            haploid: [haploid[group][0], haploid[group][2]],
        });
        Tally { groups, eligible: self.diploid.sizes.iter().chain(&self.haploid.sizes).sum() }
    }
}

/// A bit for each case and each control, in the order that [`planes`] gives people.
struct Masks {
    words: [Vec<u64>; 2],
    sizes: [u32; 2],
}

impl Masks {
    fn new(groups: &[Option<Group>], include: impl Fn(usize) -> bool) -> Self {
        let blank = vec![0; groups.len() / 64 + 2];
        let mut masks = Self { words: [blank.clone(), blank], sizes: [0; 2] };
        for (person, group) in groups.iter().enumerate() {
            if let Some(group) = group.filter(|_| include(person)) {
                let bit = 2 * (person % 32) + person / 32 % 2;
                masks.words[group as usize][person / 64] |= 1 << bit;
                masks.sizes[group as usize] += 1;
            }
        }
        masks
    }

    /// Each group's people with 0, 1 and 2 copies of the first allele.
    fn count(&self, row: &[u8]) -> [[u32; 3]; 2] {
        if self.sizes == [0; 2] {
            return [[0; 3]; 2];
        }
        let bits = count_bits(row, &self.words[0], &self.words[1]);
        // The codes are 00 for two copies, 01 for missing, 10 for one copy and 11 for none.
        [0, 1].map(|group| {
            let [low, high, both] = [0, 1, 2].map(|plane| bits[3 * group + plane] as u32);
            [both, high - both, self.sizes[group] - (high - both) - low]
        })
    }
}

/// The low bits and the high bits of 64 calls, so that each population count sees a full word.
#[inline(always)]
fn planes(calls: &[u8; 16]) -> (u64, u64) {
    let words = calls.as_chunks::<8>().0;
    let (first, second) = (u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1]));
    (first & LOW | (second & LOW) << 1, first >> 1 & LOW | second & !LOW)
}

/// For cases and then controls, the calls with the low bit, the high bit and both bits set.
#[multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
fn count_bits(row: &[u8], cases: &[u64], controls: &[u64]) -> [u64; 6] {
    let (whole, rest) = row.as_chunks::<16>();
    let mut last = [0; 16];
    last[..rest.len()].copy_from_slice(rest);
    let mut sums = [0; 6];
    for (calls, start) in [(whole, 0), (&[last], whole.len())] {
        for ((calls, case), control) in calls.iter().zip(&cases[start..]).zip(&controls[start..]) {
            let (low, high) = planes(calls);
            for (group, mask) in [case, control].into_iter().enumerate() {
                sums[3 * group] += u64::from((low & mask).count_ones());
                sums[3 * group + 1] += u64::from((high & mask).count_ones());
                sums[3 * group + 2] += u64::from((low & high & mask).count_ones());
            }
        }
    }
    sums
}
