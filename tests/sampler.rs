//! Laws that hold for the sampler under every prior.

use std::ops::ControlFlow;

use bayes_gwas::prior::Chain;
use bayes_gwas::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each marker's gene and ln BF.
type Markers = Vec<(u8, f64)>;

fn markers(ln_bf: impl Strategy<Value = f64>) -> impl Strategy<Value = Markers> {
    prop::collection::vec((0_u8..5, ln_bf), 1..25)
}

fn weighted(markers: &[(u8, f64)], weights: Weights) -> Evidence {
    let bayes_factors = BayesFactors::from_ln(markers.iter().map(|marker| marker.1).collect());
    Evidence::new(
        bayes_factors.unwrap(),
        Labels::new(markers.iter().map(|marker| marker.0)),
        weights,
    )
    .unwrap()
}

fn independent(markers: &[(u8, f64)]) -> Evidence {
    weighted(markers, Weights::Independent)
}

fn run(prior: impl PriorModel, evidence: &Evidence, settings: &SamplerSettings) -> Posterior {
    GibbsSampler::new(prior, settings.clone()).run(evidence).unwrap()
}

/// Runs gene prior number `which`, under `covariates` if there are any.
fn run_any(
    which: usize,
    covariates: Option<Covariates>,
    evidence: &Evidence,
    settings: &SamplerSettings,
) -> Posterior {
    macro_rules! go {
        ($prior:expr) => {
            match covariates {
                Some(covariates) => {
                    run(ProbitCovariate::new($prior, covariates), evidence, settings)
                }
                None => run($prior, evidence, settings),
            }
        };
    }
    match which {
        0 => go!(Joint::default()),
        1 => go!(Separate::default()),
        2 => go!(Separate::learned()),
        _ => go!(DirichletProcess::default()),
    }
}

const PRIORS: std::ops::Range<usize> = 0..4;

/// Runs until a difference of [`AGREEMENT`] between two runs is over five standard errors.
fn precise() -> SamplerSettings {
    SamplerSettings::default().with_max_ppa_error(0.003).with_min_ess(4000.0)
}
const AGREEMENT: f64 = 0.025;

fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn classes(markers: usize) -> Covariates {
    Covariates::default()
        .with_categories("class", &Labels::new((0..markers).map(|j| j % 2)))
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn ppas_are_probabilities_in_the_order_of_the_bayes_factors_within_a_gene_and_class(
        markers in markers(prop_oneof![4 => -8.0..8.0, 1 => -1e3..1e3, 1 => Just(1e300), 1 => Just(-1e300)]),
    ) {
        for which in PRIORS {
            let settings = SamplerSettings::default().with_draws(200);
            let posterior = run_any(which, Some(classes(markers.len())), &independent(&markers), &settings);
            let genes = posterior.genes.iter().flat_map(|gene| {
                [gene.holds_association, gene.probability.lower, gene.probability.mean, gene.probability.upper]
            });
            let mut all = posterior.ppa.iter().chain(&posterior.prior_probability).copied().chain(genes);
            prop_assert!(all.all(|p| (0.0..=1.0).contains(&p)));
            prop_assert!(posterior.traces.iter().all(|trace| trace.draws().all(f64::is_finite)));
            for (a, b) in (0..markers.len()).flat_map(|a| (a % 2..markers.len()).step_by(2).map(move |b| (a, b))) {
                if markers[a].0 == markers[b].0 && markers[a].1 <= markers[b].1 {
                    prop_assert!(posterior.ppa[a] <= posterior.ppa[b]);
                }
            }
        }
    }

    #[test]
    fn with_every_bayes_factor_one_the_posterior_is_the_prior(markers in markers(Just(0.0)), which in PRIORS) {
        let posterior = run_any(which, Some(classes(markers.len())), &independent(&markers), &precise());
        prop_assert!(posterior.diagnostics.converged);
        prop_assert!(largest_gap(&posterior.ppa, &posterior.prior_probability) < 1e-6);
        prop_assert!(largest_gap(&posterior.ppa, &vec![0.5; markers.len()]) < AGREEMENT);
        for beta in posterior.coefficients.iter().map(|found| found.estimate) {
            prop_assert!(largest_gap(&[beta.lower, beta.mean, beta.upper], &[-1.96, 0.0, 1.96]) < 0.2);
        }
        prop_assert!(posterior.parameter("concentration").is_none_or(|alpha| (alpha.mean - 1.21).abs() < 0.1));
    }

    #[test]
    fn reordering_markers_and_renaming_genes_change_nothing(markers in markers(-5.0..5.0), which in PRIORS) {
        let changed: Markers = markers.iter().rev().map(|&(gene, ln_bf)| (200 - gene, ln_bf)).collect();
        let mut back = run_any(which, None, &independent(&changed), &precise()).ppa;
        back.reverse();
        prop_assert!(largest_gap(&run_any(which, None, &independent(&markers), &precise()).ppa, &back) < AGREEMENT);
    }

    #[test]
    fn m_copies_at_weight_one_over_m_equal_one_copy(markers in markers(-5.0..5.0), m in 2_usize..9, which in PRIORS) {
        let copies = weighted(&markers.repeat(m), Weights::Given(vec![1.0 / m as f64; m * markers.len()]));
        let [one, many] = [&independent(&markers), &copies].map(|evidence| run_any(which, None, evidence, &precise()));
        prop_assert!(largest_gap(&one.ppa.repeat(m), &many.ppa) < AGREEMENT);
        let [one, many] = [one, many].map(|p| p.genes.iter().map(|gene| gene.holds_association).collect::<Vec<_>>());
        prop_assert!(largest_gap(&one, &many) < AGREEMENT);
    }

    #[test]
    fn the_dirichlet_process_tends_to_joint_as_its_concentration_vanishes(markers in markers(-3.0..3.0)) {
        let (evidence, prior) = (independent(&markers), DirichletProcess::default().with_fixed_concentration(1e-9));
        let limit = run(Joint::default(), &evidence, &precise());
        prop_assert!(largest_gap(&run(prior.unwrap(), &evidence, &precise()).ppa, &limit.ppa) < AGREEMENT);
    }

    #[test]
    fn the_dirichlet_process_tends_to_separate_as_its_concentration_grows(markers in markers(-2.0..2.0)) {
        // Two genes then share an atom with probability 1/101.
        let prior = DirichletProcess::default().with_atoms(600).unwrap().with_fixed_concentration(100.0);
        let (evidence, settings) = (independent(&markers), SamplerSettings::default().with_draws(1000));
        let limit = run(Separate::default(), &evidence, &precise());
        prop_assert!(largest_gap(&run(prior.unwrap(), &evidence, &settings).ppa, &limit.ppa) < AGREEMENT);
    }

    #[test]
    fn covariates_that_are_all_zero_leave_the_inner_prior(markers in markers(-5.0..5.0), which in PRIORS) {
        let zeros = Covariates::default().with_numbers("zero", &vec![0.0; markers.len()]).unwrap();
        let [inner, wrapped] = [None, Some(zeros)].map(|x| run_any(which, x, &independent(&markers), &precise()));
        prop_assert!(largest_gap(&inner.ppa, &wrapped.ppa) < AGREEMENT);
    }
}

/// Genes of one marker up to 9,000, so that the work is split in every way.
fn uneven_study() -> (Evidence, Vec<f64>) {
    let wave = |j: usize, step: f64| (j as f64 * step).fract();
    let ln_bf =
        (0..20_000).map(|j| 9.0 * wave(j, 0.618_034).powi(20) - 3.0 * wave(j, 0.414_213)).collect();
    let genes = Labels::new((0..20_000_usize).map(|j| j.saturating_sub(9000).isqrt()));
    let evidence =
        Evidence::new(BayesFactors::from_ln(ln_bf).unwrap(), genes, Weights::Independent).unwrap();
    (evidence, (0..20_000).map(|j| wave(j, 0.732_051) - 0.5).collect())
}

#[test]
fn one_seed_gives_identical_bits_on_any_number_of_threads() {
    let (evidence, score) = uneven_study();
    let continuous = classes(score.len()).with_numbers("score", &score).unwrap();
    for (which, covariates) in
        PRIORS.flat_map(|which| [(which, classes(score.len())), (which, continuous.clone())])
    {
        let settings = SamplerSettings::default().with_warmup(10).with_draws(40).with_chains(3);
        let on = |settings| run_any(which, Some(covariates.clone()), &evidence, &settings);
        let first = on(settings.clone().with_threads(1));
        assert!([2, 7].iter().all(|&threads| on(settings.clone().with_threads(threads)) == first));
        assert_ne!(on(settings.with_seed(2)).ppa, first.ppa);
    }
}

