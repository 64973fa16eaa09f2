//! What the one-call analysis promises with its default settings.

use bayes_gwas::analysis::{EffectPrior, MixtureFit};
use bayes_gwas::data::*;
use bayes_gwas::posterior::{q_values, select_at_fdr};
use bayes_gwas::simulate::Screen;
use bayes_gwas::*;
use proptest::prelude::{ProptestConfig, prop, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, StandardNormal};

fn noise(markers: usize) -> Vec<f64> {
    ChaCha8Rng::seed_from_u64(1).sample_iter(StandardNormal).take(markers).collect()
}

fn effects(z: &[f64]) -> Vec<Effect> {
    Effect::from_columns(z, &vec![1.0; z.len()]).unwrap()
}

fn study_of(z: &[f64]) -> Study {
    Study::new(Statistics::Effects(effects(z))).unwrap()
}

fn on_one_chromosome(base_pairs: Vec<u32>) -> Positions {
    Positions::new(&Labels::new(vec!["1"; base_pairs.len()]), base_pairs).unwrap()
}

const FAMILIES: [Likelihood; 3] = [
    Likelihood::NonLocal { tau: None, nu: None, k: 1.0 },
    Likelihood::Local { variance: None },
    Likelihood::MixtureGamma { lower: None, upper: None },
];

#[test]
fn the_fit_recovers_effect_sizes_inflation_and_the_share_associated() {
    let (prior, rng) =
        (InverseMoment::new(40.0, 4.0, 1.0).unwrap(), &mut ChaCha8Rng::seed_from_u64(2));
    let signal =
        |(j, noise): (usize, f64)| 1.1 * noise + if j % 20 == 0 { rng.sample(prior) } else { 0.0 };
    let z: Vec<_> = noise(200_000).into_iter().enumerate().map(signal).collect();
    let fit =
        MixtureFit::new(&effects(&z), &vec![1.0; z.len()], Likelihood::default(), None).unwrap();
    let EffectPrior::NonLocal { tau, nu, .. } = fit.effect_prior else { panic!("{fit:?}") };
    assert!((tau / 40.0 - 1.0).abs() < 0.15 && (nu - 4.0).abs() < 0.4, "{fit:?}");
    assert!(
        (fit.inflation - 1.21).abs() < 0.02 && (fit.proportion - 0.05).abs() < 0.003,
        "{fit:?}"
    );
}

#[test]
fn on_noise_the_alternative_does_not_collapse_onto_the_null() {
    for likelihood in FAMILIES {
        let findings =
            Analysis::default().with_likelihood(likelihood).run(&study_of(&noise(5000))).unwrap();
        assert!(findings.selected().is_empty());
        assert!(findings.posterior.unwrap().mean_prior_probability.mean < 0.03);
    }
}

#[test]
fn inflation_is_found_even_where_the_weights_hide_it() {
    let z: Vec<_> = noise(20_000).iter().enumerate().map(|(j, z)| z * [1.1, 1.3][j % 2]).collect();
    let weights: Vec<_> = (0..z.len()).map(|j| [1.0, 0.05][j % 2]).collect();
    assert!(
        MixtureFit::new(&effects(&z), &weights, Likelihood::default(), None).unwrap().inflation
            > 1.35
    );
}

#[test]
fn a_gene_is_at_least_as_probable_as_its_best_marker() {
    let study = study_of(&[6.0, 0.0]).with_ld_weights(vec![0.01, 1.0]).unwrap();
    let findings = Analysis::default().with_prior(Prior::Fixed(0.001)).run(&study).unwrap();
    assert!(
        findings.markers[0].ppa > 0.99
            && findings.genes[0].holds_association >= findings.markers[0].ppa
    );
}

#[test]
fn a_small_study_keeps_an_inflation_of_one() {
    let z: Vec<_> = noise(60).iter().map(|z| 2.0 * z).collect();
    assert_eq!(Analysis::default().run(&study_of(&z)).unwrap().choices.inflation, 1.0);
}

