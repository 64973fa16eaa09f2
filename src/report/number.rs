//! Numbers as text, for tables and for people.

use std::f64::consts::LOG10_2;
use std::sync::LazyLock;

/// 10ᵏ for k from −300 to 300.
static POWERS: LazyLock<Vec<f64>> =
    LazyLock::new(|| (-300..=300).map(|k| libm::exp10(k.into())).collect());

/// Appends `value` like C's `%g`, to at most 12 significant `digits`; `NA` unless it is finite.
///
/// The standard library's exact rounding would be most of the cost of a large table.
pub(super) fn push_number(out: &mut String, value: f64, digits: i32) {
    if !value.is_finite() || value == 0.0 {
        return out.push_str(if value == 0.0 { "0" } else { "NA" });
    }
    if value < 0.0 {
        out.push('-');
    }
    let (mantissa, exponent) = decimal(value.abs(), digits);
    let mut buffer = itoa::Buffer::new();
    let all = buffer.format(mantissa);
    let plain = (-4..digits.max(6)).contains(&exponent);
    let whole = if plain { exponent + 1 } else { 1 };
    let (before, after) = all.split_at(whole.clamp(0, digits) as usize);
    out.push_str(if whole > 0 { before } else { "0" });
    (digits..whole).for_each(|_| out.push('0'));
    let after = after.trim_end_matches('0');
    if !after.is_empty() {
        out.push('.');
        (whole..0).for_each(|_| out.push('0'));
        out.push_str(after);
    }
    if !plain {
        out.push('e');
        out.push_str(buffer.format(exponent));
    }
}

/// The leading `digits` of a positive `value`, and the power of ten of the first.
fn decimal(value: f64, digits: i32) -> (u64, i32) {
    if !(1e-280..1e280).contains(&value) {
        let shift = if value < 1.0 { 100 } else { -100 };
        let (mantissa, exponent) = decimal(value * libm::exp10(shift.into()), digits);
        return (mantissa, exponent - shift);
    }
    let powers = &*POWERS;
    let power = |k: i32| powers[(k + 300) as usize];
    let binary = (value.to_bits() >> 52) as i32 - 1023;
    // The offset makes the cast round down. The estimate is right, or one too low.
    let mut exponent = (f64::from(binary) * LOG10_2 + 400.0) as i32 - 400;
    exponent += i32::from(value >= power(exponent + 1));
    let mantissa = (value * power(digits - 1 - exponent) + 0.5) as u64;
    if mantissa as f64 >= power(digits) {
        (mantissa / 10, exponent + 1)
    } else {
        (mantissa, exponent)
    }
}

/// `value` to so many significant `digits`, with a true minus sign.
pub(super) fn rounded(value: f64, digits: i32) -> String {
    let mut text = String::new();
    push_number(&mut text, value, digits);
    text.replace('-', "−")
}

/// A count with its thousands marked off.
pub(super) fn count(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// A count with its noun.
pub(super) fn counted(number: usize, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(value: f64, digits: i32) -> String {
        let mut text = String::new();
        push_number(&mut text, value, digits);
        text
    }

    #[test]
    fn numbers_take_their_shortest_form() {
        let values = [0.0, -1.0, 0.001, 9.9996, 12345.0, 1.25e-5, 2e6, f64::NAN, 5e-324];
        let expected = ["0", "-1", "0.001", "10", "12300", "1.25e-5", "2e6", "NA", "4.94e-324"];
        assert_eq!(values.map(|value| written(value, 3)), expected);
    }

    #[test]
    fn numbers_round_as_the_standard_library_does_at_every_magnitude() {
        for exponent in -320..308 {
            for mantissa in ["1", "1.0000000001", "3.14159265358979", "9.999999", "9.99999999999"] {
                let value: f64 = format!("{mantissa}e{exponent}").parse().unwrap();
                for digits in [1, 6, 10] {
                    let exact = format!("{value:.*e}", digits as usize - 1);
                    assert_eq!(written(value, digits).parse::<f64>(), exact.parse(), "{exact}");
                }
            }
        }
    }
}
