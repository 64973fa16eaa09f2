//! Reads the genes of a GTF or GFF3.

use std::collections::BTreeMap;

use noodles_gff::feature::Record;
use noodles_gff::feature::record::attributes::field::Value;

use super::cover::Region;
use crate::io::error::{Fault, Result};
use crate::io::text::Lines;

#[derive(Debug, Clone, Copy)]
pub(super) enum Dialect {
    Gtf,
    Gff3,
}

impl Dialect {
    pub fn of(lines: &Lines) -> Option<Self> {
        let rows = lines.preview().filter(|line| !line.starts_with('#')).take(10);
        rows.map(|line| line.split('\t').collect::<Vec<_>>()).find_map(|fields| match fields[..] {
            [_, _, _, _, _, _, "+" | "-" | "." | "?", _, attributes, ..] => {
                match attributes.trim_start().bytes().find(|byte| b" =".contains(byte))? {
                    b'=' => Some(Self::Gff3),
                    _ => Some(Self::Gtf),
                }
            }
            _ => None,
        })
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Gtf => "GTF",
            Self::Gff3 => "GFF3",
        }
    }

    fn region(self, line: &str, names: &[&str]) -> Result<Region, Fault> {
        let bytes = line.trim_end().as_bytes();
        let not_a_record = || Fault::value("the line", line, "a feature");
        match self {
            Self::Gtf => {
                let mut line = noodles_gtf::Line::default();
                noodles_gtf::io::Reader::new(bytes).read_line(&mut line)?;
                let record = line.as_record().ok_or_else(not_a_record)??;
                // The trait's `attributes` cannot report an error.
                record.attributes()?;
                region(&record, names)
            }
            Self::Gff3 => {
                let mut line = noodles_gff::Line::default();
                noodles_gff::io::Reader::new(bytes).read_line(&mut line)?;
                region(&line.as_record().ok_or_else(not_a_record)??, names)
            }
        }
    }
}

fn region(record: &dyn Record, names: &[&str]) -> Result<Region, Fault> {
    let attributes = record.attributes();
    let name = match names.iter().find_map(|name| attributes.get(name.as_bytes())).transpose()? {
        Some(Value::String(name)) => name.to_string(),
        Some(Value::Array(all)) => all.iter().next().transpose()?.unwrap_or_default().to_string(),
        None => String::new(),
    };
    let bound = |position| u32::try_from(position).unwrap_or(u32::MAX);
    let (start, end) = (record.feature_start()?.get(), record.feature_end()?.get());
    Region::new(&name, &record.reference_sequence_name().to_string(), bound(start), bound(end))
}

/// The gene features. A file without any, such as UCSC's, gives the span of each gene's exons.
pub(super) fn read_features(mut lines: Lines, dialect: Dialect) -> Result<Vec<Region>> {
    let (mut genes, mut spans) = (Vec::new(), BTreeMap::<_, Region>::new());
    while lines.advance()? && !lines.line().starts_with("##FASTA") {
        let line = lines.line();
        if line.starts_with('#') || line.trim().is_empty() {
            continue;
        }
        let parse = |names| dialect.region(line, names).map_err(|fault| lines.error(fault));
        let mut fields = line.split('\t');
        let (Some(kind), Some(_)) = (fields.nth(2), fields.nth(5)) else {
            return Err(lines.error(Fault::value("the line", line, "nine tab-separated fields")));
        };
        if kind == "gene" || kind == "pseudogene" || kind.ends_with("_gene") {
            genes.push(parse(&["gene_name", "Name", "gene", "gene_id", "ID"])?);
        } else if genes.is_empty() && matches!(kind, "transcript" | "mRNA" | "exon" | "CDS") {
            let part = parse(&["gene_name", "gene", "gene_id"])?;
            let transcript = parse(&["transcript_id", "Parent"])?.name;
            let span = spans.entry((part.name.clone(), part.chromosome.clone(), transcript));
            let span = span.or_insert_with(|| part.clone());
            (span.start, span.end) = (span.start.min(part.start), span.end.max(part.end));
        }
    }
    Ok(if genes.is_empty() { spans.into_values().collect() } else { genes })
}
