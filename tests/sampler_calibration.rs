//! Every prior's sampler draws from its posterior, and the check that says so can fail.

use bayes_gwas::prior::Chain;
use bayes_gwas::testing::{PriorCheck, PriorDraw, Violation, check_gene_prior};
use bayes_gwas::{
    Covariates, DirichletProcess, GeneLikelihood, GenePrior, Joint, Labels, Levels,
    ProbitCovariate, Separate,
};
use rand::RngExt;
use rand_distr::Gamma;

trait Forward: Fn(usize, &mut Chain) -> PriorDraw + Sync {}
impl<F: Fn(usize, &mut Chain) -> PriorDraw + Sync> Forward for F {}

fn normals(count: usize, mean: f64, spread: f64, chain: &mut Chain) -> Vec<f64> {
    (0..count).map(|_| mean + spread * chain.normal()).collect()
}

fn separate(genes: usize, chain: &mut Chain) -> PriorDraw {
    PriorDraw::new(normals(genes, 0.0, 1.0, chain))
}

fn learned(genes: usize, chain: &mut Chain) -> PriorDraw {
    let spread = chain.normal().abs();
    let mean = chain.normal() * spread.hypot(1.0);
    PriorDraw::new(normals(genes, mean, spread, chain))
        .with_parameter("level_mean", mean)
        .with_parameter("level_spread", spread)
}

/// Stick-breaking, in which the last atom takes what is left.
fn sticks(atoms: usize, concentration: impl Fn(&mut Chain) -> f64 + Sync) -> impl Forward {
    move |genes: usize, chain: &mut Chain| {
        let alpha = concentration(chain);
        let levels = normals(atoms, 0.0, 1.0, chain);
        let passes: Vec<_> = (1..atoms).map(|_| chain.uniform().powf(1.0 / alpha)).collect();
        let level = |_| levels[passes.iter().take_while(|&&pass| chain.uniform() < pass).count()];
        PriorDraw::new((0..genes).map(level).collect()).with_parameter("concentration", alpha)
    }
}

fn gamma(shape: f64, scale: f64) -> impl Fn(&mut Chain) -> f64 + Sync {
    move |chain| chain.rng().sample(Gamma::new(shape, scale).unwrap())
}

fn published_process() -> impl Forward {
    sticks(20, gamma(1.1, 1.1))
}

/// Checks a gene prior under three classes, one of them rare, and perhaps a continuous covariate.
fn with_covariates(
    (genes, markers, continuous): (usize, usize, bool),
    prior: impl GenePrior,
    forward: impl Forward,
) -> Result<(), Violation> {
    let class = |j: usize| match j {
        3 | 10 => "splice",
        _ if j % 7 < 2 => "coding",
        _ => "intron",
    };
    let classes = Labels::new((0..markers).map(class));
    let mut covariates = Covariates::default().with_categories("class", &classes).unwrap();
    let indicator = |name| (0..markers).map(|j| f64::from(class(j) == name)).collect();
    let mut design: Vec<Vec<f64>> = vec![indicator("coding"), indicator("splice")];
    if continuous {
        // Distinct values rule out tables, and a mean away from 0 ties β to the levels.
        design.push((0..markers).map(|j| 0.5 + (j as f64).sin()).collect());
        covariates = covariates.with_numbers("score", &design[2]).unwrap();
    }
    let count = design.len();
    PriorCheck { genes, design, ..PriorCheck::default() }
        .run(&ProbitCovariate::new(prior, covariates), |genes, chain| {
            forward(genes, chain).with_coefficients(normals(count, 0.0, 1.0, chain))
        })
}

#[test]
fn joint_is_calibrated() -> Result<(), Violation> {
    check_gene_prior(Joint::default().with_base(-1.0, 0.7).unwrap(), |genes, chain| {
        PriorDraw::new(vec![-1.0 + 0.7 * chain.normal(); genes])
    })
}

#[test]
fn uniform_separate_is_calibrated() -> Result<(), Violation> {
    check_gene_prior(Separate::default(), separate)
}

#[test]
fn learned_separate_is_calibrated() -> Result<(), Violation> {
    check_gene_prior(Separate::learned(), learned)
}

#[test]
fn the_dirichlet_process_is_calibrated() -> Result<(), Violation> {
    PriorCheck::default().run(&DirichletProcess::default(), published_process())
}

#[test]
fn the_dirichlet_process_is_calibrated_where_truncation_binds() -> Result<(), Violation> {
    let prior = DirichletProcess::default().with_atoms(3).unwrap();
    let check = PriorCheck::default();
    check.run(&prior.with_concentration_prior(2.0, 1.5).unwrap(), sticks(3, gamma(2.0, 1.5)))?;
    check.run(&prior.with_fixed_concentration(2.0).unwrap(), sticks(3, |_| 2.0))
}

#[test]
fn classes_over_the_dirichlet_process_are_calibrated() -> Result<(), Violation> {
    with_covariates((6, 30, false), DirichletProcess::default(), published_process())
}

/// With over 32 distinct levels, the coefficients move by another route than under clusters.
#[test]
fn classes_over_separate_are_calibrated() -> Result<(), Violation> {
    with_covariates((36, 72, false), Separate::default(), separate)
}

