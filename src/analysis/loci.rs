use crate::analysis::grouping::UNPLACED;
use crate::analysis::{Analysis, MarkerResult};
use crate::data::Study;
use crate::error::Result;
use crate::posterior::{GeneSummary, q_values};

/// Selected markers that lie close together, and so may share one cause.
///
/// Markers without a position are grouped by gene, and with no gene either, stand alone.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Locus {
    /// The strongest marker.
    pub lead: MarkerResult,
    /// Each marker's place in the study, in genome order.
    pub markers: Vec<usize>,
    /// The markers' genes and windows, as places in [`Findings::genes`](super::Findings::genes).
    pub genes: Vec<usize>,
    /// The expected share of false loci among this one and the stronger ones, from their leads' PPAs.
    ///
    /// The markers' false discovery rate does not carry over to loci: the many sure markers of one
    /// large locus leave room for doubtful ones elsewhere.
    pub q_value: f64,
}

pub(super) fn find(
    study: &Study,
    markers: &[MarkerResult],
    genes: &[GeneSummary],
    analysis: &Analysis,
) -> Result<Vec<Locus>> {
    let position = |marker: &MarkerResult| study.positions()?.get(marker.index);
    let mut selected: Vec<_> =
        markers.iter().filter(|marker| marker.q_value <= analysis.fdr).collect();
    selected.sort_by_key(|marker| (position(marker), marker.gene));
    let together = |a: &&MarkerResult, b: &&MarkerResult| match (position(a), position(b)) {
        (Some(a), Some(b)) => {
            a.chromosome == b.chromosome && b.base_pair - a.base_pair <= analysis.locus_gap
        }
        (None, None) => a.gene == b.gene && genes[a.gene].name != UNPLACED,
        _ => false,
    };
    let locus = |members: &[&MarkerResult]| {
        let mut genes: Vec<_> = members.iter().map(|marker| marker.gene).collect();
        genes.sort_unstable();
        genes.dedup();
        let lead = **members.iter().min_by(|a, b| a.by_strength(b))?;
        Some(Locus {
            lead,
            markers: members.iter().map(|marker| marker.index).collect(),
            genes,
            q_value: 0.0,
        })
    };
    let mut loci: Vec<_> = selected.chunk_by(together).filter_map(locus).collect();
    loci.sort_by(|a, b| a.lead.by_strength(&b.lead));
    let lead_ppa: Vec<_> = loci.iter().map(|locus| locus.lead.ppa).collect();
    loci.iter_mut().zip(q_values(&lead_ppa)?).for_each(|(locus, q_value)| locus.q_value = q_value);
    Ok(loci)
}
