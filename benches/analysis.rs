//! Time to a converged answer through the library, for each prior and for awkward shapes of study.

mod support;

#[allow(dead_code, reason = "only the simulated panel is used here")]
#[path = "../examples/calibration/panel.rs"]
mod panel;

use std::cell::LazyCell;

use bayes_gwas::analysis::MixtureFit;
use bayes_gwas::data::{Annotation, GenotypeError, GenotypeSource, Genotypes, Position};
use bayes_gwas::simulate::Screen;
use bayes_gwas::{Analysis, Effect, Labels, LdWeights, Likelihood, Prior, Study};
use criterion::{Criterion, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use support::{PAPER_SIZE, Sweeps, simulate, with_continuous};

const PRIORS: [(&str, Prior); 4] = [
    ("dp", Prior::DirichletProcess),
    ("joint", Prior::Joint),
    ("separate", Prior::Separate),
    ("separate-uniform", Prior::SeparateUniform),
];

fn converge(
    criterion: &mut Criterion<Sweeps>,
    name: &str,
    prior: Prior,
    study: impl FnOnce() -> Study,
) {
    let (study, analysis) =
        (LazyCell::new(study), Analysis::default().with_independent(true).with_prior(prior));
    criterion.bench_function(name, |bencher| {
        let study = &*study;
        bencher.iter(|| assert!(analysis.run(study).unwrap().converged()));
    });
}

fn priors(criterion: &mut Criterion<Sweeps>) {
    for (size, screen) in [("paper", PAPER_SIZE), ("adni", Screen::adni_size())] {
        for (name, prior) in PRIORS {
            converge(criterion, &format!("{size}/{name}"), prior, || simulate(&screen));
        }
    }
}

/// Adds 50 annotations that cover from 0.5% to 34% of the markers.
fn with_binary(study: Study) -> Study {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..50).fold(study, |study, k| {
        let flags =
            (0..study.markers()).map(|_| Some(rng.random_bool(0.005 * 1.09_f64.powi(k)).into()));
        let flags = Annotation::Numbers(flags.collect());
        study.with_annotation(format!("flag{k}"), flags).unwrap()
    })
}

fn shapes(criterion: &mut Criterion<Sweeps>) {
    let adni = Screen::adni_size();
    let mut shape = |name: &str, study: &dyn Fn() -> Study| {
        converge(criterion, &format!("shape/{name}"), Prior::DirichletProcess, study);
    };
    shape("dense", &|| simulate(&Screen { background: 0.05, hot_genes: 2000, ..adni }));
    shape("one gene", &|| simulate(&Screen { genes: 1, hot_genes: 0, ..adni }));
    shape("one marker a gene", &|| simulate(&Screen { genes: adni.markers, ..adni }));
    shape("3 continuous", &|| with_continuous(simulate(&adni), 3));
    shape("50 binary", &|| with_binary(simulate(&adni)));
}

/// Copies of a panel's markers, one after another.
struct Repeated(panel::Panel);

impl GenotypeSource for Repeated {
    fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError> {
        Ok(Some(self.0.0[marker % self.0.0.len()].genotypes.clone()))
    }
}

fn steps(criterion: &mut Criterion<Sweeps>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let panel = Repeated(panel::Panel::simulate(2000, 500, rng));
    for markers in [8000, 1_000_000] {
        let spread = |j: usize| if j.is_multiple_of(200) { 5.0 } else { 1.05 };
        let z: Vec<_> =
            (0..markers).map(|j| spread(j) * rng.sample::<f64, _>(StandardNormal)).collect();
        let ones = vec![1.0; markers];
        let effects = Effect::from_columns(&z, &ones).unwrap();
        criterion.bench_function(&format!("fit/{markers}"), |bencher| {
            bencher.iter(|| MixtureFit::new(&effects, &ones, Likelihood::default(), None).unwrap());
        });

        let genes = Labels::new((0..markers).map(|j| j / 30));
        let place =
            |j: u32| Some(Position { chromosome: j / 50_000, base_pair: 1 + j % 50_000 * 3000 });
        let positions: Vec<_> = (0..markers as u32).map(place).collect();
        for (name, source) in
            [("positions", None), ("genotypes", Some(&panel as &dyn GenotypeSource))]
        {
            criterion.bench_function(&format!("ld/{name}/{markers}"), |bencher| {
                bencher.iter(|| LdWeights::estimate(&genes, &positions, &z, source).unwrap());
            });
        }
    }
}

criterion_group! { name = benches; config = support::in_sweeps(); targets = priors, shapes, steps }
criterion_main!(benches);
