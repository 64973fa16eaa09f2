//! Effects gathered into bins, so that fitting costs the same at any number of markers.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::data::Effect;

/// Markers in one unit of work.
const UNIT: usize = 1 << 16;

/// Markers with nearly the same |z| and standard error.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bin {
    /// The root mean square, which keeps the null's likelihood exact.
    pub z: f64,
    pub standard_error: f64,
    pub weight: f64,
}

/// Σ w, Σ w z² and Σ w ln(standard error).
type Sums = [f64; 3];

fn add(totals: &mut Sums, values: Sums) {
    *totals = std::array::from_fn(|k| totals[k] + values[k]);
}

/// The bins, in rising steps of |z|.
pub(super) fn bin(effects: &[Effect], weight: impl Fn(usize) -> f64 + Sync) -> Vec<Bin> {
    // For each step of standard error, a row of steps of z.
    let unit = |(unit, effects): (usize, &[Effect])| {
        let mut rows: BTreeMap<i32, Vec<Sums>> = BTreeMap::new();
        for (marker, effect) in (unit * UNIT..).zip(effects) {
            let (z, ln_error, weight) =
                (effect.z().abs(), effect.standard_error().ln(), weight(marker));
            // Steps of 0.125 up to 8, and of 5% from there.
            let step = if z < 8.0 { 8.0 * z } else { 64.0 + 20.0 * (z / 8.0).ln() } as usize;
            let row = rows.entry((4.0 * ln_error).round() as i32).or_default();
            row.resize(row.len().max(step + 1), [0.0; 3]);
            add(&mut row[step], [weight, weight * z * z, weight * ln_error]);
        }
        rows
    };
    let units: Vec<_> = effects.par_chunks(UNIT).enumerate().map(unit).collect();
    let mut cells = BTreeMap::new();
    for (error_step, row) in units.into_iter().flatten() {
        for (z_step, sums) in row.into_iter().enumerate().filter(|(_, sums)| sums[0] > 0.0) {
            add(cells.entry((z_step, error_step)).or_default(), sums);
        }
    }
    let bin = |[weight, squares, ln_errors]: Sums| Bin {
        z: (squares / weight).sqrt(),
        standard_error: (ln_errors / weight).exp(),
        weight,
    };
    cells.into_values().map(bin).collect()
}
