//! A simulated screen as a file.

use std::io;
use std::path::{Path, is_separator};

use super::staging::Staging;
use super::view::place;
use super::{WriteError, tsv};
use crate::data::{Annotation, Statistics};
use crate::simulate::SimulatedScreen;

impl SimulatedScreen {
    /// Writes the screen in this crate's own table format, with each marker's `class`, and
    /// `associated` as 0 or 1. An earlier file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// If the file cannot be written, or the study has been replaced by one of another kind.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        let (path, study) = (path.as_ref(), &self.study);
        let refuse = |cause| Err(WriteError::at(path)(io::Error::other(cause)));
        let name = path.file_name().filter(|_| !path.to_string_lossy().ends_with(is_separator));
        let (Some(folder), Some(name)) = (path.parent(), name) else {
            return refuse("it is not the name of a file");
        };
        let (Statistics::Counts(tables), [(_, Annotation::Categories(classes)), ..]) =
            (study.statistics(), study.annotations())
        else {
            return refuse("the study is not a screen of counts with classes");
        };
        let header =
            "id chr pos gene class case_count case_total control_count control_total associated";
        let staging = Staging::new(folder, &[name])?;
        staging.write(name, |out| {
            tsv::write(out, header, tables.len(), |row, index| {
                let (chromosome, base_pair) = place(study, index).unzip();
                row.text(study.ids().and_then(|ids| ids.get(index)))
                    .text(chromosome)
                    .integer(base_pair)
                    .text(study.genes().and_then(|genes| genes.get(index)))
                    .text(classes.get(index))
                    .integer(Some(tables[index].case_count()))
                    .integer(Some(tables[index].case_total()))
                    .integer(Some(tables[index].control_count()))
                    .integer(Some(tables[index].control_total()))
                    .integer(self.associated.get(index).map(|&truth| u8::from(truth)));
            })
        })?;
        staging.commit()
    }
}
