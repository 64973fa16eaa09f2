//! Readers for genotypes, GWAS results, genes and annotations. Start at [`StudyReader`].
//!
//! Formats are recognised from the content, and any file may be compressed by gzip or bgzip.
//! `docs/files.md` gives the formats, rules and limits.

mod annotations;
mod column;
mod covariate;
mod error;
mod format;
mod genome_build;
mod genotypes;
mod id_index;
mod load;
mod markers;
mod reader;
mod regions;
mod results;
mod settings;
mod source;
mod summary;
mod text;
mod vcf;

pub use column::{Column, UnknownColumn};
pub use error::{ReadError, ReadErrorKind};
pub use format::Format;
pub use genotypes::Panel;
pub use reader::{LoadedStudy, StudyReader};
pub use summary::{MatchKind, MatchRate, ReadSummary};
