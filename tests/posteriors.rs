//! The sampler against posteriors that are known exactly.

#[path = "../benches/support/latent.rs"]
mod latent;

use bayes_gwas::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_close(
    what: &str,
    found: impl IntoIterator<Item = f64>,
    expected: &[f64],
    tolerance: f64,
) {
    let found: Vec<_> = found.into_iter().collect();
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() < tolerance, "{what} {index}: {found}, not {expected}");
    }
}

/// Runs the six stored problems under `prior`, wrapped where a problem has covariates.
fn assert_matches_enumeration(name: &str, prior: impl GenePrior + Copy) {
    let problems: Value = serde_json::from_str(include_str!("data/posteriors.json")).unwrap();
    let problems = problems.as_array().unwrap();
    assert_eq!(problems.len(), 6);
    for (index, problem) in problems.iter().enumerate() {
        let evidence = Evidence::new(
            BayesFactors::from_ln(numbers(&problem["ln_bf"])).unwrap(),
            Labels::new(numbers(&problem["gene"])),
            Weights::Given(numbers(&problem["weight"])),
        )
        .unwrap();
        let mut covariates = Covariates::default();
        for (k, column) in problem["covariates"].as_array().unwrap().iter().enumerate() {
            covariates = covariates.with_numbers(&format!("x{k}"), &numbers(column)).unwrap();
        }
        // Enough draws to put the tolerances at five standard errors or more.
        let settings = SamplerSettings::default().with_draws(40_000);
        let posterior = if covariates.coefficient_names().is_empty() {
            GibbsSampler::new(prior, settings).run(&evidence)
        } else {
            GibbsSampler::new(ProbitCovariate::new(prior, covariates), settings).run(&evidence)
        }
        .unwrap();

        let expected = &problem["expected"][name];
        let what = |quantity| format!("problem {index}, {quantity}");
        assert!(posterior.diagnostics.converged);
        assert_close(&what("PPA"), posterior.ppa.clone(), &numbers(&expected["ppa"]), 0.005);
        let genes = posterior.genes.iter().map(|gene| gene.probability.mean);
        assert_close(&what("gene"), genes, &numbers(&expected["gene_probability"]), 0.005);
        if let Some(beta) = expected.get("beta") {
            let means = posterior.coefficients.iter().map(|found| found.estimate.mean);
            assert_close(&what("beta"), means, &numbers(beta), 0.015);
        }
        if let Some(alpha) = expected["alpha"].as_f64() {
            let mean = posterior.parameter("concentration").unwrap().mean;
            assert_close(&what("alpha"), [mean], &[alpha], 0.03);
        }
    }
}

#[test]
fn the_joint_posterior_matches_enumeration() {
    assert_matches_enumeration("joint", Joint::default());
}

#[test]
fn the_separate_posterior_matches_enumeration() {
    assert_matches_enumeration("separate", Separate::default());
}

#[test]
fn the_dirichlet_process_posterior_matches_enumeration() {
    assert_matches_enumeration("dp", DirichletProcess::default());
}

#[test]
fn on_a_dense_study_the_papers_latent_variable_sampler_agrees() {
    let (markers, rng) = (240, &mut ChaCha8Rng::seed_from_u64(1));
    let (gene, class) = (|j: usize| j / 6, |j: usize| [0, 0, 0, 1, 1, 2][j % 6]);
    let ln_bf: Vec<f64> = (0..markers)
        .map(|j| {
            let associated = rng.random_bool([0.1, 0.7][gene(j) % 2] + 0.1 * class(j) as f64);
            rng.random_range(-4.0..1.0) + if associated { 5.0 } else { 0.0 }
        })
        .collect();

    let marker =
        |j| latent::Marker { gene: gene(j), class: class(j), bayes_factor: f64::exp(ln_bf[j]) };
    let mut latent = latent::LatentSampler::new((0..markers).map(marker).collect(), 0.0, 1);
    let (sweeps, mut means) = (200_000, vec![0.0; markers + 3]);
    (0..2000).for_each(|_| latent.sweep());
    for _ in 0..sweeps {
        latent.sweep();
        let draw = latent
            .probabilities
            .iter()
            .chain(&latent.coefficients[1..])
            .chain([&latent.concentration]);
        means.iter_mut().zip(draw).for_each(|(mean, value)| *mean += value / f64::from(sweeps));
    }

    let (bayes_factors, genes) =
        (BayesFactors::from_ln(ln_bf).unwrap(), Labels::new((0..markers).map(gene)));
    let evidence = Evidence::new(bayes_factors, genes, Weights::Independent).unwrap();
    let classes =
        Covariates::default().with_categories("class", &Labels::new((0..markers).map(class)));
    let prior = ProbitCovariate::new(DirichletProcess::default(), classes.unwrap());
    let ours = GibbsSampler::new(prior, SamplerSettings::default().with_draws(10_000))
        .run(&evidence)
        .unwrap();
    assert_close("PPA", ours.ppa.clone(), &means[..markers], 0.01);
    let coefficients = ours.coefficients.iter().map(|found| found.estimate.mean);
    assert_close("beta", coefficients, &means[markers..markers + 2], 0.015);
    assert_close(
        "alpha",
        [ours.parameter("concentration").unwrap().mean],
        &means[markers + 2..],
        0.15,
    );
}

/// Under `Joint`, certain markers make π a Beta variable, whatever the genes.
#[test]
fn intervals_and_class_probabilities_match_the_beta_posterior() {
    let ln_bf = (0..40).map(|j| if j < 9 { 900.0 } else { -900.0 }).collect();
    let genes = Labels::new((0..40).map(|j| j / 10));
    let evidence =
        Evidence::new(BayesFactors::from_ln(ln_bf).unwrap(), genes, Weights::Independent).unwrap();
    let one_class =
        Covariates::default().with_categories("class", &Labels::new(["only"; 40])).unwrap();
    let settings = SamplerSettings::default().with_draws(20_000).with_credible_mass(0.9);
    let posterior = GibbsSampler::new(ProbitCovariate::new(Joint::default(), one_class), settings)
        .run(&evidence)
        .unwrap();

    let beta = statrs::distribution::Beta::new(10.0, 32.0).unwrap();
    let quantile = |p| statrs::distribution::ContinuousCDF::inverse_cdf(&beta, p);
    let class = posterior.class_probabilities[0].estimate;
    for found in [posterior.mean_prior_probability, posterior.genes[3].probability, class] {
        let expected = [10.0 / 42.0, quantile(0.05), quantile(0.5), quantile(0.95)];
        assert_close(
            "summary",
            [found.mean, found.lower, found.median, found.upper],
            &expected,
            0.004,
        );
    }
    assert_close(
        "holds",
        posterior.genes.iter().map(|gene| gene.holds_association),
        &[1.0, 0.0, 0.0, 0.0],
        1e-6,
    );
    let wei = Hybrid::new(
        BayesFactors::from_ln(evidence.ln_bayes_factors().into()).unwrap(),
        Weights::Independent,
    )
    .unwrap();
    let found = [wei.mode, wei.proportion.mean, wei.proportion.lower, wei.proportion.upper];
    assert_close(
        "hybrid",
        found,
        &[9.0 / 40.0, 10.0 / 42.0, quantile(0.025), quantile(0.975)],
        1e-3,
    );
    assert_eq!((wei.candidates.len(), wei.decisive), (9, (0..9).collect()));
}
