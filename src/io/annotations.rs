//! Reads annotations from a table keyed by marker id, or from BED intervals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::column::{Column, find_heading, key};
use super::covariate::Covariate;
use super::error::{ReadErrorKind, Result, list};
use super::format::Format;
use super::genome_build::GenomeBuild;
use super::id_index::IdIndex;
use super::regions::{Cover, Region, is_bed, read_bed};
use super::settings::Settings;
use super::summary::{MatchKind, ReadSummary};
use super::text::value::present;
use super::text::{Header, Lines, Table};
use crate::data::{Annotation, Labels, Positions, Study};

/// With more names than this, a BED's names are those of single intervals, not of classes.
const MAX_CLASSES: usize = 100;

/// Columns that say which marker a row is, as in the annotation files of LDSC and PolyFun.
const IDENTIFYING: [&str; 9] = ["chr", "chrom", "bp", "pos", "cm", "a1", "a2", "ref", "alt"];

/// An annotation file whose column names are known, and whose values are yet to be matched.
pub(super) struct AnnotationFile {
    pub path: PathBuf,
    pub columns: Vec<String>,
    content: Content,
}

enum Content {
    Table {
        table: Box<Table>,
        id: usize,
    },
    /// The intervals of each column.
    Intervals {
        classes: Vec<Vec<Region>>,
        build: GenomeBuild,
    },
}

impl AnnotationFile {
    pub fn open(path: &Path, settings: &Settings) -> Result<Self> {
        let lines = Lines::open(path)?;
        let named = settings.columns.get(&Column::Id).map(|name| key(name));
        let mut id_keys: Vec<&str> = named.as_deref().into_iter().collect();
        id_keys.append(&mut Column::Id.keys(Format::Table).collect());
        let header = Header::find(&lines, 1, |key| id_keys.contains(&key));
        let (columns, content) = match header {
            Some(header) if !header.may_be_data() || !is_bed(&lines) => {
                let table = Box::new(Table::with_header(lines, header)?);
                let id =
                    id_keys.iter().find_map(|key| find_heading(&table.headings, key)).unwrap_or(0);
                (table.headings.clone(), Content::Table { table, id })
            }
            _ if is_bed(&lines) => {
                let build = GenomeBuild::from_header(&lines);
                let (names, classes) = classes(read_bed(lines)?, path).into_iter().unzip();
                (names, Content::Intervals { classes, build })
            }
            _ => return Err(Header::not_found(&lines, "a marker id, such as id, SNP or rsid")),
        };
        Ok(Self { path: path.into(), columns, content })
    }

    /// The names and places of the columns that serve as covariates when none is named.
    pub fn every_column(&self) -> Vec<(String, usize)> {
        let annotates = |&(ref name, place): &(String, usize)| match self.content {
            Content::Table { id, .. } => {
                place != id && !name.is_empty() && !IDENTIFYING.contains(&key(name).as_str())
            }
            Content::Intervals { .. } => true,
        };
        self.columns.iter().cloned().zip(0..).filter(annotates).collect()
    }

    /// Matches the columns at these places to the study, under these names.
    pub fn read(
        self,
        wanted: Vec<(String, usize)>,
        study: &Study,
        study_build: &GenomeBuild,
        summary: &mut ReadSummary,
    ) -> Result<Vec<(String, Annotation)>> {
        let (kind, hint, (annotations, matched)) = match self.content {
            Content::Table { table, id } => {
                let ids = list(study.ids().and_then(|ids| ids.get(0)));
                let hint = format!("has an id of this file; the study's ids look like {ids}");
                (MatchKind::Annotations, hint, match_ids(*table, id, wanted, study, summary)?)
            }
            Content::Intervals { classes, build } => {
                build.check(study_build, summary)?;
                let positions = require_positions(study, &self.path)?;
                let hint = "lies in an interval; check the genome build and the chromosomes";
                (MatchKind::Intervals, hint.into(), match_intervals(&classes, wanted, positions))
            }
        };
        if matched == 0 {
            let fault = ReadErrorKind::Mismatch.because(format!("no marker {hint}"));
            return Err(fault.in_file(&self.path));
        }
        summary.matched(kind, &self.path, matched, study.markers());
        Ok(annotations)
    }
}

