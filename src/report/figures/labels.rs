//! Names in a row above a plot, each tied to its point.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::plot::{Drawn, GREY, INK, Plot, Point, text_width};

/// The room that the row needs above the axes.
pub(super) const HEIGHT: i32 = 104;
const GAP: i32 = 16;

/// Points closer than this across the plot could not be told apart by their lines.
const APART: i32 = 8;

/// Draws as many of `labels` as fit, from the first, with the `data` over their lines.
pub(super) fn draw<'a>(
    plot: &Plot,
    labels: impl Iterator<Item = (Point, &'a str)>,
    data: impl FnOnce() -> Drawn,
) -> Drawn {
    let ((left, top), (right, _)) = plot.frame.corners();
    let mut room = (right - left) * 8 / 10;
    let mut kept: Vec<(Point, &str, i32)> = Vec::new();
    for (point, text) in labels {
        let width = text_width(text) + GAP;
        if kept.iter().all(|(other, ..)| (other.0 - point.0).abs() >= APART) {
            room -= width;
            kept.extend((room >= 0).then_some((point, text, width)));
        }
    }
    kept.sort_by_key(|label| label.0);
    let wanted: Vec<_> = kept.iter().map(|&((x, _), _, width)| (x, width)).collect();
    for (&((x, y), text, _), centre) in kept.iter().zip(spread(&wanted, left - 40, right + 40)) {
        let leader = [(x, y - 11), (x, top - 14), (centre, top - 66)];
        plot.line(leader, GREY.mix(0.6).stroke_width(2))?;
        plot.text(text, (centre, top - 84), HPos::Center, INK)?;
    }
    data()?;
    kept.iter().try_for_each(|&(point, ..)| plot.circle(point, 9, INK.stroke_width(2)))
}

/// The centres nearest to those wanted at which boxes of these widths keep apart and in order.
///
/// With the widths to its left taken from each centre, this is isotonic regression.
fn spread(wanted: &[(i32, i32)], left: i32, right: i32) -> Vec<i32> {
    let (mut offsets, mut total) = (Vec::new(), 0);
    let mut pools: Vec<(i32, i32)> = Vec::new();
    for &(centre, width) in wanted {
        let offset = total + width / 2;
        let (mut sum, mut size) = (centre - offset, 1);
        while let Some(earlier) = pools.pop_if(|pool| pool.0 / pool.1 > sum / size) {
            (sum, size) = (sum + earlier.0, size + earlier.1);
        }
        pools.push((sum, size));
        offsets.push(offset);
        total += width;
    }
    let starts = pools.iter().flat_map(|&(sum, size)| (0..size).map(move |_| sum / size));
    starts.zip(offsets).map(|(start, offset)| start.min(right - total).max(left) + offset).collect()
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn labels_move_only_as_far_as_they_must() {
        assert_eq!(spread(&[(100, 20), (100, 20), (500, 40)], 0, 1000), [90, 110, 500]);
        assert_eq!(spread(&[(0, 20), (5, 20), (1000, 40)], 0, 1000), [10, 30, 980]);
    }
}
