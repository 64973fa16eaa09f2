//! The chromosomes laid end to end, followed by the unplaced markers in input order.

use super::axis::Axis;
use super::plot::{FULL_WIDTH, text_width};
use crate::report::text::shortened;
use crate::report::view::View;

/// Chromosomes that come after the numbered ones, and before any other contig.
const NAMED: [&str; 4] = ["X", "Y", "XY", "MT"];

/// How a chromosome's base pairs, or the unplaced markers' indices, map to the axis.
#[derive(Clone, Copy, Default)]
struct Stretch {
    offset: f64,
    scale: f64,
    /// 0 and 1 by turns.
    shade: u8,
}

pub(super) struct Genome<'a> {
    view: View<'a>,
    /// One for each chromosome, and a last one for unplaced markers.
    stretches: Vec<Stretch>,
    pub axis: Axis,
}

/// A marker's stretch, of which `unplaced` is the last, and its coordinate there.
fn locate(view: View, index: usize, unplaced: usize) -> (usize, f64) {
    let at = view.position(index);
    at.map_or((unplaced, (index + 1) as f64), |at| (at.chromosome as usize, at.base_pair.into()))
}

impl<'a> Genome<'a> {
    pub fn new(view: View<'a>) -> Self {
        let names = view.study.positions().map_or(&[][..], |positions| positions.chromosomes());
        let unplaced = names.len();
        let mut ranges = vec![(f64::MAX, f64::MIN, 0_usize); unplaced + 1];
        for marker in &view.findings.markers {
            let (stretch, at) = locate(view, marker.index, unplaced);
            let (low, high, markers) = ranges[stretch];
            ranges[stretch] = (low.min(at), high.max(at), markers + 1);
        }
        let mut order: Vec<_> = (0..=unplaced).filter(|&stretch| ranges[stretch].2 > 0).collect();
        order.sort_by_cached_key(|&stretch| {
            names.get(stretch).map_or((u32::MAX, usize::MAX), |name| {
                let named = NAMED.iter().position(|named| named == name);
                (name.parse().unwrap_or(u32::MAX), named.unwrap_or(NAMED.len()))
            })
        });

        let mut stretches = vec![Stretch::default(); unplaced + 1];
        if let [only] = order[..] {
            let (title, scale) = match names.get(only) {
                Some(name) => {
                    (format!("Position on chromosome {} (Mb)", shortened(name, 40)), 1e-6)
                }
                None => ("Marker, in input order".into(), 1.0),
            };
            stretches[only].scale = scale;
            let mut axis = Axis::linear(title, scale * ranges[only].0, scale * ranges[only].1, 12);
            axis.ticks.retain(|tick| only != unplaced || tick.0.fract() == 0.0);
            return Self { view, stretches, axis };
        }

        let length = |stretch: usize| (ranges[stretch].1 - ranges[stretch].0).max(1.0);
        let placed: f64 = order.iter().filter(|&&at| at != unplaced).map(|&at| length(at)).sum();
        let unplaced_share = ranges[unplaced].2 as f64 / view.findings.markers.len() as f64;
        let gap = (0.12 / order.len() as f64).min(0.006);
        let (mut end, mut centres) = (0.0, Vec::new());
        for (rank, &stretch) in order.iter().enumerate() {
            let width = if stretch == unplaced {
                unplaced_share.max(0.02)
            } else {
                (1.0 - unplaced_share).max(0.1) * length(stretch) / placed
            };
            let (scale, shade) = (width / length(stretch), (rank % 2) as u8);
            let offset = end + 0.5 * gap - scale * ranges[stretch].0;
            stretches[stretch] = Stretch { offset, scale, shade };
            centres.push((end + 0.5 * (gap + width), names.get(stretch).map_or("NA", |name| name)));
            end += gap + width;
        }
        let mut axis = Axis::linear("Chromosome", 0.0, end, 2);
        axis.ticks = ticks_that_fit(&axis, &centres);
        Self { view, stretches, axis }
    }

    /// A marker's place on the axis, and its chromosome's shade.
    pub fn place(&self, index: usize) -> (f64, u8) {
        let (stretch, at) = locate(self.view, index, self.stretches.len() - 1);
        let Stretch { offset, scale, shade } = self.stretches[stretch];
        (offset + scale * at, shade)
    }
}

fn ticks_that_fit(axis: &Axis, centres: &[(f64, &str)]) -> Vec<(f64, String)> {
    let (width, mut free) = (FULL_WIDTH as i32 - 220, -100);
    let fitting = centres.iter().filter_map(|&(centre, name)| {
        let label = shortened(name, 12);
        let (at, half) = (axis.place(centre, 0, width), text_width(&label) / 2);
        let fits = at - half >= free && at + half <= width + 40;
        fits.then(|| {
            free = at + half + 14;
            (centre, label)
        })
    });
    fitting.collect()
}
