//! Gives each marker its gene.

use std::path::Path;

use super::cover::{Cover, Region};
use super::features::{Dialect, read_features};
use super::ranges::read_ranges;
use crate::data::{Labels, Positions};
use crate::io::error::{ReadErrorKind, Result, list};
use crate::io::genome_build::GenomeBuild;
use crate::io::summary::{MatchKind, ReadSummary};
use crate::io::text::Lines;

/// Ranges of one name are one gene if no more than this lies between them.
const MAX_GAP: u32 = 1_000_000;

pub(in crate::io) fn read_genes(
    path: &Path,
    flank: u32,
    positions: &Positions,
    build: &GenomeBuild,
    summary: &mut ReadSummary,
) -> Result<Labels> {
    let lines = Lines::open(path)?;
    GenomeBuild::from_header(&lines).check(build, summary)?;
    let (mut regions, format) = match Dialect::of(&lines) {
        Some(dialect) => (read_features(lines, dialect)?, dialect.description()),
        None => read_ranges(lines)?,
    };
    if regions.is_empty() {
        return Err(ReadErrorKind::Mismatch.because("the file holds no gene").in_file(path));
    }
    for region in regions.iter_mut().filter(|region| region.name.is_empty()) {
        region.name = format!("{}:{}-{}", region.chromosome, region.start, region.end);
    }
    // Sorted by name, the result does not depend on the order of the file.
    regions.sort_unstable();
    summary.notes.push(format!("{} was read as {format}.", path.display()));

    let cover = Cover::new(&regions, positions);
    let gene_of_region = first_regions(&regions);
    let genes: Vec<_> = (0..positions.len())
        .map(|marker| Some(gene_of_region[cover.find(positions.get(marker)?, flank)?]))
        .collect();
    let matched = genes.iter().flatten().count();
    if matched == 0 {
        let theirs = Labels::new(regions.iter().map(|region| &region.chromosome));
        let cause = format!(
            "no marker lies in any gene; check the genome build and the chromosomes, which are \
             {} here and {} in the study",
            list(theirs.levels()),
            list(positions.chromosomes())
        );
        return Err(ReadErrorKind::Mismatch.because(cause).in_file(path));
    }
    summary.matched(MatchKind::Genes, path, matched, genes.len());
    let names = distinct_names(&regions, &genes, summary);
    Ok(Labels::from_indices(genes.into_iter().map(|gene| Some(gene? as usize)), &names))
}

/// For each of the sorted regions, the first region of its gene.
fn first_regions(regions: &[Region]) -> Vec<u32> {
    let (mut first, mut end) = (0, 0_u32);
    let firsts = regions.iter().enumerate().map(|(index, region)| {
        let gene = &regions[first];
        let near =
            region.chromosome == gene.chromosome && region.start <= end.saturating_add(MAX_GAP);
        if region.name != gene.name || !near {
            (first, end) = (index, 0);
        }
        end = end.max(region.end);
        first as u32
    });
    firsts.collect()
}

/// Each region's name, with its place added where two genes with markers would share it.
fn distinct_names(
    regions: &[Region],
    genes: &[Option<u32>],
    summary: &mut ReadSummary,
) -> Vec<String> {
    let mut used = vec![false; regions.len()];
    genes.iter().flatten().for_each(|&gene| used[gene as usize] = true);
    let used: Vec<_> = (0..regions.len()).filter(|&gene| used[gene]).collect();
    let (mut names, mut shared) = (vec![String::new(); regions.len()], 0);
    for namesakes in used.chunk_by(|&a, &b| regions[a].name == regions[b].name) {
        shared += usize::from(namesakes.len() > 1);
        for &gene in namesakes {
            let Region { name, chromosome, start, .. } = &regions[gene];
            names[gene] = match namesakes {
                [_] => name.clone(),
                _ => format!("{name}@{chromosome}:{start}"),
            };
        }
    }
    summary.note_count("Gene names found at distant places, and split as NAME@chr:start", shared);
    names
}
