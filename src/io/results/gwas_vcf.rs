//! Reads GWAS-VCF, in which each sample is a trait.

use super::layout::Measure;
use super::rows::Rows;
use crate::data::Study;
use crate::io::column::{Column, NAMES, find_heading};
use crate::io::error::{InFile, ReadErrorKind, Result, list};
use crate::io::format::Format;
use crate::io::settings::Settings;
use crate::io::summary::ReadSummary;
use crate::io::text::value::Notation;
use crate::io::vcf::{FILTERED, Vcf};

const FIELDS: [(&str, Column); 6] = [
    ("ES", Column::Beta),
    ("SE", Column::StandardError),
    ("LP", Column::Log10P),
    ("EZ", Column::Z),
    ("SS", Column::SampleSize),
    ("AF", Column::Frequency),
];

pub(in crate::io) fn read_gwas_vcf(
    mut vcf: Vcf,
    settings: &Settings,
    summary: &mut ReadSummary,
) -> Result<Study> {
    let sample = match &settings.phenotype_column {
        Some(name) => find_heading(&vcf.samples, name),
        None => (vcf.samples.len() == 1).then_some(0),
    };
    let sample = sample.ok_or_else(|| {
        let cause =
            format!("name one of the traits as the phenotype column: {}", list(&vcf.samples));
        vcf.lines.error(ReadErrorKind::Columns.because(cause))
    })?;
    if settings.min_call_rate > 0.0 {
        let fault = ReadErrorKind::Setting.because("GWAS-VCF has no call rate to filter on");
        return Err(fault.in_file(vcf.lines.path()));
    }
    let has = |role| FIELDS.iter().any(|field| field.1 == role);
    let mut rows = Rows::new(settings, Format::GwasVcf, Measure::Effect, Notation::default(), has);
    while vcf.advance()? {
        let (format, samples) = vcf.format_and_samples();
        if samples.is_empty() || samples.split('\t').count() != vcf.samples.len() {
            return Err(vcf.lines.error(vcf.wrong_width()));
        }
        let values = samples.split('\t').nth(sample).unwrap_or_default();
        vcf.each_allele(|allele, site| {
            if !vcf.passes_filters() {
                rows.markers.skip(FILTERED);
                return Ok(());
            }
            let mut cells = [""; NAMES.len()];
            for (key, value) in format.split(':').zip(values.split(':')) {
                if let Some(&(_, role)) = FIELDS.iter().find(|field| field.0 == key) {
                    cells[role as usize] = value.split(',').nth(allele - 1).unwrap_or_default();
                }
            }
            rows.push(site, |role| cells[role as usize]).map(drop)
        })?;
    }
    rows.finish(summary).in_file(vcf.lines.path())
}
