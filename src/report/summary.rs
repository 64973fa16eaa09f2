//! `summary.json`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::view::View;
use crate::analysis::Choices;
use crate::posterior::{Diagnostics, Estimate, Parameter};

/// What the caller knows of a run, beyond its study and findings.
#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    pub title: Option<String>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The format and the match rates, a sentence each.
    pub reading: Vec<String>,
    input: Value,
    match_rates: Vec<Value>,
}

#[cfg(feature = "io")]
impl Record {
    pub fn add_input(&mut self, reader: &crate::io::StudyReader, summary: &crate::io::ReadSummary) {
        let options = serde_json::to_value(reader).unwrap_or_else(|error| {
            self.warnings.push(format!("summary.json cannot hold the input options: {error}."));
            Value::Null
        });
        let (format, columns) = (summary.format, &summary.columns);
        self.input =
            serde_json::json!({ "format": format, "columns": columns, "options": options });
        self.reading.push(format!("Input format: {format}."));
        for rate in &summary.matches {
            self.reading.push(format!("{rate}."));
            self.match_rates.push(serde_json::json!({
                "kind": rate.kind,
                "path": rate.path.to_string_lossy(),
                "matched": rate.matched,
                "total": rate.total,
            }));
        }
        self.notes.extend_from_slice(&summary.notes);
        self.warnings.extend_from_slice(&summary.warnings);
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    version: &'a str,
    converged: bool,
    max_rhat: Option<f64>,
    min_ess: Option<f64>,
    inflation: f64,
    markers_used: usize,
    dropped: &'a BTreeMap<String, usize>,
    markers_selected: usize,
    loci: usize,
    covariates: &'a [Parameter],
    class_probabilities: &'a [Parameter],
    mean_prior_probability: Option<Estimate>,
    prior_parameters: &'a [Parameter],
    warnings: &'a [String],
    notes: &'a [String],
    match_rates: &'a [Value],
    input: &'a Value,
    choices: Choices,
    diagnostics: Option<&'a Diagnostics>,
}

pub(super) fn write(
    view: View,
    record: &Record,
    warnings: &[String],
    out: &mut impl Write,
) -> io::Result<()> {
    let (findings, posterior) = (view.findings, view.findings.posterior.as_ref());
    let diagnostics = posterior.map(|posterior| &posterior.diagnostics);
    let mut choices = findings.choices.clone();
    // The number of threads changes no result, so it must change no file.
    choices.settings.sampler.threads = None;
    let summary = Summary {
        version: env!("CARGO_PKG_VERSION"),
        converged: findings.converged(),
        max_rhat: diagnostics.map(|diagnostics| diagnostics.max_rhat),
        min_ess: diagnostics.map(|diagnostics| diagnostics.min_ess),
        inflation: choices.inflation,
        markers_used: findings.markers.len(),
        dropped: &findings.choices.dropped,
        markers_selected: view.selected(),
        loci: findings.loci.len(),
        covariates: posterior.map_or(&[], |posterior| &posterior.coefficients),
        class_probabilities: posterior.map_or(&[], |posterior| &posterior.class_probabilities),
        mean_prior_probability: posterior.map(|posterior| posterior.mean_prior_probability),
        prior_parameters: posterior.map_or(&[], |posterior| &posterior.parameters),
        warnings,
        notes: &record.notes,
        match_rates: &record.match_rates,
        input: &record.input,
        choices,
        diagnostics,
    };
    serde_json::to_writer_pretty(&mut *out, &summary)?;
    writeln!(out)
}
