//! What every format says of its markers, gathered row by row.

use std::collections::BTreeMap;

use super::error::{Fault, ReadErrorKind};
use super::format::Format;
use super::text::value::present;
use crate::data::{Labels, Positions, Statistics, Study, Texts, chromosome_name};

/// One marker as its file names it. Empty text is missing, and so is base pair 0.
#[derive(Debug, Clone, Copy)]
pub(super) struct Site<'a> {
    pub id: &'a str,
    pub chromosome: &'a str,
    pub base_pair: u32,
    pub allele: &'a str,
}

#[derive(Debug, Default)]
pub(super) struct Markers {
    pub ids: Texts,
    pub chromosomes: Labels,
    pub base_pairs: Vec<u32>,
    pub alleles: Labels,
    dropped: BTreeMap<&'static str, usize>,
}

impl Markers {
    pub fn len(&self) -> usize {
        self.base_pairs.len()
    }

    pub fn push(&mut self, site: Site<'_>) {
        let chromosome = present(site.chromosome);
        match (present(site.id), chromosome) {
            (Some(id), _) => self.ids.push(id),
            (None, Some(name)) => {
                self.ids.push_formatted(format_args!("{name}:{}", site.base_pair))
            }
            (None, None) => self.ids.push("."),
        }
        self.chromosomes.push(chromosome);
        self.base_pairs.push(site.base_pair);
        self.alleles.push(present(site.allele));
    }

    fn site(&self, marker: usize) -> Site<'_> {
        Site {
            id: self.ids.get(marker).unwrap_or_default(),
            chromosome: self.chromosomes.get(marker).unwrap_or_default(),
            base_pair: self.base_pairs[marker],
            allele: self.alleles.get(marker).unwrap_or_default(),
        }
    }

    /// Only these markers.
    pub fn select(self, markers: &[u32]) -> Self {
        let mut chosen = Self::default();
        markers.iter().for_each(|&marker| chosen.push(self.site(marker as usize)));
        Self { dropped: self.dropped, ..chosen }
    }

    pub fn skip(&mut self, reason: &'static str) {
        *self.dropped.entry(reason).or_default() += 1;
    }

    /// Whether the numbers 23 to 26 can stand for the human X, Y, XY and MT.
    pub fn has_human_numbering(&self) -> bool {
        let mut names = self.chromosomes.levels().iter();
        !names.any(|name| chromosome_name(name).parse().is_ok_and(|number: u8| number > 26))
    }

    /// The markers' positions, or `None` if none is placed.
    pub fn take_positions(&mut self, format: Format) -> Result<Option<Positions>, Fault> {
        let twenty_five = match format {
            _ if !self.has_human_numbering() => "25",
            Format::GwasSsf => "MT",
            _ => "XY",
        };
        let names: Vec<_> = (self.chromosomes.levels().iter())
            .map(|name| if chromosome_name(name) == "25" { twenty_five } else { name })
            .collect();
        let written = (0..self.len()).map(|marker| self.chromosomes.level_of(marker));
        let chromosomes = Labels::from_indices(written, &names);
        self.chromosomes = Labels::default();
        let positions = Positions::new(&chromosomes, std::mem::take(&mut self.base_pairs))?;
        Ok((0..positions.len()).any(|j| positions.get(j).is_some()).then_some(positions))
    }

    pub fn into_study(mut self, statistics: Statistics, format: Format) -> Result<Study, Fault> {
        if self.len() == 0 {
            let skipped = self.dropped.iter().map(|(reason, count)| format!("; {reason}: {count}"));
            let cause = format!("no marker is left to analyse{}", skipped.collect::<String>());
            return Err(ReadErrorKind::NoMarkers.because(cause));
        }
        let mut study = Study::new(statistics)?;
        if let Some(positions) = self.take_positions(format)? {
            study = study.with_positions(positions)?;
        }
        if !self.alleles.levels().is_empty() {
            study = study.with_alleles(self.alleles)?;
        }
        let study = study.with_ids(self.ids)?;
        Ok(self.dropped.into_iter().fold(study, |study, (why, n)| study.with_dropped(why, n)))
    }
}
