//! The papers' generators draw from the distributions that they state.

use std::collections::HashMap;

use bayes_gwas::simulate::{Effects, GeneScenario, KaplanDesign, WeiDesign};
use bayes_gwas::{
    Counts, Error, InverseMoment, LocalBeta, MarginalLikelihood, NonLocalProbit, Null,
};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

/// Within six standard errors, which chance exceeds about twice in 10⁹.
#[track_caller]
fn assert_mean(values: impl Iterator<Item = f64>, expected: f64) {
    let values: Vec<_> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let error = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt() / count;
    assert!((mean - expected).abs() <= 6.0 * error, "{mean} ± {error} is not {expected}");
}

#[test]
fn gene_probabilities_have_each_scenarios_moments() {
    use GeneScenario::*;
    let beta = [0.2 / 1.2, 0.2 / 2.2];
    let moments =
        [(AllNull, [0.0; 2]), (Bimodal, [0.2; 2]), (Beta, beta), (Uniform, [0.5, 1. / 3.])];
    for (scenario, [mean, square]) in moments {
        let design = KaplanDesign { genes: 20_000, markers_per_gene: 2..=2, ..Default::default() };
        let data = KaplanDesign { scenario, ..design }.simulate(1).unwrap();
        assert_mean(data.gene_probabilities.iter().copied(), mean);
        assert_mean(data.gene_probabilities.iter().map(|p| p * p), square);
        assert_mean(data.associated.chunks(2).map(|gene| f64::from(gene[0] && gene[1])), square);
    }
}

#[test]
fn gene_sizes_are_uniform_over_their_range() {
    let data = KaplanDesign { genes: 3000, ..Default::default() }.simulate(1).unwrap();
    let mut sizes = vec![0; 3000];
    (0..data.counts.len()).for_each(|marker| sizes[data.genes.level_of(marker).unwrap()] += 1);
    assert_eq!((sizes.iter().min(), sizes.iter().max()), (Some(&2), Some(&30)));
    assert_mean(sizes.into_iter().map(f64::from), 16.0);
}

#[test]
fn tables_are_as_frequent_as_their_marginal_likelihood_says() {
    let sizes = InverseMoment::new(0.45, 2.5, 1.0).unwrap();
    let non_local = NonLocalProbit::new(0.45, 2.5, 1.0).unwrap();
    let cases: [(_, _, &dyn MarginalLikelihood<Counts>); 3] = [
        (0.0, Effects::NonLocal(sizes), &Null),
        (1.0, Effects::Local, &LocalBeta::default()),
        (1.0, Effects::NonLocal(sizes), &non_local),
    ];
    for (probability, effects, likelihood) in cases {
        let scenario = GeneScenario::Shared(probability);
        let design = KaplanDesign { genes: 8000, cases: 4, controls: 3, ..Default::default() };
        let counts = KaplanDesign { scenario, effects, ..design }.simulate(1).unwrap().counts;
        let mut seen = HashMap::new();
        counts.iter().for_each(|table| *seen.entry(*table).or_insert(0.0) += 1.0);
        assert_eq!(seen.len(), 20);
        let term = |(table, seen): (&Counts, &f64)| {
            let expected = counts.len() as f64 * likelihood.ln_marginal(table).exp();
            (seen - expected).powi(2) / expected
        };
        let statistic: f64 = seen.iter().map(term).sum();
        assert!(ChiSquared::new(19.0).unwrap().sf(statistic) > 1e-9, "{effects:?}: {statistic}");
    }
}

#[test]
fn a_class_moves_its_markers_by_its_coefficient() {
    let design = KaplanDesign { genes: 4000, classes: 6, ..Default::default() };
    let scenario = GeneScenario::Shared(0.5);
    let data = KaplanDesign { scenario, class_effect_shift: -2.0, ..design }.simulate(1).unwrap();
    assert_eq!(data.covariates().unwrap().coefficient_names().len(), 6);
    for (class, effect) in [0.0].iter().chain(&data.coefficients).enumerate() {
        assert_mean(data.classes.iter().map(|&own| f64::from(own == class)), 1.0 / 7.0);
        let members = data.classes.iter().zip(&data.associated).filter(|pair| *pair.0 == class);
        let (count, hits) =
            members.fold((0.0, 0.0), |(n, k), (_, &is)| (n + 1.0, k + f64::from(is)));
        let p = Normal::standard().cdf(*effect);
        assert!((hits - count * p).abs() < 6.0 * (count * p * (1.0 - p)).sqrt() + 3.0);
    }
}

