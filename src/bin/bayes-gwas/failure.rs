//! Why the program ends with a code other than 0.

use std::fmt::Display;

use bayes_gwas::{Error, Study};

pub const EXIT_CODES: &str = "Exit codes: 0 done; 1 failed, and nothing was written; 2 wrong \
    arguments; 3 results were written, but the sampler did not converge.";

pub struct Failure {
    pub code: u8,
    pub message: String,
}

impl Failure {
    /// Wrong arguments, with the code that clap gives them.
    pub fn usage(message: impl Display) -> Self {
        Self { code: 2, message: message.to_string() }
    }

    pub fn not_converged(message: String) -> Self {
        Self { code: 3, message }
    }

    /// An error of the analysis, with any marker named by its id.
    pub fn in_study(error: Error, study: &Study) -> Self {
        let mut failure = Self::from(&error);
        if let Error::InvalidMarker { index, .. }
        | Error::MissingLabel { index, .. }
        | Error::Genotypes { index, .. } = error
            && let Some(id) = study.ids().and_then(|ids| ids.get(index))
        {
            let (by_index, by_id) = (format!("marker {index}"), format!("marker {id:?}"));
            failure.message = failure.message.replacen(&by_index, &by_id, 1);
        }
        failure
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { code: 1, message: error.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use bayes_gwas::{Effect, Statistics};

    use super::*;

    #[test]
    fn a_marker_at_fault_is_named_by_its_id() {
        let study = Study::new(Statistics::LnBayesFactors(vec![0.0; 2])).unwrap();
        let study = study.with_ids(["rs7", "rs8"].into_iter().collect()).unwrap();
        let error = Effect::from_z(f64::NAN).unwrap_err().at_marker(1);
        assert!(Failure::in_study(error, &study).message.starts_with("marker \"rs8\": z is NaN"));
    }
}
