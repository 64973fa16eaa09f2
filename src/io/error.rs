use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// Why a file could not be read: the file, the line where there is one, and the cause.
///
/// ```
/// use bayes_gwas::io::{ReadErrorKind, StudyReader};
///
/// let error = StudyReader::new("no-such-study.tsv").read().unwrap_err();
/// assert_eq!(error.kind(), ReadErrorKind::Io);
/// assert!(error.to_string().starts_with("no-such-study.tsv: "));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    path: PathBuf,
    line: Option<u64>,
    fault: Fault,
}

/// The kind of a [`ReadError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The operating system could not open or read the file.
    Io,
    /// The file is cut short or damaged, or holds an impossible value.
    Corrupt,
    /// The file is in a format that must be converted first.
    Unsupported,
    /// A column is absent or ambiguous.
    Columns,
    /// A covariate that was asked for is absent or empty.
    Covariate,
    /// The phenotype does not divide the people into cases and controls.
    Phenotype,
    /// The file has nothing in common with the study, or is from another genome build.
    Mismatch,
    /// No marker is left to analyse.
    NoMarkers,
    /// The file is past a stated limit.
    Limit,
    /// A setting is out of range, or does not apply to this file.
    Setting,
}

impl ReadError {
    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, from 1, if the fault lies in one line.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The kind of fault.
    pub fn kind(&self) -> ReadErrorKind {
        self.fault.kind
    }

    /// The cause in words, without the file and line.
    pub fn message(&self) -> &str {
        &self.fault.message
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.fault.message)
    }
}

impl std::error::Error for ReadError {}

/// A cause that has yet to be given its file and line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Fault {
    kind: ReadErrorKind,
    message: Box<str>,
}

impl ReadErrorKind {
    #[cold]
    pub(super) fn because(self, message: impl Display) -> Fault {
        Fault { kind: self, message: message.to_string().into() }
    }
}

impl Fault {
    #[cold]
    pub(super) fn value(name: impl Display, text: &str, expected: &str) -> Self {
        ReadErrorKind::Corrupt.because(format!("{name} is {}, but must be {expected}", quote(text)))
    }

    pub(super) fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.into(), line: None, fault: self }
    }

    pub(super) fn at_line(self, path: &Path, line: u64) -> ReadError {
        ReadError { line: Some(line), ..self.in_file(path) }
    }
}

impl From<crate::Error> for Fault {
    fn from(error: crate::Error) -> Self {
        ReadErrorKind::Corrupt.because(error)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => ReadErrorKind::Io.because(error),
            None => ReadErrorKind::Corrupt.because(format!("cut short or damaged: {error}")),
        }
    }
}

/// Names the file that a failure belongs to.
pub(super) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Fault>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}

/// A file's text as a message shows it: escaped, and cut to a readable length.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Names from a file as a message lists them.
pub(super) fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 60;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| quote(name.as_ref())).collect();
    match names.count() {
        _ if shown.is_empty() => "none".into(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
