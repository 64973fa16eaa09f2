//! Bayesian genome-wide association studies: a posterior probability of association (PPA) for each
//! marker, borrowing strength from its gene and annotations.
//!
//! The crate implements Kaplan, Lock & Fiecas (2020), *Bayesian GWAS with Structured and Non-Local
//! Priors*, and the Bayesian mixture model of Wei et al. (2010).
//!
//! # One call
//!
//! Put your markers in a [`Study`], and run an [`Analysis`]. Its defaults allow for LD and
//! inflation, without which the published models are unsafe on real data.
//!
//! ```
//! use bayes_gwas::{Analysis, Effect, Labels, Statistics, Study};
//!
//! let effects = Effect::from_columns(&[0.21, 0.12, -0.02], &[0.03, 0.04, 0.04])?;
//! let study = Study::new(Statistics::Effects(effects))?.with_genes(Labels::new(["A", "A", "B"]))?;
//! let findings = Analysis::default().run(&study)?;
//! assert_eq!(findings.selected()[0].index, 0);
//! # Ok::<(), bayes_gwas::Error>(())
//! ```
//!
//! # The pieces
//!
//! | Step | Start at |
//! |---|---|
//! | Weigh an alternative against a null | [`MarginalLikelihood`], [`BayesFactors`] |
//! | Group markers into genes, with weights | [`Evidence`], [`LdWeights`] |
//! | Choose a prior | [`PriorModel`], [`GenePrior`], [`ProbitCovariate`] |
//! | Sample | [`GibbsSampler`], [`Posterior`] |
//! | Decide | [`posterior::q_values`], [`Hybrid`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `io` | The `io` module: readers for genotypes, GWAS results, genes and annotations |
//! | `report` | The `report` module: result tables, `summary.json` and `report.html` |
//! | `cli` | The `bayes-gwas` program |
//! | `serde` | `Serialize` and `Deserialize` for settings and results |
//! | `testing` | The `testing` module: checks for your own likelihood or prior |
//!
//! The library prints nothing and draws no unseeded randomness.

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
pub use data::{
    Annotation, Counts, Effect, GenotypeCounts, GenotypeSource, Genotypes, Labels, Positions,
    StandardizedDifference, Statistics, Study,
};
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

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct Extending;
