//! Each chain's draws.

use plotters::style::{Color, RGBColor};

use super::Figure;
use super::axis::Axis;
use super::plot::{BLUE, Drawn, Frame, VERMILION};
use crate::posterior::{Mixing, Trace};
use crate::report::number::rounded;
use crate::report::text::shortened;
use crate::report::view::View;

/// The most quantities drawn.
const PANELS: usize = 9;
/// The most draws of a chain that are drawn.
const POINTS: usize = 300;
const CHAINS: [RGBColor; 6] = [
    BLUE,
    VERMILION,
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
];

pub(super) fn draw(view: View) -> Drawn<Vec<Figure>> {
    let Some(posterior) = &view.findings.posterior else { return Ok(Vec::new()) };
    let mut checked: Vec<_> = posterior.diagnostics.quantities.iter().collect();
    if checked.len() > PANELS {
        let covariates = checked.len().saturating_sub(posterior.coefficients.len());
        checked[covariates..].sort_by(|a, b| b.rhat.total_cmp(&a.rhat));
    }
    let with_trace = checked.into_iter().take(PANELS).filter_map(|mixing| {
        Some(panel(posterior.traces.iter().find(|trace| trace.name == mixing.name)?, mixing))
    });
    with_trace.collect()
}

fn panel(trace: &Trace, mixing: &Mixing) -> Drawn<Figure> {
    let draws = trace.chains.first().map_or(0, Vec::len).max(1);
    let thin = |chain: &Vec<f64>| -> Vec<_> {
        let numbered = chain.iter().enumerate().step_by(draws.div_ceil(POINTS));
        numbered.map(|(draw, &value)| ((draw + 1) as f64, value)).collect()
    };
    let chains: Vec<_> = trace.chains.iter().take(CHAINS.len()).map(thin).collect();
    let mut x = Axis::linear("", 0.0, draws as f64, 5);
    x.ticks.retain(|tick| tick.0.fract() == 0.0);
    let y = Axis::around("", chains.iter().flatten().map(|point| point.1), 5);
    let frame = Frame::new((704, 300), x, y);
    let svg = Frame { left: frame.left.max(130), ..frame }.draw(|plot| {
        let mut lines = chains.into_iter().zip(CHAINS);
        lines.try_for_each(|(chain, colour)| plot.curve(chain, colour.mix(0.65).stroke_width(2)))
    })?;
    let (name, rhat, ess) = (shortened(&trace.name, 44), mixing.rhat, mixing.ess);
    let caption = format!("{name}: R-hat {}, ESS {}", rounded(rhat, 4), rounded(ess, 3));
    Ok(Figure { svg, caption })
}
