//! The prior on an associated marker's effect, beside the noise in a null marker's estimate.

use plotters::style::Color;

use super::Figure;
use super::axis::Axis;
use super::plot::{BLUE, Drawn, Frame, GREY, HALF_WIDTH, LEGEND};
use crate::analysis::EffectPrior;
use crate::report::digest;
use crate::report::view::View;

/// The curve ends where the density has fallen to this share of its peak.
const TAIL: f64 = 0.04;

pub(super) fn draw(view: View) -> Drawn<Option<Figure>> {
    let choices = &view.findings.choices;
    let (Some(prior), Some(error)) = (choices.effect_prior, choices.typical_standard_error) else {
        return Ok(None);
    };
    let noise = EffectPrior::Local { variance: choices.inflation * error * error };
    let reach = 1.1 * reach(prior).max(reach(noise));
    let curve = |prior: EffectPrior| -> Vec<_> {
        let effects = (-400..=400).map(|step| reach * f64::from(step) / 400.0);
        effects.map(|effect| (effect, prior.density(effect))).collect()
    };
    let curves = [(curve(noise), GREY), (curve(prior), BLUE)];
    let peak = curves.iter().flat_map(|curve| &curve.0).fold(0.0, |peak, at| at.1.max(peak));
    let title = match prior {
        _ if !view.has_counts() => "Effect, as z at the median sample size",
        EffectPrior::MixtureGamma { .. } => "Standardized difference γ",
        _ => "Effect on the probit scale",
    };
    let (x, y) =
        (Axis::linear(title, -reach, reach, 8), Axis::linear("Density", 0.0, 1.04 * peak, 7));
    let svg = Frame { top: LEGEND, ..Frame::new((HALF_WIDTH, 840), x, y) }.draw(|plot| {
        for (curve, colour) in curves {
            let outline = curve.iter().copied().chain([(reach, 0.0), (-reach, 0.0)]);
            plot.area(outline, colour.mix(0.15).filled())?;
            plot.curve(curve, colour.stroke_width(4))?;
        }
        plot.legend(&[
            ("Effect, if associated".into(), BLUE),
            ("Estimate, if null and well measured".into(), GREY),
        ])
    })?;
    Ok(Some(Figure {
        svg,
        caption: format!("Effect-size prior: {}.", digest::effect_prior(prior)),
    }))
}

/// The largest effect worth showing.
fn reach(prior: EffectPrior) -> f64 {
    let mode = match prior {
        EffectPrior::NonLocal { tau, nu, k } => {
            (tau * (2.0 * k / (nu + 1.0)).powf(k.recip())).sqrt()
        }
        EffectPrior::Local { variance } => return (-2.0 * TAIL.ln() * variance).sqrt(),
        EffectPrior::MixtureGamma { upper, .. } => return upper,
    };
    let mut effects = (1..100).map(|step| mode * (1.0 + 0.05 * f64::from(step)));
    effects.find(|&effect| prior.density(effect) < TAIL * prior.density(mode)).unwrap_or(6.0 * mode)
}
