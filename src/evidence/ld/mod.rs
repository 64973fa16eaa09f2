//! LD weights: how far each marker's evidence is its own, and not a copy of its neighbours'.

mod from_genotypes;
mod from_statistics;
mod neighbours;

use self::neighbours::Sequence;
use crate::data::{GenotypeSource, Labels, Position};
use crate::error::{Result, each_marker, finite, same_length};

/// Fewer placed markers than this cannot show how far LD reaches.
const LEAST_FOR_POSITIONS: usize = 1000;

/// How many markers took their weight from each source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LdSources {
    /// The caller's own weights.
    pub given: usize,
    /// r² measured in genotypes.
    pub genotypes: usize,
    /// r² inferred from positions and the statistics.
    pub positions: usize,
    /// Nothing better being known, the gene counts as one marker.
    pub gene_size: usize,
    /// Weight 1: declared independent, or with no gene and no usable position.
    pub independent: usize,
}

/// A stronger marker in LD with another.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Proxy {
    /// The stronger marker's index.
    pub marker: u32,
    /// The squared correlation between the two.
    pub r2: f32,
}

impl Proxy {
    /// The probability of association that the weaker marker gains from this one's `ppa`:
    /// PPA^(1/r²) · (r²)^0.1.
    ///
    /// A marker in LD with an associated one is marginally associated too, unless the stronger one
    /// is itself a faint proxy of the cause. The discount for that was set by simulation.
    pub fn passes_on(&self, ppa: f64) -> f64 {
        let r2 = f64::from(self.r2);
        ppa.powf(r2.recip()) * r2.powf(0.1)
    }
}

/// Each marker's weight wⱼ, from the best source that covers it.
///
/// wⱼ = 1 / Σₖ |rⱼₖ|, over the markers within 1 Mb that have r² > 0.1. Where both markers have
/// genotypes r is measured. Otherwise it is inferred from their distance and from how alike their
/// statistics are. A marker with neither genotypes nor a position has 1 over the size of its
/// gene, as do all markers without genotypes when fewer than 1,000 have positions.
///
/// ```
/// use bayes_gwas::{Labels, LdWeights};
///
/// let genes = Labels::new(["APOE", "APOE", "PML"]);
/// let ld = LdWeights::estimate(&genes, &[None; 3], &[5.1, 4.9, 0.3], None)?;
/// assert_eq!(ld.weights, [0.5, 0.5, 1.0]);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LdWeights {
    /// Each marker's weight.
    pub weights: Vec<f64>,
    /// For each marker, the strongest of the stronger markers with which genotypes give it
    /// r² ≥ 0.2. Empty if there were no genotypes.
    pub strongest_proxy: Vec<Option<Proxy>>,
    /// How many weights came from each source.
    pub sources: LdSources,
}

impl LdWeights {
    /// Estimates the weights. `strength` is |z|, ln BF or anything else that rises with the
    /// evidence; only its ranks are used.
    ///
    /// If no marker has a position, genotypes are compared within each gene, in the order given.
    ///
    /// # Errors
    /// If lengths differ, a strength is not finite, or `genotypes` fails or changes its people.
    pub fn estimate(
        genes: &Labels,
        positions: &[Option<Position>],
        strength: &[f64],
        genotypes: Option<&dyn GenotypeSource>,
    ) -> Result<Self> {
        let markers = genes.len();
        same_length("positions", positions.len(), markers)?;
        same_length("strengths", strength.len(), markers)?;
        each_marker("strength", strength, finite)?;

        let mut sequence = Sequence::new(positions.iter().copied());
        let infer = sequence.len() >= LEAST_FOR_POSITIONS;
        if sequence.len() == 0 && genotypes.is_some() {
            let by_gene = |j| genes.level_of(j).map_or(u32::MAX, |gene| gene as u32);
            let places =
                (0..markers).map(|j| Some(Position { chromosome: by_gene(j), base_pair: 1 }));
            sequence = Sequence::new(places);
        }
        let measured = genotypes.map_or(Ok(Vec::new()), |source| {
            from_genotypes::measure(&sequence, strength, source)
        })?;
        let measured_at = |place: usize| measured.get(place).copied().flatten();
        let in_panel: Vec<_> =
            (0..sequence.len()).map(|place| measured_at(place).is_some()).collect();
        let inferred = (infer && in_panel.contains(&false))
            .then(|| from_statistics::redundancies(&sequence, strength, &in_panel));

        let (mut weights, mut sources) = (vec![0.0; markers], LdSources::default());
        let mut strongest_proxy = vec![None; genotypes.map_or(0, |_| markers)];
        for (place, marker) in sequence.markers.iter().map(|&marker| marker as usize).enumerate() {
            let guessed = inferred.as_ref().map(|sums| sums[place]);
            if let Some(known) = measured_at(place) {
                weights[marker] =
                    f64::from(1.0 + known.redundancy + guessed.unwrap_or(0.0)).recip();
                strongest_proxy[marker] = known.strongest_proxy;
                sources.genotypes += 1;
            } else if let Some(sum) = guessed {
                weights[marker] = f64::from(1.0 + sum).recip();
                sources.positions += 1;
            }
        }
        share_within_genes(genes, &mut weights, &mut sources);
        Ok(Self { weights, strongest_proxy, sources })
    }
}

/// Fills in the weights that are still 0.
fn share_within_genes(genes: &Labels, weights: &mut [f64], sources: &mut LdSources) {
    let mut sizes = vec![0_usize; genes.levels().len()];
    (0..weights.len())
        .filter_map(|marker| genes.level_of(marker))
        .for_each(|gene| sizes[gene] += 1);
    for (marker, weight) in weights.iter_mut().enumerate().filter(|(_, weight)| **weight == 0.0) {
        let size = genes.level_of(marker).map(|gene| sizes[gene]);
        *weight = 1.0 / size.unwrap_or(1) as f64;
        *(if size.is_some() { &mut sources.gene_size } else { &mut sources.independent }) += 1;
    }
}
