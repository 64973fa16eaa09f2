//! Branch-free elementary functions, which vectorise when a kernel's loop inlines them.
//!
//! Kernels are compiled for each instruction set by `multiversion` and chosen at run time. They
//! use only IEEE operations in a fixed order, so every version gives the same bits.

/// The width of the accumulators that let sums vectorise without reordering.
pub(crate) const LANES: usize = 8;

/// Taking an even number of terms in pairs halves the chain of dependent operations.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    let pair = |n: usize| coefficients[2 * n + 1].mul_add(x, coefficients[2 * n]);
    let mut sum = pair(N / 2 - 1);
    for n in (0..N / 2 - 1).rev() {
        sum = sum.mul_add(x * x, pair(n));
    }
    sum
}

/// `negative` if the sign bit of `x` is set, and otherwise `positive`. An `if` here would be
/// compiled to a choice of addresses, which does not vectorise.
#[inline(always)]
pub(crate) fn by_sign(x: f32, negative: f32, positive: f32) -> f32 {
    let mask = ((x.to_bits() as i32) >> 31) as u32;
    f32::from_bits(positive.to_bits() ^ (negative.to_bits() ^ positive.to_bits()) & mask)
}

/// The smaller of two numbers, in one instruction: `f32::min` spends three on NaN.
#[inline(always)]
pub(crate) fn smaller<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The larger of two numbers; `b` if `a` is NaN.
#[inline(always)]
pub(crate) fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// ln(1 + x) for x > −1, with a relative error below 3e-7.
#[inline(always)]
pub(crate) fn ln_1p(x: f32) -> f32 {
    // Minimax fit of (ln(1 + f) − f) / f² for 1 + f between √½ and √2.
    const FIT: [f32; 8] = [
        -0.499_999_82,
        0.333_339_33,
        -0.250_025_78,
        0.199_635_03,
        -0.165_519_37,
        0.148_836_63,
        -0.144_258_57,
        0.089_780_8,
    ];
    let bits = (1.0 + x).to_bits() as i32;
    let exponent = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let reduced = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32) - 1.0;
    let f = if exponent == 0 { x } else { reduced };
    (exponent as f32).mul_add(std::f32::consts::LN_2, (f * f).mul_add(polynomial(f, FIT), f))
}

/// The largest |x| at which [`normal_tail`] is evaluated; Φ(−11) is 2e-28.
pub(crate) const PROBIT_LIMIT: f32 = 11.0;

/// Φ(−|x|) and φ(x), with a relative error below 3e-7 (1 + x²).
#[inline(always)]
pub(crate) fn normal_tail(x: f32) -> (f32, f32) {
    // Minimax fits of 2ʳ for |r| ≤ ½, and of Φ(−t) exp(t²/2) / s in s = 1 / (1 + 0.3 t).
    const EXP2: [f32; 6] =
        [1.0, std::f32::consts::LN_2, 0.24022283, 0.055505585, 0.009669692, 0.0013300607];
    const MILLS: [f32; 8] = [
        0.119_608_03,
        0.121_068_55,
        0.098_007_4,
        0.134_703_68,
        -0.065_076_58,
        0.218_551_01,
        -0.164_202_29,
        0.037_340_21,
    ];
    // Adding this leaves the nearest integer in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let t = smaller(x.abs(), PROBIT_LIMIT);
    let scaled = t * (-0.5 * std::f32::consts::LOG2_E);
    let rounded = t.mul_add(scaled, ROUND);
    let power = polynomial(t.mul_add(scaled, ROUND - rounded), EXP2);
    let gaussian = f32::from_bits(power.to_bits().wrapping_add(rounded.to_bits() << 23));
    let s = 1.0 / t.mul_add(0.3, 1.0);
    (gaussian * s * polynomial(s, MILLS), gaussian * 0.398_942_3)
}

/// Φ(x) and 1 − Φ(x), each with the accuracy of [`normal_tail`].
#[inline(always)]
pub(crate) fn normal_cdf(x: f32) -> (f32, f32) {
    let (tail, _) = normal_tail(x);
    if x < 0.0 { (tail, 1.0 - tail) } else { (1.0 - tail, tail) }
}

/// How far [`sum`] may read past the end of its range.
pub(crate) const PADDING: usize = 2 * LANES;

/// The sum of `values[range]`. Short ranges take no branch that depends on their length.
#[inline(always)]
pub(crate) fn sum(values: &[f32], range: std::ops::Range<usize>) -> f64 {
    static MASKS: [[u32; PADDING]; PADDING + 1] = {
        let (mut masks, mut cell) = ([[0; PADDING]; PADDING + 1], 0);
        while cell < PADDING * (PADDING + 1) {
            if cell % PADDING < cell / PADDING {
                masks[cell / PADDING][cell % PADDING] = u32::MAX;
            }
            cell += 1;
        }
        masks
    };
    let (mut lanes, mut from) = ([0.0_f32; PADDING], range.start);
    loop {
        let (chunk, mask) =
            (&values[from..from + PADDING], &MASKS[smaller(range.end - from, PADDING)]);
        for lane in 0..PADDING {
            lanes[lane] += f32::from_bits(chunk[lane].to_bits() & mask[lane]);
        }
        from += PADDING;
        if from >= range.end {
            return across::<f32>(std::array::from_fn(|lane| lanes[lane] + lanes[lane + LANES]))
                .into();
        }
    }
}

/// The sum of one vector's lanes.
#[inline(always)]
pub(crate) fn across<T: Copy + std::ops::Add<Output = T>>(v: [T; LANES]) -> T {
    ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::normal;

    fn grid(from: f64, to: f64) -> impl Iterator<Item = f64> {
        (0..=20_000).map(move |step| from + (to - from) * f64::from(step) / 20_000.0)
    }

    #[test]
    fn ln_1p_keeps_its_relative_accuracy() {
        let small_and_large = grid(-60.0, 85.0).map(f64::exp);
        for x in small_and_large.chain(grid(-0.5, 2.0)).map(|x| x as f32) {
            let exact = f64::from(x).ln_1p();
            assert!((f64::from(ln_1p(x)) - exact).abs() <= 3e-7 * exact.abs(), "at {x}");
        }
    }

    #[test]
    fn the_normal_tail_keeps_its_relative_accuracy() {
        for x in grid(-11.0, 11.0).map(|x| x as f32) {
            let (tail, density) = normal_tail(x);
            let x = f64::from(x);
            let bound = 3e-7 * (1.0 + x * x);
            assert!((f64::from(tail) / normal::cdf(-x.abs()) - 1.0).abs() < bound, "at {x}");
            assert!((f64::from(density) / normal::ln_pdf(x).exp() - 1.0).abs() < bound, "at {x}");
        }
    }
}
