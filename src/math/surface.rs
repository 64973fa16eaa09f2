//! Chebyshev interpolation of a costly function of two variables, on the unit tiles where it pays.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::f64::consts::PI;

use rayon::prelude::*;

/// Nodes along each axis of a tile.
const X_NODES: usize = 12;
const Y_NODES: usize = 8;

/// The most points looked at to find the crowded tiles.
const SAMPLE: usize = 100_000;

/// Tiles lie within this distance of the most crowded one, which bounds the index.
const REACH: i64 = 256;

/// A tile is kept if its highest coefficients are below this.
const TOLERANCE: f64 = 5e-8;

/// A function, tabulated where points are crowded and it proves smooth.
pub(crate) struct Surface {
    corner: [f64; 2],
    shape: [usize; 2],
    tiles: Vec<Option<Box<Tile>>>,
}

impl Surface {
    /// Tabulates `function` on each tile that holds more of the items' places than it has nodes.
    pub(crate) fn covering<Item>(
        items: &[Item],
        place: impl Fn(&Item) -> [f64; 2],
        function: impl Fn([f64; 2]) -> f64 + Sync,
    ) -> Self {
        // An irregular stride, so that a pattern in the input hides no tile.
        let stride = items.len() / SAMPLE + 1;
        let mut crowds = BTreeMap::<[i64; 2], usize>::new();
        for (index, run) in items.chunks(stride).enumerate() {
            let item = &run[index % 1009 % run.len()];
            *crowds.entry(place(item).map(|x| x.floor() as i64)).or_default() += stride;
        }
        let centre = crowds.iter().max_by_key(|(_, crowd)| **crowd).map_or([0; 2], |(key, _)| *key);
        crowds.retain(|key, crowd| {
            *crowd > X_NODES * Y_NODES
                && (0..2).all(|axis| (key[axis] - centre[axis]).abs() < REACH)
        });

        let along = |axis: usize| crowds.keys().map(move |key| key[axis]);
        let corner: [i64; 2] = from_fn(|axis| along(axis).min().unwrap_or(0));
        let shape: [usize; 2] =
            from_fn(|axis| along(axis).max().map_or(0, |last| (last - corner[axis] + 1) as usize));
        let fit = |index: usize| {
            let key =
                [corner[0] + (index / shape[1]) as i64, corner[1] + (index % shape[1]) as i64];
            crowds.get(&key).and_then(|_| Tile::fit(key.map(|x| x as f64), &function)).map(Box::new)
        };
        let tiles = (0..shape[0] * shape[1]).into_par_iter().map(fit).collect();
        Self { corner: corner.map(|x| x as f64), shape, tiles }
    }

    /// The function's value, if a tile covers `place`.
    pub(crate) fn at(&self, place: [f64; 2]) -> Option<f64> {
        let [x, y] = [place[0] - self.corner[0], place[1] - self.corner[1]];
        let (row, column) = (x as usize, y as usize);
        if x < 0.0 || y < 0.0 || row >= self.shape[0] || column >= self.shape[1] {
            return None;
        }
        let tile = self.tiles[row * self.shape[1] + column].as_ref()?;
        Some(tile.at(x - row as f64, y - column as f64))
    }
}

/// The Chebyshev coefficients of a function on a unit square.
struct Tile([[f64; Y_NODES]; X_NODES]);

impl Tile {
    fn fit(corner: [f64; 2], function: impl Fn([f64; 2]) -> f64) -> Option<Self> {
        let rows = nodes::<X_NODES>().map(|x| {
            coefficients(nodes::<Y_NODES>().map(|y| function([corner[0] + x, corner[1] + y])))
        });
        let columns: [_; Y_NODES] = from_fn(|j| coefficients(rows.map(|row| row[j])));
        let tile = Self(from_fn(|i| columns.map(|column| column[i])));

        let tolerance = TOLERANCE + 1e-13 * tile.0[0][0].abs();
        let highest_in_x = tile.0[X_NODES - 2..].iter().flatten();
        let highest_in_y = &columns[Y_NODES - 1];
        highest_in_x.chain(highest_in_y).all(|term| term.abs() < tolerance).then_some(tile)
    }

    fn at(&self, x: f64, y: f64) -> f64 {
        let mut sums = [0.0; Y_NODES];
        for (row, weight) in self.0.iter().zip(polynomials::<X_NODES>(x)) {
            sums.iter_mut().zip(row).for_each(|(sum, term)| *sum += weight * term);
        }
        sums.iter().zip(polynomials::<Y_NODES>(y)).map(|(sum, weight)| sum * weight).sum()
    }
}

/// The Chebyshev nodes of the unit interval.
fn nodes<const N: usize>() -> [f64; N] {
    from_fn(|node| 0.5 + 0.5 * (PI * (node as f64 + 0.5) / N as f64).cos())
}

/// The first Chebyshev polynomials of the unit interval, at `x`.
fn polynomials<const N: usize>(x: f64) -> [f64; N] {
    let mut values = [1.0; N];
    values[1] = 2.0 * x - 1.0;
    for degree in 2..N {
        values[degree] = 2.0 * values[degree / 2] * values[degree.div_ceil(2)] - values[degree % 2];
    }
    values
}

/// The coefficients of the polynomial that takes `values` at the nodes.
fn coefficients<const N: usize>(values: [f64; N]) -> [f64; N] {
    let mut sums = [0.0; N];
    for (node, value) in nodes::<N>().into_iter().zip(values) {
        let terms = sums.iter_mut().zip(polynomials::<N>(node));
        terms.for_each(|(sum, polynomial)| *sum += 2.0 / N as f64 * value * polynomial);
    }
    sums[0] *= 0.5;
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_covers_only_crowded_tiles_on_which_the_function_is_smooth() {
        let function = |[x, y]: [f64; 2]| (x - 2.5).abs() + (x + 0.3 * y).sin();
        let (smooth, kinked, lonely) = ([-0.7, 3.2], [2.1, 3.2], [0.5, 3.2]);
        let places = [vec![smooth; 200], vec![kinked; 200], vec![lonely]].concat();
        let surface = Surface::covering(&places, |place| *place, function);
        assert!((surface.at(smooth).unwrap() - function(smooth)).abs() < 1e-10);
        for place in [kinked, lonely, [-1.5, 3.2], [-0.7, 4.0]] {
            assert_eq!(surface.at(place), None);
        }
    }
}
