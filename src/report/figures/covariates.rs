//! The covariates' effects with their credible intervals.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::Figure;
use super::axis::Axis;
use super::plot::{BLUE, Drawn, FULL_WIDTH, Frame, GREY, INK, PALE};
use crate::posterior::Estimate;
use crate::report::number::rounded;
use crate::report::text::shortened;
use crate::report::view::View;

/// The most covariates drawn.
const ROWS: usize = 40;
/// The room for the figures beside each row.
const RIGHT: i32 = 400;

pub(super) fn draw(view: View) -> Drawn<Option<Figure>> {
    let all = view.findings.posterior.as_ref().map_or(&[][..], |found| &found.coefficients);
    if all.is_empty() {
        return Ok(None);
    }
    let mut shown: Vec<_> = all.iter().collect();
    let mut caption = format!(
        "Effect of each covariate on the prior probability of association: posterior mean and {}% \
         credible interval, blue where that excludes 0. A class is compared with the commonest \
         one, and a continuous covariate is in standard deviations.",
        rounded(100.0 * view.findings.choices.settings.sampler.credible_mass, 6)
    );
    if all.len() > ROWS {
        let clarity = |at: Estimate| at.mean.abs() / (at.upper - at.lower);
        shown.sort_by(|a, b| clarity(b.estimate).total_cmp(&clarity(a.estimate)));
        shown.truncate(ROWS);
        caption += &format!(" These are the {ROWS} clearest of {}.", all.len());
    }

    let ends = shown.iter().flat_map(|row| [row.estimate.lower, row.estimate.upper]);
    let x = Axis::around("Effect on the probit scale", ends.chain([0.0]), 9);
    let heights = (0..shown.len()).map(|row| -(row as f64));
    let ticks = heights.clone().zip(&shown).map(|(y, row)| (y, shortened(&row.name, 44))).collect();
    let y = Axis { ticks, ..Axis::linear("", 0.5 - shown.len() as f64, 0.5, 2) };
    let frame = Frame::new((FULL_WIDTH, 120 + 48 * shown.len() as u32), x, y);
    let frame = Frame { right: RIGHT, ..frame };
    let svg = frame.draw(|plot| {
        plot.curve([(0.0, frame.y.low), (0.0, frame.y.high)], GREY.stroke_width(2))?;
        heights.zip(shown).try_for_each(|(y, row)| {
            let Estimate { mean, lower, upper, .. } = row.estimate;
            let colour = if lower > 0.0 || upper < 0.0 { BLUE } else { GREY };
            plot.curve([(frame.x.low, y), (frame.x.high, y)], PALE.stroke_width(1))?;
            plot.curve([(lower, y), (upper, y)], colour.stroke_width(5))?;
            plot.circle(frame.point(mean, y), 9, colour.filled())?;
            let (edge, level) = frame.point(frame.x.high, y);
            let figures = format!("{mean:.2} ({lower:.2} to {upper:.2})").replace('-', "−");
            plot.text(&figures, (edge + 24, level), HPos::Left, INK)
        })
    })?;
    Ok(Some(Figure { svg, caption }))
}
