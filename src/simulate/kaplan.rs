use std::ops::RangeInclusive;

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Gamma, StandardNormal};

use super::{binomial, check_size};
use crate::data::{Counts, Labels};
use crate::error::{Result, require, within};
use crate::evidence::Covariates;
use crate::likelihood::InverseMoment;
use crate::math::normal;

/// The distribution of the genes' probabilities Φ(θ). The first four are Kaplan's section 4.1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum GeneScenario {
    /// No marker is associated.
    AllNull,
    /// A gene has probability 1 one time in five, and otherwise 0.
    Bimodal,
    /// Beta(0.2, 1).
    Beta,
    /// Uniform, so that θ is standard normal.
    Uniform,
    /// This probability for every gene.
    Shared(f64),
}

impl GeneScenario {
    /// The probability below which lies a `share`, from 0 to 1, of the genes.
    pub fn quantile(self, share: f64) -> f64 {
        match self {
            Self::AllNull => 0.0,
            Self::Bimodal => f64::from(share >= 0.8),
            Self::Beta => share.powi(5),
            Self::Uniform => share,
            Self::Shared(probability) => probability,
        }
    }
}

/// How an associated marker's two rates are drawn. A null marker has one uniform rate.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Effects {
    /// Independent and uniform, as [`LocalBeta`](crate::LocalBeta) assumes by default.
    Local,
    /// Φ(α₀ ± α₁) with exact draws of α₁, as [`NonLocalProbit`](crate::NonLocalProbit) assumes.
    NonLocal(InverseMoment),
}

/// The simulations of Kaplan et al.: independent markers in genes, counted in cases and controls.
///
/// ```
/// use bayes_gwas::simulate::{GeneScenario, KaplanDesign};
///
/// let data = KaplanDesign { scenario: GeneScenario::Bimodal, ..Default::default() }.simulate(1)?;
/// assert_eq!(data.gene_probabilities.len(), 500);
/// assert_eq!(data.counts.len(), data.associated.len());
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct KaplanDesign {
    /// The number of genes. Default 500.
    pub genes: usize,
    /// The range over which a gene's number of markers is uniform. Default 2 to 30.
    pub markers_per_gene: RangeInclusive<usize>,
    /// The genes' probabilities. Default uniform.
    pub scenario: GeneScenario,
    /// The number of annotation classes with an effect β. Default 0; the paper's section 4.2 has 6.
    ///
    /// Each marker falls with equal chance in one of them or in a reference class. That is our
    /// choice, as the paper does not say.
    pub classes: usize,
    /// What is added to each class's effect, which is drawn from Gamma(2, 1). Default 0.
    pub class_effect_shift: f64,
    /// The associated markers' rates. Default local.
    pub effects: Effects,
    /// The number of cases. Default 100.
    pub cases: u32,
    /// The number of controls. Default 100.
    pub controls: u32,
}

impl Default for KaplanDesign {
    fn default() -> Self {
        Self {
            genes: 500,
            markers_per_gene: 2..=30,
            scenario: GeneScenario::Uniform,
            classes: 0,
            class_effect_shift: 0.0,
            effects: Effects::Local,
            cases: 100,
            controls: 100,
        }
    }
}

/// One draw of a [`KaplanDesign`], with the truth behind it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct KaplanData {
    /// Each marker's table.
    pub counts: Vec<Counts>,
    /// Each marker's gene. A gene's markers lie together.
    pub genes: Labels,
    /// Each marker's class: 0 for the reference, and from 1 for those with an effect.
    pub classes: Vec<usize>,
    /// Whether each marker is associated.
    pub associated: Vec<bool>,
    /// Each gene's Φ(θ), in order of first appearance.
    pub gene_probabilities: Vec<f64>,
    /// The effect β of each class but the reference.
    pub coefficients: Vec<f64>,
}

impl KaplanData {
    /// The classes as 0/1 covariates, in the order of [`coefficients`](Self::coefficients).
    ///
    /// # Errors
    /// If the fields were changed to hold more than 500 coefficients.
    pub fn covariates(&self) -> Result<Covariates> {
        (1..=self.coefficients.len()).try_fold(Covariates::default(), |covariates, class| {
            let flags: Vec<_> = self.classes.iter().map(|&own| f64::from(own == class)).collect();
            covariates.with_numbers(&format!("class{class}"), &flags)
        })
    }
}

impl KaplanDesign {
    /// Draws a data set.
    ///
    /// # Errors
    /// Unless every gene has a marker, there can be from 1 to 10⁸ markers, a shared probability is
    /// between 0 and 1, there are at most 500 classes, and their shift is within ±100.
    pub fn simulate(&self, seed: u64) -> Result<KaplanData> {
        self.check()?;
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let gamma = Gamma::new(2.0, 1.0).expect("the shape and scale are positive");
        let coefficients: Vec<_> =
            (0..self.classes).map(|_| rng.sample(gamma) + self.class_effect_shift).collect();
        let gene_probabilities: Vec<_> =
            (0..self.genes).map(|_| self.scenario.quantile(rng.random())).collect();

        let (mut genes, mut classes, mut associated) = (Labels::default(), Vec::new(), Vec::new());
        for (gene, &probability) in gene_probabilities.iter().enumerate() {
            let (name, level) = (format!("GENE{}", gene + 1), normal::quantile(probability));
            for _ in 0..rng.random_range(self.markers_per_gene.clone()) {
                let class = rng.random_range(0..=self.classes);
                let effect = class.checked_sub(1).map_or(0.0, |place| coefficients[place]);
                genes.push(Some(&name));
                classes.push(class);
                associated.push(rng.random_bool(normal::cdf(level + effect)));
            }
        }
        let counts =
            associated.iter().map(|&is| self.draw_counts(is, rng)).collect::<Result<_>>()?;
        Ok(KaplanData { counts, genes, classes, associated, gene_probabilities, coefficients })
    }

    fn check(&self) -> Result<()> {
        let (&fewest, &most) = (self.markers_per_gene.start(), self.markers_per_gene.end());
        let usable = fewest > 0 && !self.markers_per_gene.is_empty();
        let expected = format!("between 1 and the most, {most}");
        require("the fewest markers in a gene", fewest as f64, usable, &expected)?;
        require("the number of genes", self.genes as f64, self.genes > 0, "at least 1")?;
        check_size(self.genes.saturating_mul(most))?;
        within("the genes' probability", self.scenario.quantile(0.5), 0.0, 1.0)?;
        within("the number of classes", self.classes as f64, 0.0, 500.0)?;
        within("the shift of class effects", self.class_effect_shift, -100.0, 100.0).map(drop)
    }

    fn draw_counts(&self, associated: bool, rng: &mut impl Rng) -> Result<Counts> {
        let [case_rate, control_rate] = match self.effects {
            _ if !associated => [rng.random(); 2],
            Effects::Local => [rng.random(), rng.random()],
            Effects::NonLocal(sizes) => {
                let (middle, effect): (f64, f64) = (rng.sample(StandardNormal), rng.sample(sizes));
                [middle + effect, middle - effect].map(normal::cdf)
            }
        };
        let case_count = binomial(self.cases, case_rate, rng);
        let control_count = binomial(self.controls, control_rate, rng);
        Counts::new(case_count, self.cases, control_count, self.controls)
    }
}
