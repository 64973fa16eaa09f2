//! The standard normal distribution, accurate in both tails.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, SQRT_2};

use statrs::function::erf::erfc_inv;

/// ln √(2π).
pub(crate) const LN_SQRT_2PI: f64 = 0.918_938_533_204_672_8;

/// ln φ(x).
pub(crate) fn ln_pdf(x: f64) -> f64 {
    -0.5 * x * x - LN_SQRT_2PI
}

/// Φ(x).
pub(crate) fn cdf(x: f64) -> f64 {
    0.5 * libm::erfc(-x * FRAC_1_SQRT_2)
}

/// ln Φ(x).
pub(crate) fn ln_cdf(x: f64) -> f64 {
    if x > 0.0 {
        (-cdf(-x)).ln_1p()
    } else if x > -30.0 {
        cdf(x).ln()
    } else {
        ln_pdf(x) + far_mills_ratio(-x).ln()
    }
}

/// Φ(−x) / φ(x) for x ≥ 30, by Laplace's continued fraction.
fn far_mills_ratio(x: f64) -> f64 {
    1.0 / (1..=8).rev().fold(x, |tail, term| x + f64::from(term) / tail)
}

/// Φ⁻¹(p).
pub(crate) fn quantile(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}

/// The logarithm of the two-sided p-value of `z`.
pub(crate) fn ln_p_from_z(z: f64) -> f64 {
    (LN_2 + ln_cdf(-z.abs())).min(0.0)
}

/// The |z| whose two-sided p-value has the logarithm `ln_p`.
pub(crate) fn z_from_ln_p(ln_p: f64) -> f64 {
    if ln_p > -600.0 {
        return SQRT_2 * erfc_inv(ln_p.exp());
    }
    // Out here the Mills ratio barely moves, so the fixed point converges in a few steps.
    (0..6).fold(SQRT_2 * (-ln_p).sqrt(), |z, _| {
        SQRT_2 * (LN_2 - LN_SQRT_2PI + far_mills_ratio(z).ln() - ln_p).sqrt()
    })
}

/// The logarithm of the mean of φ over the interval with this `centre` and `half_width`.
pub(crate) fn ln_mean_pdf(centre: f64, half_width: f64) -> f64 {
    let distance = centre.abs();
    let ln_mean = if half_width * (1.0 + distance) < 1e-3 {
        ln_pdf(distance) + ((distance * half_width).powi(2) - half_width * half_width) / 6.0
    } else {
        let ln_tail = ln_cdf(half_width - distance);
        // The bound always holds, and takes over where rounding spoils the difference.
        let ln_ratio = (ln_cdf(-half_width - distance) - ln_tail).min(-2.0 * half_width * distance);
        ln_tail + (-ln_ratio.exp_m1()).ln() - (2.0 * half_width).ln()
    };
    ln_mean.max(f64::MIN)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    /// x and ln Φ(x), from mpmath at 60 digits.
    const LN_CDF: [(f64, f64); 9] = [
        (-1000000.0, -500000000014.73444),
        (-200.0, -20006.21728089819),
        (-30.5, -469.4627373229121),
        (-29.5, -439.42947460915025),
        (-8.0, -35.01343715991455),
        (-1.0, -1.8410216450092636),
        (0.5, -0.3689464152886564),
        (6.0, -9.865876455243758e-10),
        (30.0, -4.906713927148187e-198),
    ];

    #[test]
    fn the_distribution_function_is_accurate_in_both_tails() {
        for (x, expected) in LN_CDF {
            assert_relative_eq!(ln_cdf(x), expected, max_relative = 1e-12, epsilon = 0.0);
            assert_relative_eq!(cdf(x), expected.exp(), max_relative = 1e-12, epsilon = 0.0);
        }
    }

    #[test]
    fn quantiles_and_p_values_invert_it() {
        for (x, ln_lower) in LN_CDF {
            if (-31.0..1.0).contains(&x) {
                assert_relative_eq!(quantile(ln_lower.exp()), x, max_relative = 1e-12);
            }
            if x < 0.0 {
                assert_relative_eq!(ln_p_from_z(x), LN_2 + ln_lower, max_relative = 1e-12);
                assert_relative_eq!(z_from_ln_p(LN_2 + ln_lower), -x, max_relative = 1e-12);
            }
        }
    }

    #[test]
    fn the_mean_density_matches_mpmath() {
        for (centre, half_width, expected) in [
            (0.0, 1e-09, -0.9189385332046728),
            (2.0, 0.0003, -2.9189384882046743),
            (2.0, 0.0004, -2.918938453204677),
            (-1.0, 5.0, -2.302616765724042),
            (50.0, 0.01, -1250.8776308877955),
            (10000.0, 1e-06, -50000000.918921866),
            (3.0, 10000.0, -9.903487552536127),
        ] {
            assert_relative_eq!(ln_mean_pdf(centre, half_width), expected, max_relative = 1e-11);
        }
    }
}
