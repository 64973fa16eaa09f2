use crate::error::{Result, finite, positive, require, same_length};
use crate::math::normal;

/// The largest |z| accepted. Its p-value is below 10^(−2 × 10¹¹).
const MAX_Z: f64 = 1e6;

/// One marker's effect estimate and its standard error, in any unit.
///
/// ```
/// use bayes_gwas::Effect;
///
/// assert_eq!(Effect::new(0.5, 0.25)?.z(), 2.0);
/// // p = 1e-2134 is far below the range of f64, so p-values are held as logarithms.
/// assert!(Effect::from_ln_p(-2134.0 * std::f64::consts::LN_10)?.z() > 99.0);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Effect {
    estimate: f64,
    standard_error: f64,
}

impl Effect {
    /// An estimate with its standard error.
    ///
    /// # Errors
    /// Unless both are finite, the standard error is positive, and |z| is at most 10⁶.
    pub fn new(estimate: f64, standard_error: f64) -> Result<Self> {
        finite("effect estimate", estimate)?;
        positive("standard error", standard_error)?;
        let z = estimate / standard_error;
        require("z", z, z.abs() <= MAX_Z, "between -1e6 and 1e6")?;
        Ok(Self { estimate, standard_error })
    }

    /// A z-score: an estimate with standard error 1.
    ///
    /// # Errors
    /// Unless |z| is at most 10⁶.
    pub fn from_z(z: f64) -> Result<Self> {
        Self::new(finite("z", z)?, 1.0)
    }

    /// The positive z-score whose two-sided p-value has the natural logarithm `ln_p`.
    ///
    /// # Errors
    /// Unless `ln_p` is finite and at most 0.
    pub fn from_ln_p(ln_p: f64) -> Result<Self> {
        require("ln p", ln_p, ln_p <= 0.0 && ln_p.is_finite(), "finite and at most 0")?;
        Self::from_z(normal::z_from_ln_p(ln_p))
    }

    /// One effect a marker, from two columns.
    ///
    /// # Errors
    /// If the lengths differ, or as [`Effect::new`]; the error names the marker.
    pub fn from_columns(estimates: &[f64], standard_errors: &[f64]) -> Result<Vec<Self>> {
        same_length("standard error", standard_errors.len(), estimates.len())?;
        (0..estimates.len())
            .map(|j| {
                Self::new(estimates[j], standard_errors[j]).map_err(|error| error.at_marker(j))
            })
            .collect()
    }

    /// The effect estimate.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    /// Its standard error.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// The estimate over its standard error.
    pub fn z(&self) -> f64 {
        self.estimate / self.standard_error
    }

    /// The natural logarithm of the two-sided p-value.
    pub fn ln_p(&self) -> f64 {
        normal::ln_p_from_z(self.z())
    }
}
