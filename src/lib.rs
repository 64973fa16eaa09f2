//! Bayesian genome-wide association studies.

mod error;
mod math;

pub mod data;
pub mod likelihood;
#[cfg(feature = "io")]
pub mod io;

pub use data::{Counts, Effect, Labels, StandardizedDifference, Statistics, Study};
pub use error::{Error, Result};
pub use likelihood::{
    BayesianMixtureGamma, IntervalNull, InverseMoment, LocalBeta, LocalNormal, MarginalLikelihood,
    NonLocalNormal, NonLocalProbit, Null,
};
