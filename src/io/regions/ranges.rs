//! Reads a region a row: PLINK range lists, MAGMA's `gene.loc`, BED, and tables with a header.

use super::cover::Region;
use crate::io::column::key;
use crate::io::error::{Fault, ReadErrorKind, Result};
use crate::io::text::value::{Notation, present};
use crate::io::text::{Delimiter, Fields, Header, Lines, Table};

/// The keys of the headings for the chromosome, start, end and name, best first.
const KEYS: [&[&str]; 4] = [
    &["chr", "chrom", "chromosome", "seqnames", "chromosomename", "chromosomescaffoldname"],
    &["start", "chromstart", "txstart", "genestartbp", "startposition", "begin"],
    &["end", "chromend", "txend", "geneendbp", "endposition", "stop"],
    &["genename", "symbol", "genesymbol", "hgncsymbol", "gene", "name2", "name", "geneid"],
];

struct Layout {
    description: &'static str,
    /// The places of the chromosome, start, end and name.
    places: [usize; 4],
    starts_at_zero: bool,
}

const BED: Layout = Layout { description: "BED", places: [0, 1, 2, 3], starts_at_zero: true };

fn whole(text: &str) -> Option<u32> {
    Notation::default().whole("", text).ok().flatten()
}

fn is_track_line(line: &str) -> bool {
    line.starts_with("track ") || line.starts_with("browser ")
}

fn find_header(lines: &Lines) -> Option<Header> {
    Header::find(lines, 3, |key| KEYS.iter().any(|keys| keys.contains(&key)))
}

/// Whether an annotation file holds intervals, rather than a row for each marker id.
pub(in crate::io) fn is_bed(lines: &Lines) -> bool {
    let comment =
        |line: &&str| line.starts_with('#') || line.trim().is_empty() || is_track_line(line);
    let interval =
        |row: Fields| whole(row.get(1)).zip(whole(row.get(2))).is_some_and(|(a, b)| a <= b);
    let mut rows = lines.preview().filter(|line| !comment(line)).take(5);
    rows.any(|line| {
        Delimiter::ALL.into_iter().any(|delimiter| interval(Fields::new(line, delimiter)))
    })
}

/// Reads BED intervals, whose names may be empty.
pub(in crate::io) fn read_bed(lines: Lines) -> Result<Vec<Region>> {
    read(headerless(lines)?, &BED)
}

/// Reads genes, and says what format they were in.
pub(super) fn read_ranges(lines: Lines) -> Result<(Vec<Region>, &'static str)> {
    let marked_bed = lines.preview().take(10).any(is_track_line);
    let (table, layout) = match find_header(&lines) {
        Some(header) => {
            let table = Table::with_header(lines, header)?;
            let layout = layout_of_header(&table.headings).map_err(|fault| table.error(fault))?;
            (table, layout)
        }
        None => {
            let table = headerless(lines)?;
            let layout = layout_of_rows(&table, marked_bed);
            (table, layout)
        }
    };
    Ok((read(table, &layout)?, layout.description))
}

/// A title has at most one field that is a whole number, so a damaged row is not taken for one.
fn headerless(lines: Lines) -> Result<Table> {
    let data = |row: &Fields| row.len() >= 3 && row.iter().take(4).filter_map(whole).count() >= 2;
    Table::from_first_row(lines, data, "a chromosome, a start and an end")
}

fn layout_of_header(headings: &[String]) -> Result<Layout, Fault> {
    let keys: Vec<_> = headings.iter().map(|heading| key(heading)).collect();
    let find = |known: &[&str]| known.iter().find_map(|name| keys.iter().position(|k| k == name));
    let [Some(chromosome), Some(start), Some(end), Some(name)] = KEYS.map(find) else {
        return Err(
            ReadErrorKind::Columns.because("genes need the columns chr, start, end and name")
        );
    };
    let bed_comment = headings[0].starts_with('#') && [chromosome, start, end] == [0, 1, 2];
    let starts_at_zero = bed_comment || ["chromstart", "txstart"].contains(&keys[start].as_str());
    let description =
        if starts_at_zero { "a table counted from 0" } else { "a table counted from 1" };
    Ok(Layout { description, places: [chromosome, start, end, name], starts_at_zero })
}

fn layout_of_rows(table: &Table, marked_bed: bool) -> Layout {
    let rows: Vec<_> = table.preview().take(100).collect();
    let magma = |row: &&Fields| {
        whole(row.get(1)).is_none_or(|chromosome| chromosome < 100) && whole(row.get(3)).is_some()
    };
    if 2 * rows.iter().filter(magma).count() > rows.len() {
        let name = if rows.iter().all(|row| row.filled() >= 6) { 5 } else { 0 };
        return Layout {
            description: "MAGMA gene.loc",
            places: [1, 2, 3, name],
            starts_at_zero: false,
        };
    }
    let like_bed =
        |row: &Fields| row.get(0).starts_with("chr") || row.get(1) == "0" || row.filled() > 5;
    if marked_bed || table.delimiter() == Delimiter::TAB && rows.iter().any(like_bed) {
        return BED;
    }
    Layout { description: "a PLINK range list", starts_at_zero: false, ..BED }
}

fn read(mut table: Table, layout: &Layout) -> Result<Vec<Region>> {
    let mut regions = Vec::new();
    while table.advance()? {
        if !is_track_line(table.lines.line()) {
            regions.push(region(&table, layout).map_err(|fault| table.error(fault))?);
        }
    }
    Ok(regions)
}

fn region(table: &Table, layout: &Layout) -> Result<Region, Fault> {
    let [chromosome, start, end, name] = layout.places.map(|place| table.row.get(place));
    let bound = |which: &str, text: &str| {
        table.notation().whole(which, text)?.ok_or_else(|| Fault::value(which, text, "a base pair"))
    };
    let start = bound("the start", start)?.saturating_add(layout.starts_at_zero.into());
    Region::new(present(name).unwrap_or_default(), chromosome, start, bound("the end", end)?)
}
