//! Result tables, `summary.json` and `report.html`. Start at [`Report`].
//!
//! `docs/command-line.md` describes every column and key.

mod digest;
mod error;
mod figures;
mod html;
mod number;
mod outputs;
mod screen;
mod staging;
mod summary;
mod tables;
mod text;
mod tsv;
mod view;

pub use error::WriteError;
pub use outputs::Report;
