use crate::posterior::Estimate;

pub(crate) const MEAN_PRIOR: &str = "mean_prior_probability";
pub(crate) const LOG_LIKELIHOOD: &str = "log_likelihood";
pub(crate) const MEAN_LEVEL: &str = "mean_level";

/// The result of a run of [`GibbsSampler`](crate::GibbsSampler).
///
/// ```
/// use bayes_gwas::{BayesFactors, Evidence, GibbsSampler, Joint, Labels, SamplerSettings, Weights};
///
/// let bayes_factors = BayesFactors::from_ln(vec![9.0, -2.0, -3.0])?;
/// let evidence = Evidence::new(bayes_factors, Labels::new(["A", "B", "B"]), Weights::Independent)?;
/// let posterior = GibbsSampler::new(Joint::default(), SamplerSettings::default()).run(&evidence)?;
/// assert!(posterior.diagnostics.converged);
/// assert!(posterior.ppa[0] > 0.99);
/// assert!(posterior.genes[1].holds_association < 0.5);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Posterior {
    /// Each marker's posterior probability of association, in the caller's order.
    pub ppa: Vec<f64>,
    /// The posterior mean of each marker's prior probability πⱼ, in the caller's order.
    pub prior_probability: Vec<f64>,
    /// The genes, in order of first appearance.
    pub genes: Vec<GeneSummary>,
    /// The mean of πⱼ over the markers: the share of them expected to be associated.
    pub mean_prior_probability: Estimate,
    /// The coefficients β, on the probit scale.
    pub coefficients: Vec<Parameter>,
    /// For each class of the categorical and 0/1 covariates, Φ(θ̄ + β): its prior probability in
    /// a gene of average level, with other covariates at 0. This is Kaplan's Table 5b.
    pub class_probabilities: Vec<Parameter>,
    /// The prior's own parameters, such as the Dirichlet process's `concentration`.
    pub parameters: Vec<Parameter>,
    /// Whether the run converged, and how well.
    pub diagnostics: Diagnostics,
    /// Every draw of `mean_prior_probability`, `log_likelihood` (up to a constant), `mean_level`
    /// (θ̄), the prior's parameters and the coefficients, in that order.
    pub traces: Vec<Trace>,
}

impl Posterior {
    /// One of the prior's own [`parameters`](Self::parameters), by name.
    pub fn parameter(&self, name: &str) -> Option<Estimate> {
        self.parameters.iter().find(|parameter| parameter.name == name).map(|found| found.estimate)
    }
}

/// What the run found for one gene.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct GeneSummary {
    /// The gene's label.
    pub name: String,
    /// Its number of markers.
    pub markers: usize,
    /// Φ(θ): the prior probability of its markers, with covariates at 0.
    pub probability: Estimate,
    /// The probability that at least one of its markers is associated.
    pub holds_association: f64,
}

/// A named quantity's posterior.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Parameter {
    /// The quantity's name.
    pub name: String,
    /// Its mean, median and interval.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub estimate: Estimate,
}

/// A scalar quantity's draws after warm-up.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Trace {
    /// The quantity's name.
    pub name: String,
    /// Each chain's draws, in order.
    pub chains: Vec<Vec<f64>>,
}

impl Trace {
    /// The draws of all chains, one chain after another.
    pub fn draws(&self) -> impl Iterator<Item = f64> {
        self.chains.iter().flatten().copied()
    }
}

/// How well a run converged.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Diagnostics {
    /// Whether the stopping rule's three limits were all met.
    pub converged: bool,
    /// The largest rank-normalised R-hat among the [`quantities`](Self::quantities).
    pub max_rhat: f64,
    /// The smallest bulk effective sample size among them.
    pub min_ess: f64,
    /// The largest Monte Carlo standard error among the PPAs that vary most between draws.
    pub max_ppa_error: f64,
    /// The number of chains.
    pub chains: usize,
    /// The sweeps of each chain that were discarded.
    pub warmup: usize,
    /// The draws of each chain that were used.
    pub draws: usize,
    /// Each quantity that was checked.
    pub quantities: Vec<Mixing>,
}

/// How well one quantity mixed.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Mixing {
    /// The name of its [`Trace`].
    pub name: String,
    /// Rank-normalised split R-hat (Vehtari et al. 2021); 1 for a constant.
    pub rhat: f64,
    /// Bulk effective sample size; the number of draws for a constant.
    pub ess: f64,
}
