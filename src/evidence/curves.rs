//! Tabulated evaluation: the log likelihood of a cell of markers, as a curve in their shared η.
//!
//! A curve is a cubic Hermite spline through values and slopes on a grid. Each grid node is
//! computed when first needed, so a run pays only for the levels that it visits.

use std::ops::Range;
use std::sync::OnceLock;

use multiversion::multiversion;

use crate::evidence::Layout;
use crate::evidence::terms;
use crate::math::lanes::{PROBIT_LIMIT, larger, smaller};

/// Curves for cells of runs. The layout must have no dense covariates.
#[derive(Debug)]
pub(super) struct Curves {
    cell_of_run: Vec<u32>,
    cells: usize,
    nodes_per_unit: f64,
    nodes: Vec<OnceLock<Node>>,
}

/// Every cell's value at one η, and its slope over one grid step.
#[derive(Debug)]
struct Node {
    values: Vec<f32>,
    slopes: Vec<f32>,
}

/// A place on the grid.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    left: &'a Node,
    right: &'a Node,
    /// How far from `left` to `right`, between 0 and 1.
    fraction: f64,
    curves: &'a Curves,
}

impl Curves {
    pub(super) fn new(cell_of_run: Vec<u32>, cells: usize) -> Self {
        // Few cells means large ones, which need a finer grid and can afford it.
        let nodes_per_unit = if cells <= 2048 { 32.0 } else { 8.0 };
        let count = (2.0 * f64::from(PROBIT_LIMIT) * nodes_per_unit) as usize + 2;
        let nodes = (0..count).map(|_| OnceLock::new()).collect();
        Self { cell_of_run, cells, nodes_per_unit, nodes }
    }

    #[inline]
    pub(super) fn cell_of(&self, run: usize) -> usize {
        self.cell_of_run[run] as usize
    }

    /// The node to the left of `eta`, and how far `eta` lies towards the next.
    #[inline(always)]
    pub(super) fn locate(&self, eta: f64) -> (u32, f64) {
        let limit = f64::from(PROBIT_LIMIT);
        let place = (smaller(larger(eta, -limit), limit) + limit) * self.nodes_per_unit;
        (place as u32, place - f64::from(place as u32))
    }

    #[inline(always)]
    pub(super) fn at(&self, layout: &Layout, eta: f64) -> Point<'_> {
        let (left, fraction) = self.locate(eta);
        let (left, right) = (self.node(layout, left), self.node(layout, left + 1));
        Point { left, right, fraction, curves: self }
    }

    /// The value and slope at one node, summed over `cells`.
    pub(super) fn sum_at_node(&self, layout: &Layout, index: u32, cells: &[u32]) -> [f64; 2] {
        let Node { values, slopes } = self.node(layout, index);
        cells.iter().fold([0.0; 2], |[value, slope], &cell| {
            [value + f64::from(values[cell as usize]), slope + f64::from(slopes[cell as usize])]
        })
    }

    /// The value, and the derivative in η, between two nodes.
    #[inline(always)]
    pub(super) fn interpolate(&self, fraction: f64, left: [f64; 2], right: [f64; 2]) -> (f64, f64) {
        let (value, slope) = hermite(fraction, [left[0], right[0], left[1], right[1]]);
        (value, slope * self.nodes_per_unit)
    }

    #[inline(always)]
    fn node(&self, layout: &Layout, index: u32) -> &Node {
        self.nodes[index as usize].get_or_init(|| self.compute_node(layout, index))
    }

    fn compute_node(&self, layout: &Layout, index: u32) -> Node {
        let eta = f64::from(index) / self.nodes_per_unit - f64::from(PROBIT_LIMIT);
        let mut sums = vec![(0.0, 0.0); self.cells];
        terms::add_every_run(layout, eta as f32, &self.cell_of_run, &mut sums);
        let (values, slopes) = sums
            .iter()
            .map(|&(value, slope)| (value as f32, (slope / self.nodes_per_unit) as f32))
            .unzip();
        Node { values, slopes }
    }
}

