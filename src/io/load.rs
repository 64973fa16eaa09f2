//! Reads the input, and joins the other files to it.

use std::path::{Path, PathBuf};

use super::annotations::{AnnotationFile, require_positions};
use super::column::find_heading;
use super::covariate::{Covariate, is_blank};
use super::error::{Fault, InFile, ReadErrorKind, Result, list, quote};
use super::genome_build::GenomeBuild;
use super::genotypes::{Panel, read_bed_study, read_reference, read_vcf_study};
use super::regions::read_genes;
use super::results::{ResultTable, read_gwas_vcf};
use super::settings::Settings;
use super::source::Source;
use super::summary::ReadSummary;
use super::text::Lines;
use super::vcf::Vcf;
use crate::data::{Annotation, Study};
use crate::error::require;

const MAX_COVARIATES: usize = 1000;

enum Input {
    Bed(Source),
    Vcf(Box<Vcf>),
    GwasVcf(Box<Vcf>),
    Table(Box<ResultTable>),
}

/// Covariates by name, each with the place of its column.
type Wanted = Vec<(String, usize)>;

pub(super) fn load(
    settings: &Settings,
    summary: &mut ReadSummary,
) -> Result<(Study, Option<Panel>)> {
    let path = &with_bed_extension(&settings.input);
    check_filters(settings).in_file(path)?;
    let (input, mut build) = open(path, settings)?;
    check_settings(settings, &input).in_file(path)?;
    let files = settings.annotations.iter().map(|path| AnnotationFile::open(path, settings));
    let files = files.collect::<Result<Vec<_>>>()?;
    let headings =
        if let Input::Table(results) = &input { &results.table.headings[..] } else { &[] };
    let (from_input, from_files) = find_covariates(settings, headings, &files).in_file(path)?;

    let with_panel = |(study, panel)| (study, Some(panel), Vec::new());
    let (mut study, mut panel, mut annotations) = match input {
        Input::Bed(source) => with_panel(read_bed_study(path, source, settings, summary)?),
        Input::Vcf(vcf) => with_panel(read_vcf_study(*vcf, settings, summary)?),
        Input::GwasVcf(vcf) => (read_gwas_vcf(*vcf, settings, summary)?, None, Vec::new()),
        Input::Table(results) => {
            let covariates = from_input
                .into_iter()
                .map(|(name, place)| Covariate::new(name, place, &results.table));
            let covariates = covariates.collect::<Result<_>>()?;
            let (study, annotations) = results.read(settings, covariates, summary)?;
            (study, None, annotations)
        }
    };
    if let Some(reference) = &settings.ld_reference {
        let reference = read_reference(&with_bed_extension(reference), &study, &build, summary)?;
        if let Some((positions, their_build)) = reference.positions {
            (study, build) = (study.with_positions(positions).in_file(path)?, their_build);
        }
        panel = Some(reference.panel);
    }
    if let Some(file) = &settings.genes {
        if study.genes().is_some() {
            summary.notes.push(format!("The input's genes give way to {}.", file.display()));
        }
        let positions = require_positions(&study, file)?;
        let genes = read_genes(file, settings.flank, positions, &build, summary)?;
        study = study.with_genes(genes).in_file(file)?;
    }
    for (file, wanted) in files.into_iter().zip(from_files) {
        if wanted.is_empty() {
            summary.warnings.push(format!("No covariate comes from {}.", file.path.display()));
        } else {
            annotations.extend(file.read(wanted, &study, &build, summary)?);
        }
    }
    Ok((annotate(study, annotations, settings, summary).in_file(path)?, panel))
}

/// PLINK's users name a set of files by their common prefix.
fn with_bed_extension(path: &Path) -> PathBuf {
    let bed = path.with_added_extension("bed");
    if !path.exists() && bed.exists() { bed } else { path.into() }
}

fn open(path: &Path, settings: &Settings) -> Result<(Input, GenomeBuild)> {
    let source = Source::open(path)?;
    if source.is_bed {
        return Ok((Input::Bed(source), GenomeBuild::from_name(path)));
    }
    let lines = Lines::new(path, source)?;
    let build = GenomeBuild::from_header(&lines);
    if !Vcf::recognises(&lines) {
        return Ok((Input::Table(Box::new(ResultTable::new(lines, settings)?)), build));
    }
    let vcf = Box::new(Vcf::new(lines)?);
    Ok((if vcf.holds_results { Input::GwasVcf(vcf) } else { Input::Vcf(vcf) }, build))
}

