//! An axis: its range, its ticks, and how it squeezes extreme values.

use crate::report::number::rounded;

/// The value above which a squeezed axis is logarithmic.
pub(super) const KNEE: f64 = 10.0;
/// The share of a squeezed axis that is linear.
const LINEAR_SHARE: f64 = 0.55;

#[derive(Clone)]
pub(super) struct Axis {
    pub title: String,
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
    pub squeezed: bool,
}

impl Axis {
    /// A linear axis with at most so many round `ticks`.
    pub fn linear(title: impl Into<String>, low: f64, high: f64, ticks: usize) -> Self {
        let pad = if high - low > 1e-9 * high.abs() { 0.0 } else { (0.1 * high.abs()).max(0.5) };
        let (low, high) = (low - pad, high + pad);
        let least = (high - low) / (ticks as f64 - 0.5);
        let power = libm::exp10(least.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|m| m * power >= least).unwrap_or(10.0);
        let values = (0..ticks).map(|place| ((low / step).ceil() + place as f64) * step);
        let ticks = values.filter(|&value| value <= high + 1e-9 * step).map(tick).collect();
        Self { title: title.into(), low, high, ticks, squeezed: false }
    }

    /// A linear axis with room around `values`.
    pub fn around(title: &str, values: impl Iterator<Item = f64>, ticks: usize) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        let room = 0.05 * (high - low);
        Self::linear(title, low - room, high + room, ticks)
    }

    /// An axis of log₁₀ evidence, on which a few huge values leave room for the rest.
    pub fn of_evidence(title: &str, low: f64, largest: f64) -> Self {
        if largest <= 2.5 * KNEE {
            return Self::linear(title, low, largest + 0.05 * (largest - low), 7);
        }
        let high = (largest * (largest / KNEE).powf(0.06)).min(f64::MAX);
        let mut axis = Self { high, squeezed: true, ..Self::linear(title, low, KNEE, 7) };
        let decades = (high / KNEE).log10();
        let multiples: &[f64] = if decades < 2.0 { &[2.0, 5.0, 10.0] } else { &[10.0] };
        let stride = (decades / 5.0).ceil() as usize;
        for decade in (stride..=decades as usize + 1).step_by(stride) {
            let values = multiples.iter().map(|multiple| multiple * libm::exp10(decade as f64));
            axis.ticks.extend(values.filter(|&value| value <= high).map(tick));
        }
        axis
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let fraction = if !self.squeezed {
            (value - self.low) / (self.high - self.low)
        } else if value <= KNEE {
            LINEAR_SHARE * (value - self.low) / (KNEE - self.low)
        } else {
            LINEAR_SHARE + (1.0 - LINEAR_SHARE) * (value / KNEE).ln() / (self.high / KNEE).ln()
        };
        fraction.clamp(0.0, 1.0)
    }

    /// Where `value` lies, if the axis runs from `start` to `end` of the canvas.
    pub fn place(&self, value: f64, start: i32, end: i32) -> i32 {
        (f64::from(start) + self.fraction(value) * f64::from(end - start) + 0.5) as i32
    }

    /// A sentence for the caption, if one is needed.
    pub fn caveat(&self) -> &'static str {
        if self.squeezed { " Above the dotted line the scale is logarithmic." } else { "" }
    }
}

fn tick(value: f64) -> (f64, String) {
    (value, rounded(value, 9))
}
