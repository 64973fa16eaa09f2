use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::LogNormal;

use super::{binomial, check_size};
use crate::data::{Annotation, Counts, Labels, Positions, Statistics, Study};
use crate::error::{Result, require};
use crate::likelihood::InverseMoment;
use crate::math::normal;

/// Each class with its number of markers in Kaplan's ADNI study, and the effect that we give it.
const CLASSES: [(&str, u32, f64); 6] = [
    ("intron", 267_550, 0.0),
    ("utr3", 4861, 0.2),
    ("missense", 3324, 0.8),
    ("synonymous", 1716, 0.3),
    ("utr5", 497, 0.2),
    ("splice", 77, 0.8),
];

/// The prior probability of an intronic marker in a hot gene.
const HOT_PROBABILITY: f64 = 0.4;

/// A case–control screen shaped like a real one: genes of skewed size, six functional classes,
/// missing calls, rare associations and a few hot genes. Its markers are independent.
///
/// ```
/// use bayes_gwas::simulate::Screen;
///
/// let simulated = Screen { markers: 2000, genes: 150, ..Screen::default() }.simulate(1)?;
/// assert_eq!(simulated.study.markers(), 2000);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Screen {
    /// The number of markers.
    pub markers: usize,
    /// The number of genes, each with at least one marker.
    pub genes: usize,
    /// The number of cases.
    pub cases: u32,
    /// The number of controls.
    pub controls: u32,
    /// The number of genes in which about 40% of markers are associated.
    pub hot_genes: usize,
    /// The probability that an intronic marker in any other gene is associated.
    pub background: f64,
    /// τ of the inverse-moment distribution (ν = 8, k = 1) of the probit effects.
    pub tau: f64,
}

impl Default for Screen {
    /// 20,000 markers in 1,400 genes, with 1,000 people a group.
    fn default() -> Self {
        Self {
            markers: 20_000,
            genes: 1400,
            cases: 1000,
            controls: 1000,
            hot_genes: 5,
            background: 5e-4,
            tau: 0.05,
        }
    }
}

/// A simulated [`Screen`], with the truth behind it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SimulatedScreen {
    /// Carrier counts with ids, positions, genes and the annotation `class`.
    pub study: Study,
    /// Whether each marker is associated.
    pub associated: Vec<bool>,
}

impl Screen {
    /// The size of Kaplan's ADNI study, with about 0.05% of markers associated.
    pub fn adni_size() -> Self {
        Self {
            markers: 278_025,
            genes: 18_957,
            cases: 179,
            controls: 214,
            hot_genes: 8,
            background: 3e-4,
            tau: 0.25,
        }
    }

    /// Draws a study.
    ///
    /// # Errors
    /// Unless there are between 1 gene and one a marker, at most 10⁸ markers, no more hot genes
    /// than genes, a background between 0 and 1, and a positive τ.
    pub fn simulate(&self, seed: u64) -> Result<SimulatedScreen> {
        let Self { markers, genes, hot_genes, background, .. } = *self;
        check_size(markers)?;
        require(
            "the number of genes",
            genes as f64,
            (1..=markers).contains(&genes),
            "between 1 and the number of markers",
        )?;
        require(
            "the number of hot genes",
            hot_genes as f64,
            hot_genes <= genes,
            "at most the number of genes",
        )?;
        require(
            "the background",
            background,
            (0.0..=1.0).contains(&background),
            "between 0 and 1",
        )?;
        let effects = InverseMoment::new(self.tau, 8.0, 1.0)?;
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);

        let gene_of = self.assign_genes(rng);
        let mut levels = vec![normal::quantile(background); genes];
        for gene in rand::seq::index::sample(rng, genes, hot_genes) {
            levels[gene] = normal::quantile(HOT_PROBABILITY);
        }
        let classes =
            WeightedIndex::new(CLASSES.map(|class| class.1)).expect("the weights are positive");
        let class_of: Vec<usize> = (0..markers).map(|_| rng.sample(&classes)).collect();
        let associated: Vec<_> = (0..markers)
            .map(|j| rng.random_bool(normal::cdf(levels[gene_of[j]] + CLASSES[class_of[j]].2)))
            .collect();
        let counts = (associated.iter())
            .map(|&associated| {
                let effect = if associated { rng.sample(effects) } else { 0.0 };
                self.draw_counts(effect, rng)
            })
            .collect::<Result<_>>()?;

        let gene_names: Vec<_> = (1..=genes).map(|gene| format!("GENE{gene}")).collect();
        let class_labels =
            Labels::from_indices(class_of.into_iter().map(Some), &CLASSES.map(|class| class.0));
        let study = Study::new(Statistics::Counts(counts))?
            .with_ids((1..=markers).map(|marker| format!("m{marker}")).collect())?
            .with_positions(self.place(&gene_of)?)?
            .with_genes(Labels::from_indices(gene_of.into_iter().map(Some), &gene_names))?
            .with_annotation("class", Annotation::Categories(class_labels))?;
        Ok(SimulatedScreen { study, associated })
    }

    /// Each marker's gene, in order.
    fn assign_genes(&self, rng: &mut impl Rng) -> Vec<usize> {
        let lengths = LogNormal::new(0.0, 1.3).expect("the spread is positive");
        let lengths = WeightedIndex::<f64>::new(rng.sample_iter(lengths).take(self.genes));
        let lengths = lengths.expect("the lengths are positive");
        let mut sizes = vec![1; self.genes];
        (self.genes..self.markers).for_each(|_| sizes[rng.sample(&lengths)] += 1);
        sizes
            .into_iter()
            .enumerate()
            .flat_map(|(gene, size)| std::iter::repeat_n(gene, size))
            .collect()
    }

    /// Spaces the markers evenly along 22 chromosomes, keeping each gene on one.
    fn place(&self, gene_of: &[usize]) -> Result<Positions> {
        let chromosome = |gene: usize| gene * 22 / self.genes;
        let spacing = (2_800_000_000 / self.markers).min(10_000) as u32;
        let base_pairs = gene_of
            .chunk_by(|&a, &b| chromosome(a) == chromosome(b))
            .flat_map(|markers| (1..=markers.len() as u32).map(|place| place * spacing));
        let names: Vec<_> = (1..=22).map(|number| number.to_string()).collect();
        let chromosomes =
            Labels::from_indices(gene_of.iter().map(|&gene| Some(chromosome(gene))), &names);
        Positions::new(&chromosomes, base_pairs.collect())
    }

    fn draw_counts(&self, effect: f64, rng: &mut impl Rng) -> Result<Counts> {
        let middle = normal::quantile(rng.random_range(0.1..0.75));
        let call_rate = 1.0 - 0.03 * rng.random::<f64>().powi(2);
        let case_total = binomial(self.cases, call_rate, rng);
        let control_total = binomial(self.controls, call_rate, rng);
        let case_count = binomial(case_total, normal::cdf(middle + effect), rng);
        let control_count = binomial(control_total, normal::cdf(middle - effect), rng);
        Counts::new(case_count, case_total, control_count, control_total)
    }
}