#[test]
fn a_run_stops_once_converged_and_says_when_it_could_not() {
    let evidence = independent(&[(0, 3.0), (0, 1.0), (1, -1.0)]);
    let done = run(DirichletProcess::default(), &evidence, &SamplerSettings::default()).diagnostics;
    assert!(
        done.converged
            && done.max_rhat <= 1.01
            && done.min_ess >= 400.0
            && done.max_ppa_error <= 0.01
    );
    assert!(done.draws < 2000);
    let names: Vec<_> = done.quantities.iter().map(|quantity| quantity.name.as_str()).collect();
    assert_eq!(names, ["mean_prior_probability", "log_likelihood", "concentration"]);
    for cap in [1, 3, 50] {
        let capped =
            run(Joint::default(), &evidence, &SamplerSettings::default().with_max_draws(cap))
                .diagnostics;
        assert!(!capped.converged && capped.draws == cap && capped.max_rhat.is_finite());
    }
}

#[test]
fn an_observer_sees_progress_and_can_cancel() {
    let sampler = GibbsSampler::new(Joint::default(), SamplerSettings::default().with_draws(1000));
    let mut seen = Vec::new();
    let outcome = sampler.run_observed(&independent(&[(0, 1.0)]), |progress| {
        seen.push((progress.warmup, progress.draws));
        if progress.draws < 64 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert_eq!(seen, [(32, 0), (64, 0), (96, 0), (100, 0), (100, 32), (100, 64)]);
}

#[test]
fn bad_input_is_refused_with_its_value_and_marker() {
    let three = || BayesFactors::from_ln(vec![0.0; 3]).unwrap();
    let group = |genes, weights| Evidence::new(three(), genes, weights).map(drop);
    let sample = |covariates, settings| {
        let prior = ProbitCovariate::new(Joint::default(), covariates);
        GibbsSampler::new(prior, settings).run(&independent(&[(0, 0.0); 3])).map(drop)
    };
    let cases = [
        (BayesFactors::from_ln(vec![]).map(drop), "no markers"),
        (BayesFactors::from_ln(vec![0.0, f64::NAN]).map(drop), "marker 1: ln BF is NaN"),
        (
            Counts::from_columns(&[1, 9], &[5, 5], &[0, 0], &[5, 5]).map(drop),
            "marker 1: case_count is 9",
        ),
        (group(Labels::new(0..2), Weights::Independent), "genes has 2 values"),
        (
            group(Labels::with_missing([Some(1), Some(1), None]), Weights::Independent),
            "marker 2 has no gene",
        ),
        (group(Labels::new(0..3), Weights::Given(vec![1.0, 0.0, 1.0])), "marker 1: weight is 0"),
        (Covariates::default().with_numbers("x", &[f64::INFINITY]).map(drop), "marker 0: x is inf"),
        (
            Covariates::default().with_categories("x", &Labels::new(0..600)).map(drop),
            "599 coefficients",
        ),
        (sample(classes(4), SamplerSettings::default()), "class has 4 values"),
        (sample(classes(3), SamplerSettings::default().with_chains(0)), "chains is 0"),
        (DirichletProcess::default().with_atoms(0).map(drop), "atoms is 0"),
    ];
    for (outcome, expected) in cases {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_prior_that_gives_nan_is_an_error() {
    struct Broken;
    impl GenePrior for Broken {
        type State = ();
        fn start(&self, _: &GeneLikelihood, _: &mut Chain) {}
        fn update(&self, (): &mut (), _: &GeneLikelihood, _: &mut Chain) {}
        fn levels<'s>(&self, (): &'s ()) -> Levels<'s> {
            Levels::Shared(f64::NAN)
        }
    }
    let sampler =
        GibbsSampler::new(ProbitCovariate::new(Broken, classes(2)), SamplerSettings::default());
    assert!(matches!(sampler.run(&independent(&[(0, 1.0); 2])), Err(Error::InvalidValue { .. })));
}
