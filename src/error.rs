//! The crate's error type, and the checks that raise it.

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input was refused or a run stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, or a value that belongs to no particular marker, is out of range.
    #[error("{name} is {value}, but must be {expected}")]
    InvalidValue {
        /// What the value is.
        name: String,
        /// The value given.
        value: f64,
        /// The values allowed.
        expected: String,
    },

    /// One marker's value is out of range.
    #[error("marker {index}: {name} is {value}, but must be {expected}")]
    InvalidMarker {
        /// The marker's place in the input, from 0.
        index: usize,
        /// What the value is.
        name: String,
        /// The value given.
        value: f64,
        /// The values allowed.
        expected: String,
    },

    /// A marker has no label where one is needed.
    #[error("marker {index} has no {name}")]
    MissingLabel {
        /// The marker's place in the input, from 0.
        index: usize,
        /// What the label is.
        name: String,
    },

    /// Columns that describe the same markers differ in length.
    #[error("{name} has {found} values, but there are {expected} markers")]
    LengthMismatch {
        /// The column of the wrong length.
        name: String,
        /// The number of markers.
        expected: usize,
        /// The column's length.
        found: usize,
    },

    /// There is nothing to analyse.
    #[error("there are no markers to analyse")]
    NoMarkers,

    /// Every marker was set aside.
    #[error(
        "none of the {markers} markers carries information: each is monomorphic, or has a group with no calls"
    )]
    NoInformation {
        /// The number of markers in the study.
        markers: usize,
    },

    /// Nothing can be learned from markers that were selected by their p-values.
    #[error(
        "the input looks filtered by p-value: {unremarkable} of {markers} markers have p > 0.5, where \
         about half should. Nothing can be learned from it, so give all markers, or fix the prior \
         probability (`Prior::Fixed`, or `--prior-probability` on the command line)"
    )]
    Filtered {
        /// The number of markers examined.
        markers: usize,
        /// How many of them have p > 0.5.
        unremarkable: usize,
    },

    /// A setting does not apply to this kind of study.
    #[error("{0}")]
    Unsuitable(&'static str),

    /// A genotype source failed.
    #[error("marker {index}: cannot read genotypes: {source}")]
    Genotypes {
        /// The marker's place in the input, from 0.
        index: usize,
        /// What the source reported.
        source: Box<dyn std::error::Error + Send + Sync>,
    },

    /// A covariate cannot be used.
    #[error("covariate {name:?} {problem}")]
    InvalidCovariate {
        /// The covariate's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },

    /// The caller's observer asked for the run to stop.
    #[error("the run was cancelled")]
    Cancelled,

    /// The operating system refused to start the threads asked for.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl Error {
    /// Names the marker that an [`Error::InvalidValue`] belongs to. Other errors pass through.
    #[must_use]
    pub fn at_marker(self, index: usize) -> Self {
        match self {
            Self::InvalidValue { name, value, expected } => {
                Self::InvalidMarker { index, name, value, expected }
            }
            other => other,
        }
    }

    /// Turns a marker's place among `indices` into its place in the study.
    pub(crate) fn renumbered(mut self, indices: &[usize]) -> Self {
        if let Self::InvalidMarker { index, .. } | Self::Genotypes { index, .. } = &mut self {
            *index = indices.get(*index).copied().unwrap_or(*index);
        }
        self
    }

    pub(crate) fn invalid(name: &str, value: f64, expected: impl Into<String>) -> Self {
        Self::InvalidValue { name: name.into(), value, expected: expected.into() }
    }
}

/// Returns `value` if `holds`, and otherwise says what was `expected`.
pub(crate) fn require(name: &str, value: f64, holds: bool, expected: &str) -> Result<f64> {
    if holds { Ok(value) } else { Err(Error::invalid(name, value, expected)) }
}

pub(crate) fn finite(name: &str, value: f64) -> Result<f64> {
    require(name, value, value.is_finite(), "finite")
}

pub(crate) fn positive(name: &str, value: f64) -> Result<f64> {
    require(name, value, value > 0.0 && value.is_finite(), "positive and finite")
}

pub(crate) fn within(name: &str, value: f64, low: f64, high: f64) -> Result<f64> {
    if (low..=high).contains(&value) {
        Ok(value)
    } else {
        Err(Error::invalid(name, value, format!("between {low} and {high}")))
    }
}

pub(crate) fn probability(name: &str, value: f64) -> Result<f64> {
    require(name, value, value > 0.0 && value < 1.0, "above 0 and below 1")
}

pub(crate) fn weight(name: &str, value: f64) -> Result<f64> {
    require(name, value, value > 0.0 && value <= 1.0, "above 0 and at most 1")
}

/// Checks every marker's value, naming the first marker that fails.
pub(crate) fn each_marker(
    name: &str,
    values: &[f64],
    check: impl Fn(&str, f64) -> Result<f64>,
) -> Result<()> {
    values.iter().enumerate().try_for_each(|(index, &value)| {
        check(name, value).map(drop).map_err(|error| error.at_marker(index))
    })
}

pub(crate) fn same_length(name: &str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        Ok(())
    } else {
        Err(Error::LengthMismatch { name: name.into(), expected, found })
    }
}