#[test]
fn a_significant_marker_is_not_lost_in_the_gap_left_by_huge_ones() {
    let mut z = noise(20_000);
    z[..300].iter_mut().for_each(|z| *z += 40.0);
    z[300] = 6.5;
    for likelihood in FAMILIES {
        let findings = Analysis::default().with_likelihood(likelihood).run(&study_of(&z)).unwrap();
        assert!(findings.markers[300].ppa > 0.95, "{:?}", findings.choices.effect_prior);
    }
}

#[test]
fn common_hits_are_found_among_rare_variants_in_a_large_study() {
    let (alleles, rng) = (200_000_u32, &mut ChaCha8Rng::seed_from_u64(3));
    let mut table = |j: usize| {
        let rate = if j.is_multiple_of(5) {
            rng.random_range(0.05..0.5)
        } else {
            10_f64.powf(rng.random_range(-5.0..-2.5))
        };
        let mut draw = || rng.sample(Binomial::new(alleles.into(), rate).unwrap()) as u32;
        let (cases, controls) = (draw(), draw());
        let nine_errors = 9.0 * (2.0 * rate * (1.0 - rate) * f64::from(alleles)).sqrt();
        Counts::new(
            if j.is_multiple_of(2000) { controls + nine_errors as u32 } else { cases },
            alleles,
            controls,
            alleles,
        )
    };
    let study =
        Study::new(Statistics::Counts((0..20_000).map(|j| table(j).unwrap()).collect())).unwrap();
    let study = study.with_genes(Labels::new((0..20_000).map(|j| j / 15))).unwrap();
    for likelihood in [FAMILIES[0], FAMILIES[2]] {
        let findings = Analysis::default().with_likelihood(likelihood).run(&study).unwrap();
        assert!((0..20_000).step_by(2000).all(|j| findings.marker(j).unwrap().ppa >= 0.95));
        assert_eq!(findings.markers.iter().filter(|marker| marker.ppa >= 0.95).count(), 10);
    }
}

#[test]
fn a_filtered_study_is_refused_unless_the_prior_is_fixed() {
    let mut z: Vec<_> = noise(200_000).into_iter().filter(|z| z.abs() > 3.29).collect();
    z.push(5.46);
    let message = Analysis::default().run(&study_of(&z)).unwrap_err().to_string();
    assert!(message.contains("filtered") && message.contains("prior probability"));
    for likelihood in FAMILIES {
        let analysis =
            Analysis::default().with_likelihood(likelihood).with_prior(Prior::Fixed(0.001));
        let findings = analysis.run(&study_of(&z)).unwrap();
        let last = findings.markers.last().unwrap();
        let odds = last.ln_bf.exp() / 999.0;
        assert!(last.q_value <= 0.05 && (last.ppa - odds / (1.0 + odds)).abs() < 1e-12);
        assert!(findings.choices.inflation == 1.0 && findings.posterior.is_none());
    }
}

#[test]
fn dense_real_signal_is_neither_refused_nor_taken_for_inflation() {
    let z: Vec<_> = noise(5000)
        .iter()
        .enumerate()
        .map(|(j, z)| z + if j % 5 == 0 { 0.0 } else { 6.0 })
        .collect();
    let findings = Analysis::default().run(&study_of(&z)).unwrap();
    assert!(findings.choices.inflation < 1.2 && findings.selected().len() >= 4000);
}

