//! From probabilities to lists of markers.

use rayon::prelude::*;

use crate::error::{self, Result, each_marker};

/// The indices of `scores` from highest to lowest; ties keep their order.
pub(crate) fn rank(scores: &[f64]) -> Vec<usize> {
    let mut scored: Vec<_> = scores.iter().copied().zip(0..).collect();
    scored.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    scored.into_iter().map(|(_, index)| index).collect()
}

/// Each marker's Bayesian q-value: the expected share of false discoveries among the markers whose
/// PPA is at least its own.
///
/// ```
/// let q = bayes_gwas::posterior::q_values(&[0.5, 1.0, 0.75])?;
/// assert_eq!(q, [0.25, 0.0, 0.125]);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
///
/// # Errors
/// If a PPA is not between 0 and 1.
pub fn q_values(ppa: &[f64]) -> Result<Vec<f64>> {
    each_marker("PPA", ppa, |name, p| error::within(name, p, 0.0, 1.0))?;
    let mut q_values = vec![0.0; ppa.len()];
    let (mut expected_false, mut selected) = (0.0, 0);
    for tied in rank(ppa).chunk_by(|&a, &b| ppa[a] == ppa[b]) {
        expected_false += (1.0 - ppa[tied[0]]) * tied.len() as f64;
        selected += tied.len();
        tied.iter().for_each(|&marker| q_values[marker] = expected_false / selected as f64);
    }
    Ok(q_values)
}

/// The longest list of markers whose expected share of false discoveries is at most `fdr`, from
/// the highest PPA down.
///
/// # Errors
/// If a PPA is not between 0 and 1, or `fdr` is not strictly so.
pub fn select_at_fdr(ppa: &[f64], fdr: f64) -> Result<Vec<usize>> {
    error::probability("the false discovery rate", fdr)?;
    let q_values = q_values(ppa)?;
    let mut selected: Vec<_> = (0..ppa.len()).filter(|&marker| q_values[marker] <= fdr).collect();
    selected.sort_by(|&a, &b| ppa[b].total_cmp(&ppa[a]));
    Ok(selected)
}
