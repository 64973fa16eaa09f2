use std::path::PathBuf;

use super::column::Column;
use super::error::Result;
use super::genotypes::Panel;
use super::load::load;
use super::settings::Settings;
use super::summary::ReadSummary;
use crate::data::{GenotypeSource, Study};

/// Reads a study from the files that GWAS tools write, with its genes, annotations and LD.
///
/// ```
/// use bayes_gwas::io::{Column, StudyReader};
///
/// # let folder = tempfile::tempdir()?;
/// # let (results, genes) = (folder.path().join("results.tsv"), folder.path().join("genes"));
/// std::fs::write(&results, "SNP CHR BP trait_p class\nrs1 19 150 1e-2134 coding\n")?;
/// std::fs::write(&genes, "19 100 200 APOE\n")?;
///
/// let loaded = StudyReader::new(&results)
///     .column(Column::P, "trait_p")
///     .genes(&genes)
///     .covariates(["class"])
///     .read()?;
/// assert_eq!(loaded.study.genes().unwrap().get(0), Some("APOE"));
/// for rate in &loaded.summary.matches {
///     println!("{rate}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[must_use]
pub struct StudyReader {
    settings: Settings,
}

/// What a [`StudyReader`] read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LoadedStudy {
    /// The markers in the input's order, with the covariates as its annotations.
    pub study: Study,
    /// Genotypes for LD: the reference panel's if one was given, or else the study's own.
    pub panel: Option<Panel>,
    /// How the files were understood.
    pub summary: ReadSummary,
}

impl LoadedStudy {
    /// The [`panel`](Self::panel) in the form that an analysis takes.
    pub fn genotypes(&self) -> Option<&dyn GenotypeSource> {
        self.panel.as_ref().map(|panel| panel as _)
    }
}

impl StudyReader {
    /// A reader of `input`: a table of results, a VCF, or a PLINK `.bed` beside its `.bim` and `.fam`.
    pub fn new(input: impl Into<PathBuf>) -> Self {
        Self { settings: Settings { input: input.into(), ..Settings::default() } }
    }

    /// Takes cases and controls from this file of `FID IID value`, and not from the `.fam`.
    pub fn phenotypes(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.phenotypes = Some(path.into());
        self
    }

    /// Chooses among the columns of a phenotype file, or among the traits of a GWAS-VCF.
    ///
    /// The columns of a file without a header are named by their numbers, from 1.
    pub fn phenotype_column(mut self, name: impl Into<String>) -> Self {
        self.settings.phenotype_column = Some(name.into());
        self
    }

    /// Takes genes from a PLINK range list, MAGMA `gene.loc`, BED, GTF or GFF3.
    ///
    /// A marker in several genes goes to the shortest.
    pub fn genes(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.genes = Some(path.into());
        self
    }

    /// Gives a marker outside genes to the nearest gene within this many base pairs. Default: 0.
    pub fn flank(mut self, base_pairs: u32) -> Self {
        self.settings.flank = base_pairs;
        self
    }

    /// Adds a file of annotations: a table keyed by marker id, or BED intervals.
    pub fn annotations(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.annotations.push(path.into());
        self
    }

    /// Adds covariates, by their columns in the annotation files or the input.
    ///
    /// With none named, every column of the annotation files is a covariate.
    pub fn covariates(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.settings.covariates.extend(names.into_iter().map(Into::into));
        self
    }

    /// Takes LD from this `.bed` or VCF, matched to the study by id and then by position.
    ///
    /// A study without positions takes the panel's.
    pub fn ld_reference(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.ld_reference = Some(path.into());
        self
    }

    /// Names the input's column for a role, in place of any that would be recognised.
    pub fn column(mut self, role: Column, name: impl Into<String>) -> Self {
        self.settings.columns.insert(role, name.into());
        self
    }

    /// Drops markers whose minor allele is rarer than this, from 0 to 0.5. Default: 0.
    pub fn min_allele_frequency(mut self, frequency: f64) -> Self {
        self.settings.min_allele_frequency = frequency;
        self
    }

    /// Drops markers called in a smaller share of people than this, from 0 to 1. Default: 0.
    pub fn min_call_rate(mut self, rate: f64) -> Self {
        self.settings.min_call_rate = rate;
        self
    }

    /// Reads the files. Genotypes are counted on the current rayon thread pool.
    ///
    /// # Errors
    /// If a file is unreadable, corrupt or past a limit, if it matches nothing in the study, or
    /// if a setting does not apply to the input.
    pub fn read(&self) -> Result<LoadedStudy> {
        let mut summary = ReadSummary::default();
        let (study, panel) = load(&self.settings, &mut summary)?;
        Ok(LoadedStudy { study, panel, summary })
    }
}
