//! Studies whose truth is known, on copies of a panel.

use bayes_gwas::data::{Annotation, GenotypeError, GenotypeSource, Genotypes, Positions};
use bayes_gwas::{Analysis, Effect, Labels, Result, Statistics, Study};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::panel::{Marker, Panel};

pub const FDR: f64 = 0.05;
/// A discovery is true if it has at least this r² with a causal marker.
const TRUE_R2: f64 = 0.03;
const CAUSAL_PER_HOT_GENE: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Signals {
    /// Noise with this variance.
    None {
        inflation: f64,
    },
    Scattered,
    /// In a few genes, and ten times likelier in an annotation that covers 5% of markers.
    Clustered,
}

/// True and false discoveries.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub right: usize,
    pub wrong: usize,
    /// Causal markers with a discovery at r² ≥ 0.5.
    pub signals: usize,
}

impl Tally {
    /// The share of discoveries that are false. Its mean over studies is the false discovery rate.
    pub fn false_share(self) -> f64 {
        self.wrong as f64 / (self.right + self.wrong).max(1) as f64
    }
}

/// What is planted in a study.
pub struct Truth {
    /// Whether a discovery at each marker would be true.
    tags: Vec<bool>,
    /// For each causal marker, those at r² ≥ 0.5.
    close: Vec<Vec<usize>>,
}

/// Copies of a panel, each on its own chromosomes and with its own noise.
pub struct Genome<'a> {
    pub panel: &'a Panel,
    pub copies: usize,
    pub markers_per_causal: usize,
}

impl GenotypeSource for Genome<'_> {
    fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError> {
        Ok(Some(self.marker(marker).genotypes.clone()))
    }
}

impl Genome<'_> {
    pub fn markers(&self) -> usize {
        self.copies * self.panel.0.len()
    }

    fn marker(&self, index: usize) -> &Marker {
        &self.panel.0[index % self.panel.0.len()]
    }

    /// Analyses one study. Gives our tally, then Benjamini–Hochberg's.
    pub fn trial(
        &self,
        analysis: &Analysis,
        signals: Signals,
        with_genotypes: bool,
        seed: u64,
    ) -> Result<[Tally; 2]> {
        let (study, truth) = self.simulate(signals, &mut ChaCha8Rng::seed_from_u64(seed))?;
        let findings = if with_genotypes {
            analysis.run_with_genotypes(&study, self)
        } else {
            analysis.run(&study)
        }?;
        let ours: Vec<_> = findings.selected().iter().map(|marker| marker.index).collect();
        Ok([ours, benjamini_hochberg(&study)].map(|found| {
            let right = found.iter().filter(|&&marker| truth.tags[marker]).count();
            let signals =
                truth.close.iter().filter(|close| close.iter().any(|j| found.contains(j))).count();
            Tally { right, wrong: found.len() - right, signals }
        }))
    }

    pub fn simulate(&self, signals: Signals, rng: &mut impl Rng) -> Result<(Study, Truth)> {
        let (markers, size) = (self.markers(), self.panel.0.len());
        let scale = if let Signals::None { inflation } = signals { inflation.sqrt() } else { 1.0 };
        let mut z = Vec::new();
        for _ in 0..self.copies {
            let people = self.panel.0[0].standardized.len();
            let noise: Vec<f32> = rng.sample_iter(StandardNormal).take(people).collect();
            z.extend(self.panel.0.iter().map(|marker| scale * marker.dot(&noise)));
        }
        let gene = |j: usize| self.marker(j).gene.map(|gene| format!("{}/{gene}", j / size));
        let genes = Labels::with_missing((0..markers).map(gene));
        let annotated: Vec<_> = (0..markers).map(|_| rng.random_bool(0.05)).collect();

        let mut truth = Truth { tags: vec![false; markers], close: Vec::new() };
        for causal in self.choose_causal(signals, &genes, &annotated, rng) {
            let effect = rng.random_range(2.5..5.0) * if rng.random() { 1.0 } else { -1.0 };
            let mut close = Vec::new();
            for (neighbour, r) in self.panel.correlations(causal % size) {
                let marker = causal / size * size + neighbour;
                z[marker] += effect * r;
                truth.tags[marker] |= r * r >= TRUE_R2;
                close.extend((r * r >= 0.5).then_some(marker));
            }
            truth.close.push(close);
        }

        let chromosomes = Labels::new(
            (0..markers).map(|j| format!("c{}/{}", j / size, self.marker(j).chromosome)),
        );
        let base_pairs = (0..markers).map(|j| self.marker(j).base_pair).collect();
        let effects = z.into_iter().map(Effect::from_z).collect::<Result<_>>()?;
        let mut study = Study::new(Statistics::Effects(effects))?
            .with_positions(Positions::new(&chromosomes, base_pairs)?)?
            .with_genes(genes)?;
        if signals == Signals::Clustered {
            let column = annotated.into_iter().map(|inside| Some(f64::from(inside))).collect();
            study = study.with_annotation("annotated", Annotation::Numbers(column))?;
        }
        Ok((study, truth))
    }

    fn choose_causal(
        &self,
        signals: Signals,
        genes: &Labels,
        annotated: &[bool],
        rng: &mut impl Rng,
    ) -> Vec<usize> {
        let count = self.markers() / self.markers_per_causal;
        match signals {
            Signals::None { .. } => Vec::new(),
            Signals::Scattered => rand::seq::index::sample(rng, self.markers(), count).into_vec(),
            Signals::Clustered => {
                let mut members = vec![Vec::new(); genes.levels().len()];
                (0..genes.len()).for_each(|j| {
                    genes.level_of(j).into_iter().for_each(|gene| members[gene].push(j))
                });
                members.retain(|markers| markers.len() >= CAUSAL_PER_HOT_GENE);
                let hot: Vec<_> = members
                    .sample(rng, count.div_ceil(CAUSAL_PER_HOT_GENE))
                    .flatten()
                    .copied()
                    .collect();
                let weight = |&marker: &usize| if annotated[marker] { 10.0 } else { 1.0 };
                hot.sample_weighted(rng, count, weight).unwrap().copied().collect()
            }
        }
    }
}

fn benjamini_hochberg(study: &Study) -> Vec<usize> {
    let Statistics::Effects(effects) = study.statistics() else {
        unreachable!("these studies hold z-scores")
    };
    let mut ranked: Vec<_> = effects.iter().map(|effect| effect.ln_p().exp()).zip(0..).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let passes = |&rank: &usize| ranked[rank - 1].0 <= FDR * rank as f64 / ranked.len() as f64;
    let count = (1..=ranked.len()).rev().find(passes).unwrap_or(0);
    ranked[..count].iter().map(|&(_, marker)| marker).collect()
}
