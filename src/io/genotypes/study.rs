//! From genotypes and phenotypes to a study of counts.

use std::path::Path;

use rayon::prelude::*;

use super::bed::{GenotypeFile, open_bed};
use super::counting::{Counter, Inheritance, Tally};
use super::panel::Panel;
use super::people::{self, Group, Person, Sex};
use super::phenotypes::read_phenotypes;
use super::vcf::unpack;
use crate::data::{Coding, GenotypeCounts, Statistics, Study};
use crate::io::error::{Fault, InFile, ReadErrorKind, Result};
use crate::io::format::Format;
use crate::io::settings::Settings;
use crate::io::source::Source;
use crate::io::summary::ReadSummary;
use crate::io::vcf::Vcf;

/// Bytes read at a time: few enough to be counted while still in the cache.
const BLOCK: usize = 1 << 18;

pub(in crate::io) fn read_bed_study(
    path: &Path,
    source: Source,
    settings: &Settings,
    summary: &mut ReadSummary,
) -> Result<(Study, Panel)> {
    summary.format = Format::PlinkBed;
    let (file, fam) = open_bed(path, source)?;
    let groups = match &settings.phenotypes {
        Some(path) => {
            read_phenotypes(path, settings.phenotype_column.as_deref(), &fam.people, summary)?
        }
        None => fam
            .codes
            .and_then(|codes| people::groups(&codes, &codes, summary).in_file(&fam.path))?,
    };
    let counters = counters(&groups, |person| fam.people[person].sex);
    let (markers, store) = (&file.markers, &file.store);
    let human = markers.has_human_numbering();
    let inheritance: Vec<_> = (markers.chromosomes.levels().iter())
        .map(|name| if human { Inheritance::of(name) } else { Inheritance::Autosomal })
        .collect();
    if inheritance.contains(&Inheritance::X) {
        let unknown = fam.people.iter().filter(|person| person.sex == Sex::Unknown).count();
        summary.note_count("People of unknown sex, counted as diploid on X", unknown);
    }

    let mut tallies = vec![Tally::default(); markers.len()];
    let rows_a_block = BLOCK.div_ceil(store.row_length());
    let blocks = tallies.par_chunks_mut(rows_a_block).enumerate();
    blocks.try_for_each_init(Vec::new, |bytes, (block, tallies)| {
        let first = block * rows_a_block;
        bytes.resize(tallies.len() * store.row_length(), 0);
        store.read(first, bytes)?;
        for (offset, row) in bytes.chunks(store.row_length()).enumerate() {
            let chromosome = markers.chromosomes.level_of(first + offset);
            let kind = chromosome.map_or(Inheritance::Autosomal, |level| inheritance[level]);
            tallies[offset] = counters[kind as usize].count(row);
        }
        Ok(())
    })?;
    assemble(file, &tallies, &groups, settings, summary.format).in_file(path)
}

pub(in crate::io) fn read_vcf_study(
    vcf: Vcf,
    settings: &Settings,
    summary: &mut ReadSummary,
) -> Result<(Study, Panel)> {
    summary.format = Format::Vcf;
    let path = vcf.lines.path().to_owned();
    let Some(phenotypes) = &settings.phenotypes else {
        let cause = "a VCF does not say who is a case; give a phenotype file";
        return Err(ReadErrorKind::Phenotype.because(cause).in_file(&path));
    };
    let person = |id: &String| Person { family: None, id: id.clone(), sex: Sex::Unknown };
    let people: Vec<_> = vcf.samples.iter().map(person).collect();
    let groups =
        read_phenotypes(phenotypes, settings.phenotype_column.as_deref(), &people, summary)?;
    let counters = counters(&groups, |_| Sex::Unknown);
    let mut tallies = Vec::new();
    let file = unpack(vcf, |chromosome, calls| {
        let inheritance = Inheritance::of(chromosome);
        let mut tally = counters[inheritance as usize].count(&calls.row);
        if inheritance.ploidy(Sex::Unknown) == 2 {
            for &person in &calls.haploid {
                let Some(group) = groups[person] else { continue };
                let copies = usize::from(calls.row[person / 4] >> (2 * (person % 4)) & 3 == 0);
                tally.groups[group as usize].diploid[2 * copies] -= 1;
                tally.groups[group as usize].haploid[copies] += 1;
            }
        }
        tallies.push(tally);
    })?;
    assemble(file, &tallies, &groups, settings, summary.format).in_file(&path)
}

fn counters(groups: &[Option<Group>], sex: impl Fn(usize) -> Sex) -> [Counter; 4] {
    Inheritance::ALL.map(|kind| Counter::new(groups, |person| kind.ploidy(sex(person))))
}

/// Applies the filters, and pairs the study with its own genotypes.
fn assemble(
    file: GenotypeFile,
    tallies: &[Tally],
    groups: &[Option<Group>],
    settings: &Settings,
    format: Format,
) -> Result<(Study, Panel), Fault> {
    let GenotypeFile { store, mut markers, .. } = file;
    let (mut counts, mut rows) = (Vec::with_capacity(tallies.len()), Vec::new());
    for (row, tally) in (0..).zip(tallies) {
        let marker = GenotypeCounts::new(tally.groups[0], tally.groups[1])?;
        let pooled = |coding| {
            let table = marker.coded(coding);
            let count = f64::from(table.case_count()) + f64::from(table.control_count());
            (count, f64::from(table.case_total()) + f64::from(table.control_total()))
        };
        let ((copies, alleles), (_, called)) = (pooled(Coding::Allele), pooled(Coding::Carrier));
        let call_rate = called / f64::from(tally.eligible.max(1));
        match settings.rejects(Some(copies / alleles.max(1.0)), Some(call_rate)) {
            Some(reason) => markers.skip(reason),
            None => {
                counts.push(marker);
                rows.push(row);
            }
        }
    }
    if rows.len() < tallies.len() {
        markers = markers.select(&rows);
    }
    let study = markers.into_study(Statistics::GenotypeCounts(counts), format)?;
    let phenotyped: Vec<_> = groups.iter().map(Option::is_some).collect();
    Ok((study, Panel::new(store, rows).keeping(&phenotyped)))
}
