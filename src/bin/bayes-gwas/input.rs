//! The options that say what to read.

use std::path::PathBuf;

use bayes_gwas::io::{Column, StudyReader};

use crate::failure::Failure;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// A PLINK .bed, a VCF, or a table of GWAS results; any may be gzipped
    #[arg(value_name = "INPUT", help_heading = None)]
    pub path: PathBuf,
    /// Cases and controls, as FID IID and a value, in place of the .fam's
    #[arg(long, value_name = "FILE")]
    pheno: Option<PathBuf>,
    /// The column of the phenotype file, or the trait of a GWAS-VCF
    #[arg(long, value_name = "NAME")]
    pheno_name: Option<String>,
    /// Genes, as a PLINK range list, MAGMA gene.loc, BED, GTF or GFF3
    #[arg(long, value_name = "FILE")]
    genes: Option<PathBuf>,
    /// Give a marker outside genes to the nearest gene within this distance [default: 0]
    #[arg(long, value_name = "BP", requires = "genes")]
    flank: Option<u32>,
    /// A table keyed by marker id, or BED intervals; may be repeated
    #[arg(long, value_name = "FILE")]
    pub annotations: Vec<PathBuf>,
    /// Columns of INPUT or of the annotations that inform the prior [default: every annotation]
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub covariates: Vec<String>,
    /// Genotypes in which to measure LD: a PLINK .bed or a VCF
    #[arg(long, value_name = "FILE.bed", conflicts_with = "independent")]
    pub ld_reference: Option<PathBuf>,
    /// Name a column of INPUT, as in p=T1D_pval; may be repeated. Roles include id, chr, pos,
    /// gene, allele, beta, se, z, p and n
    #[arg(long, value_name = "ROLE=NAME", value_parser = role_and_name)]
    column: Vec<(Column, String)>,
    /// Drop markers whose minor allele is rarer than this [default: 0]
    #[arg(long, value_name = "X")]
    min_maf: Option<f64>,
    /// Drop markers called in a smaller share of people than this [default: 0]
    #[arg(long, value_name = "X")]
    min_call_rate: Option<f64>,
}

fn role_and_name(text: &str) -> Result<(Column, String), String> {
    let (role, name) = text.split_once('=').ok_or("expected ROLE=NAME, as in p=T1D_pval")?;
    Ok((role.parse::<Column>().map_err(|error| error.to_string())?, name.into()))
}

impl Input {
    pub fn reader(&self) -> Result<StudyReader, Failure> {
        let mut reader = StudyReader::new(&self.path)
            .covariates(self.covariates.iter().map(|name| name.trim()))
            .flank(self.flank.unwrap_or(0))
            .min_allele_frequency(self.min_maf.unwrap_or(0.0))
            .min_call_rate(self.min_call_rate.unwrap_or(0.0));
        reader = self.pheno.iter().fold(reader, StudyReader::phenotypes);
        reader = self.pheno_name.iter().fold(reader, StudyReader::phenotype_column);
        reader = self.genes.iter().fold(reader, StudyReader::genes);
        reader = self.annotations.iter().fold(reader, StudyReader::annotations);
        reader = self.ld_reference.iter().fold(reader, StudyReader::ld_reference);
        for (place, (role, name)) in self.column.iter().enumerate() {
            if self.column[..place].iter().any(|earlier| earlier.0 == *role) {
                return Err(Failure::usage(format!("--column names {role} twice")));
            }
            reader = reader.column(*role, name);
        }
        Ok(reader)
    }

    /// Every file named.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let optional = [&self.pheno, &self.genes, &self.ld_reference].into_iter().flatten();
        optional.chain(&self.annotations).chain([&self.path])
    }
}
