//! Turns a VCF's genotypes into rows of two-bit calls, a row for each alternate allele.

use super::bed::GenotypeFile;
use super::store::StoreWriter;
use crate::data::Labels;
use crate::io::error::{Fault, InFile, ReadErrorKind, Result};
use crate::io::markers::Markers;
use crate::io::vcf::{FILTERED, Vcf};

/// One allele's calls at a record.
#[derive(Default)]
pub(super) struct Calls {
    /// As in a `.bed`; a haploid call is a homozygous one.
    pub row: Vec<u8>,
    /// The people whose call has a single allele.
    pub haploid: Vec<usize>,
}

/// Reads every record, and shows each marker's chromosome and calls to `visit`.
pub(super) fn unpack(mut vcf: Vcf, mut visit: impl FnMut(&str, &Calls)) -> Result<GenotypeFile> {
    let path = vcf.lines.path().to_owned();
    let mut writer = StoreWriter::new().in_file(&path)?;
    let (mut markers, mut other_alleles) = (Markers::default(), Labels::default());
    let mut calls = Calls::default();
    while vcf.advance()? {
        let mut alleles = 0;
        vcf.each_allele(|number, _| {
            alleles = number;
            Ok(())
        })?;
        vcf.each_allele(|allele, site| {
            if !vcf.passes_filters() {
                markers.skip(FILTERED);
                return Ok(());
            }
            calls.parse(&vcf, allele, alleles)?;
            visit(site.chromosome, &calls);
            markers.push(site);
            other_alleles.push(Some(vcf.reference_allele()));
            writer.write(&calls.row)
        })?;
    }
    let store = writer.finish(&path, vcf.samples.len()).in_file(&path)?;
    Ok(GenotypeFile { store, markers, other_alleles })
}

const MISSING: u8 = 0b01;
const CODE_OF_COPIES: [u8; 3] = [0b11, 0b10, 0b00];

impl Calls {
    fn parse(&mut self, vcf: &Vcf, allele: usize, alleles: usize) -> Result<(), Fault> {
        let (format, mut samples) = vcf.format_and_samples();
        if format.split(':').next() != Some("GT") {
            return Err(ReadErrorKind::Unsupported.because(
                "FORMAT does not start with GT; to call genotypes from dosages, run \
                 `plink2 --vcf NAME.vcf dosage=DS --make-bed --out NEW`",
            ));
        }
        self.row.clear();
        self.row.resize(vcf.samples.len().div_ceil(4), 0);
        self.haploid.clear();
        for person in 0..vcf.samples.len() {
            let (code, length) = match *samples.as_bytes() {
                [a @ (b'0' | b'1'), b'/' | b'|', b @ (b'0' | b'1'), b'\t', ..] if allele == 1 => {
                    (CODE_OF_COPIES[usize::from((a & 1) + (b & 1))], 3)
                }
                [] => return Err(vcf.wrong_width()),
                _ => {
                    let length = memchr::memchr(b'\t', samples.as_bytes()).unwrap_or(samples.len());
                    (self.code(&samples[..length], person, allele, alleles)?, length)
                }
            };
            self.row[person / 4] |= code << (2 * (person % 4));
            samples = samples.get(length + 1..).unwrap_or_default();
        }
        if samples.is_empty() { Ok(()) } else { Err(vcf.wrong_width()) }
    }

    fn code(
        &mut self,
        sample: &str,
        person: usize,
        allele: usize,
        alleles: usize,
    ) -> Result<u8, Fault> {
        let call = &sample[..sample.bytes().position(|byte| byte == b':').unwrap_or(sample.len())];
        let invalid = || {
            let expected = "one or two of the record's alleles";
            Fault::value(format_args!("the genotype of sample {}", person + 1), call, expected)
        };
        let (mut ploidy, mut copies, mut missing) = (0, 0, false);
        // Since VCF 4.4, the first allele may have a phase mark too.
        for part in call.trim_start_matches(['/', '|']).split(['/', '|']) {
            ploidy += 1;
            match part.parse::<usize>() {
                Ok(number) if number <= alleles => copies += usize::from(number == allele),
                _ if part == "." => missing = true,
                _ => return Err(invalid()),
            }
        }
        match ploidy {
            _ if missing => Ok(MISSING),
            1 => {
                self.haploid.push(person);
                Ok(CODE_OF_COPIES[2 * copies])
            }
            2 => Ok(CODE_OF_COPIES[copies]),
            _ => Err(invalid()),
        }
    }
}
