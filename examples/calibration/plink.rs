//! A real panel, from tidy PLINK files. The `io` feature has the full readers.

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::Path;

use bayes_gwas::data::Genotypes;

use super::panel::{Marker, Panel};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn rows(path: &Path, fields: usize) -> Result<Vec<Vec<String>>> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let rows: Vec<Vec<_>> =
        text.lines().map(|line| line.split_whitespace().map(Into::into).collect()).collect();
    match rows.iter().position(|row| row.len() < fields) {
        Some(index) => {
            Err(format!("{}: line {} has fewer than {fields} fields", path.display(), index + 1)
                .into())
        }
        None => Ok(rows),
    }
}

/// The placed autosomal markers of `bed`, in the people whose `FID IID` are in `keep`.
pub fn read_panel(bed: &Path, keep: Option<&Path>) -> Result<Panel> {
    let people = rows(&bed.with_extension("fam"), 2)?;
    let keep: HashSet<_> = match keep {
        Some(path) => rows(path, 2)?.iter().map(|row| row[..2].to_vec()).collect(),
        None => people.iter().map(|row| row[..2].to_vec()).collect(),
    };
    let kept: Vec<_> = people.iter().map(|row| keep.contains(&row[..2])).collect();
    let bytes = fs::read(bed)?;
    let calls = bytes.strip_prefix(&[0x6c, 0x1b, 1]).ok_or("not a marker-major .bed file")?;
    let mut markers = Vec::new();
    for (row, calls) in
        rows(&bed.with_extension("bim"), 4)?.iter().zip(calls.chunks(people.len().div_ceil(4)))
    {
        let genotypes = Genotypes::from_plink_row(calls, people.len())?;
        let copies: Vec<_> = genotypes
            .copies()
            .zip(&kept)
            .filter_map(|(call, &kept)| kept.then_some(call))
            .collect();
        if let (Ok(chromosome @ 1..=22), Ok(base_pair @ 1..)) = (row[0].parse(), row[3].parse()) {
            markers.extend(Marker::new(chromosome, base_pair, &copies));
        }
    }
    markers.sort_by_key(|marker| (marker.chromosome, marker.base_pair));
    if markers.is_empty() {
        Err("the panel has no usable markers".into())
    } else {
        Ok(Panel(markers))
    }
}

/// Gives markers their genes, from rows of chromosome, start, end and name.
pub fn assign_genes(mut panel: Panel, ranges: &Path) -> Result<Panel> {
    for (gene, row) in rows(ranges, 4)?.iter().enumerate() {
        let Ok(chromosome) = row[0].parse::<u32>() else { continue };
        let bound = |base_pair| {
            panel.0.partition_point(|m| (m.chromosome, m.base_pair) < (chromosome, base_pair))
        };
        let inside = bound(row[1].parse()?)..bound(row[2].parse::<u32>()? + 1);
        panel.0[inside].iter_mut().for_each(|marker| marker.gene = Some(gene));
    }
    Ok(panel)
}
