//! Agreement with values computed by brute force, in another language.

use bayes_gwas::{
    BayesianMixtureGamma, Counts, Effect, LocalBeta, MarginalLikelihood, NonLocalNormal,
    NonLocalProbit, Null, StandardizedDifference,
};

use crate::{assert_close, ln_bayes_factor};

fn rows<const COLUMNS: usize>(table: &str) -> Vec<[f64; COLUMNS]> {
    let parse = |line: &str| line.split('\t').map(|cell| cell.parse().unwrap()).collect::<Vec<_>>();
    let rows: Vec<_> = table.lines().skip(1).map(|line| parse(line).try_into().unwrap()).collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
fn count_likelihoods_match_the_reference() {
    for row in rows(include_str!("../data/counts.tsv")) {
        let [s0, n0, s1, n1, tau, nu, k, null, local, non_local] = row;
        let table = Counts::new(s1 as u32, n1 as u32, s0 as u32, n0 as u32).unwrap();
        assert_close(Null.ln_marginal(&table), null, row);
        assert_close(LocalBeta::default().ln_marginal(&table), local, row);
        assert_close(NonLocalProbit::new(tau, nu, k).unwrap().ln_marginal(&table), non_local, row);
    }
}

#[test]
fn non_local_normal_matches_the_reference() {
    for row in rows(include_str!("../data/effects.tsv")) {
        let [estimate, standard_error, tau, nu, k, expected] = row;
        let effect = Effect::new(estimate, standard_error).unwrap();
        let alternative = NonLocalNormal::new(tau, nu, k).unwrap();
        assert_close(ln_bayes_factor(&alternative, &effect), expected, row);
    }
}

#[test]
fn mixture_gamma_matches_the_reference() {
    for row in rows(include_str!("../data/mixture_gamma.tsv")) {
        let [y, n, t, u, expected] = row;
        let difference = StandardizedDifference::new(y, n).unwrap();
        let alternative = BayesianMixtureGamma::new(t, u).unwrap();
        assert_close(ln_bayes_factor(&alternative, &difference), expected, row);
    }
}