fn check_filters(settings: &Settings) -> Result<(), Fault> {
    let filters = [
        ("the least minor allele frequency", settings.min_allele_frequency, 0.5),
        ("the least call rate", settings.min_call_rate, 1.0),
    ];
    for (name, value, most) in filters {
        require(name, value, (0.0..=most).contains(&value), &format!("from 0 to {most}"))
            .map_err(|error| ReadErrorKind::Setting.because(error))?;
    }
    Ok(())
}

/// Refuses settings that would be ignored.
fn check_settings(settings: &Settings, input: &Input) -> Result<(), Fault> {
    let has_genotypes = matches!(input, Input::Bed(_) | Input::Vcf(_));
    let has_traits = settings.phenotypes.is_some() || matches!(input, Input::GwasVcf(_));
    let cause = if settings.phenotypes.is_some() && !has_genotypes {
        "a phenotype file applies to genotypes, and this file holds results"
    } else if settings.phenotype_column.is_some() && !has_traits {
        "a phenotype column needs a phenotype file"
    } else if !settings.columns.is_empty() && !matches!(input, Input::Table(_)) {
        "columns can be named only in a table of results"
    } else if settings.flank > 0 && settings.genes.is_none() {
        "a flank needs a file of genes"
    } else {
        return Ok(());
    };
    Err(ReadErrorKind::Setting.because(cause))
}

/// The covariates to take from the input, and from each annotation file.
fn find_covariates(
    settings: &Settings,
    headings: &[String],
    files: &[AnnotationFile],
) -> Result<(Wanted, Vec<Wanted>), Fault> {
    let (mut from_input, mut from_files) = (Vec::new(), vec![Vec::new(); files.len()]);
    if settings.covariates.is_empty() {
        from_files = files.iter().map(AnnotationFile::every_column).collect();
    }
    for name in &settings.covariates {
        let columns = files.iter().map(|file| &file.columns[..]).chain([headings]);
        let mut sources = columns.clone().zip(from_files.iter_mut().chain([&mut from_input]));
        let found =
            sources.find_map(|(columns, wanted)| Some((find_heading(columns, name)?, wanted)));
        let Some((place, wanted)) = found else {
            let (name, columns) = (quote(name), list(columns.flatten()));
            let cause = format!("covariate {name} is not a column; the columns are {columns}");
            return Err(ReadErrorKind::Covariate.because(cause));
        };
        wanted.push((name.clone(), place));
    }
    let count = from_input.len() + from_files.iter().map(Vec::len).sum::<usize>();
    if count > MAX_COVARIATES {
        let cause = format!("{count} covariates are more than the limit of {MAX_COVARIATES}");
        return Err(ReadErrorKind::Limit.because(cause));
    }
    Ok((from_input, from_files))
}

/// Adds the covariates, in the order in which they were named.
fn annotate(
    mut study: Study,
    mut annotations: Vec<(String, Annotation)>,
    settings: &Settings,
    summary: &mut ReadSummary,
) -> Result<Study, Fault> {
    annotations.sort_by_key(|(name, _)| settings.covariates.iter().position(|named| named == name));
    for (name, annotation) in annotations {
        if let Some([first, second]) = lookalike_classes(&annotation) {
            let [name, first, second] = [&name, first, second].map(|text| quote(text));
            summary.warnings.push(format!(
                "Covariate {name} has the classes {first} and {second}, which differ only in letter \
                 case or a full stop. They are kept apart; spell them alike if they are one class."
            ));
        }
        if !is_blank(&annotation) {
            let added = study.with_annotation(name, annotation);
            study = added.map_err(|error| ReadErrorKind::Columns.because(error))?;
        } else if settings.covariates.is_empty() {
            summary
                .warnings
                .push(format!("Annotation {} has no value, and is left out.", quote(&name)));
        } else {
            let cause = format!("covariate {} is missing at every marker", quote(&name));
            return Err(ReadErrorKind::Covariate.because(cause));
        }
    }
    Ok(study)
}

/// Two classes that are probably one, typed in two ways.
fn lookalike_classes(annotation: &Annotation) -> Option<[&String; 2]> {
    let Annotation::Categories(labels) = annotation else { return None };
    let mut seen = std::collections::HashMap::new();
    labels.levels().iter().find_map(|class| {
        Some([seen.insert(class.trim_end_matches('.').to_lowercase(), class)?, class])
    })
}