/// The cubic with these values and slopes at 0 and 1: its value and slope at `t`.
#[inline(always)]
fn hermite(t: f64, [left, right, left_slope, right_slope]: [f64; 4]) -> (f64, f64) {
    let rise = right - left;
    let cubic = left_slope + right_slope - 2.0 * rise;
    let square = rise - left_slope - cubic;
    let value = left + t * (left_slope + t * (square + t * cubic));
    (value, left_slope + t * (2.0 * square + 3.0 * t * cubic))
}

impl Point<'_> {
    /// A cell's log likelihood, and its derivative in η.
    #[inline(always)]
    pub(super) fn of(&self, cell: usize) -> (f64, f64) {
        let end = |node: &Node| [node.values[cell].into(), node.slopes[cell].into()];
        self.curves.interpolate(self.fraction, end(self.left), end(self.right))
    }
}

/// Adds the log likelihood of each of `cells` to its gene's total.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_cells(point: Point<'_>, cells: Range<usize>, genes: &[u32], totals: &mut [f64]) {
    const BLOCK: usize = 256;
    let Point { left, right, fraction, .. } = point;
    // The spline is linear in its ends, so one set of weights serves every cell.
    let weights: [f64; 4] = std::array::from_fn(|end| {
        hermite(fraction, std::array::from_fn(|k| f64::from(k == end))).0
    });
    let covers_every_gene = cells.len() == totals.len();
    let mut values = [0.0; BLOCK];
    for start in cells.clone().step_by(BLOCK) {
        let block = start..cells.end.min(start + BLOCK);
        let values = &mut values[..block.len()];
        let (a, b) = (&left.values[block.clone()], &right.values[block.clone()]);
        let (c, d) = (&left.slopes[block.clone()], &right.slopes[block.clone()]);
        for i in 0..values.len() {
            let ends = f64::from(a[i]).mul_add(weights[0], f64::from(b[i]) * weights[1]);
            let bend = c[i].mul_add(weights[2] as f32, d[i] * weights[3] as f32);
            values[i] = ends + f64::from(bend);
        }
        if covers_every_gene {
            let totals = &mut totals[start - cells.start..];
            totals.iter_mut().zip(values).for_each(|(total, value)| *total += *value);
        } else {
            genes[block]
                .iter()
                .zip(values)
                .for_each(|(&gene, value)| totals[gene as usize] += *value);
        }
    }
}

/// One curve for each gene and pattern, with each pattern's cells side by side.
#[derive(Debug)]
pub(super) struct GeneCurves {
    pub curves: Curves,
    pub gene_of_cell: Vec<u32>,
    pub cells_of_pattern: Vec<Range<usize>>,
}

impl GeneCurves {
    pub(super) fn new(layout: &Layout) -> Self {
        let mut runs_of_pattern = vec![Vec::new(); layout.patterns.len()];
        for (run, &pattern) in layout.run_pattern.iter().enumerate() {
            runs_of_pattern[pattern as usize].push(run);
        }
        let mut cell_of_run = vec![0; layout.runs()];
        let (mut gene_of_cell, mut cells_of_pattern) = (Vec::new(), Vec::new());
        for runs in runs_of_pattern {
            let first = gene_of_cell.len();
            // A common pattern gets a cell for every gene, which vectorises.
            if 2 * runs.len() > layout.genes() {
                gene_of_cell.extend(0..layout.genes() as u32);
                runs.iter().for_each(|&run| cell_of_run[run] = first as u32 + layout.run_gene[run]);
            } else {
                for run in runs {
                    cell_of_run[run] = gene_of_cell.len() as u32;
                    gene_of_cell.push(layout.run_gene[run]);
                }
            }
            cells_of_pattern.push(first..gene_of_cell.len());
        }
        Self {
            curves: Curves::new(cell_of_run, gene_of_cell.len()),
            gene_of_cell,
            cells_of_pattern,
        }
    }
}
