use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::data::{Position, Positions, chromosome_name};
use crate::io::error::{Fault, ReadErrorKind};
use crate::io::text::value::present;

/// The chromosome whose coordinates a name uses: PLINK's XY is the pseudoautosomal part of X.
pub(in crate::io) fn sequence_name(chromosome: &str) -> String {
    let name = chromosome_name(chromosome);
    if name == "XY" { "X".into() } else { name }
}

/// A named stretch of a chromosome, with both ends included and counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::io) struct Region {
    pub name: String,
    pub chromosome: String,
    pub start: u32,
    pub end: u32,
}

impl Region {
    pub fn new(name: &str, chromosome: &str, start: u32, end: u32) -> Result<Self, Fault> {
        if present(chromosome).is_none() {
            return Err(Fault::value("the chromosome", chromosome, "given"));
        }
        // An empty BED interval ends just before it starts.
        if end < start.saturating_sub(1) {
            let cause = format!("the end, {end}, lies before the start");
            return Err(ReadErrorKind::Corrupt.because(cause));
        }
        Ok(Self { name: name.into(), chromosome: sequence_name(chromosome), start, end })
    }
}

#[derive(Debug, Clone, Copy)]
struct Segment {
    start: u32,
    end: u32,
    region: usize,
}

/// Regions cut into segments that do not overlap, each owned by the shortest region over it.
pub(in crate::io) struct Cover {
    sequences: Vec<Vec<Segment>>,
    /// For each of the study's chromosomes, its place in `sequences`.
    sequence_of: Vec<Option<usize>>,
}

impl Cover {
    /// Among regions of one length, the earlier in `regions` wins.
    pub fn new(regions: &[Region], positions: &Positions) -> Self {
        let mut members = HashMap::<&str, Vec<usize>>::new();
        for (index, region) in regions.iter().enumerate().filter(|(_, r)| r.start <= r.end) {
            members.entry(&region.chromosome).or_default().push(index);
        }
        let (mut sequences, mut places) = (Vec::new(), HashMap::new());
        for (name, members) in members {
            places.insert(name, sequences.len());
            sequences.push(segments(regions, members));
        }
        let names = positions.chromosomes().iter();
        let sequence_of = names.map(|name| places.get(&*sequence_name(name)).copied()).collect();
        Self { sequences, sequence_of }
    }

    /// The region over a position, or else the nearest within `flank`; the lower one on a tie.
    pub fn find(&self, position: Position, flank: u32) -> Option<usize> {
        let segments = &self.sequences[self.sequence_of[position.chromosome as usize]?];
        let at = position.base_pair;
        let next = segments.partition_point(|segment| segment.start <= at);
        let before = segments[..next].last().map(|s| (at.saturating_sub(s.end), s.region));
        let after = segments.get(next).map(|s| (s.start - at, s.region));
        let nearest = before.into_iter().chain(after).min_by_key(|&(distance, _)| distance);
        nearest.filter(|&(distance, _)| distance <= flank).map(|(_, region)| region)
    }
}

fn segments(regions: &[Region], mut waiting: Vec<usize>) -> Vec<Segment> {
    waiting.sort_unstable_by_key(|&index| Reverse(regions[index].start));
    let (mut segments, mut open) = (Vec::new(), BinaryHeap::new());
    let mut at = 0_u64;
    loop {
        while let Some(index) = waiting.pop_if(|index| u64::from(regions[*index].start) <= at) {
            open.push(Reverse((regions[index].end - regions[index].start, index)));
        }
        while open.peek().is_some_and(|Reverse((_, index))| u64::from(regions[*index].end) < at) {
            open.pop();
        }
        let next_start = waiting.last().map(|&index| regions[index].start);
        match (open.peek(), next_start) {
            (Some(&Reverse((_, region))), _) => {
                let end = regions[region].end.min(next_start.map_or(u32::MAX, |start| start - 1));
                segments.push(Segment { start: at as u32, end, region });
                at = u64::from(end) + 1;
            }
            (None, Some(start)) => at = start.into(),
            (None, None) => return segments,
        }
    }
}
