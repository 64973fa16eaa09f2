//! The likelihood of the coefficients while the genes' levels stand still.

use crate::evidence::curves::GeneCurves;
use crate::evidence::terms::{self, Sums};
use crate::evidence::{GeneLikelihood, Levels, Prepared};

/// With no more distinct levels than this, genes that share one are added up.
const MAX_CLUSTERS: usize = 32;

/// The most curves in an evaluation that counts as cheap.
const CHEAP_CURVES: usize = 512;

/// The cells that share a level and a pattern, and so act as one curve.
struct Group {
    level: f64,
    pattern: usize,
    cells: std::ops::Range<usize>,
    /// The group's value and slope at the nodes visited so far.
    nodes: Vec<(u32, [f64; 2])>,
}

pub(crate) struct Conditional<'a> {
    prepared: &'a Prepared,
    levels: Levels<'a>,
    /// The groups and their cells, where levels are few.
    grouped: Option<(Vec<Group>, Vec<u32>)>,
}

impl<'a> Conditional<'a> {
    pub(crate) fn new<'d: 'a>(data: &GeneLikelihood<'d>, levels: Levels<'a>) -> Self {
        Self::of(data.prepared, levels)
    }

    pub(super) fn of(prepared: &'a Prepared, levels: Levels<'a>) -> Self {
        let grouped = match (levels, &prepared.by_gene) {
            (Levels::ByGene(levels), Some(table)) if levels.len() == prepared.layout.genes() => {
                group(levels, table)
            }
            _ => None,
        };
        Self { prepared, levels, grouped }
    }

    /// Whether [`total`](Self::total) costs far less than a pass over the genes.
    pub(crate) fn is_cheap(&self) -> bool {
        let Prepared { layout, pooled, .. } = self.prepared;
        let pools = matches!(self.levels, Levels::Shared(_)) || self.grouped.is_some();
        pools && pooled.is_some() && layout.patterns.len() <= CHEAP_CURVES
    }

    /// The log likelihood at the coefficients of `data`, with `shift` added to every level.
    /// `gradient` gets its derivatives: in each coefficient, then in the shift.
    pub(crate) fn total(
        &mut self,
        data: &GeneLikelihood<'_>,
        shift: f64,
        mut gradient: Option<&mut [f64]>,
    ) -> f64 {
        let Prepared { layout, pooled, by_gene, .. } = self.prepared;
        gradient.iter_mut().for_each(|gradient| gradient.fill(0.0));
        let levels = self.levels;
        let eta = |run: usize| levels.of(layout.run_gene[run] as usize) + shift + data.offset(run);
        let (mut total, mut slopes) = (0.0, vec![0.0; layout.patterns.len()]);
        let mut add = |pattern: usize, (value, slope)| {
            total += value;
            slopes[pattern] += slope;
        };
        match (levels, pooled, by_gene, &mut self.grouped) {
            (Levels::Shared(level), Some(curves), ..) => {
                for (pattern, offset) in data.pattern_offsets.iter().enumerate() {
                    add(pattern, curves.at(layout, level + shift + offset).of(pattern));
                }
            }
            (.., Some(GeneCurves { curves, .. }), Some((groups, members))) => {
                for Group { level, pattern, cells, nodes } in groups {
                    let (left, fraction) =
                        curves.locate(*level + shift + data.pattern_offsets[*pattern]);
                    let [left, right] = [left, left + 1].map(|index| {
                        nodes.iter().find(|node| node.0 == index).map(|node| node.1).unwrap_or_else(
                            || {
                                let sums =
                                    curves.sum_at_node(layout, index, &members[cells.clone()]);
                                nodes.push((index, sums));
                                sums
                            },
                        )
                    });
                    add(*pattern, curves.interpolate(fraction, left, right));
                }
            }
            (.., Some(GeneCurves { curves, .. }), None)
                if self.prepared.curves_for_scattered_levels().is_some() =>
            {
                for (run, &pattern) in layout.run_pattern.iter().enumerate() {
                    add(pattern as usize, curves.at(layout, eta(run)).of(curves.cell_of(run)));
                }
            }
            _ => {
                let sums = (gradient.as_deref_mut()).map_or(Sums::None, |gradient| {
                    Sums::Gradient { pattern_slopes: &mut slopes, gradient }
                });
                total = terms::total(layout, eta, data.coefficients(), sums);
            }
        }
        if let Some(gradient) = gradient {
            gradient[layout.coefficients] = layout.patterns.add_gradient(&mut slopes, gradient);
        }
        total
    }
}

/// Sorts each pattern's cells by their gene's level; `None` if there are many levels.
fn group(levels: &[f64], table: &GeneCurves) -> Option<(Vec<Group>, Vec<u32>)> {
    let mut distinct: Vec<f64> = Vec::new();
    let mut cluster_of_gene = vec![0_u8; levels.len()];
    for (cluster, level) in cluster_of_gene.iter_mut().zip(levels) {
        *cluster = distinct.iter().position(|known| known == level).unwrap_or_else(|| {
            distinct.push(*level);
            distinct.len() - 1
        }) as u8;
        if distinct.len() > MAX_CLUSTERS {
            return None;
        }
    }
    let (mut groups, mut members) = (Vec::new(), Vec::with_capacity(table.gene_of_cell.len()));
    let mut lists = vec![Vec::new(); distinct.len()];
    for (pattern, cells) in table.cells_of_pattern.iter().enumerate() {
        for (cell, &gene) in cells.clone().zip(&table.gene_of_cell[cells.clone()]) {
            lists[usize::from(cluster_of_gene[gene as usize])].push(cell as u32);
        }
        for (list, &level) in lists.iter_mut().zip(&distinct).filter(|(list, _)| !list.is_empty()) {
            let cells = members.len()..members.len() + list.len();
            groups.push(Group { level, pattern, cells, nodes: Vec::new() });
            members.append(list);
        }
    }
    Some((groups, members))
}
