use crate::analysis::fit::best_proportion;
use crate::data::Counts;
use crate::error::{Error, Result};
use crate::evidence::BayesFactors;
use crate::likelihood::{NonLocalProbit, Null};

/// The grid of Kaplan's ADNI analysis.
const TAUS: [f64; 10] = [0.001, 0.01, 0.05, 0.075, 0.1, 0.2, 0.45, 0.8, 1.15, 1.5];
const NUS: [f64; 9] = [2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0];

/// A rule for choosing τ and ν of [`NonLocalProbit`] from a grid, with k = 1.
///
/// ```
/// use bayes_gwas::{Counts, analysis::GridRule};
///
/// let counts = [Counts::new(90, 100, 10, 100)?, Counts::new(52, 100, 50, 100)?];
/// let (tau, _nu) = GridRule::Mixture.select(&counts, &[0.01, 3.0], &[4.0])?;
/// assert_eq!(tau, 3.0);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum GridRule {
    /// Kaplan's section 3.2.1: maximise Σ ln max(m₀, m₁). It is biased when effects are small.
    Kaplan,
    /// Maximise the mixture likelihood Σ ln((1 − π) m₀ + π m₁), over π too.
    Mixture,
}

impl GridRule {
    /// The pair (τ, ν) with the best [`score`](Self::score).
    ///
    /// # Errors
    /// If there are no counts, or the grid is empty or holds a value that is not positive.
    pub fn select(self, counts: &[Counts], taus: &[f64], nus: &[f64]) -> Result<(f64, f64)> {
        let mut best = None;
        for (tau, nu) in taus.iter().flat_map(|&tau| nus.iter().map(move |&nu| (tau, nu))) {
            let score = self.score(&BayesFactors::compute(
                &Null,
                &NonLocalProbit::new(tau, nu, 1.0)?,
                counts,
            )?);
            if best.is_none_or(|(_, best)| score > best) {
                best = Some(((tau, nu), score));
            }
        }
        best.map(|(pair, _)| pair)
            .ok_or_else(|| Error::invalid("the number of grid points", 0.0, "at least 1"))
    }

    /// The rule's log likelihood, less that of all markers being null.
    pub fn score(self, bayes_factors: &BayesFactors) -> f64 {
        let ln_bf = bayes_factors.ln().iter();
        match self {
            Self::Kaplan => ln_bf.map(|ln_bf| ln_bf.max(0.0)).sum(),
            Self::Mixture => best_proportion(ln_bf.map(|&ln_bf| (ln_bf, 1.0))).1,
        }
    }

    pub(super) fn select_as_published(counts: &[Counts]) -> Result<(f64, f64)> {
        Self::Kaplan.select(counts, &TAUS, &NUS)
    }
}
