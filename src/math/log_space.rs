//! Arithmetic on logarithms.

/// ln(eᵃ + eᵇ).
pub(crate) fn ln_add(a: f64, b: f64) -> f64 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

/// ln(1 + eˣ).
pub(crate) fn softplus(x: f64) -> f64 {
    ln_add(x, 0.0)
}

/// The probability whose log odds are `x`.
pub(crate) fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// ln B(a, b).
pub(crate) fn ln_beta(a: f64, b: f64) -> f64 {
    libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn values_match_mpmath() {
        for (found, expected) in [
            (ln_add(-1000.0, -1001.0), -999.6867383124818),
            (softplus(-50.0), 1.9287498479639178e-22),
            (softplus(3.0), 3.048587351573742),
            (logistic(-40.0), 4.248354255291589e-18),
            (ln_beta(0.5, 30.0), -1.1240672740766993),
            (ln_beta(4e5, 6e5), -673016.9422675605),
        ] {
            assert_relative_eq!(found, expected, max_relative = 1e-13, epsilon = 0.0);
        }
    }

    #[test]
    fn certainties_give_no_nan() {
        assert_eq!(ln_add(f64::NEG_INFINITY, f64::NEG_INFINITY), f64::NEG_INFINITY);
        assert_eq!([softplus(900.0), logistic(900.0), logistic(-900.0)], [900.0, 1.0, 0.0]);
    }
}
