//! The sampler against posteriors that are known exactly.

use bayes_gwas::*;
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