#[test]
fn a_continuous_covariate_over_the_dirichlet_process_is_calibrated() -> Result<(), Violation> {
    with_covariates((6, 200, true), DirichletProcess::default(), published_process())
}

#[test]
fn a_continuous_covariate_over_separate_is_calibrated() -> Result<(), Violation> {
    with_covariates((6, 200, true), Separate::learned(), learned)
}

/// A sampler for independent standard normal levels, with one fault or none.
#[derive(Clone, Copy, PartialEq)]
enum Sampler {
    Right,
    PriorTooWide,
    LikelihoodTooWeak,
    NeighboursLikelihood,
    ShiftIgnoresThePrior,
    OverflowsOnStrongEvidence,
    DependsOnThreads,
}

impl GenePrior for Sampler {
    type State = Vec<f64>;

    fn start(&self, data: &GeneLikelihood, chain: &mut Chain) -> Vec<f64> {
        let skipped =
            if *self == Self::DependsOnThreads { rayon::current_num_threads() } else { 0 };
        normals(skipped + data.genes(), 0.0, 1.0, chain).split_off(skipped)
    }

    fn update(&self, levels: &mut Vec<f64>, data: &GeneLikelihood, chain: &mut Chain) {
        let spread = if *self == Self::PriorTooWide { 1.1 } else { 1.0 };
        let power = if *self == Self::LikelihoodTooWeak { 0.85 } else { 1.0 };
        for (gene, level) in levels.iter_mut().enumerate() {
            let gene = (gene + usize::from(*self == Self::NeighboursLikelihood)) % data.genes();
            let ln_density = |x: f64| power * data.of_gene(gene, x) - 0.5 * (x / spread).powi(2);
            *level = chain.slice(*level, 3.0, ln_density);
            if *self == Self::OverflowsOnStrongEvidence {
                *level += 0.0 * (data.of_gene(gene, 0.0) - data.of_gene(gene, -11.0)).exp().powi(4);
            }
        }
    }

    fn levels<'s>(&self, levels: &'s Vec<f64>) -> Levels<'s> {
        Levels::ByGene(levels)
    }

    fn ln_density_if_shifted(&self, levels: &Vec<f64>, by: f64) -> Option<f64> {
        let ln_density = levels.iter().map(|level| -0.5 * (level + by).powi(2)).sum();
        Some(if *self == Self::ShiftIgnoresThePrior { 0.0 } else { ln_density })
    }

    fn shift(&self, levels: &mut Vec<f64>, by: f64) {
        levels.iter_mut().for_each(|level| *level += by);
    }
}

const POSTERIOR: &str = "the sampler draws from the posterior";

fn broken_law(sampler: Sampler) -> &'static str {
    check_gene_prior(sampler, separate).unwrap_err().law
}

#[test]
fn an_outside_sampler_without_a_fault_passes() -> Result<(), Violation> {
    check_gene_prior(Sampler::Right, separate)
}

#[test]
fn a_sampler_of_the_wrong_prior_fails() {
    assert_eq!(broken_law(Sampler::PriorTooWide), POSTERIOR);
}

#[test]
fn a_sampler_that_misuses_the_likelihood_fails() {
    assert_eq!(broken_law(Sampler::LikelihoodTooWeak), POSTERIOR);
    assert_eq!(broken_law(Sampler::NeighboursLikelihood), POSTERIOR);
}

#[test]
fn a_shift_that_ignores_the_prior_fails() {
    assert_eq!(broken_law(Sampler::ShiftIgnoresThePrior), POSTERIOR);
}

#[test]
fn a_concentration_prior_with_a_rate_for_its_scale_fails() {
    let prior = DirichletProcess::default().with_concentration_prior(1.1, 1.0 / 1.1).unwrap();
    assert_eq!(PriorCheck::default().run(&prior, published_process()).unwrap_err().law, POSTERIOR);
}

#[test]
fn a_sampler_that_overflows_fails() {
    assert_eq!(broken_law(Sampler::OverflowsOnStrongEvidence), "the sampler runs");
}

#[test]
fn a_sampler_that_depends_on_the_threads_fails() {
    assert_eq!(broken_law(Sampler::DependsOnThreads), "one seed gives one result on any threads");
}

#[test]
fn a_check_that_does_not_fit_its_prior_says_why() {
    let message = |check: PriorCheck, forward: fn(usize, &mut Chain) -> PriorDraw| {
        check.run(&Separate::default(), forward).unwrap_err().evidence
    };
    let default = PriorCheck::default;
    assert!(message(PriorCheck { genes: 0, ..default() }, separate).contains("0 genes"));
    assert!(message(PriorCheck { data_sets: 1, ..default() }, separate).contains("1 data sets"));
    assert!(message(PriorCheck { draws: 0, ..default() }, separate).contains("draws is 0"));
    let design = vec![vec![1.0; 9]];
    assert!(message(PriorCheck { design, ..default() }, separate).contains("1 columns"));
    assert!(message(default(), |_, _| PriorDraw::new(vec![0.0])).contains("for 6 genes"));
    assert!(message(default(), learned).contains("no level_mean"));
}
