use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::column::Column;
use super::format::Format;

/// How the files were understood, for display and for the record of a run.
///
/// The rows left out are counted in [`Study::dropped`](crate::Study::dropped).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ReadSummary {
    /// The format of the input.
    pub format: Format,
    /// The input's column behind each role; empty unless the input is a table.
    pub columns: BTreeMap<Column, String>,
    /// How much of the study each further file matched.
    pub matches: Vec<MatchRate>,
    /// Choices that the reader made, a sentence each.
    pub notes: Vec<String>,
    /// Signs that the files may not be the right ones, a sentence each.
    pub warnings: Vec<String>,
}

/// What a file was matched to the study for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum MatchKind {
    /// People who are in the phenotype file.
    Phenotypes,
    /// Markers that lie in a gene or its flanks.
    Genes,
    /// Markers that have a row in an annotation table.
    Annotations,
    /// Markers that lie in an interval of an annotation file.
    Intervals,
    /// Markers that the reference panel has.
    LdReference,
}

/// How many of the study's markers, or people, a file matched. It displays as a sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MatchRate {
    /// What was matched.
    pub kind: MatchKind,
    /// The file.
    pub path: PathBuf,
    /// The number matched.
    pub matched: usize,
    /// The number in the study.
    pub total: usize,
}

impl Display for MatchRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { matched, total, .. } = *self;
        let percent = 100.0 * matched as f64 / total.max(1) as f64;
        let what = match self.kind {
            MatchKind::Phenotypes => "people are in",
            MatchKind::Genes => "markers lie in a gene of",
            MatchKind::Annotations | MatchKind::LdReference => "markers are in",
            MatchKind::Intervals => "markers lie in an interval of",
        };
        write!(f, "{matched} of {total} ({percent:.1}%) {what} {}", self.path.display())
    }
}

impl ReadSummary {
    /// Records a match rate, with a warning if it is too low for the right file.
    pub(super) fn matched(&mut self, kind: MatchKind, path: &Path, matched: usize, total: usize) {
        let usual = match kind {
            MatchKind::Intervals => 0.0,
            MatchKind::Genes => 0.1,
            _ => 0.5,
        };
        let rate = MatchRate { kind, path: path.into(), matched, total };
        if (matched as f64) < usual * total as f64 {
            self.warnings.push(format!("Only {rate}."));
        }
        self.matches.push(rate);
    }

    /// Notes how many `things` there were, if any.
    pub(super) fn note_count(&mut self, things: &str, count: usize) {
        if count > 0 {
            self.notes.push(format!("{things}: {count}."));
        }
    }
}
