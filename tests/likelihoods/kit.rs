//! Our likelihoods pass the exported checks, and wrong ones do not.

use bayes_gwas::testing::{
    check_count_likelihood, check_difference_likelihood, check_effect_likelihood,
};
use bayes_gwas::{
    BayesianMixtureGamma, Counts, Effect, IntervalNull, LocalBeta, LocalNormal, MarginalLikelihood,
    NonLocalNormal, NonLocalProbit, Null, StandardizedDifference,
};
use proptest::prelude::*;

use crate::strategies::{log_uniform, prior, seeded};

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn count_likelihoods_sum_to_one(
        (tau, nu, k) in prior(),
        a in log_uniform(0.01, 1e3),
        b in log_uniform(0.01, 1e3),
    ) {
        check_count_likelihood(&Null)?;
        check_count_likelihood(&LocalBeta::new(a, b)?)?;
        check_count_likelihood(&NonLocalProbit::new(tau, nu, k)?)?;
    }

    #[test]
    fn effect_likelihoods_integrate_to_one(
        tau in log_uniform(1e-6, 50.0),
        nu in log_uniform(0.5, 20.0),
        k in log_uniform(0.5, 8.0),
    ) {
        check_effect_likelihood(&Null)?;
        check_effect_likelihood(&LocalNormal::new(tau)?)?;
        check_effect_likelihood(&NonLocalNormal::new(tau, nu, k)?)?;
    }

    #[test]
    fn difference_likelihoods_integrate_to_one(t in log_uniform(1e-6, 1.0), width in log_uniform(1e-6, 5.0)) {
        check_difference_likelihood(&Null)?;
        check_difference_likelihood(&IntervalNull::new(t)?)?;
        check_difference_likelihood(&BayesianMixtureGamma::new(t, t + width)?)?;
    }
}

struct Wrong<Data>(fn(&Data) -> f64);

impl<Data> MarginalLikelihood<Data> for Wrong<Data> {
    fn ln_marginal(&self, data: &Data) -> f64 {
        self.0(data)
    }
}

#[test]
fn a_missing_constant_is_caught() {
    let off_by_one = Wrong(|t: &Counts| -f64::from(t.case_total() + 1).ln());
    assert_eq!(check_count_likelihood(&off_by_one).unwrap_err().law, "probabilities sum to 1");

    let no_jacobian = Wrong(|e: &Effect| Null.ln_marginal(&Effect::from_z(e.z()).unwrap()));
    let message = check_effect_likelihood(&no_jacobian).unwrap_err().to_string();
    assert!(message.starts_with("expected that the density integrates to 1, but"), "{message}");
}

#[test]
fn underflow_is_caught() {
    let not_in_logs = Wrong(|y: &StandardizedDifference| Null.ln_marginal(y).exp().ln());
    assert_eq!(check_difference_likelihood(&not_in_logs).unwrap_err().law, "every value is finite");
}

#[test]
fn a_batch_out_of_order_is_caught() {
    struct Reversed;
    impl MarginalLikelihood<Counts> for Reversed {
        fn ln_marginal(&self, table: &Counts) -> f64 {
            Null.ln_marginal(table)
        }
        fn ln_marginals(&self, tables: &[Counts]) -> Vec<f64> {
            tables.iter().rev().map(|table| self.ln_marginal(table)).collect()
        }
    }
    let law = check_count_likelihood(&Reversed).unwrap_err().law;
    assert_eq!(law, "a batch equals its markers taken singly");
}
