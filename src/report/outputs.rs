use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;

use super::staging::{self, Staging};
use super::summary::{self, Record};
use super::view::View;
use super::{WriteError, digest, html, tables};
use crate::analysis::Findings;
use crate::data::Study;

/// A study's findings as files: three tables, `summary.json` and `report.html`.
///
/// The files depend only on the findings and the notes, not on the time or the number of threads.
/// A report displays as a short summary in plain text.
///
/// ```
/// use bayes_gwas::{Analysis, Prior, report::Report, simulate::Screen};
///
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// let study = Screen { markers: 3000, genes: 200, ..Screen::default() }.simulate(1)?.study;
/// let findings = Analysis::default().with_prior(Prior::Joint).run(&study)?;
/// let report = Report::new(&study, &findings).with_note("A simulated screen.");
/// report.write(folder)?;
/// println!("{report}");
/// assert!(folder.join("report.html").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Report<'a> {
    view: View<'a>,
    record: Record,
}

impl<'a> Report<'a> {
    /// The files that [`write`](Self::write) puts in its folder.
    pub const FILES: [&'static str; 5] =
        ["markers.tsv", "genes.tsv", "loci.tsv", "summary.json", "report.html"];

    /// The report of `findings`, which must come from `study`.
    pub fn new(study: &'a Study, findings: &'a Findings) -> Self {
        Self { view: View { study, findings }, record: Record::default() }
    }

    /// Sets the heading of `report.html`.
    pub fn with_title(mut self, title: impl Into<String>) -> Self {
        self.record.title = Some(title.into());
        self
    }

    /// Adds a sentence to the record of the run.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.record.notes.push(note.into());
        self
    }

    /// Adds a sentence that `report.html` shows above the results.
    pub fn with_warning(mut self, warning: impl Into<String>) -> Self {
        self.record.warnings.push(warning.into());
        self
    }

    /// Records how the study was read: the reader's settings, match rates, notes and warnings.
    #[cfg(feature = "io")]
    pub fn with_input(
        mut self,
        reader: &crate::io::StudyReader,
        summary: &crate::io::ReadSummary,
    ) -> Self {
        self.record.add_input(reader, summary);
        self
    }

    /// Every warning: those added, then those that the findings call for.
    pub fn warnings(&self) -> Vec<String> {
        digest::warnings(self.view, &self.record)
    }

    /// Checks that [`write`](Self::write) could use `folder`, and changes nothing. Call it before
    /// a long analysis.
    ///
    /// # Errors
    /// If the folder cannot be made or written to, or one of the [`FILES`](Self::FILES) is there
    /// and is not a regular file.
    pub fn check_folder(folder: impl AsRef<Path>) -> Result<(), WriteError> {
        staging::check(folder.as_ref(), &Self::FILES)
    }

    /// Writes the [`FILES`](Self::FILES) on the current rayon pool, making `folder` if need be.
    ///
    /// Earlier files are replaced only once all the new ones are complete.
    ///
    /// # Errors
    /// If a file cannot be written, or the findings name a marker that the study lacks.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), WriteError> {
        let (view, record) = (self.view, &self.record);
        view.check()?;
        let staging = Staging::new(folder.as_ref(), &Self::FILES)?;
        let [markers, genes, loci, json, page] = Self::FILES;
        let (large, small) = rayon::join(
            || staging.write(markers, |out| tables::markers(view, out)),
            || {
                let groups = view.ranked_groups();
                staging.write(genes, |out| tables::genes(view, &groups, out))?;
                staging.write(loci, |out| tables::loci(view, out))?;
                staging.write(json, |out| summary::write(view, record, &self.warnings(), out))?;
                staging
                    .write(page, |out| out.write_all(html::page(view, record, &groups)?.as_bytes()))
            },
        );
        large.and(small)?;
        staging.commit()
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        digest::display(self.view, f)
    }
}
