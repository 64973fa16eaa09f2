//! Exponentials without branches, so that loops over them vectorise.

use std::f64::consts::{LN_2, LOG2_E};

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

/// eˣ, to full precision.
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    from_series::<14>(x)
}

/// eˣ with a relative error below 1e-8. It is 0 below −650, and stops rising at 600.
#[inline(always)]
pub(crate) fn exp_saturating(x: f64) -> f64 {
    let value = from_series::<8>(if x < 600.0 { x } else { 600.0 });
    if x > -650.0 { value } else { 0.0 }
}

#[inline(always)]
fn from_series<const TERMS: usize>(x: f64) -> f64 {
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

/// eˣ in single precision, for terms of a sum whose largest is near 1.
#[inline(always)]
pub(crate) fn exp_single(x: f32) -> f32 {
    const ROUNDER: f32 = (3 << 22) as f32 + 127.0;
    let x = if x > -80.0 { x } else { -80.0 };
    let shifted = x * LOG2_E as f32 + ROUNDER;
    let rest = x - (shifted - ROUNDER) * LN_2 as f32;
    let square = rest * rest;
    let pair = |n: usize| TAYLOR[n] as f32 + TAYLOR[n + 1] as f32 * rest;
    let series = 1.0 + (rest + square * (pair(2) + square * (pair(4) + square * pair(6))));
    series * f32::from_bits(shifted.to_bits() << 23)
}

/// Replaces each value by its exponential.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn exp_in_place(values: &mut [f64]) {
    for value in values {
        *value = exp(*value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library() {
        for x in (-7000..7000).map(|i| f64::from(i) * 0.099_97) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-15, "{x}");
            assert!(x.abs() > 600.0 || (exp_saturating(x) / x.exp() - 1.0).abs() < 1e-8, "{x}");
            assert!(x > 1.0 || (f64::from(exp_single(x as f32)) - x.exp()).abs() < 3e-7, "{x}");
        }
        assert!(exp_saturating(-1e9) == 0.0 && exp_saturating(1e9) == exp_saturating(600.0));
        assert!(exp(f64::NEG_INFINITY) < 1e-300 && exp(f64::INFINITY).is_finite());
    }
}
