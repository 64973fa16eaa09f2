//! Bayes factors grouped by gene, LD weights, and the likelihood that priors see.

mod bayes_factors;
mod conditional;
mod covariates;
mod curves;
mod design;
mod gene_likelihood;
mod grouped;
mod layout;
mod ld;
mod rare;
mod terms;

pub use bayes_factors::BayesFactors;
pub use covariates::Covariates;
pub use gene_likelihood::{GeneLikelihood, Levels};
pub use grouped::{Evidence, Weights};
pub use ld::{LdSources, LdWeights, Proxy};

pub(crate) use conditional::Conditional;
pub(crate) use gene_likelihood::Prepared;
pub(crate) use layout::{Factors, LN_BF_LIMIT, Layout};
