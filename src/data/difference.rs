use crate::data::Counts;
use crate::error::{Result, finite, positive, require, within};

/// Wei's statistic: a standardized difference y between two groups, with y ~ N(√n γ, 1).
///
/// y is the cases' mean less the controls', over its standard error. For groups of unequal size
/// we take n = 2 n₀n₁ / (n₀ + n₁); that is our choice, not the paper's.
///
/// ```
/// use bayes_gwas::{Counts, StandardizedDifference};
///
/// let alleles = StandardizedDifference::from_counts(&Counts::new(500, 1000, 450, 1000)?)?;
/// assert!((alleles.statistic() / alleles.size().sqrt() - 0.071).abs() < 0.001);
///
/// let expression = StandardizedDifference::from_measurements(&[5.0, 7.0], &[1.0, 2.0, 3.0])?;
/// assert!((expression.statistic() - 3.464).abs() < 0.001);
/// assert_eq!(expression.size(), 2.4);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StandardizedDifference {
    statistic: f64,
    size: f64,
}

impl StandardizedDifference {
    /// The statistic y and the size n of one group.
    ///
    /// # Errors
    /// Unless |y| is at most 10⁶, and n is positive and finite.
    pub fn new(statistic: f64, size: f64) -> Result<Self> {
        let statistic = within("the standardized difference", statistic, -1e6, 1e6)?;
        Ok(Self { statistic, size: positive("size", size)? })
    }

    /// The standardized difference of two allele frequencies. The totals should count alleles.
    ///
    /// Where the groups separate completely, half a count is added to each cell. A monomorphic
    /// marker has y = 0, and |y| is held at 10⁶ or less.
    ///
    /// # Errors
    /// If a group has no calls.
    pub fn from_counts(counts: &Counts) -> Result<Self> {
        let size = common_size(
            positive("case_total", counts.case_total().into())?,
            positive("control_total", counts.control_total().into())?,
        );
        let compare = |added: f64| {
            contrast(counts.cells().map(|[with, without]| {
                let total = with + without + 2.0 * added;
                ((with + added) / total, (with + added) * (without + added) / total.powi(3))
            }))
        };
        let statistic = compare(0.0);
        let statistic = if statistic.is_finite() { statistic } else { compare(0.5) };
        Ok(Self { statistic: statistic.clamp(-1e6, 1e6), size })
    }

    /// The standardized difference of two groups' measurements, each with its own variance.
    ///
    /// # Errors
    /// If a group has fewer than two measurements, one is not finite, or |y| is above 10⁶, as when
    /// the groups differ and neither varies.
    pub fn from_measurements(cases: &[f64], controls: &[f64]) -> Result<Self> {
        for (group, values) in [("case", cases), ("control", controls)] {
            let count = values.len() as f64;
            require(&format!("the number of {group}s"), count, count >= 2.0, "at least 2")?;
            if let Some(index) = values.iter().position(|value| !value.is_finite()) {
                finite(&format!("the measurement of {group} {index}"), values[index])?;
            }
        }
        // On this origin and scale a constant is exactly 0, and squares stay in range.
        let scale = cases.iter().chain(controls).fold(f64::MIN_POSITIVE, |a, b| a.max(b.abs()));
        let statistic = contrast([controls, cases].map(|values| {
            let count = values.len() as f64;
            let scaled = values.iter().map(|value| value / scale - cases[0] / scale);
            let mean = scaled.clone().sum::<f64>() / count;
            (mean, scaled.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
        }));
        Self::new(statistic, common_size(cases.len() as f64, controls.len() as f64))
    }

    /// The statistic y.
    pub fn statistic(&self) -> f64 {
        self.statistic
    }

    /// The size n.
    pub fn size(&self) -> f64 {
        self.size
    }
}

/// y, from each group's mean and the variance of that mean.
fn contrast([control, case]: [(f64, f64); 2]) -> f64 {
    let difference = case.0 - control.0;
    if difference == 0.0 { 0.0 } else { difference / (case.1 + control.1).sqrt() }
}

fn common_size(cases: f64, controls: f64) -> f64 {
    2.0 * cases * controls / (cases + controls)
}
