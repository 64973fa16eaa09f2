//! Bad input is refused by name, and all other input gives a finite value.

use approx::assert_relative_eq;
use bayes_gwas::{
    BayesianMixtureGamma, Counts, Effect, Error, IntervalNull, LocalBeta, LocalNormal,
    MarginalLikelihood, NonLocalNormal, NonLocalProbit, Result, StandardizedDifference,
};

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>) -> String {
    match result {
        Err(Error::InvalidValue { name, .. }) => name,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_bad_parameter_is_refused_by_name() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(refused(NonLocalProbit::new(bad, 2.0, 1.0)), "tau");
        assert_eq!(refused(NonLocalProbit::new(0.1, bad, 1.0)), "nu");
        assert_eq!(refused(NonLocalNormal::new(0.1, 2.0, bad)), "k");
        assert_eq!(refused(LocalBeta::new(bad, 1.0)), "a");
        assert_eq!(refused(LocalBeta::new(1.0, bad)), "b");
        assert_eq!(refused(LocalNormal::new(bad)), "variance");
        assert_eq!(refused(IntervalNull::new(bad)), "t");
        assert_eq!(refused(BayesianMixtureGamma::new(bad, 1.0)), "t");
        assert_eq!(refused(BayesianMixtureGamma::new(0.1, bad)), "u");
        assert_eq!(refused(Counts::new(1, 2, 1, 2).unwrap().tempered(bad)), "inflation");
    }
    assert_eq!(refused(NonLocalProbit::new(0.0, 2.0, 1.0)), "tau");
    assert_eq!(refused(BayesianMixtureGamma::new(0.5, 0.5)), "u");
}

#[cfg(feature = "serde")]
#[test]
fn deserialising_validates() {
    let read = |text: &str| serde_json::from_str::<NonLocalProbit>(text);
    let likelihood = NonLocalProbit::new(0.1, 2.0, 1.0).unwrap();
    assert_eq!(read(&serde_json::to_string(&likelihood).unwrap()).unwrap(), likelihood);
    assert!(read(r#"{"tau":-1,"nu":2,"k":1}"#).unwrap_err().to_string().contains("tau is -1"));
}

fn extreme_priors() -> impl Iterator<Item = (f64, f64, f64)> {
    let shapes = [(2.0, 1.0), (0.01, 0.01), (1e3, 0.01), (1e3, 100.0), (1.0, 100.0)];
    [5e-324, 1e-20, 0.1, 1e20, f64::MAX]
        .into_iter()
        .flat_map(move |tau| shapes.map(|(nu, k)| (tau, nu, k)))
}

#[test]
fn extreme_tables_have_a_probability() {
    let most = u32::MAX;
    for (tau, nu, k) in [
        (5e-324, 2.0, 1.0),
        (1e-20, 1e3, 100.0),
        (0.1, 0.01, 0.01),
        (0.1, 2.0, 1.0),
        (1e20, 1e3, 0.01),
        (f64::MAX, 2.0, 1.0),
        (f64::MAX, 1e3, 100.0),
    ] {
        let likelihood = NonLocalProbit::new(tau, nu, k).unwrap();
        for [s1, n1, s0, n0] in
            [[0, 0, 0, 0], [5, 5, 0, 5], [3, 9, 4, 7], [0, most, 1, 1], [most / 2, most, 9, most]]
        {
            let table = Counts::new(s1, n1, s0, n0).unwrap();
            let value = likelihood.ln_marginal(&table);
            assert!(
                value.is_finite() && value < 1e-6,
                "{value} for {table:?} under {likelihood:?}"
            );
        }
    }
}

#[test]
fn extreme_statistics_have_a_density() {
    for z in [0.0, 1e-300, -7.0, 999_999.0] {
        for scale in [1e-300, 1e-9, 1.0, 1e9, 1e300] {
            let effect = Effect::new(z * scale, scale).unwrap();
            for (tau, nu, k) in extreme_priors() {
                let value = NonLocalNormal::new(tau, nu, k).unwrap().ln_marginal(&effect);
                assert!(value.is_finite(), "{effect:?} under {:?}", (tau, nu, k));
                assert!(LocalNormal::new(tau).unwrap().ln_marginal(&effect).is_finite());
            }
            let marker = StandardizedDifference::new(z, scale).unwrap();
            for (t, u) in [(0.0, 5e-324), (0.0, 1e12), (1.0, 1.0 + 1e-15), (1e11, 1e12)] {
                assert!(BayesianMixtureGamma::new(t, u).unwrap().ln_marginal(&marker).is_finite());
                assert!(IntervalNull::new(u).unwrap().ln_marginal(&marker).is_finite());
            }
        }
    }
}

fn standardized(s1: u32, n1: u32, s0: u32, n0: u32) -> Result<StandardizedDifference> {
    StandardizedDifference::from_counts(&Counts::new(s1, n1, s0, n0)?)
}

#[test]
fn allele_counts_give_the_published_bounds() {
    for (control_count, bound) in [(450, 0.071), (50, 0.825)] {
        let marker = standardized(500, 1000, control_count, 1000).unwrap();
        assert!((marker.statistic() / marker.size().sqrt() - bound).abs() < 5e-4);
    }
}

#[test]
fn tables_without_variance_are_standardized() {
    let separated = standardized(4, 4, 0, 4).unwrap().statistic();
    assert_relative_eq!(separated, 0.8 / f64::sqrt(2.0 * 0.9 * 0.1 / 5.0), epsilon = 1e-12);
    assert_eq!(standardized(0, 10, 0, 1000).unwrap().statistic(), 0.0);
    assert_eq!(refused(standardized(0, 0, 1, 2)), "case_total");
}

#[test]
fn measurements_are_standardized_in_any_unit() {
    let y = |cases: &[f64], controls: &[f64]| {
        StandardizedDifference::from_measurements(cases, controls).map(|marker| marker.statistic())
    };
    for unit in [1e-200, 1.0, 1e200] {
        let found = y(&[5.0, 7.0].map(|x| x * unit), &[1.0, 2.0, 3.0].map(|x| x * unit)).unwrap();
        assert_relative_eq!(found, 4.0 / f64::sqrt(1.0 + 1.0 / 3.0), epsilon = 1e-12);
    }
    assert_eq!(y(&[0.1; 3], &[0.1; 7]).unwrap(), 0.0);
    assert_eq!(refused(y(&[1.0; 2], &[2.0; 2])), "the standardized difference");
    assert_eq!(refused(y(&[1.0], &[1.0, 2.0])), "the number of cases");
    assert_eq!(refused(y(&[1.0, 2.0], &[1.0, f64::NAN])), "the measurement of control 1");
}

#[test]
fn the_percentile_rule_works_on_the_scale_of_gamma() {
    let markers: Vec<_> =
        (1..=16).map(|y| StandardizedDifference::new(-f64::from(y), 100.0).unwrap()).collect();
    let fitted = BayesianMixtureGamma::from_percentiles(&markers).unwrap();
    assert_relative_eq!(fitted.t(), 0.25, epsilon = 1e-12);
    assert_relative_eq!(fitted.u(), 1.6, epsilon = 1e-12);
    assert!(matches!(BayesianMixtureGamma::from_percentiles(&[]), Err(Error::NoMarkers)));
    assert_eq!(refused(BayesianMixtureGamma::from_percentiles(&markers[..1])), "u");
}