#[test]
fn markers_without_information_are_set_aside_and_counted() {
    let calls = [
        ([5, 0, 0], [9, 0, 0]),
        ([20, 50, 30], [60, 30, 10]),
        ([0; 3], [5, 5, 5]),
        ([5, 4, 0], [4, 5, 0]),
    ];
    let counts = calls.map(|(cases, controls)| GenotypeCounts::new(cases, controls).unwrap());
    let study = Study::new(Statistics::GenotypeCounts(counts.into()))
        .unwrap()
        .with_dropped("failed test", 7);
    for (coding, used, monomorphic) in
        [(Coding::Allele, vec![1, 3], 1), (Coding::Recessive, vec![1], 2)]
    {
        let findings = Analysis::default().with_coding(coding).run(&study).unwrap();
        assert_eq!(findings.markers.iter().map(|marker| marker.index).collect::<Vec<_>>(), used);
        let dropped: Vec<_> =
            findings.choices.dropped.iter().map(|(why, &n)| (why.as_str(), n)).collect();
        assert_eq!(
            dropped,
            [("a group has no calls", 1), ("failed test", 7), ("monomorphic", monomorphic)]
        );
        assert!(findings.marker(0).is_none());
    }
}

#[test]
fn given_hyperparameters_are_used_as_they_are() {
    let counts = [Counts::new(60, 100, 30, 100).unwrap(), Counts::new(5, 90, 7, 95).unwrap()];
    let likelihood = Likelihood::NonLocal { tau: Some(0.075), nu: Some(8.0), k: 1.0 };
    let analysis = Analysis::default().with_likelihood(likelihood).with_inflation(1.0);
    let findings = analysis.run(&Study::new(Statistics::Counts(counts.into())).unwrap()).unwrap();
    let expected =
        BayesFactors::compute(&Null, &NonLocalProbit::new(0.075, 8.0, 1.0).unwrap(), &counts)
            .unwrap();
    assert!(
        findings
            .markers
            .iter()
            .zip(expected.ln())
            .all(|(found, ln_bf)| (found.ln_bf - ln_bf).abs() < 1e-9)
    );
    assert_eq!(findings.choices.settings, analysis);
}

#[test]
fn sample_sizes_scale_the_effect_prior() {
    let study = study_of(&[3.0; 3]).with_sample_sizes(vec![100.0, 400.0, 1600.0]).unwrap();
    let analysis = Analysis::default().with_likelihood(Likelihood::Local { variance: Some(4.0) });
    for (marker, variance) in analysis.run(&study).unwrap().markers.iter().zip([1.0, 4.0, 16.0_f64])
    {
        assert!(
            (marker.ln_bf - 0.5 * (9.0 * variance / (1.0 + variance) - variance.ln_1p())).abs()
                < 1e-9
        );
    }
}

#[test]
fn covariates_are_coded_by_their_kind_and_lose_no_marker() {
    let numbers = |values: [Option<f64>; 4]| Annotation::Numbers(values.into());
    let study = study_of(&[0.1, 4.0, -1.0, 0.5])
        .with_annotation(
            "class",
            Annotation::Categories(Labels::with_missing([Some("b"), Some("a"), None, Some("b")])),
        )
        .and_then(|study| {
            study.with_annotation("flag", numbers([Some(1.0), None, Some(0.0), Some(1.0)]))
        })
        .and_then(|study| {
            study.with_annotation("score", numbers([Some(1e200), Some(3e200), None, None]))
        })
        .and_then(|study| study.with_annotation("empty", numbers([None; 4])))
        .unwrap();
    let expected = Covariates::default()
        .with_categories("class", &Labels::new(["b", "a", "(missing)", "b"]))
        .and_then(|covariates| covariates.with_numbers("flag", &[1.0, 0.0, 0.0, 1.0]))
        .and_then(|covariates| covariates.with_numbers("score", &[-1.0, 1.0, 0.0, 0.0]))
        .unwrap();
    let prepared = Analysis::default().prepare(&study, None).unwrap();
    assert_eq!(prepared.covariates, expected);
    assert!(prepared.choices.covariate_codings["empty"].contains("left out"));
    let unknown =
        Analysis::default().with_covariates(["clas"]).run(&study).unwrap_err().to_string();
    assert!(unknown.contains("\"clas\"") && unknown.contains("\"class\""));
}

