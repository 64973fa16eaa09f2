//! A group for every marker: its gene, or else its window.

use std::collections::HashMap;

use crate::data::{Labels, Study};

/// The one group of the markers that have neither a gene nor a position.
pub(super) const UNPLACED: &str = "(unplaced)";

/// The groups of the markers at `indices`, and the same labels without those of unplaced markers.
pub(super) fn group(study: &Study, indices: &[usize], window: u32) -> (Labels, Labels) {
    let mut names = study.genes().map_or(Vec::new(), |genes| genes.levels().to_vec());
    let (mut windows, mut last) = (HashMap::new(), None);
    let mut window_of = |marker: usize| {
        let positions = study.positions()?;
        let at = positions.get(marker)?;
        let key = (at.chromosome, (at.base_pair - 1) / window);
        if last.is_none_or(|(last, _)| last != key) {
            let name = *windows.entry(key).or_insert_with(|| {
                let start = u64::from(key.1) * u64::from(window);
                let chromosome = &positions.chromosomes()[key.0 as usize];
                names.push(format!("{chromosome}:{}-{}", start + 1, start + u64::from(window)));
                names.len() - 1
            });
            last = Some((key, name));
        }
        last.map(|(_, name)| name)
    };
    let gene_of = |marker| {
        let genes = study.genes()?;
        genes.level_of(marker).filter(|&gene| !genes.levels()[gene].trim().is_empty())
    };
    let groups: Vec<_> =
        (indices.iter()).map(|&marker| gene_of(marker).or_else(|| window_of(marker))).collect();
    names.push(UNPLACED.into());
    let everyone = groups.iter().map(|group| group.or(Some(names.len() - 1)));
    (Labels::from_indices(everyone, &names), Labels::from_indices(groups, &names))
}
