//! A study joined to its findings: what every output says of a marker, a gene or a locus.

use std::borrow::Cow;

use rayon::prelude::*;

use super::WriteError;
use crate::analysis::{Findings, Locus, MarkerResult};
use crate::data::{Counts, Position, Statistics, Study};
use crate::posterior::GeneSummary;

#[derive(Debug, Clone, Copy)]
pub(super) struct View<'a> {
    pub study: &'a Study,
    pub findings: &'a Findings,
}

/// A gene, or a window outside genes.
pub(super) struct Group<'a> {
    pub summary: &'a GeneSummary,
    /// Its strongest marker.
    pub lead: &'a MarkerResult,
    pub selected: usize,
    best_ln_bf: f64,
    /// Its first and last markers.
    ends: Option<(Position, Position)>,
}

/// A chromosome with a first and last base pair.
pub(super) type Span<'a> = (&'a str, u32, u32);

impl<'a> View<'a> {
    pub fn check(self) -> Result<(), WriteError> {
        let Findings { markers, genes, .. } = self.findings;
        let is_stray = |marker: &&MarkerResult| {
            marker.index >= self.study.markers() || marker.gene >= genes.len()
        };
        let stray = markers.par_iter().find_first(is_stray);
        stray.map_or(Ok(()), |marker| Err(WriteError::Mismatch { index: marker.index }))
    }

    /// A marker's id; failing that its position, or its number from 1.
    pub fn id(self, index: usize) -> Cow<'a, str> {
        let given = self.study.ids().and_then(|ids| ids.get(index)).filter(|id| !id.is_empty());
        given.map(Cow::from).unwrap_or_else(|| match self.place(index) {
            Some((chromosome, base_pair)) => format!("{chromosome}:{base_pair}").into(),
            None => (index + 1).to_string().into(),
        })
    }

    pub fn position(self, index: usize) -> Option<Position> {
        self.study.positions()?.get(index)
    }

    pub fn place(self, index: usize) -> Option<(&'a str, u32)> {
        place(self.study, index)
    }

    /// A marker's gene, which is never a window.
    pub fn gene(self, index: usize) -> Option<&'a str> {
        self.study.genes()?.get(index)
    }

    /// Whether a marker is grouped by `gene` or by `window`.
    pub fn group_kind(self, index: usize) -> Option<&'static str> {
        self.gene(index).map(|_| "gene").or_else(|| self.position(index).map(|_| "window"))
    }

    pub fn allele(self, index: usize) -> Option<&'a str> {
        self.study.alleles()?.get(index)
    }

    /// A marker's table, as the analysis coded it.
    pub fn counts(self, index: usize) -> Option<Counts> {
        let coding = self.findings.choices.settings.coding;
        match self.study.statistics() {
            Statistics::GenotypeCounts(markers) => Some(markers.get(index)?.coded(coding)),
            Statistics::Counts(tables) => tables.get(index).copied(),
            _ => None,
        }
    }

    pub fn has_counts(self) -> bool {
        self.counts(0).is_some()
    }

    /// The effect as reported, or else the estimate or log odds ratio. A bare z-score is none.
    pub fn effect(self, index: usize) -> Option<f64> {
        let reported = self.study.reported_effects().and_then(|effects| *effects.get(index)?);
        reported.or_else(|| match self.study.statistics() {
            Statistics::Effects(effects) => {
                let effect = effects.get(index)?;
                (effect.standard_error() != 1.0).then(|| effect.estimate())
            }
            _ => self.counts(index).map(ln_odds_ratio),
        })
    }

    pub fn is_selected(self, marker: &MarkerResult) -> bool {
        marker.q_value <= self.findings.choices.settings.fdr
    }

    pub fn selected(self) -> usize {
        self.findings.loci.iter().map(|locus| locus.markers.len()).sum()
    }

    /// Every gene and window, in the order of [`Findings::top_genes`].
    pub fn ranked_groups(self) -> Vec<Group<'a>> {
        let mut groups: Vec<Option<Group>> = self.findings.genes.iter().map(|_| None).collect();
        for marker in &self.findings.markers {
            let group = groups[marker.gene].get_or_insert_with(|| Group {
                summary: &self.findings.genes[marker.gene],
                lead: marker,
                selected: 0,
                best_ln_bf: marker.ln_bf,
                ends: None,
            });
            group.lead = std::cmp::min_by(group.lead, marker, |a, b| a.by_strength(b));
            group.selected += usize::from(self.is_selected(marker));
            group.best_ln_bf = group.best_ln_bf.max(marker.ln_bf);
            if let Some(at) = self.position(marker.index) {
                let (first, last) = group.ends.unwrap_or((at, at));
                group.ends = Some((first.min(at), last.max(at)));
            }
        }
        let mut groups: Vec<_> = groups.into_iter().flatten().collect();
        groups.par_sort_by(|a, b| {
            let by_probability =
                b.summary.holds_association.total_cmp(&a.summary.holds_association);
            by_probability.then(b.best_ln_bf.total_cmp(&a.best_ln_bf))
        });
        groups
    }

    /// Where a group's markers lie, if they are on one chromosome.
    pub fn group_span(self, group: &Group) -> Option<Span<'a>> {
        let (first, last) = group.ends.filter(|(a, b)| a.chromosome == b.chromosome)?;
        let chromosome = &self.study.positions()?.chromosomes()[first.chromosome as usize];
        Some((chromosome, first.base_pair, last.base_pair))
    }

    pub fn locus_span(self, locus: &Locus) -> Option<Span<'a>> {
        let (chromosome, start) = self.place(*locus.markers.first()?)?;
        Some((chromosome, start, self.place(*locus.markers.last()?)?.1))
    }

    /// The strongest marker of each gene in a locus, strongest first.
    fn gene_leads(self, locus: &Locus) -> impl Iterator<Item = usize> {
        let in_genes = locus.markers.iter().filter(|&&index| self.gene(index).is_some());
        let mut markers: Vec<_> = in_genes.filter_map(|&j| self.findings.marker(j)).collect();
        markers.sort_by(|a, b| a.gene.cmp(&b.gene).then(a.by_strength(b)));
        markers.dedup_by_key(|marker| marker.gene);
        markers.sort_by(|a, b| a.by_strength(b));
        markers.into_iter().map(|marker| marker.index)
    }

    pub fn locus_genes(self, locus: &Locus) -> Vec<&'a str> {
        self.gene_leads(locus).filter_map(|index| self.gene(index)).collect()
    }

    /// The best gene near the lead marker. One at the far end of a long locus would mislead.
    pub fn locus_gene(self, locus: &Locus) -> Option<&'a str> {
        let base_pair = |index| self.position(index).map_or(0, |at| at.base_pair);
        let (lead, near) = (base_pair(locus.lead.index), self.findings.choices.settings.locus_gap);
        self.gene(self.gene_leads(locus).find(|&index| base_pair(index).abs_diff(lead) <= near)?)
    }
}

/// A marker's chromosome and base pair.
pub(super) fn place(study: &Study, index: usize) -> Option<(&str, u32)> {
    let positions = study.positions()?;
    let at = positions.get(index)?;
    Some((&positions.chromosomes()[at.chromosome as usize], at.base_pair))
}

/// With Haldane's half added to each cell where one is empty.
fn ln_odds_ratio(table: Counts) -> f64 {
    let cells = [
        table.case_count(),
        table.case_total() - table.case_count(),
        table.control_count(),
        table.control_total() - table.control_count(),
    ];
    let [a, b, c, d] = cells.map(|n| f64::from(n) + if cells.contains(&0) { 0.5 } else { 0.0 });
    (a * d / (b * c)).ln()
}