#[test]
fn markers_outside_genes_fall_into_windows_and_selected_ones_into_loci() {
    let study = study_of(&[8.0, 9.0, 0.0, 7.0, 10.0])
        .with_positions(on_one_chromosome(vec![100_000, 100_001, 150_000, 900_000, 0]))
        .and_then(|study| {
            study.with_genes(Labels::with_missing([None, Some(""), Some("G"), None, None]))
        })
        .unwrap();
    let findings = Analysis::default().with_prior(Prior::Fixed(0.001)).run(&study).unwrap();
    let groups: Vec<_> = findings.genes.iter().map(|gene| gene.name.as_str()).collect();
    assert_eq!(groups, ["1:1-100000", "1:100001-200000", "G", "1:800001-900000", "(unplaced)"]);
    let loci: Vec<_> =
        findings.loci.iter().map(|locus| (locus.lead.index, locus.markers.clone())).collect();
    assert_eq!(loci, [(4, vec![4]), (1, vec![0, 1]), (3, vec![3])]);
}

#[test]
fn a_simulated_screen_gives_its_signals_on_any_number_of_threads() {
    let simulated =
        Screen { markers: 10_000, genes: 700, ..Screen::default() }.simulate(4).unwrap();
    let on = |threads| {
        Analysis::default().with_sampler(SamplerSettings::default().with_threads(threads))
    };
    let [one, seven] = [1, 7].map(|threads| on(threads).run(&simulated.study).unwrap());
    assert!(one.converged() && one.markers == seven.markers && one.posterior == seven.posterior);
    let right = one.selected().iter().filter(|marker| simulated.associated[marker.index]).count();
    let hot = one.top_markers(1)[0];
    assert!(simulated.associated[hot.index] && one.genes[hot.gene].holds_association > 0.99);
    assert!(right > 0 && one.selected().len() - right <= 2 + one.selected().len() / 10);
    assert!(
        one.hybrid().unwrap().decisive.iter().all(|&j| one.marker(j).unwrap().ln_bf > 100_f64.ln())
    );
}

#[cfg(feature = "serde")]
#[test]
fn settings_and_findings_survive_serialization() {
    let findings = Analysis::default().run(&study_of(&[0.0, 1.0, 6.0])).unwrap();
    let text = serde_json::to_string(&findings).unwrap();
    assert_eq!(serde_json::from_str::<Findings>(&text).unwrap(), findings);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_q_value_is_the_mean_error_of_the_markers_at_least_as_probable(twentieths in prop::collection::vec(0..=20, 1..40)) {
        let ppa: Vec<_> = twentieths.iter().map(|&n| f64::from(n) / 20.0).collect();
        let q = q_values(&ppa).unwrap();
        for (own, q) in ppa.iter().zip(&q) {
            let errors: Vec<_> = ppa.iter().filter(|&other| other >= own).map(|p| 1.0 - p).collect();
            prop_assert!((errors.iter().sum::<f64>() / errors.len() as f64 - q).abs() < 1e-12);
        }
        prop_assert_eq!(select_at_fdr(&ppa, 0.1).unwrap().len(), q.iter().filter(|&&q| q <= 0.1).count());
    }

    #[test]
    fn any_tables_give_probabilities_or_say_that_none_is_informative(
        cells in prop::collection::vec(prop::array::uniform4(prop::sample::select(&[0_u32, 1, 2, 30, 1_000_000][..])), 1..8),
        family in 0..3_usize,
    ) {
        let counts = cells.iter().map(|&[a, b, c, d]| Counts::new(a, a + b, c, c + d).unwrap()).collect();
        let analysis = Analysis::default().with_likelihood(FAMILIES[family]);
        let analysis = analysis.with_sampler(SamplerSettings::default().with_draws(20));
        match analysis.run(&Study::new(Statistics::Counts(counts)).unwrap()) {
            Ok(found) => prop_assert!(found.markers.iter().all(|m| m.ln_bf.is_finite() && (0.0..=1.0).contains(&m.ppa))),
            Err(error) => prop_assert!(matches!(error, Error::NoInformation { .. }), "{}", error),
        }
    }
}
