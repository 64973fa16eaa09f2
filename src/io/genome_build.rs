//! What a file's header or name says of its genome build.

use std::path::{Path, PathBuf};

use super::error::{ReadErrorKind, Result};
use super::summary::ReadSummary;
use super::text::Lines;

/// Each build with its marks: its names, and the accession and length of its chromosome 1.
const BUILDS: [(&str, [&str; 5]); 3] = [
    ("NCBI36", ["hg18", "ncbi36", "b36", "nc_000001.9", "length=247249719"]),
    ("GRCh37", ["hg19", "grch37", "b37", "nc_000001.10", "length=249250621"]),
    ("GRCh38", ["hg38", "grch38", "b38", "nc_000001.11", "length=248956422"]),
];

#[derive(Debug, Clone)]
pub(super) struct GenomeBuild {
    path: PathBuf,
    build: Option<&'static str>,
    /// Whether the content says so, and not just the file's name.
    declared: bool,
}

impl GenomeBuild {
    pub fn from_name(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self { path: path.into(), build: only_build(&name), declared: false }
    }

    /// Call this before any line is consumed.
    pub fn from_header(lines: &Lines) -> Self {
        const DECLARATIONS: [&str; 5] =
            ["#!genome-build", "##genome-build", "##reference", "##contig", "##assembly"];
        let comments = lines.preview().take_while(|line| line.starts_with('#'));
        let mut header: Vec<_> =
            comments.filter(|line| DECLARATIONS.iter().any(|d| line.starts_with(d))).collect();
        let first_row = lines.preview().find(|line| !line.starts_with('#'));
        header.extend(first_row.and_then(|row| row.split('\t').find(|f| f.starts_with("NC_"))));
        match only_build(&header.join("\n")) {
            None => Self::from_name(lines.path()),
            build => Self { path: lines.path().into(), build, declared: true },
        }
    }

    /// Refuses a file whose content names another build, and warns if only a file name does.
    pub fn check(&self, study: &Self, summary: &mut ReadSummary) -> Result<()> {
        let (Some(own), Some(other)) = (self.build, study.build) else { return Ok(()) };
        let study_path = study.path.display();
        if own != other && self.declared && study.declared {
            let cause = format!("the genome build is {own}, but that of {study_path} is {other}");
            return Err(ReadErrorKind::Mismatch.because(cause).in_file(&self.path));
        }
        if own != other {
            summary.warnings.push(format!(
                "{} seems to be on genome build {own}, and {study_path} on {other}. \
                 If so, markers are matched to the wrong places.",
                self.path.display()
            ));
        }
        Ok(())
    }
}

/// The build that the text names, unless it names several.
fn only_build(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    let names = |mark: &&str| {
        text.match_indices(mark).any(|(at, _)| {
            !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !text[at + mark.len()..].starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let mut named = BUILDS.iter().filter(|(_, marks)| marks.iter().any(names));
    named.next().filter(|_| named.next().is_none()).map(|&(build, _)| build)
}
