//! Matches a reference panel to a study's markers: by id, and then by position.

use std::path::Path;

use super::bed::{GenotypeFile, open_bed};
use super::panel::{ABSENT, Panel};
use super::vcf::unpack;
use crate::data::{Labels, Position, Positions, Study};
use crate::io::error::{InFile, ReadErrorKind, Result};
use crate::io::format::Format;
use crate::io::genome_build::GenomeBuild;
use crate::io::id_index::IdIndex;
use crate::io::regions::sequence_name;
use crate::io::source::Source;
use crate::io::summary::{MatchKind, ReadSummary};
use crate::io::text::Lines;
use crate::io::vcf::Vcf;

pub(in crate::io) struct Reference {
    pub panel: Panel,
    /// The panel's positions of the study's markers, if the study has none of its own.
    pub positions: Option<(Positions, GenomeBuild)>,
}

pub(in crate::io) fn read_reference(
    path: &Path,
    study: &Study,
    study_build: &GenomeBuild,
    summary: &mut ReadSummary,
) -> Result<Reference> {
    let (mut file, build) = open(path)?;
    let positions = file.markers.take_positions(Format::PlinkBed).in_file(path)?;
    let matcher = Matcher::new(study, &file, positions.as_ref());
    let mut rows = matcher.by_id();
    let (same, moved) = matcher.agreement(&rows);
    if moved > same {
        summary.warnings.push(format!(
            "{moved} of {} markers have another position in {}, which is probably on another \
             genome build. Markers were matched by id alone.",
            same + moved,
            path.display()
        ));
    } else {
        if same == 0 && study.positions().is_some() {
            build.check(study_build, summary)?;
        }
        matcher.add_by_position(&mut rows);
    }
    let matched = rows.iter().filter(|&&row| row != ABSENT).count();
    if matched == 0 {
        let cause = "none of the study's markers is in this panel, by id or by position";
        return Err(ReadErrorKind::Mismatch.because(cause).in_file(path));
    }
    summary.matched(MatchKind::LdReference, path, matched, rows.len());
    let positions = positions.filter(|_| study.positions().is_none()).map(|panel| {
        summary.notes.push(format!("Positions are those of {}.", path.display()));
        let places = rows.iter().map(|&row| panel.get(row as usize));
        let chromosomes = places.clone().map(|place| Some(place?.chromosome as usize));
        let base_pairs = places.map(|place| place.map_or(0, |place| place.base_pair)).collect();
        Positions::new(&Labels::from_indices(chromosomes, panel.chromosomes()), base_pairs)
    });
    let positions = positions.transpose().in_file(path)?.map(|positions| (positions, build));
    Ok(Reference { panel: Panel::new(file.store, rows), positions })
}

fn open(path: &Path) -> Result<(GenotypeFile, GenomeBuild)> {
    let source = Source::open(path)?;
    if source.is_bed {
        return Ok((open_bed(path, source)?.0, GenomeBuild::from_name(path)));
    }
    let lines = Lines::new(path, source)?;
    if !Vcf::recognises(&lines) {
        let cause = "an LD reference must be a PLINK .bed or a VCF of genotypes";
        return Err(ReadErrorKind::Unsupported.because(cause).in_file(path));
    }
    let build = GenomeBuild::from_header(&lines);
    Ok((unpack(Vcf::new(lines)?, |_, _| {})?, build))
}

struct Matcher<'a> {
    study: &'a Study,
    file: &'a GenotypeFile,
    panel: Option<&'a Positions>,
    /// A number for each chromosome of the study, and of the panel, equal where they are one.
    study_sequences: Vec<u32>,
    panel_sequences: Vec<u32>,
}

impl<'a> Matcher<'a> {
    fn new(study: &'a Study, file: &'a GenotypeFile, panel: Option<&'a Positions>) -> Self {
        let mut sequences = Labels::default();
        let [study_sequences, panel_sequences] = [study.positions(), panel].map(|positions| {
            let number = |name: &String| {
                sequences.push(Some(&sequence_name(name)));
                sequences.level_of(sequences.len() - 1).unwrap_or_default() as u32
            };
            positions.map_or(&[][..], Positions::chromosomes).iter().map(number).collect()
        });
        Self { study, file, panel, study_sequences, panel_sequences }
    }

    fn marker_place(&self, marker: usize) -> Option<Position> {
        place(self.study.positions(), &self.study_sequences, marker)
    }

    fn row_place(&self, row: u32) -> Option<Position> {
        place(self.panel, &self.panel_sequences, row as usize)
    }

    fn rows(&self) -> std::ops::Range<u32> {
        0..self.file.markers.ids.len() as u32
    }

    /// Of the rows with a marker's id or position: one with its allele, or else the only one.
    fn choose<K: Ord>(&self, marker: usize, key: K, sorted: &[(K, u32)]) -> Option<u32> {
        /// No real site has more alleles; the bound keeps a placeholder id from taking long.
        const MAX_ROWS: usize = 64;
        let start = sorted.partition_point(|entry| entry.0 < key);
        let same = sorted[start..].iter().take(MAX_ROWS).take_while(|entry| entry.0 == key);
        let own = self.marker_place(marker);
        let rows = same.map(|entry| entry.1).filter(|&row| {
            own.zip(self.row_place(row)).is_none_or(|(a, b)| a.chromosome == b.chromosome)
        });
        let Some(allele) = self.study.alleles().and_then(|alleles| alleles.get(marker)) else {
            return rows.min();
        };
        let with_allele = |alleles: &Labels| {
            let has = |row: &u32| {
                alleles.get(*row as usize).is_some_and(|a| a.eq_ignore_ascii_case(allele))
            };
            rows.clone().find(has)
        };
        (with_allele(&self.file.markers.alleles))
            .or_else(|| with_allele(&self.file.other_alleles))
            .or_else(|| rows.clone().next().filter(|_| rows.clone().count() == 1))
    }

    fn by_id(&self) -> Vec<u32> {
        let index = IdIndex::new(&self.file.markers.ids);
        let mut sorted: Vec<_> = index.first_of.iter().copied().zip(self.rows()).collect();
        sorted.sort_unstable();
        let find = |marker: usize| {
            let id = self.study.ids()?.get(marker).filter(|&id| id != ".")?;
            self.choose(marker, index.find(id)? as u32, &sorted)
        };
        (0..self.study.markers()).map(|marker| find(marker).unwrap_or(ABSENT)).collect()
    }

    /// How many matched markers have the same position in the panel, and how many another.
    fn agreement(&self, rows: &[u32]) -> (usize, usize) {
        let pairs = (rows.iter().enumerate())
            .filter_map(|(marker, &row)| self.marker_place(marker).zip(self.row_place(row)));
        pairs.fold(
            (0, 0),
            |(same, moved), (a, b)| if a == b { (same + 1, moved) } else { (same, moved + 1) },
        )
    }

    fn add_by_position(&self, rows: &mut [u32]) {
        let mut sorted: Vec<_> =
            self.rows().filter_map(|row| Some((self.row_place(row)?, row))).collect();
        sorted.sort_unstable();
        for (marker, row) in rows.iter_mut().enumerate().filter(|(_, row)| **row == ABSENT) {
            let found = self.marker_place(marker).and_then(|own| self.choose(marker, own, &sorted));
            *row = found.unwrap_or(ABSENT);
        }
    }
}

fn place(positions: Option<&Positions>, sequences: &[u32], index: usize) -> Option<Position> {
    let position = positions?.get(index)?;
    Some(Position { chromosome: sequences[position.chromosome as usize], ..position })
}
