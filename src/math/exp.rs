//! A double-precision exponential without branches, so that loops over it vectorise.

use std::f64::consts::LOG2_E;

use multiversion::multiversion;

/// Arguments are clamped to ± this, so results are positive and finite.
const LIMIT: f64 = 700.0;

/// Adding this rounds to an integer, and leaves that integer's biased exponent in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64 + 1023.0;

/// ln 2 in two parts; the first times any exponent is exact.
const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];

/// 1 / n!.
const TAYLOR: [f64; 14] = {
    let mut terms = [1.0; 14];
    let mut n = 1;
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as f64;
        n += 1;
    }
    terms
};

/// eˣ from `TERMS` terms of its series: 14 reach full precision, and 10 reach 1e-11.
#[inline(always)]
pub(crate) fn exp<const TERMS: usize>(x: f64) -> f64 {
    let x = x.clamp(-LIMIT, LIMIT);
    let shifted = x * LOG2_E + ROUNDER;
    let exponent = shifted - ROUNDER;
    let rest = (x - exponent * LN_2_PARTS[0]) - exponent * LN_2_PARTS[1];
    // Taking terms in pairs halves the chain of dependent operations.
    let pair = |n: usize| TAYLOR[2 * n] + TAYLOR[2 * n + 1] * rest;
    let mut series = pair(TERMS / 2 - 1);
    for n in (0..TERMS / 2 - 1).rev() {
        series = series * (rest * rest) + pair(n);
    }
    series * f64::from_bits(shifted.to_bits() << 52)
}

/// Replaces each value by its exponential.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn exp_in_place(values: &mut [f64]) {
    for value in values {
        *value = exp::<14>(*value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library() {
        for x in (-7000..7000).map(|i| f64::from(i) * 0.099_97) {
            assert!((exp::<14>(x) / x.exp() - 1.0).abs() < 1e-15, "{x}");
            assert!((exp::<10>(x) / x.exp() - 1.0).abs() < 1e-11, "{x}");
        }
        assert!(exp::<14>(f64::NEG_INFINITY) < 1e-300 && exp::<14>(f64::INFINITY).is_finite());
    }
}
