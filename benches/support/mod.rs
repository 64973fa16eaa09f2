//! What the benchmarks share: simulated studies, and time measured in sweeps.
//!
//! A sweep is one pass of the paper's latent-variable sampler at ADNI size, on one core, timed in
//! the same run. Ratios to it hold up on a noisy machine where seconds do not.

mod latent;

use std::time::{Duration, Instant};

use bayes_gwas::data::Annotation;
use bayes_gwas::simulate::Screen;
use bayes_gwas::{Analysis, Study};
use criterion::measurement::{Measurement, ValueFormatter};
use criterion::{Criterion, Throughput};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// The size of the paper's simulations, with dense signals.
pub const PAPER_SIZE: Screen = Screen {
    markers: 8000,
    genes: 500,
    cases: 100,
    controls: 100,
    hot_genes: 100,
    background: 0.05,
    tau: 0.8,
};

pub fn simulate(screen: &Screen) -> Study {
    screen.simulate(11).unwrap().study
}

/// Adds `count` annotations of standard normal noise.
pub fn with_continuous(study: Study, count: usize) -> Study {
    (0..count).fold(study, |study, k| {
        let values = ChaCha8Rng::seed_from_u64(k as u64).sample_iter(StandardNormal).map(Some);
        let values = Annotation::Numbers(values.take(study.markers()).collect());
        study.with_annotation(format!("x{k}"), values).unwrap()
    })
}

/// Wall time, counted in sweeps.
pub struct Sweeps {
    seconds_each: f64,
}

/// Times a sweep, and sets criterion up for jobs that take seconds.
pub fn in_sweeps() -> Criterion<Sweeps> {
    let study = simulate(&Screen::adni_size());
    let evidence =
        Analysis::default().with_independent(true).prepare(&study, None).unwrap().evidence;
    let Annotation::Categories(classes) = &study.annotations()[0].1 else { unreachable!() };
    let reference = classes.levels().iter().position(|class| class == "intron").unwrap();
    let marker = |j| latent::Marker {
        gene: evidence.genes().level_of(j).unwrap(),
        class: (classes.level_of(j).unwrap() + 6 - reference) % 6,
        bayes_factor: evidence.ln_bayes_factors()[j].min(500.0).exp(),
    };
    let mut markers: Vec<_> = (0..study.markers()).map(marker).collect();
    markers.sort_by_key(|marker| (marker.gene, marker.class));
    let mut sampler = latent::LatentSampler::new(markers, -3.3, 1);
    let timed = |_| {
        let start = Instant::now();
        sampler.sweep();
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<_> = (0..101).map(timed).collect();
    let seconds_each = *times.select_nth_unstable_by(50, f64::total_cmp).1;
    println!("one sweep: {:.2} ms", 1e3 * seconds_each);
    Criterion::default()
        .with_measurement(Sweeps { seconds_each })
        .sample_size(10)
        .warm_up_time(Duration::from_millis(1))
        .measurement_time(Duration::from_millis(500))
}

impl Measurement for Sweeps {
    type Intermediate = Instant;
    type Value = f64;

    fn start(&self) -> Instant {
        Instant::now()
    }

    fn end(&self, start: Instant) -> f64 {
        start.elapsed().as_secs_f64() / self.seconds_each
    }

    fn add(&self, a: &f64, b: &f64) -> f64 {
        a + b
    }

    fn zero(&self) -> f64 {
        0.0
    }

    fn to_f64(&self, sweeps: &f64) -> f64 {
        *sweeps
    }

    fn formatter(&self) -> &dyn ValueFormatter {
        self
    }
}

impl ValueFormatter for Sweeps {
    fn scale_values(&self, _: f64, _: &mut [f64]) -> &'static str {
        "sweeps"
    }

    fn scale_throughputs(&self, _: f64, _: &Throughput, _: &mut [f64]) -> &'static str {
        "sweeps"
    }

    fn scale_for_machines(&self, _: &mut [f64]) -> &'static str {
        "sweeps"
    }
}
