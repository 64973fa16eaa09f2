//! The values of single fields.

use std::borrow::Cow;
use std::f64::consts::LN_10;
use std::fmt::Display;

use crate::io::error::Fault;

/// The field's text, unless it is one of the marks for a missing value.
#[inline]
pub fn present(text: &str) -> Option<&str> {
    const MARKS: [&str; 9] = ["NA", "#NA", "N/A", "#N/A", "<NA>", "nan", "-nan", "null", "."];
    let missing = match text.as_bytes().first() {
        None => true,
        Some(b'N' | b'n' | b'#' | b'<' | b'-' | b'.') => {
            MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(text))
        }
        Some(_) => false,
    };
    (!missing).then_some(text)
}

/// How a file writes numbers.
#[derive(Debug, Clone, Copy, Default)]
pub struct Notation {
    /// Whether `1,234` is known to be a decimal, as it is between semicolons.
    pub decimal_comma: bool,
}

impl Notation {
    /// A number, which may be infinite, or `None` if it is missing.
    #[inline(always)]
    pub fn number(self, name: impl Display, text: &str) -> Result<Option<f64>, Fault> {
        // Most roles are absent from any one table, and should cost next to nothing.
        if text.is_empty() { Ok(None) } else { self.written_number(&name, text) }
    }

    fn written_number(self, name: &dyn Display, text: &str) -> Result<Option<f64>, Fault> {
        match fast_float2::parse::<f64, _>(text) {
            Ok(value) => Ok((!value.is_nan()).then_some(value)),
            Err(_) => self.unusual_number(name, text),
        }
    }

    #[cold]
    fn unusual_number(self, name: &dyn Display, text: &str) -> Result<Option<f64>, Fault> {
        if present(text).is_none() || text == "-" || text == "None" {
            return Ok(None);
        }
        if !self.decimal_comma && ungrouped(text.trim_start_matches(['-', '−'])).is_some() {
            return Err(Fault::value(name, text, "written without the comma, which is ambiguous"));
        }
        match fast_float2::parse::<f64, _>(plain(text).as_ref()) {
            Ok(value) if !value.is_nan() => Ok(Some(value)),
            _ => Err(Fault::value(name, text, "a number")),
        }
    }

    /// A number of people or base pairs, in which commas can only group thousands.
    #[inline]
    pub fn amount(self, name: impl Display, text: &str) -> Result<Option<f64>, Fault> {
        match text.parse::<u32>() {
            Ok(value) => Ok(Some(value.into())),
            Err(_) => self.number(name, ungrouped(text).as_deref().unwrap_or(text)),
        }
    }

    /// A whole number, however it is written: R writes 16000000 as `1.6e+07`.
    #[inline]
    pub fn whole(self, name: impl Display + Copy, text: &str) -> Result<Option<u32>, Fault> {
        match self.amount(name, text)? {
            Some(value) if f64::from(value as u32) != value => {
                Err(Fault::value(name, text, "a whole number from 0 to 4294967295"))
            }
            value => Ok(value.map(|value| value as u32)),
        }
    }

    /// A number from 0 to 1.
    #[inline(always)]
    pub fn share(self, name: impl Display + Copy, text: &str) -> Result<Option<f64>, Fault> {
        match self.number(name, text)? {
            Some(value) if !(0.0..=1.0).contains(&value) => {
                Err(Fault::value(name, text, "from 0 to 1"))
            }
            value => Ok(value),
        }
    }

    /// The logarithm of a probability, exact far below the range of `f64`.
    pub fn ln_share(self, name: impl Display + Copy, text: &str) -> Result<Option<f64>, Fault> {
        let Some(value) = Self { decimal_comma: true }.share(name, text)? else { return Ok(None) };
        if value >= f64::MIN_POSITIVE {
            return Ok(Some(value.ln()));
        }
        let digits = plain(text);
        let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
        match (mantissa.parse::<f64>(), exponent.parse::<f64>()) {
            (Ok(mantissa), Ok(exponent)) if (0.0..f64::INFINITY).contains(&mantissa) => {
                Ok(Some(mantissa.ln() + exponent.min(0.0) * LN_10))
            }
            _ => Err(Fault::value(name, text, "from 0 to 1")),
        }
    }
}

/// The number with a decimal point and an ASCII minus.
fn plain(text: &str) -> Cow<'_, str> {
    if text.contains([',', '−']) {
        text.replace(',', ".").replace('−', "-").into()
    } else {
        text.into()
    }
}

/// The digits of `1,234,567`, if the text has that form.
fn ungrouped(text: &str) -> Option<String> {
    let (first, rest) = text.split_once(',')?;
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0');
    (leads && rest.split(',').all(|group| group.len() == 3 && digits(group)))
        .then(|| text.replace(',', ""))
}
