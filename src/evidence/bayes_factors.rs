use crate::error::{Error, Result, each_marker, finite};
use crate::likelihood::MarginalLikelihood;

/// Each marker's Bayes factor for association, held as a natural logarithm.
///
/// ```
/// use bayes_gwas::{BayesFactors, Counts, LocalBeta, Null};
///
/// let counts = [Counts::new(90, 200, 40, 200)?, Counts::new(51, 200, 49, 200)?];
/// let bayes_factors = BayesFactors::compute(&Null, &LocalBeta::default(), &counts)?;
/// assert!(bayes_factors.ln()[0] > 0.0 && bayes_factors.ln()[1] < 0.0);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct BayesFactors {
    ln: Vec<f64>,
}

impl BayesFactors {
    /// Weighs `alternative` against `null` at each marker.
    ///
    /// Both must model the same kind of data, or the call does not compile:
    ///
    /// ```compile_fail,E0277
    /// use bayes_gwas::{BayesFactors, Counts, IntervalNull, LocalBeta};
    ///
    /// let counts = [Counts::new(90, 200, 40, 200)?];
    /// BayesFactors::compute(&IntervalNull::new(0.071)?, &LocalBeta::default(), &counts)?;
    /// # Ok::<(), bayes_gwas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no markers, or a likelihood gives a value that is not finite.
    pub fn compute<Data: Sync>(
        null: &(impl MarginalLikelihood<Data> + ?Sized),
        alternative: &(impl MarginalLikelihood<Data> + ?Sized),
        data: &[Data],
    ) -> Result<Self> {
        let (mut ln, ln_null) = (alternative.ln_marginals(data), null.ln_marginals(data));
        crate::error::same_length("the alternative's likelihoods", ln.len(), data.len())?;
        crate::error::same_length("the null's likelihoods", ln_null.len(), data.len())?;
        ln.iter_mut().zip(ln_null).for_each(|(ln, ln_null)| *ln -= ln_null);
        Self::from_ln(ln)
    }

    /// The caller's own natural-log Bayes factors; large means associated.
    ///
    /// # Errors
    /// If there are none, or one is not finite.
    pub fn from_ln(ln: Vec<f64>) -> Result<Self> {
        if ln.is_empty() {
            return Err(Error::NoMarkers);
        }
        each_marker("ln BF", &ln, finite)?;
        Ok(Self { ln })
    }

    /// The natural logarithms, in the markers' order.
    pub fn ln(&self) -> &[f64] {
        &self.ln
    }
}
