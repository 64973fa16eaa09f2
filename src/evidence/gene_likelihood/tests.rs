//! Curves and single-precision kernels against the plain formula in double precision.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::data::Labels;
use crate::evidence::{BayesFactors, Weights};
use crate::math::log_space::ln_add;
use crate::math::normal::ln_cdf;

fn term(eta: f64, ln_bf: f64) -> f64 {
    ln_add(ln_cdf(-eta), ln_cdf(eta) + ln_bf)
}

/// Checks the curve of gene 0, whose markers are `ln_bf`, beside `others` one-marker genes.
/// Only differences between levels matter, so each is measured from the best level.
fn assert_curve(ln_bf: &[f64], others: usize, bound: impl Fn(f64) -> f64) {
    let all: Vec<_> = ln_bf.iter().copied().chain((0..others).map(|_| 0.0)).collect();
    let genes = Labels::new((0..all.len()).map(|j| (j + 1).saturating_sub(ln_bf.len())));
    let evidence =
        Evidence::new(BayesFactors::from_ln(all).unwrap(), genes, Weights::Independent).unwrap();
    let prepared = Prepared::new(&evidence, &Covariates::default()).unwrap();
    let view = prepared.view();
    let levels: Vec<f64> = (0..if ln_bf.len() > 10_000 { 24 } else { 400 })
        .map(|step| (f64::from(step) * 0.618_034).fract() * 14.0 - 7.0)
        .collect();
    let exact: Vec<f64> =
        levels.iter().map(|&level| ln_bf.iter().map(|&b| term(level, b)).sum()).collect();
    let best = (0..levels.len()).max_by(|&a, &b| exact[a].total_cmp(&exact[b])).unwrap();
    let routes = |level| {
        let mut each = Vec::new();
        view.of_each_gene(Levels::Shared(level), &mut each);
        [view.of_gene(0, level), each[0], view.total(Levels::Shared(level))]
    };
    for (&level, value) in levels.iter().zip(&exact) {
        let drop = exact[best] - value;
        for (top, here) in routes(levels[best]).into_iter().zip(routes(level)) {
            assert!(
                (top - here - drop).abs() < bound(drop),
                "{} for {drop} at {level}",
                top - here
            );
        }
    }
}

#[test]
fn a_gene_of_5000_associated_markers_is_interpolated_closely() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let ln_bf: Vec<f64> = (0..5000).map(|_| rng.random_range(1.0..12.0)).collect();
    for others in [0, 3000] {
        assert_curve(&ln_bf, others, |drop| 0.005 + 1e-5 * drop);
    }
}

#[test]
fn log_bayes_factors_of_900_are_interpolated_closely() {
    for others in [0, 3000] {
        assert_curve(&[900.0, -900.0, 900.0, 2.0, -1.0], others, |_| 1e-4);
    }
}

#[test]
fn a_million_pooled_markers_are_interpolated_closely() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let ln_bf: Vec<f64> =
        (0..1_000_000)
            .map(|j| {
                if j % 1000 == 0 {
                    rng.random_range(2.0..20.0)
                } else {
                    rng.random_range(-4.0..1.0)
                }
            })
            .collect();
    assert_curve(&ln_bf, 0, |drop| 0.005 + 1e-6 * drop);
}

#[test]
fn every_route_gives_the_formula_and_its_gradient() {
    let (markers, mut rng) = (3000, ChaCha8Rng::seed_from_u64(3));
    let mut column =
        |low, high| (0..markers).map(|_| rng.random_range(low..high)).collect::<Vec<f64>>();
    let (ln_bf, weights, score) = (column(-4.0, 6.0), column(0.1, 1.0), column(-2.0, 2.0));
    let gene: Vec<_> = (0..markers).map(|j| if j < 40 { j } else { j * j % 37 }).collect();
    let levels: Vec<_> = (0..40).map(|gene| f64::from(gene % 7) / 2.0 - 2.6).collect();
    let classes = Labels::new((0..markers).map(|j| [0, 0, 0, 1, 1, 2][j % 6]));
    let evidence = Evidence::new(
        BayesFactors::from_ln(ln_bf.clone()).unwrap(),
        Labels::new(&gene),
        Weights::Given(weights.clone()),
    )
    .unwrap();

    for (score, tabulated) in [(score.iter().map(|x| x.round()).collect(), true), (score, false)] {
        let covariates = Covariates::default().with_categories("class", &classes).unwrap();
        let prepared =
            Prepared::new(&evidence, &covariates.with_numbers("x", &score).unwrap()).unwrap();
        assert_eq!(prepared.by_gene.is_some(), tabulated);
        let exact = |at: [f64; 4], only: Option<usize>| -> f64 {
            let eta = |j: usize| [0.0, 0.0, 0.0, at[0], at[0], at[1]][j % 6] + at[2] * score[j];
            (0..markers)
                .filter(|&j| only.is_none_or(|only| gene[j] == only))
                .map(|j| weights[j] * term(levels[gene[j]] + at[3] + eta(j), ln_bf[j]))
                .sum()
        };
        let (mut view, at) = (prepared.view(), [0.4, -0.7, 0.3, 0.0]);
        view.set_coefficients(&at[..3]);
        let (mut gradient, mut each) = ([0.0; 4], Vec::new());
        let total =
            Conditional::new(&view, Levels::ByGene(&levels)).total(&view, 0.0, Some(&mut gradient));
        assert!((total - view.total(Levels::ByGene(&levels))).abs() < 1e-3);
        assert!((total - exact(at, None)).abs() < 1e-3);
        for (k, slope) in gradient.iter().enumerate() {
            let moved =
                |by| exact(std::array::from_fn(|i| at[i] + if i == k { by } else { 0.0 }), None);
            assert!((slope - (moved(1e-4) - moved(-1e-4)) / 2e-4).abs() < 0.02);
        }
        for (gene, &level) in levels.iter().enumerate() {
            view.of_each_gene(Levels::Shared(level), &mut each);
            assert!((each[gene] - exact(at, Some(gene))).abs() < 1e-4);
            assert!((view.of_gene(gene, level) - each[gene]).abs() < 1e-4);
            view.of_each_gene(Levels::ByGene(&levels), &mut each);
            assert!((each[gene] - exact(at, Some(gene))).abs() < 1e-4);
        }
    }
}
