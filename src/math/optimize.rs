//! Maximisation without derivatives.

/// The peak of a function that has only one between `low` and `high`, by golden section, to a
/// millionth of that range. Ties go to the lower side.
pub(crate) fn maximize_between(mut low: f64, mut high: f64, mut f: impl FnMut(f64) -> f64) -> f64 {
    const INNER: f64 = 0.618_033_988_749_894_9;
    let mut probe = |x| (x, f(x));
    let mut left = probe(high - INNER * (high - low));
    let mut right = probe(low + INNER * (high - low));
    for _ in 0..28 {
        if left.1 >= right.1 {
            (high, right) = (right.0, left);
            left = probe(high - INNER * (high - low));
        } else {
            (low, left) = (left.0, right);
            right = probe(low + INNER * (high - low));
        }
    }
    0.5 * (low + high)
}

/// A local maximum of `f` near `start`, with its value, by the Nelder–Mead simplex method.
///
/// `steps` gives the first simplex's edge along each axis. The search ends when the simplex's
/// values agree within `tolerance`.
pub(crate) fn maximize(
    start: &[f64],
    steps: &[f64],
    tolerance: f64,
    mut f: impl FnMut(&[f64]) -> f64,
) -> (Vec<f64>, f64) {
    let mut probe = |point: Vec<f64>| {
        let value = f(&point);
        (point, if value.is_nan() { f64::NEG_INFINITY } else { value })
    };
    let between = |from: &[f64], to: &[f64], share: f64| -> Vec<f64> {
        from.iter().zip(to).map(|(from, to)| from + share * (to - from)).collect()
    };
    let size = start.len();
    let corner = |axis: usize| {
        (0..size).map(|k| start[k] + if k == axis { steps[k] } else { 0.0 }).collect()
    };
    let mut simplex: Vec<_> = (0..=size).map(|axis| probe(corner(axis))).collect();
    for _ in 0..200 * size {
        simplex.sort_by(|a, b| b.1.total_cmp(&a.1));
        if simplex[0].1 - simplex[size].1 < tolerance {
            break;
        }
        let (better, worst) = (&simplex[..size], &simplex[size]);
        let centre: Vec<_> = (0..size)
            .map(|k| better.iter().map(|corner| corner.0[k]).sum::<f64>() / size as f64)
            .collect();
        let mut next = probe(between(&worst.0, &centre, 2.0));
        if next.1 > better[0].1 {
            let further = probe(between(&worst.0, &centre, 3.0));
            next = if further.1 > next.1 { further } else { next };
        } else if next.1 <= better[size - 1].1 {
            next = probe(between(&worst.0, &centre, if next.1 > worst.1 { 1.5 } else { 0.5 }));
        }
        if next.1 > worst.1 {
            simplex[size] = next;
        } else {
            for corner in 1..=size {
                simplex[corner] = probe(between(&simplex[0].0, &simplex[corner].0, 0.5));
            }
        }
    }
    simplex.sort_by(|a, b| b.1.total_cmp(&a.1));
    simplex.swap_remove(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn golden_section_finds_inner_and_boundary_peaks() {
        assert!((maximize_between(-5.0, 5.0, |x| -(x - 1.3).powi(2)) - 1.3).abs() < 1e-4);
        assert!((maximize_between(-5.0, 5.0, |x| x) - 5.0).abs() < 1e-4);
    }

    #[test]
    fn the_simplex_follows_a_curved_ridge() {
        let ridge = |p: &[f64]| -(1.0 - p[0]).powi(2) - 100.0 * (p[1] - p[0] * p[0]).powi(2);
        let (peak, _) = maximize(&[-1.2, 1.0], &[0.5, 0.5], 1e-12, ridge);
        assert!((peak[0] - 1.0).abs() < 1e-4 && (peak[1] - 1.0).abs() < 1e-4);
    }
}
