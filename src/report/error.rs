use std::io;
use std::path::{Path, PathBuf};

/// Why results were not written. Any earlier results are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// A file or folder could not be written.
    #[error("cannot write {}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },

    /// The findings are not those of this study.
    #[error("marker {index} of the findings does not belong to this study")]
    Mismatch {
        /// The marker's [`index`](crate::analysis::MarkerResult::index).
        index: usize,
    },
}

impl WriteError {
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }
}
