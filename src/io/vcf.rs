//! The records of a VCF, whether it holds genotypes or results.

use noodles_vcf::Record;

use super::error::{Fault, ReadErrorKind, Result};
use super::markers::Site;
use super::text::Lines;

/// A line holds every person's call.
const MAX_LINE: usize = 256 << 20;

pub(super) const FILTERED: &str = "failed a VCF filter";

pub(super) struct Vcf {
    pub lines: Lines,
    pub samples: Vec<String>,
    /// Whether the header declares the fields of GWAS-VCF.
    pub holds_results: bool,
    record: Record,
    base_pair: u32,
    /// Where FORMAT starts in the current line.
    format: usize,
}

impl Vcf {
    pub fn recognises(lines: &Lines) -> bool {
        let first = lines.preview().find(|line| !line.trim().is_empty()).unwrap_or_default();
        first.starts_with("##fileformat=VCF")
            || first.starts_with("#CHROM\tPOS\tID\tREF\tALT\tQUAL")
    }

    /// Reads only the sample names of the header: real headers break too many of its rules.
    pub fn new(mut lines: Lines) -> Result<Self> {
        lines.max_line = MAX_LINE;
        let mut holds_results = false;
        while lines.advance()? && (lines.line().starts_with("##") || lines.line().is_empty()) {
            let field = lines.line().strip_prefix("##FORMAT=<ID=").and_then(|rest| rest.get(..3));
            holds_results |= matches!(field, Some("ES," | "LP," | "EZ,"));
        }
        let samples: Vec<_> = lines.line().trim_end().split('\t').skip(9).map(Into::into).collect();
        if !lines.line().starts_with("#CHROM") || samples.is_empty() {
            let cause = "a VCF needs a tab-separated #CHROM line that names at least one sample";
            return Err(lines.error(ReadErrorKind::Corrupt.because(cause)));
        }
        let record = Record::default();
        Ok(Self { lines, samples, holds_results, record, base_pair: 0, format: 0 })
    }

    /// Moves to the next record, or returns `false` at the end.
    pub fn advance(&mut self) -> Result<bool> {
        while self.lines.advance()? {
            if !self.lines.line().trim_start().is_empty() && !self.lines.line().starts_with('#') {
                return self.parse().map(|()| true).map_err(|fault| self.lines.error(fault));
            }
        }
        Ok(false)
    }

    /// noodles takes the eight fixed fields. The samples, nearly all of a line, are not copied.
    fn parse(&mut self) -> Result<(), Fault> {
        let line = self.lines.line().as_bytes();
        let end = memchr::memchr_iter(b'\t', line).nth(7).ok_or_else(|| self.wrong_width())?;
        noodles_vcf::io::Reader::new(&line[..end]).read_record(&mut self.record)?;
        let position = self.record.variant_start().transpose().ok();
        let base_pair = position.and_then(|p| u32::try_from(p.map_or(0, usize::from)).ok());
        self.base_pair = base_pair.ok_or_else(|| {
            let text = self.lines.line().split('\t').nth(1).unwrap_or_default();
            Fault::value("POS", text, "a whole number from 0 to 4294967295")
        })?;
        self.format = end + 1;
        Ok(())
    }

    pub fn wrong_width(&self) -> Fault {
        let (found, width) = (self.lines.line().split('\t').count(), 9 + self.samples.len());
        ReadErrorKind::Corrupt
            .because(format!("the record has {found} fields, but the header has {width}"))
    }

    pub fn passes_filters(&self) -> bool {
        matches!(self.record.filters().as_ref(), "" | "." | "PASS")
    }

    /// Calls `each` with the number, from 1, and the site of each alternate allele.
    pub fn each_allele(
        &self,
        mut each: impl FnMut(usize, Site<'_>) -> Result<(), Fault>,
    ) -> Result<()> {
        let (ids, alleles) = (self.record.ids(), self.record.alternate_bases());
        let id = ids.as_ref().split(';').next().unwrap_or_default();
        let (chromosome, base_pair) = (self.record.reference_sequence_name(), self.base_pair);
        (1..)
            .zip(alleles.as_ref().split(','))
            .try_for_each(|(number, allele)| {
                each(number, Site { id, chromosome, base_pair, allele })
            })
            .map_err(|fault| self.lines.error(fault))
    }

    pub fn reference_allele(&self) -> &str {
        self.record.reference_bases()
    }

    /// The FORMAT field, and the tab-separated samples.
    pub fn format_and_samples(&self) -> (&str, &str) {
        let rest = self.lines.line()[self.format..].trim_end();
        rest.split_once('\t').unwrap_or((rest, ""))
    }
}
