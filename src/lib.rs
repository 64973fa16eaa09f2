//! Bayesian genome-wide association studies.

mod error;
mod math;

pub mod analysis;
pub mod data;
pub mod evidence;
#[cfg(feature = "io")]
pub mod io;
pub mod likelihood;
pub mod posterior;
pub mod prior;
#[cfg(feature = "report")]
pub mod report;
pub mod sampler;
pub mod simulate;
#[cfg(feature = "testing")]
pub mod testing;

pub use analysis::{Analysis, Findings, Likelihood, Prior};
pub use data::{Counts, Effect, Labels, StandardizedDifference, Statistics, Study};
pub use error::{Error, Result};
pub use evidence::{
    BayesFactors, Covariates, Evidence, GeneLikelihood, LdWeights, Levels, Weights,
};
pub use likelihood::{
    BayesianMixtureGamma, IntervalNull, InverseMoment, LocalBeta, LocalNormal, MarginalLikelihood,
    NonLocalNormal, NonLocalProbit, Null,
};
pub use posterior::{Hybrid, Posterior};
pub use prior::{DirichletProcess, GenePrior, Joint, PriorModel, ProbitCovariate, Separate};
pub use sampler::{GibbsSampler, SamplerSettings};
