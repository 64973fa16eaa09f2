use std::collections::BTreeMap;
use std::path::PathBuf;

use super::column::Column;

/// What the caller asked of a `StudyReader`.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(super) struct Settings {
    pub input: PathBuf,
    pub phenotypes: Option<PathBuf>,
    pub phenotype_column: Option<String>,
    pub genes: Option<PathBuf>,
    pub flank: u32,
    pub annotations: Vec<PathBuf>,
    pub covariates: Vec<String>,
    pub ld_reference: Option<PathBuf>,
    pub columns: BTreeMap<Column, String>,
    pub min_allele_frequency: f64,
    pub min_call_rate: f64,
}

impl Settings {
    /// Why the filters leave a marker out, if they do. What is unknown passes.
    pub fn rejects(&self, frequency: Option<f64>, call_rate: Option<f64>) -> Option<&'static str> {
        // 1 − 0.95 is not 0.05 in binary, and a marker on the threshold must pass.
        let below = |value: f64, least: f64| value < least - 1e-12;
        if call_rate.is_some_and(|rate| below(rate, self.min_call_rate)) {
            Some("low call rate")
        } else if frequency.is_some_and(|f| below(f.min(1.0 - f), self.min_allele_frequency)) {
            Some("low minor allele frequency")
        } else {
            None
        }
    }
}
