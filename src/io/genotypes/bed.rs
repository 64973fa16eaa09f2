//! Opens PLINK's `.bed` with its `.bim` and `.fam`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::people::{Code, Person, Sex};
use super::store::{Store, StoreWriter};
use crate::data::Labels;
use crate::io::error::{Fault, InFile, ReadError, ReadErrorKind, Result};
use crate::io::markers::{Markers, Site};
use crate::io::source::{BED_MAGIC, Source};
use crate::io::text::value::Notation;
use crate::io::text::{Delimiter, Lines, Table};

/// Every marker of a genotype file, a row of the store each.
pub(super) struct GenotypeFile {
    pub store: Store,
    pub markers: Markers,
    pub other_alleles: Labels,
}

pub(super) struct Fam {
    pub path: PathBuf,
    pub people: Vec<Person>,
    /// A fault in the phenotypes counts only if they are used.
    pub codes: Result<Vec<Code>>,
}

pub(super) fn open_bed(path: &Path, source: Source) -> Result<(GenotypeFile, Fam)> {
    let fam = read_fam(sibling(path, "fam"))?;
    let (markers, other_alleles) = read_bim(&sibling(path, "bim"))?;
    let store = open_store(path, source, fam.people.len(), markers.len()).in_file(path)?;
    Ok((GenotypeFile { store, markers, other_alleles }, fam))
}

/// The file beside the `.bed` with this extension, plain or compressed.
fn sibling(bed: &Path, extension: &str) -> PathBuf {
    let compressed = bed.extension().is_some_and(|last| last == "gz" || last == "bgz");
    let bed = if compressed { bed.with_extension("") } else { bed.into() };
    let names = [extension.into(), format!("{extension}.gz"), extension.to_ascii_uppercase()];
    let found = names.iter().map(|name| bed.with_extension(name)).find(|path| path.exists());
    found.unwrap_or_else(|| bed.with_extension(extension))
}

fn open_store(path: &Path, source: Source, people: usize, markers: usize) -> Result<Store, Fault> {
    let expected = BED_MAGIC.len() as u64 + people.div_ceil(4) as u64 * markers as u64;
    let store = if source.compressed {
        let (mut writer, mut block) = (StoreWriter::new()?, Vec::new());
        let mut bytes = source.bytes.take(expected + 1);
        bytes.read_exact(&mut [0; BED_MAGIC.len()])?;
        while bytes.by_ref().take(1 << 20).read_to_end(&mut block)? > 0 {
            writer.write(&block)?;
            block.clear();
        }
        writer.finish(path, people)?
    } else {
        Store { path: path.into(), file: File::open(path)?, people }
    };
    let length = store.file.metadata()?.len();
    if length != expected {
        let state = if length < expected { "cut short" } else { "too long" };
        return Err(ReadErrorKind::Corrupt.because(format!(
            "the file is {state}, or belongs with another .bim or .fam: {markers} markers of \
             {people} people take {expected} bytes, not {length}"
        )));
    }
    Ok(store)
}

fn wrong_width(table: &Table, expected: &str) -> ReadError {
    let cause = format!("the row has {} fields, but needs {expected}", table.row.len());
    table.error(ReadErrorKind::Corrupt.because(cause))
}

fn read_fam(path: PathBuf) -> Result<Fam> {
    let mut table = Table::without_header(Lines::open(&path)?, Delimiter::Blanks);
    let (mut people, mut codes) = (Vec::new(), Ok(Vec::new()));
    while table.advance()? {
        let row = &table.row;
        if row.len() < 5 {
            return Err(wrong_width(&table, "FID, IID, father, mother, sex and phenotype"));
        }
        let sex = match row.get(4) {
            "1" | "M" | "m" => Sex::Male,
            "2" | "F" | "f" => Sex::Female,
            _ => Sex::Unknown,
        };
        people.push(Person { family: Some(row.get(0).into()), id: row.get(1).into(), sex });
        if let Ok(known) = &mut codes {
            match Code::parse(row.get(5)) {
                Ok(code) => known.push(code),
                Err(fault) => codes = Err(table.error(fault)),
            }
        }
    }
    if people.is_empty() {
        return Err(ReadErrorKind::Corrupt.because("the file lists nobody").in_file(&path));
    }
    Ok(Fam { path, people, codes })
}

fn read_bim(path: &Path) -> Result<(Markers, Labels)> {
    let mut table = Table::without_header(Lines::open(path)?, Delimiter::Blanks);
    let (mut markers, mut other_alleles) = (Markers::default(), Labels::default());
    let mut width = None;
    while table.advance()? {
        let row = &table.row;
        // PLINK lets the genetic map be left out, of every row or of none.
        let width = *width.get_or_insert(row.len().clamp(5, 6));
        if row.len() != width {
            return Err(wrong_width(&table, "chromosome, id, cM, base pair and two alleles"));
        }
        let position = Some(row.get(width - 3)).filter(|text| !text.starts_with('-'));
        let base_pair = Notation::default().whole("the base pair", position.unwrap_or_default());
        markers.push(Site {
            id: row.get(1),
            chromosome: row.get(0),
            base_pair: base_pair.map_err(|fault| table.error(fault))?.unwrap_or(0),
            allele: row.get(width - 2),
        });
        other_alleles.push(Some(row.get(width - 1)));
    }
    Ok((markers, other_alleles))
}
