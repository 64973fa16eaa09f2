//! Each likelihood on simulated markers: one at a time on one core, and as a batch on all.

use std::hint::black_box;
use std::time::Duration;

use bayes_gwas::{
    BayesianMixtureGamma, Counts, Effect, IntervalNull, LocalBeta, LocalNormal, MarginalLikelihood,
    NonLocalNormal, NonLocalProbit, Null, StandardizedDifference,
};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, StandardNormal};

const SMALL: usize = 2_000;
const LARGE: usize = 278_025;

/// Null tables of allele counts, with up to 5% of calls missing and log-uniform frequencies.
fn tables(markers: usize, people: [u32; 2], frequencies: [f64; 2]) -> Vec<Counts> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut table = || {
        let frequency = rng.random_range(frequencies[0].ln()..frequencies[1].ln()).exp();
        let [(s1, n1), (s0, n0)] = people.map(|people| {
            let alleles = 2 * rng.random_range(people - people / 20..=people);
            (rng.sample(Binomial::new(alleles.into(), frequency).unwrap()) as u32, alleles)
        });
        Counts::new(s1, n1, s0, n0).unwrap()
    };
    (0..markers).map(|_| table()).collect()
}

/// Effects of which 1% are real, with standard errors from 1 to `largest_error`.
fn effects(markers: usize, largest_error: f64) -> Vec<Effect> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut effect = || {
        let spread = if rng.random_bool(0.01) { 6.0 } else { 1.0 };
        let error = rng.random_range(1.0..=largest_error);
        Effect::new(spread * error * rng.sample::<f64, _>(StandardNormal), error).unwrap()
    };
    (0..markers).map(|_| effect()).collect()
}

fn singly<D>(c: &mut Criterion, name: &str, likelihood: &impl MarginalLikelihood<D>, data: &[D]) {
    let total = || black_box(data).iter().map(|marker| likelihood.ln_marginal(marker)).sum::<f64>();
    (c.benchmark_group("single").throughput(Throughput::Elements(data.len() as u64)))
        .bench_function(name, |bencher| bencher.iter(total));
}

fn batch<D: Sync>(c: &mut Criterion, name: &str, of: &impl MarginalLikelihood<D>, data: &[D]) {
    (c.benchmark_group("batch").throughput(Throughput::Elements(data.len() as u64)))
        .bench_function(name, |bencher| bencher.iter(|| of.ln_marginals(black_box(data))));
}

fn both<D: Sync>(c: &mut Criterion, name: &str, of: &impl MarginalLikelihood<D>, data: &[D]) {
    singly(c, name, of, &data[..SMALL]);
    batch(c, name, of, data);
}

fn counts(c: &mut Criterion) {
    let study = tables(LARGE, [200, 200], [0.05, 0.5]);
    both(c, "Null", &Null, &study);
    both(c, "LocalBeta", &LocalBeta::default(), &study);
    batch(c, "NonLocalProbit", &NonLocalProbit::new(0.03, 2.0, 1.0).unwrap(), &study);

    for (name, people, frequencies) in [
        ("200 a group", [200, 200], [0.05, 0.5]),
        ("200 a group, rare", [200, 200], [0.002, 0.02]),
        ("5,000 a group", [5_000, 5_000], [0.05, 0.5]),
        ("5,000 a group, rare", [5_000, 5_000], [0.0002, 0.01]),
        ("100,000 a group", [100_000, 100_000], [0.001, 0.5]),
        ("500 and 100,000", [500, 100_000], [0.001, 0.5]),
    ] {
        let study = tables(SMALL, people, frequencies);
        for tau in [0.0001, 0.01, 0.1] {
            let likelihood = NonLocalProbit::new(tau, 2.0, 1.0).unwrap();
            singly(c, &format!("NonLocalProbit/{name}, tau {tau}"), &likelihood, &study);
        }
    }
}

fn normal(c: &mut Criterion) {
    let non_local = NonLocalNormal::new(20.0, 2.0, 1.0).unwrap();
    both(c, "LocalNormal", &LocalNormal::new(20.0).unwrap(), &effects(LARGE, 10.0));
    both(c, "NonLocalNormal", &non_local, &effects(LARGE, 10.0));
    batch(c, "NonLocalNormal/10M z-scores", &non_local, &effects(10_000_000, 1.0));
    batch(c, "NonLocalNormal/10M errors from 1 to 10", &non_local, &effects(10_000_000, 10.0));
}

fn differences(c: &mut Criterion) {
    let standardize = |table| StandardizedDifference::from_counts(table).unwrap();
    let study: Vec<_> =
        tables(LARGE, [2_000, 3_000], [0.05, 0.5]).iter().map(standardize).collect();
    both(c, "BayesianMixtureGamma", &BayesianMixtureGamma::default(), &study);
    both(c, "IntervalNull", &IntervalNull::new(0.071).unwrap(), &study);
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = counts, normal, differences
}
criterion_main!(benches);
