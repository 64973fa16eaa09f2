//! The p-values against those expected by chance.

use std::f64::consts::{LN_10, LOG10_E};

use plotters::style::Color;
use rayon::prelude::*;

use super::Figure;
use super::axis::Axis;
use super::dots::Dots;
use super::plot::{BLUE, Drawn, Frame, GREY, HALF_WIDTH, LEGEND, VERMILION};
use crate::analysis::{MarkerResult, regular_z_scores};
use crate::data::Statistics;
use crate::math::normal::{ln_p_from_z, z_from_ln_p};
use crate::report::number::counted;
use crate::report::view::View;

/// The step in −log₁₀ of the rank between the points drawn, which is under a pixel.
const STEP: f64 = 0.002;

pub(super) fn draw(view: View) -> Drawn<Option<Figure>> {
    let choices = &view.findings.choices;
    let mut sizes = sizes(view);
    let (Some(lambda), markers @ 1..) = (choices.genomic_inflation, sizes.len()) else {
        return Ok(None);
    };
    // The bits of positive floats sort as their values do.
    sizes.par_sort_unstable_by_key(|size| std::cmp::Reverse(size.to_bits()));
    let height = |z: f64| -LOG10_E * ln_p_from_z(z);
    let expected = |rank: usize| (markers as f64 / (rank as f64 + 0.5)).log10();
    let null = |x: f64| height(z_from_ln_p(-LN_10 * x) * choices.inflation.sqrt());

    let reach = expected(0);
    let x = Axis::linear("Expected −log₁₀ p", 0.0, 1.04 * reach, 7);
    let largest = height(sizes[0].into()).max(null(reach)).max(reach);
    let y = Axis::of_evidence("Observed −log₁₀ p", 0.0, largest);
    let frame = Frame { top: LEGEND, ..Frame::new((HALF_WIDTH, 840), x, y) };
    let dots = Dots::new(&frame);
    let next = |&rank: &usize| Some(rank + 1 + (rank as f64 * STEP * LN_10) as usize);
    for rank in std::iter::successors(Some(0), next).take_while(|&rank| rank < markers) {
        dots.add(expected(rank), height(sizes[rank].into()), 0);
    }
    let svg = frame.draw(|plot| {
        let along = (0..=16).map(|step| reach * f64::from(step) / 16.0);
        let mut legend = vec![(format!("Observed, λ = {lambda:.3}"), BLUE)];
        dots.draw(plot, &[(BLUE, 5)])?;
        if choices.inflation != 1.0 {
            plot.curve(along.map(|x| (x, null(x))), VERMILION.stroke_width(3))?;
            legend.push((format!("Null, inflated by {:.3}", choices.inflation), VERMILION));
        }
        plot.curve([(0.0, 0.0), (reach, reach)], GREY.stroke_width(3))?;
        legend.push(("Null".into(), GREY));
        plot.legend(&legend)
    })?;
    let caption = format!(
        "QQ plot of {}{}, before any correction. λ is the genomic-control factor.{}",
        counted(markers, "marker", "markers"),
        if markers < view.findings.markers.len() { " whose tables are not sparse" } else { "" },
        frame.y.caveat()
    );
    Ok(Some(Figure { svg, caption }))
}

/// |z| of the markers that λ is taken over.
fn sizes(view: View) -> Vec<f32> {
    let (markers, size) = (&view.findings.markers, |z: f64| z.abs() as f32);
    if let Statistics::Effects(effects) = view.study.statistics() {
        return markers.par_iter().map(|marker| size(effects[marker.index].z())).collect();
    }
    let of_tables = |markers: &[MarkerResult]| {
        let tables = markers.iter().filter_map(|marker| view.counts(marker.index));
        regular_z_scores(tables, view.findings.choices.settings.likelihood).into_iter().map(size)
    };
    markers.par_chunks(1 << 14).flat_map_iter(of_tables).collect()
}
