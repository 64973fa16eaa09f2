//! The trapezoid rule in log space, for smooth integrands that vanish at both ends of a window.
//!
//! On such integrands the rule's error falls exponentially. Where the logarithm has the second
//! difference d and lies h below its top, the relative error is about exp(−h − 2π²/d). That is
//! exact for a normal density and cautious for doubly exponential walls, and it sets the step.

use std::f64::consts::PI;

use super::exp::exp_in_place;

/// An integrand is neglected where its logarithm is this far below the top.
pub(crate) const DEPTH: f64 = 21.0;

/// The step is refined until the estimated relative error is below exp(−this). The estimate can be
/// 50 times too low on skewed integrands.
const PRECISION: f64 = 22.0;

/// Node counts are multiples of this, so that vector loops have no remainder.
const BLOCK: usize = 8;

/// The most nodes spent on a pass that may only serve to find the integrand's bulk.
const SEARCH_NODES: usize = 40;

/// Enough passes to narrow any window to neighbouring floats.
const MAX_PASSES: usize = 60;

/// ln ∫ exp(f) over `window`, with nodes at most `max_step` apart.
///
/// `ln_integrand` replaces each node by f there. It may have several modes, and the window may
/// be far wider than they are.
pub(crate) fn ln_integral(
    window: [f64; 2],
    max_step: f64,
    mut ln_integrand: impl FnMut(&mut [f64]),
) -> f64 {
    let [mut start, mut end] = window;
    let mut wanted_step = max_step;
    let mut most_nodes = SEARCH_NODES;
    let mut values = Vec::with_capacity(2 * SEARCH_NODES);
    let mut top = f64::MIN;
    for _ in 0..MAX_PASSES {
        let cells = ((end - start) / wanted_step) as usize;
        let count = (cells.min(most_nodes - 2) + 2).next_multiple_of(BLOCK).max(2 * BLOCK);
        let step = (end - start) / (count - 1) as f64;
        values.clear();
        values.extend((0..count as i32).map(|node| start + f64::from(node) * step));
        ln_integrand(&mut values);

        let survey = Survey::of(&values);
        top = survey.top;
        if survey.coarseness <= 1.0 && step <= max_step {
            values.iter_mut().for_each(|value| *value -= top);
            exp_in_place(&mut values);
            return top + (values.iter().sum::<f64>() * step).ln();
        }
        let [first, last] = survey.bulk;
        if top.abs() > 1e12 && 2 * (last - first) > count {
            // Rounding hides the peak's shape, and its width is nothing beside its height.
            break;
        }
        (start, end) = (start + first as f64 * step, start + last as f64 * step);
        wanted_step = max_step.min(0.9 * step / survey.coarseness.sqrt());
        most_nodes = (4 * (last - first)).max(SEARCH_NODES);
    }
    top
}

/// What one pass shows of the integrand.
struct Survey {
    top: f64,
    /// The nodes just outside the part that matters.
    bulk: [usize; 2],
    /// The square of the step over the step needed.
    coarseness: f64,
}

impl Survey {
    fn of(values: &[f64]) -> Self {
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        let top = values.iter().copied().fold(f64::MIN, larger);
        let floor = top - DEPTH - 1e-11 * top.abs();
        let end = values.len() - 1;
        // A peak can hide beside any node that is above its neighbours.
        let matters = |&node: &usize| {
            let here = values[node];
            let [before, after] = [node.saturating_sub(1), end.min(node + 1)].map(|n| values[n]);
            let is_peak = here >= before.max(after) && here > before.min(after);
            let is_end = node == 0 || node == end;
            here >= floor || is_peak && (is_end || here + (2.0 * here - before - after) >= floor)
        };
        let first = (0..=end).find(matters).unwrap_or(0);
        let last = (0..=end).rfind(matters).unwrap_or(end);
        let worst = values
            .windows(3)
            .map(|near| (2.0 * near[1] - near[0] - near[2]).abs() * (near[1] - top + PRECISION))
            .fold(0.0, larger);
        let is_cut_off = values[0].max(values[end]) == top && last - first < 2;
        Self {
            top,
            bulk: [first.saturating_sub(1), end.min(last + 1)],
            coarseness: if is_cut_off { f64::MAX } else { worst / (2.0 * PI * PI) },
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::math::{log_space::ln_add, normal};

    fn integrate(window: [f64; 2], f: impl Fn(f64) -> f64) -> f64 {
        ln_integral(window, 1.0, |nodes| nodes.iter_mut().for_each(|x| *x = f(*x)))
    }

    #[test]
    fn it_finds_a_narrow_peak_anywhere_in_a_wide_window() {
        for centre in [-999.9, -3.3, 0.0, 999.9] {
            let found = integrate([-1e3, 1e3], |x| normal::ln_pdf((x - centre) * 1e4));
            assert_abs_diff_eq!(found, -f64::ln(1e4), epsilon = 1e-7);
        }
    }

    #[test]
    fn it_adds_modes_of_different_widths() {
        let f = |x: f64| ln_add(normal::ln_pdf(x), normal::ln_pdf((x - 30.0) * 4.0));
        assert_abs_diff_eq!(integrate([-20.0, 50.0], f), f64::ln(1.25), epsilon = 1e-7);
    }

    #[test]
    fn it_gives_the_gamma_function() {
        for shape in [0.05, 1.0, 7.5, 3000.0] {
            let found = integrate([-600.0, 20.0], |x| shape * x - x.exp());
            assert_abs_diff_eq!(found, libm::lgamma(shape), epsilon = 1e-7);
        }
    }
}
