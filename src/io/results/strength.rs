//! One row's z-score, from the best of the statistics that it has.

use std::f64::consts::{LN_2, LN_10};

use crate::data::Effect;
use crate::io::column::Column::{self, *};
use crate::io::error::Fault;
use crate::io::summary::ReadSummary;
use crate::io::text::value::Notation;

/// ln of the least positive `f64`, below which a p-value underflows to 0.
const LN_UNDERFLOW: f64 = -1074.0 * LN_2;

/// log₁₀ of the values at which tools clamp p: machine epsilon and its half, the ends of `f32`,
/// and round numbers. Anything from 1e-300 to the end of `f64` is suspect too.
const CLAMPS: [f64; 7] = [-15.654, -15.955, -37.930, -44.854, -99.0, -100.0, -200.0];

/// What a row says of its p-value.
#[derive(Debug, Clone, Copy)]
enum LnP {
    Exact(f64),
    /// Exact, unless another statistic is clearly stronger.
    Suspect(f64),
    AtMost(f64),
}

impl LnP {
    fn new(ln_p: f64) -> Self {
        let log10 = ln_p / LN_10;
        if ln_p == f64::NEG_INFINITY {
            Self::AtMost(LN_UNDERFLOW)
        } else if log10 < CLAMPS[0] + 1.0
            && ((-324.0..-299.99).contains(&log10)
                || CLAMPS.iter().any(|c| (log10 - c).abs() < 5e-3))
        {
            Self::Suspect(ln_p)
        } else {
            Self::Exact(ln_p)
        }
    }

    fn from_p(notation: Notation, text: &str) -> Result<Option<Self>, Fault> {
        if text.is_empty() {
            return Ok(None);
        }
        if let Some(bound) = text.strip_prefix('<').filter(|&rest| rest != "NA>") {
            let ln_p = notation.ln_share(P, bound.trim_start())?;
            return Ok(ln_p.map(|ln_p| Self::AtMost(ln_p.max(LN_UNDERFLOW))));
        }
        let Some(ln_p) = notation.ln_share(P, text)? else { return Ok(None) };
        let decimals = text.len().saturating_sub(2);
        if ln_p == f64::NEG_INFINITY && decimals >= 3 && !text.contains(['e', 'E']) {
            // 0.0000 was rounded, and did not underflow.
            return Ok(Some(Self::AtMost(-(decimals as f64) * LN_10 - LN_2)));
        }
        Ok(Some(Self::new(ln_p)))
    }

    /// Tools differ in the sign, but a p-value is at most 1. GWAS-VCF writes 999999 for p = 0.
    fn from_log10(log10: f64) -> Self {
        Self::new(if log10 == 999_999.0 { f64::NEG_INFINITY } else { -log10.abs() * LN_10 })
    }
}

/// The effect on a linear or log scale. An odds ratio of 0 gives minus infinity.
pub(super) fn estimate<'a>(
    notation: Notation,
    cell: impl Fn(Column) -> &'a str,
) -> Result<Option<f64>, Fault> {
    match notation.number(Beta, cell(Beta))? {
        None if cell(OddsRatio).is_empty() => Ok(None),
        None => Ok(not_negative(notation, OddsRatio, cell(OddsRatio))?.map(f64::ln)),
        beta => Ok(beta),
    }
}

#[inline(always)]
fn not_negative(notation: Notation, role: Column, text: &str) -> Result<Option<f64>, Fault> {
    match notation.number(role, text)? {
        Some(value) if value < 0.0 => Err(Fault::value(role, text, "at least 0")),
        value => Ok(value),
    }
}

/// Turns rows into z-scores, and counts those whose p-value could not be taken as it stood.
#[derive(Debug, Default)]
pub(super) struct Strength {
    /// Whether a row without a p-value is skipped, as where that marks a failed test.
    needs_p: bool,
    with_p: usize,
    without_p: usize,
    recovered: usize,
    bounded: usize,
}

impl Strength {
    pub fn new(needs_p: bool) -> Self {
        Self { needs_p, ..Self::default() }
    }

    pub fn effect<'a>(
        &mut self,
        notation: Notation,
        cell: impl Fn(Column) -> &'a str,
        estimate: Option<f64>,
    ) -> Result<Option<Effect>, Fault> {
        let over = |top: Option<f64>, bottom: Option<f64>| {
            Some(top? / bottom.filter(|bottom| bottom.is_finite())?)
        };
        let score = notation.number(Score, cell(Score))?;
        let z = notation.number(Z, cell(Z))?;
        let variance = not_negative(notation, ScoreVariance, cell(ScoreVariance))?;
        let other = [
            z,
            over(score, variance.map(f64::sqrt)),
            over(estimate, not_negative(notation, StandardError, cell(StandardError))?),
            notation.number(ChiSquare, cell(ChiSquare))?.map(f64::sqrt),
        ];
        let other = other.into_iter().flatten().map(f64::abs).find(|z| z.is_finite());

        let ln_p = match LnP::from_p(notation, cell(P))? {
            exact @ Some(LnP::Exact(_)) => exact,
            rough => notation.number(Log10P, cell(Log10P))?.map(LnP::from_log10).or(rough),
        };
        let size = match (ln_p, other) {
            (Some(ln_p), _) => self.size(ln_p, other)?,
            (None, Some(size)) if !self.needs_p => {
                self.without_p += 1;
                size
            }
            (None, _) => return Ok(None),
        };
        let sign = [estimate, z, score].into_iter().flatten().find(|&value| value != 0.0);
        Ok(Some(Effect::from_z(size.copysign(sign.or(estimate).unwrap_or(1.0)))?))
    }

    fn size(&mut self, ln_p: LnP, other: Option<f64>) -> Result<f64, Fault> {
        self.with_p += 1;
        let (LnP::Exact(value) | LnP::Suspect(value) | LnP::AtMost(value)) = ln_p;
        let from_p = Effect::from_ln_p(value)?.z().abs();
        let recovered = match ln_p {
            LnP::Exact(_) => None,
            LnP::Suspect(_) => other.filter(|&size| size > 1.01 * from_p),
            LnP::AtMost(_) => {
                self.bounded += usize::from(other.is_none());
                other
            }
        };
        self.recovered += usize::from(recovered.is_some());
        Ok(recovered.unwrap_or(from_p))
    }

    pub fn report(&self, summary: &mut ReadSummary) {
        let from_other = "whose z comes from another statistic";
        summary
            .note_count(&format!("Markers with p at 0 or clamped, {from_other}"), self.recovered);
        if self.with_p > 0 {
            summary.note_count(&format!("Markers without p, {from_other}"), self.without_p);
        }
        if self.bounded > 0 {
            summary.warnings.push(format!(
                "Markers with only 0 or a bound for p, kept at the largest p that it can stand \
                 for: {}.",
                self.bounded
            ));
        }
    }
}
