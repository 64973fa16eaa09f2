//! Reads a delimited table of results.

use super::layout::{Layout, Measure};
use super::rows::{FAILED, Rows};
use crate::data::{Annotation, Labels, Study, chromosome_name};
use crate::io::column::Column::{self, *};
use crate::io::column::{NAMES, key};
use crate::io::covariate::Covariate;
use crate::io::error::{Fault, InFile, Result, list, quote};
use crate::io::format::Format;
use crate::io::markers::{Markers, Site};
use crate::io::settings::Settings;
use crate::io::summary::ReadSummary;
use crate::io::text::value::present;
use crate::io::text::{Header, Lines, Table};

pub(in crate::io) struct ResultTable {
    pub table: Table,
    layout: Layout,
    /// The test that stands for the marker itself, once a row has shown it.
    main_test: Option<String>,
}

impl ResultTable {
    pub fn new(lines: Lines, settings: &Settings) -> Result<Self> {
        let named: Vec<_> = settings.columns.values().map(|name| key(name)).collect();
        let known = |key: &str| Column::of_key(key).is_some() || named.iter().any(|n| n == key);
        let header = Header::find(&lines, 2, known).or_else(|| Header::find(&lines, 1, known));
        let needed = "a marker id and a statistic (for PLINK genotypes, give the .bed; \
                      for another table, name its columns)";
        let header = header.ok_or_else(|| Header::not_found(&lines, needed))?;
        let table = Table::with_header(lines, header)?;
        Ok(Self { layout: Layout::new(&table, settings)?, table, main_test: None })
    }

    pub fn read(
        mut self,
        settings: &Settings,
        mut covariates: Vec<Covariate>,
        summary: &mut ReadSummary,
    ) -> Result<(Study, Vec<(String, Annotation)>)> {
        let Layout { format, measure, .. } = self.layout;
        let notation = self.table.notation();
        let mut rows = Rows::new(settings, format, measure, notation, |role| self.layout.has(role));
        while self.table.advance()? {
            if self.push(&mut rows).map_err(|fault| self.table.error(fault))? {
                covariates.iter_mut().try_for_each(|column| column.push(&self.table))?;
            }
        }
        if !self.layout.has(Position) {
            place_by_id(&mut rows.markers, summary);
        } else if !self.layout.has(Chromosome) {
            summary.warnings.push("Positions are not used, as no column for chr was found.".into());
        }
        self.describe(&covariates, summary);
        let path = self.table.lines.path();
        let covariates = covariates.into_iter().map(Covariate::finish).collect::<Result<_, _>>();
        Ok((rows.finish(summary).in_file(path)?, covariates?))
    }

    /// Adds the row's marker, or counts the row as skipped and returns `false`.
    fn push(&mut self, rows: &mut Rows<'_>) -> Result<bool, Fault> {
        let (row, layout) = (&self.table.row, &self.layout);
        let cell = |role| layout.place(role).map_or("", |place| row.get(place));
        if let Some(test) = present(cell(Test)) {
            if self.main_test.is_none() && is_main_test(test, layout.measure) {
                self.main_test = Some(test.into());
            }
            if self.main_test.as_deref() != Some(test) {
                rows.markers.skip("row for a covariate or another test");
                return Ok(false);
            }
        }
        if present(cell(Failure)).is_some_and(|code| is_failure(code, layout.format)) {
            rows.markers.skip(FAILED);
            return Ok(false);
        }
        let id = layout.ids.iter().find_map(|&place| present(row.get(place))).unwrap_or_default();
        if id.eq_ignore_ascii_case("total") {
            rows.markers.skip("row of totals");
            return Ok(false);
        }
        // FinnGen lists every rsID of a marker.
        let id =
            if layout.format == Format::FinnGen { id.split(',').next().unwrap_or(id) } else { id };
        // GEMMA writes -9 for an unknown position.
        let position = if cell(Position) == "-9" { "" } else { cell(Position) };
        let site = Site {
            id,
            chromosome: cell(Chromosome),
            base_pair: self.table.notation().whole(Position, position)?.unwrap_or(0),
            allele: cell(Allele),
        };
        rows.push(site, cell)
    }

    fn describe(&self, covariates: &[Covariate], summary: &mut ReadSummary) {
        let mut unused: Vec<_> = self.table.headings.iter().map(String::as_str).collect();
        for (role, ..) in NAMES {
            if let Some(place) = self.layout.place(role) {
                summary.columns.insert(role, self.table.headings[place].clone());
                unused[place] = "";
            }
        }
        covariates.iter().for_each(|covariate| unused[covariate.place] = "");
        let other_allele = ["ref", "a2", "allele0", "allele2", "otherallele"];
        unused.retain(|name| !name.is_empty() && !other_allele.contains(&key(name).as_str()));
        if let Some(test) = self.main_test.as_deref().filter(|&t| t != "ADD" && t != "GENO") {
            summary.notes.push(format!("The rows used are those of the test {}.", quote(test)));
        }
        if matches!(self.layout.format, Format::Table | Format::Ldsc) && !unused.is_empty() {
            let names = list(unused);
            summary.notes.push(format!("Unused columns, available as covariates: {names}."));
        }
    }
}

/// Whether a `TEST` is that of the marker, rather than of a covariate or a further term.
fn is_main_test(test: &str, measure: Measure) -> bool {
    let model = test.split('-').next().unwrap_or_default().to_ascii_uppercase();
    match measure {
        Measure::Genotypes => model == "GENO",
        _ => matches!(model.as_str(), "ADD" | "ADDITIVE" | "DOM" | "REC" | "HET" | "TREND"),
    }
}

fn is_failure(code: &str, format: Format) -> bool {
    match format {
        Format::FastGwa => code == "0",
        Format::Regenie => code.to_ascii_uppercase().contains("FAIL"),
        _ => true,
    }
}

/// Takes positions from ids such as `1:566875:C:T`, if most ids have that form.
fn place_by_id(markers: &mut Markers, summary: &mut ReadSummary) {
    fn place(id: &str) -> Option<(&str, u32)> {
        let mut parts = id.split([':', '_']);
        let (chromosome, base_pair) = (parts.next()?, parts.next()?.parse().ok()?);
        (chromosome.len() <= 5).then_some((chromosome, base_pair))
    }
    let placed = markers.ids.iter().filter_map(place).count();
    if 2 * placed <= markers.len() {
        return;
    }
    let chromosomes = markers.ids.iter().map(|id| place(id).map(|(chromosome, _)| chromosome));
    let chromosomes = Labels::with_missing(chromosomes);
    let is_chromosome = |name: &String| {
        let name = chromosome_name(name);
        name.parse::<u8>().is_ok() || ["X", "Y", "XY", "MT"].contains(&name.as_str())
    };
    if chromosomes.levels().iter().all(is_chromosome) {
        markers.chromosomes = chromosomes;
        markers.base_pairs = markers.ids.iter().map(|id| place(id).map_or(0, |x| x.1)).collect();
        summary.note_count("Markers placed by the position in their id", placed);
    }
}
