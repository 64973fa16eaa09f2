//! LD weights, and error control under LD: quick forms of the `calibration` example.

#[path = "../examples/calibration/genome.rs"]
mod genome;
#[path = "../examples/calibration/panel.rs"]
mod panel;

use bayes_gwas::data::{GenotypeError, GenotypeSource, Genotypes, Position};
use bayes_gwas::*;
use genome::{Genome, Signals, Tally};
use panel::Panel;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

fn trials(signals: Signals, with_genotypes: bool, studies: u64) -> Vec<[Tally; 2]> {
    let panel = Panel::simulate(5000, 400, &mut rng());
    let genome = Genome { panel: &panel, copies: 4, markers_per_causal: 800 };
    // One study says little about an error rate, so these are many and their chains short.
    let sampler = SamplerSettings::default().with_chains(1).with_warmup(50).with_draws(100);
    let analysis = Analysis::default().with_sampler(sampler);
    (0..studies)
        .into_par_iter()
        .map(|seed| genome.trial(&analysis, signals, with_genotypes, seed).unwrap())
        .collect()
}

#[test]
fn noise_rarely_gives_a_discovery() {
    for (with_genotypes, inflation) in [(true, 1.0), (false, 1.0), (true, 1.15)] {
        let all = trials(Signals::None { inflation }, with_genotypes, 40);
        assert!(all.iter().filter(|[ours, _]| ours.wrong > 0).count() <= 4);
    }
}

#[test]
fn without_weights_the_same_noise_gives_many() {
    let panel = Panel::simulate(5000, 400, &mut rng());
    let genome = Genome { panel: &panel, copies: 4, markers_per_causal: 800 };
    let (study, _) = genome.simulate(Signals::None { inflation: 1.0 }, &mut rng()).unwrap();
    let as_published = Analysis::default()
        .with_independent(true)
        .with_sampler(SamplerSettings::default().with_draws(100));
    assert!(as_published.run(&study).unwrap().selected().len() > 20);
}

#[test]
fn planted_signals_are_found_within_the_false_discovery_rate() {
    for with_genotypes in [true, false] {
        let all = [Signals::Scattered, Signals::Clustered]
            .map(|signals| trials(signals, with_genotypes, 60))
            .concat();
        let total = |count: fn(&[Tally; 2]) -> usize| all.iter().map(count).sum::<usize>() as f64;
        let fdr = all.iter().map(|[ours, _]| ours.false_share()).sum::<f64>() / all.len() as f64;
        assert!(fdr <= genome::FDR, "{fdr}");
        let right = total(|t| t[0].right);
        assert!(total(|t| t[0].signals) >= 0.5 * total(|t| t[1].signals));
        assert!(right >= if with_genotypes { 1.0 } else { 0.5 } * total(|t| t[1].right));
    }
}

struct Rows(Vec<Option<Vec<Option<u8>>>>);

impl GenotypeSource for Rows {
    fn genotypes(&self, marker: usize) -> Result<Option<Genotypes>, GenotypeError> {
        let row = self.0.get(marker).ok_or("no such marker")?.clone();
        Ok(row.map(Genotypes::from_copies).transpose()?)
    }
}

fn spaced(markers: u32, gap: u32) -> Vec<Option<Position>> {
    (1..=markers).map(|j| Some(Position { chromosome: 0, base_pair: j * gap })).collect()
}

#[test]
fn measured_weights_follow_the_plain_correlations() {
    let panel = Panel::simulate(200, 333, &mut rng());
    let rows =
        Rows(panel.0.iter().map(|marker| Some(marker.genotypes.copies().collect())).collect());
    let strength: Vec<_> = (0..200).map(f64::from).collect();
    let ld = LdWeights::estimate(&Labels::new([0; 200]), &spaced(200, 1), &strength, Some(&rows))
        .unwrap();
    for (j, marker) in panel.0.iter().enumerate() {
        let r = |k: usize| panel.0[k].dot(&marker.standardized).abs();
        assert!(
            (ld.weights[j] * (0..200).map(r).filter(|r| r * r > 0.1).sum::<f64>() - 1.0).abs()
                < 1e-3
        );
        if let Some(proxy) = ld.strongest_proxy[j] {
            assert!(
                proxy.marker as usize > j
                    && (r(proxy.marker as usize).powi(2) - f64::from(proxy.r2)).abs() < 1e-3
            );
        }
    }
    assert!(ld.sources.genotypes == 200 && ld.strongest_proxy.iter().flatten().count() > 50);
}

#[test]
fn each_marker_takes_the_best_source_that_covers_it() {
    let rng = &mut rng();
    let calls: Vec<_> =
        (0..400).map(|person| (person % 20 > 0).then(|| rng.random_range(0..3))).collect();
    let flipped = calls.iter().map(|call| call.map(|copies| 2 - copies)).collect();
    let rows = Rows([Some(calls), Some(flipped)].into_iter().chain(vec![None; 1203]).collect());
    let positions = [spaced(2, 1), spaced(1200, 3_000_000), vec![None; 3]].concat();
    let genes = Labels::with_missing(
        (0..1205).map(|j| (1202..1204).contains(&j).then_some("unplaced gene")),
    );
    let strength: Vec<f64> = (0..1205).map(|_| rng.random()).collect();
    let ld = LdWeights::estimate(&genes, &positions, &strength, Some(&rows)).unwrap();
    let sources = ld.sources;
    assert_eq!(
        [sources.genotypes, sources.positions, sources.gene_size, sources.independent],
        [2, 1200, 2, 1]
    );
    assert_eq!(
        [ld.weights[0], ld.weights[700], ld.weights[1202], ld.weights[1204]],
        [0.5, 1.0, 0.5, 1.0]
    );

    let failure =
        LdWeights::estimate(&genes, &positions, &strength, Some(&Rows(vec![None; 9]))).unwrap_err();
    assert!(matches!(failure, Error::Genotypes { index: 9, .. }));
}

#[test]
fn positions_alone_tell_duplicated_markers_from_independent_ones() {
    let strength: Vec<f64> = rng().random_iter().take(40_000).collect();
    let mean_weight = |copies: usize| {
        let strength: Vec<_> = (0..40_000).map(|j| strength[j / copies]).collect();
        let place = |j: usize| Position {
            chromosome: 0,
            base_pair: (1 + j / copies * 50_000 + j % copies) as u32,
        };
        let positions: Vec<_> = (0..40_000).map(|j| Some(place(j))).collect();
        let ld =
            LdWeights::estimate(&Labels::new([0; 40_000]), &positions, &strength, None).unwrap();
        ld.weights.iter().sum::<f64>() / 40_000.0
    };
    assert!(mean_weight(1) > 0.6 && (0.1..0.26).contains(&mean_weight(4)));
}

#[test]
fn one_dense_locus_does_not_pull_other_weights_down_to_its_own() {
    let rng = &mut rng();
    let strength: Vec<f64> =
        (0..20_000).map(|j| rng.random::<f64>() + if j < 2000 { 10.0 } else { 0.0 }).collect();
    let place = |j: u32| Position {
        chromosome: 0,
        base_pair: if j < 2000 { 1 + 100 * j } else { 100_000 * j },
    };
    let positions: Vec<_> = (0..20_000).map(|j| Some(place(j))).collect();
    let ld = LdWeights::estimate(&Labels::new([0; 20_000]), &positions, &strength, None).unwrap();
    let [inside, outside] = [&ld.weights[..2000], &ld.weights[2000..]]
        .map(|part| part.iter().sum::<f64>() / part.len() as f64);
    assert!(outside > 20.0 * inside, "{inside} and {outside}");
}
