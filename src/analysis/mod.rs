//! The one-call path: a [`Study`](crate::Study) in, [`Findings`] out, with safe defaults.
//!
//! The steps are public too. [`Analysis::prepare`] stops before sampling, for use with your own
//! prior, and [`MixtureFit`] and [`GridRule`] choose hyperparameters by themselves.

mod bins;
mod conclude;
mod covariates;
mod effect_prior;
mod findings;
mod fit;
mod grid;
mod grouping;
mod loci;
mod markers;
mod prepare;
mod run;
mod settings;

pub use effect_prior::{EffectPrior, Likelihood};
pub use findings::{Choices, Findings, MarkerResult, ModelSummary};
pub use fit::MixtureFit;
pub use grid::GridRule;
pub use loci::Locus;
pub use prepare::Preparation;
pub use settings::{Analysis, Prior};

#[cfg(feature = "report")]
pub(crate) use markers::regular_z_scores;
