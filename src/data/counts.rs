use crate::error::{Error, Result, same_length, within};
use crate::math::log_space::ln_beta;

/// One marker's 2 × 2 table: how many of the cases, and of the controls, show the counted allele.
///
/// The totals count people or alleles, whichever the counts do. In Kaplan et al. the four
/// numbers are s¹, N¹, s⁰ and N⁰.
///
/// ```
/// use bayes_gwas::Counts;
///
/// let marker = Counts::new(60, 200, 35, 210)?;
/// assert_eq!(marker.control_count(), 35);
/// assert!(Counts::new(201, 200, 35, 210).is_err());
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Counts {
    case_count: u32,
    case_total: u32,
    control_count: u32,
    control_total: u32,
}

impl Counts {
    /// One table.
    ///
    /// # Errors
    /// If a count is above its total.
    pub fn new(
        case_count: u32,
        case_total: u32,
        control_count: u32,
        control_total: u32,
    ) -> Result<Self> {
        for (name, count, total) in [
            ("case_count", case_count, case_total),
            ("control_count", control_count, control_total),
        ] {
            if count > total {
                return Err(Error::invalid(
                    name,
                    count.into(),
                    format!("at most its total, {total}"),
                ));
            }
        }
        Ok(Self { case_count, case_total, control_count, control_total })
    }

    /// One table a marker, from four columns.
    ///
    /// # Errors
    /// If the lengths differ, or a count is above its total; the error names the marker.
    pub fn from_columns(
        case_count: &[u32],
        case_total: &[u32],
        control_count: &[u32],
        control_total: &[u32],
    ) -> Result<Vec<Self>> {
        let markers = case_count.len();
        same_length("case_total", case_total.len(), markers)?;
        same_length("control_count", control_count.len(), markers)?;
        same_length("control_total", control_total.len(), markers)?;
        (0..markers)
            .map(|j| {
                Self::new(case_count[j], case_total[j], control_count[j], control_total[j])
                    .map_err(|error| error.at_marker(j))
            })
            .collect()
    }

    /// Cases that show the counted allele.
    pub fn case_count(&self) -> u32 {
        self.case_count
    }

    /// Cases with a call.
    pub fn case_total(&self) -> u32 {
        self.case_total
    }

    /// Controls that show the counted allele.
    pub fn control_count(&self) -> u32 {
        self.control_count
    }

    /// Controls with a call.
    pub fn control_total(&self) -> u32 {
        self.control_total
    }

    /// This table, discounted for a study whose null z-scores have the variance `inflation`.
    ///
    /// # Errors
    /// Unless `inflation` is between 0.01 and 10⁶.
    pub fn tempered(self, inflation: f64) -> Result<TemperedCounts> {
        Ok(TemperedCounts { counts: self, inflation: within("inflation", inflation, 0.01, 1e6)? })
    }

    /// The counts with and without the allele, in controls and then in cases.
    pub(crate) fn cells(&self) -> [[f64; 2]; 2] {
        [(self.control_count, self.control_total), (self.case_count, self.case_total)]
            .map(|(count, total)| [count.into(), (total - count).into()])
    }
}

/// A table whose binomial likelihood is raised to the power 1 / inflation.
///
/// This discounts the evidence as if test statistics had `inflation` times their nominal variance.
/// A likelihood's values for tempered tables serve only in Bayes factors: they do not sum to 1.
///
/// ```
/// use bayes_gwas::{Counts, LocalBeta, MarginalLikelihood, Null};
///
/// let marker = Counts::new(90, 200, 35, 210)?;
/// let ln_bayes_factor = |table| LocalBeta::default().ln_marginal(&table) - Null.ln_marginal(&table);
/// assert!(ln_bayes_factor(marker.tempered(1.2)?) < ln_bayes_factor(marker.tempered(1.0)?));
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TemperedCounts {
    counts: Counts,
    inflation: f64,
}

impl TemperedCounts {
    /// The table as observed.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The variance s² of a null marker's z-score.
    pub fn inflation(&self) -> f64 {
        self.inflation
    }

    /// The fractional counts with and without the allele, in controls and then in cases.
    pub(crate) fn cells(&self) -> [[f64; 2]; 2] {
        self.counts.cells().map(|group| group.map(|count| count / self.inflation))
    }

    /// The logarithm of the two binomial coefficients, tempered.
    pub(crate) fn ln_coefficients(&self) -> f64 {
        let ln_choose = |[with, without]: [f64; 2]| {
            -ln_beta(with + 1.0, without + 1.0) - (with + without + 1.0).ln()
        };
        self.counts.cells().map(ln_choose).iter().sum::<f64>() / self.inflation
    }
}

impl From<Counts> for TemperedCounts {
    fn from(counts: Counts) -> Self {
        Self { counts, inflation: 1.0 }
    }
}