/// The study's positions, which the file at `path` needs.
pub(super) fn require_positions<'a>(study: &'a Study, path: &Path) -> Result<&'a Positions> {
    let cause = "the study has no positions to match to this file; name its columns for chr and \
                 pos, or give an LD reference, whose positions then serve";
    study.positions().ok_or_else(|| ReadErrorKind::Mismatch.because(cause).in_file(path))
}

/// The intervals by name, or all under the file's name if their names are not those of classes.
fn classes(regions: Vec<Region>, path: &Path) -> BTreeMap<String, Vec<Region>> {
    let names = Labels::new(regions.iter().map(|region| &region.name));
    let names = names.levels();
    let numbered = names.iter().all(|name| name.contains(|c: char| c.is_ascii_digit()));
    let are_classes = names.len() <= MAX_CLASSES
        && !(numbered && names.len() == regions.len())
        && !names.iter().all(|name| name.parse::<f64>().is_ok());
    let file = path.file_prefix().unwrap_or_default().to_string_lossy();
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for mut region in regions {
        let name = Some(std::mem::take(&mut region.name)).filter(|n| are_classes && !n.is_empty());
        classes.entry(name.unwrap_or_else(|| file.to_string())).or_default().push(region);
    }
    classes
}

/// The annotations, and the number of markers matched.
type Matched = (Vec<(String, Annotation)>, usize);

fn match_intervals(
    classes: &[Vec<Region>],
    wanted: Vec<(String, usize)>,
    positions: &Positions,
) -> Matched {
    let mut in_any = vec![false; positions.len()];
    let annotations = wanted.into_iter().map(|(name, place)| {
        let cover = Cover::new(&classes[place], positions);
        let values = in_any.iter_mut().enumerate().map(|(marker, in_any)| {
            let inside = cover.find(positions.get(marker)?, 0).is_some();
            *in_any |= inside;
            Some(f64::from(inside))
        });
        (name, Annotation::Numbers(values.collect()))
    });
    (annotations.collect(), in_any.iter().filter(|&&inside| inside).count())
}

fn match_ids(
    mut table: Table,
    id: usize,
    wanted: Vec<(String, usize)>,
    study: &Study,
    summary: &mut ReadSummary,
) -> Result<Matched> {
    let Some(ids) = study.ids() else { return Ok((Vec::new(), 0)) };
    let mut columns = Vec::new();
    for (name, place) in wanted {
        columns.push(Covariate::new(name, place, &table)?);
    }
    let index = IdIndex::new(ids);
    // Only matched rows are kept; each is filed under the first marker with its id.
    let (mut row_of, mut rows, mut repeats) = (vec![None; ids.len()], 0_u32, 0);
    while table.advance()? {
        let Some(marker) = present(table.row.get(id)).and_then(|id| index.find(id)) else {
            continue;
        };
        if row_of[marker].is_some() {
            repeats += 1;
            continue;
        }
        row_of[marker] = Some(rows);
        rows += 1;
        for column in &mut columns {
            column.push(&table)?;
        }
    }
    let path = table.lines.path();
    let skipped = format!("Rows of {} skipped because an earlier row has their id", path.display());
    summary.note_count(&skipped, repeats);

    let rows = index.first_of.iter().map(|&first| row_of[first as usize].map(|row| row as usize));
    let spread = |(name, values)| match values {
        Annotation::Numbers(values) => {
            (name, Annotation::Numbers(rows.clone().map(|row| values[row?]).collect()))
        }
        Annotation::Categories(labels) => {
            let levels = rows.clone().map(|row| labels.level_of(row?));
            (name, Annotation::Categories(Labels::from_indices(levels, labels.levels())))
        }
    };
    let annotations = columns.into_iter().map(|column| column.finish().map(spread));
    Ok((annotations.collect::<Result<_>>()?, rows.clone().flatten().count()))
}
