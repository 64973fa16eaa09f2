use std::fmt::{self, Display};

/// The format of a study's file. It displays as its usual name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Format {
    /// This crate's own table, or any other whose columns were recognised or named.
    #[default]
    Table,
    /// Genotypes in PLINK's `.bed`, `.bim` and `.fam`.
    PlinkBed,
    /// Genotypes in VCF.
    Vcf,
    /// Results in GWAS-VCF.
    GwasVcf,
    /// The GWAS Catalog's summary statistics format.
    GwasSsf,
    /// PLINK 1 `--assoc`, `--logistic` or `--linear`.
    Plink1,
    /// PLINK 1 `--model`.
    PlinkModel,
    /// PLINK 2 `--glm`.
    Plink2,
    /// regenie step 2.
    Regenie,
    /// SAIGE step 2.
    Saige,
    /// BOLT-LMM.
    BoltLmm,
    /// METAL.
    Metal,
    /// FinnGen's summary statistics.
    FinnGen,
    /// LDSC's `.sumstats`.
    Ldsc,
    /// GEMMA.
    Gemma,
    /// GCTA's fastGWA.
    FastGwa,
}

/// Column keys that together mark a tool's table. The first match counts.
const SIGNATURES: &[(Format, &str)] = &[
    (Format::GwasSsf, "chromosome basepairlocation"),
    (Format::GwasSsf, "hmchrom hmpos"),
    (Format::PlinkModel, "test aff unaff"),
    (Format::Plink2, "id a1 obsct"),
    (Format::Regenie, "genpos allele0 log10p"),
    (Format::Saige, "allele2 afallele2"),
    (Format::Saige, "allele2 acallele2"),
    (Format::Saige, "allele2 tstat pvalue"),
    (Format::BoltLmm, "pboltlmminf"),
    (Format::BoltLmm, "pboltlmm"),
    (Format::BoltLmm, "plinreg"),
    (Format::Metal, "markername allele1 weight"),
    (Format::Metal, "markername allele1 stderr"),
    (Format::FinnGen, "chrom pval sebeta"),
    (Format::Gemma, "rs ps"),
    (Format::Gemma, "pwald"),
    (Format::FastGwa, "snp a1 af1"),
    (Format::Plink1, "snp nmiss"),
    (Format::Plink1, "snp fa fu"),
    (Format::Plink1, "snp ca cu"),
    (Format::Ldsc, "snp a1 a2 z n"),
];

impl Format {
    /// The tool that writes a table with these column keys.
    pub(super) fn of_table(keys: &[String]) -> Self {
        let has = |name: &str| keys.iter().any(|key| key == name);
        let found = SIGNATURES.iter().find(|(_, names)| names.split(' ').all(has));
        found.map_or(Self::Table, |&(format, _)| format)
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Table => "table",
            Self::PlinkBed => "PLINK .bed",
            Self::Vcf => "VCF",
            Self::GwasVcf => "GWAS-VCF",
            Self::GwasSsf => "GWAS-SSF",
            Self::Plink1 => "PLINK 1 association",
            Self::PlinkModel => "PLINK 1 --model",
            Self::Plink2 => "PLINK 2 --glm",
            Self::Regenie => "regenie",
            Self::Saige => "SAIGE",
            Self::BoltLmm => "BOLT-LMM",
            Self::Metal => "METAL",
            Self::FinnGen => "FinnGen",
            Self::Ldsc => "LDSC",
            Self::Gemma => "GEMMA",
            Self::FastGwa => "fastGWA",
        })
    }
}