#[test]
fn class_effects_are_gamma_of_shape_two() {
    let design = KaplanDesign { genes: 1, classes: 500, ..Default::default() };
    let effects = || (0..20).flat_map(|seed| design.simulate(seed).unwrap().coefficients);
    assert_mean(effects(), 2.0);
    assert_mean(effects().map(|effect| effect * effect), 6.0);
}

#[test]
fn associated_differences_have_uniform_effects_of_either_sign() {
    let design = WeiDesign { markers: 40_000, proportion: 0.25, size: 1e10, ..Default::default() };
    let data = design.simulate(1).unwrap();
    let hits = data.differences.iter().zip(&data.associated).filter(|pair| *pair.1);
    let gammas: Vec<_> = hits.map(|(difference, _)| difference.statistic() / 1e5).collect();
    assert_eq!(gammas.len(), 10_000);
    assert!(gammas.iter().all(|gamma| (0.0709..0.8251).contains(&gamma.abs())));
    assert_mean(gammas.iter().copied(), 0.0);
    assert_mean(gammas.iter().map(|gamma| gamma.abs()), 0.448);
}

#[test]
fn noise_is_standard_and_its_correlation_decays_with_distance() {
    for correlation in [0.0, 0.9] {
        let design = WeiDesign { markers: 3, proportion: 0.0, correlation, ..Default::default() };
        let sets: Vec<_> = (0..20_000).map(|seed| design.simulate(seed).unwrap()).collect();
        for (a, b) in [(0, 0), (2, 2), (0, 1), (0, 2)] {
            let excess = sets.iter().map(|data| {
                let distance = (data.positions[b] - data.positions[a]) as i32;
                data.differences[a].statistic() * data.differences[b].statistic()
                    - correlation.powi(distance)
            });
            assert_mean(excess, 0.0);
        }
        assert_mean(sets.iter().map(|data| f64::from(data.positions[2] - data.positions[1])), 5.0);
    }
}

#[test]
fn the_seed_alone_fixes_the_data() {
    let kaplan = |seed| KaplanDesign::default().simulate(seed).unwrap();
    let wei = |seed| WeiDesign::default().simulate(seed).unwrap();
    assert!(kaplan(1) == kaplan(1) && kaplan(1) != kaplan(2));
    assert!(wei(1) == wei(1) && wei(1) != wei(2));
}

#[test]
fn a_design_out_of_range_is_refused_by_name() {
    let (kaplan, wei) = (KaplanDesign::default, WeiDesign::default);
    let backwards = std::ops::RangeInclusive::new(5, 2);
    let kaplan = [
        (KaplanDesign { genes: 0, ..kaplan() }, "genes"),
        (KaplanDesign { genes: usize::MAX, ..kaplan() }, "markers"),
        (KaplanDesign { markers_per_gene: 0..=3, ..kaplan() }, "fewest"),
        (KaplanDesign { markers_per_gene: backwards, ..kaplan() }, "fewest"),
        (KaplanDesign { scenario: GeneScenario::Shared(f64::NAN), ..kaplan() }, "probability"),
        (KaplanDesign { classes: 501, ..kaplan() }, "classes"),
        (KaplanDesign { class_effect_shift: f64::INFINITY, ..kaplan() }, "shift"),
    ];
    let wei = [
        (WeiDesign { markers: 0, ..wei() }, "markers"),
        (WeiDesign { proportion: 1.5, ..wei() }, "proportion"),
        (WeiDesign { correlation: f64::NAN, ..wei() }, "correlation"),
        (WeiDesign { size: 0.0, ..wei() }, "size"),
        (WeiDesign { size: 1e300, ..wei() }, "largest mean"),
    ];
    let kaplan = kaplan.map(|(design, word)| (design.simulate(1).unwrap_err(), word));
    let wei = wei.map(|(design, word)| (design.simulate(1).unwrap_err(), word));
    for (error, word) in kaplan.into_iter().chain(wei) {
        assert!(
            matches!(&error, Error::InvalidValue { name, .. } if name.contains(word)),
            "{error}"
        );
    }
}
