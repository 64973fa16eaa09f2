//! Genotypes with LD, and the correlations between their markers.

use bayes_gwas::data::Genotypes;
use rand::{Rng, RngExt};
use rand_distr::{Exp1, LogNormal};

/// Markers further apart than this are taken to be uncorrelated.
const WINDOW: u32 = 1_000_000;

pub struct Marker {
    pub chromosome: u32,
    pub base_pair: u32,
    pub gene: Option<usize>,
    pub genotypes: Genotypes,
    /// The calls, centred and scaled to length 1, so that a dot product is a correlation.
    pub standardized: Vec<f32>,
}

impl Marker {
    /// `None` if the marker is too rare to be in a GWAS of this size.
    pub fn new(chromosome: u32, base_pair: u32, copies: &[Option<u8>]) -> Option<Self> {
        let called: Vec<f32> = copies.iter().flatten().map(|&copies| copies.into()).collect();
        let mean = called.iter().sum::<f32>() / called.len() as f32;
        let length = called.iter().map(|x| (x - mean).powi(2)).sum::<f32>().sqrt();
        let centred =
            copies.iter().map(|call| call.map_or(0.0, |x| (f32::from(x) - mean) / length));
        let genotypes = Genotypes::from_copies(copies.iter().copied()).ok()?;
        let marker =
            Self { chromosome, base_pair, gene: None, genotypes, standardized: centred.collect() };
        (length > 1.5).then_some(marker)
    }

    pub fn dot(&self, values: &[f32]) -> f64 {
        self.standardized.iter().zip(values).map(|(x, y)| x * y).sum::<f32>().into()
    }
}

/// Markers in genome order.
pub struct Panel(pub Vec<Marker>);

impl Panel {
    /// Haplotypes with blocks of very uneven length. Each sits at a point in [0, 1), an allele
    /// marks a stretch of points (a clade), and recombination moves a haplotype elsewhere.
    pub fn simulate(markers: usize, people: usize, rng: &mut impl Rng) -> Self {
        let mut points: Vec<f64> = (0..2 * people).map(|_| rng.random()).collect();
        let (mut panel, mut base_pair) = (Vec::new(), 0.0);
        while panel.len() < markers {
            let rate: f64 = rng.sample(LogNormal::new(-12.0, 1.3).unwrap());
            let clades: [_; 6] = std::array::from_fn(|_| {
                (rng.random::<f64>(), 0.02 + 0.48 * rng.random::<f64>().powi(2))
            });
            for _ in 0..rng.random_range(5..80) {
                let gap = 1.0 + 5000.0 * rng.sample::<f64, _>(Exp1);
                base_pair += gap;
                for point in &mut points {
                    if rng.random_bool(-(-rate * gap).exp_m1()) {
                        *point = rng.random();
                    }
                }
                let (start, share) = clades[rng.random_range(0..clades.len())];
                let allele = |point: f64| u8::from((point + start).fract() < share);
                let copies: Vec<_> =
                    points.chunks(2).map(|pair| Some(allele(pair[0]) + allele(pair[1]))).collect();
                panel.extend(Marker::new(1, base_pair as u32, &copies));
            }
        }
        panel.truncate(markers);
        Self(panel).with_random_genes(rng)
    }

    /// Genes of skewed length, over about half of the markers.
    pub fn with_random_genes(mut self, rng: &mut impl Rng) -> Self {
        let (mut stretch, mut end) = (0, (u32::MAX, 0));
        for marker in &mut self.0 {
            if marker.chromosome != end.0 || marker.base_pair > end.1 {
                let length: f64 = rng.sample(LogNormal::new(10.3, 1.2).unwrap());
                (stretch, end) =
                    (stretch + 1, (marker.chromosome, marker.base_pair + length as u32));
            }
            marker.gene = (stretch % 2 == 0).then_some(stretch / 2);
        }
        self
    }

    /// The markers near `causal`, itself included, each with its correlation.
    pub fn correlations(&self, causal: usize) -> impl Iterator<Item = (usize, f64)> {
        let centre = &self.0[causal];
        let bound = |base_pair| {
            self.0.partition_point(|m| (m.chromosome, m.base_pair) < (centre.chromosome, base_pair))
        };
        (bound(centre.base_pair.saturating_sub(WINDOW))..bound(centre.base_pair + WINDOW))
            .map(|marker| (marker, self.0[marker].dot(&centre.standardized)))
    }
}
