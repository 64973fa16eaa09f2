use crate::analysis::Likelihood;
use crate::data::Coding;
use crate::error::{self, Result};
use crate::sampler::SamplerSettings;

/// The prior on each marker's probability of association.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Prior {
    /// [`DirichletProcess`](crate::DirichletProcess): genes cluster.
    #[default]
    DirichletProcess,
    /// [`Joint`](crate::Joint): genes play no part.
    Joint,
    /// [`Separate::learned`](crate::Separate::learned): each gene has its own level.
    Separate,
    /// The paper's [`Separate`](crate::Separate), which expects half of all markers to be associated.
    SeparateUniform,
    /// This probability for every marker, for candidate lists and files filtered by p-value.
    ///
    /// Nothing is learned: unless given, inflation is 1 and the effect-size prior has its default.
    Fixed(f64),
}

/// A whole analysis, with defaults that are safe on real studies: a non-local likelihood with
/// fitted effect sizes and inflation, LD weights, the Dirichlet process prior, and every annotation
/// as a covariate.
///
/// A PPA is the probability that a marker is *marginally associated* with the trait, through its
/// own effect or LD with another's. It is not the probability that the marker is causal.
///
/// ```
/// use bayes_gwas::{Analysis, Prior, simulate::Screen};
///
/// let study = Screen { markers: 3000, genes: 200, ..Screen::default() }.simulate(1)?.study;
/// let findings = Analysis::default().with_prior(Prior::Joint).with_fdr(0.01).run(&study)?;
/// assert!(findings.converged());
/// assert!(findings.selected().iter().all(|marker| marker.q_value <= 0.01));
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Analysis {
    /// The alternative hypothesis, with any hyperparameters that are not to be fitted.
    pub likelihood: Likelihood,
    /// The variance of a null z-score. By default it is fitted, and at least 1.
    pub inflation: Option<f64>,
    /// The prior on association.
    pub prior: Prior,
    /// How genotype counts become tables.
    pub coding: Coding,
    /// Whether to give every marker weight 1, as the papers do. Unsafe where there is LD.
    pub independent: bool,
    /// Whether a marker takes its PPA from a stronger one in LD, where genotypes show one and that
    /// gives more than its own: see [`Proxy::passes_on`](crate::evidence::Proxy::passes_on).
    /// Default true. With a fixed prior nothing is shared.
    pub proxy_sharing: bool,
    /// The annotations to use as covariates. By default, all of the study's.
    pub covariates: Option<Vec<String>>,
    /// The width in base pairs of the windows that group markers outside genes. Default 100,000.
    pub window: u32,
    /// The false discovery rate at which markers are selected. Default 0.05.
    pub fdr: f64,
    /// The widest gap in base pairs between selected markers of one locus. Default 250,000.
    pub locus_gap: u32,
    /// The seed, the threads and the stopping rule.
    pub sampler: SamplerSettings,
}

impl Default for Analysis {
    fn default() -> Self {
        Self {
            likelihood: Likelihood::default(),
            inflation: None,
            prior: Prior::default(),
            coding: Coding::default(),
            independent: false,
            proxy_sharing: true,
            covariates: None,
            window: 100_000,
            fdr: 0.05,
            locus_gap: 250_000,
            sampler: SamplerSettings::default(),
        }
    }
}

impl Analysis {
    /// Sets [`likelihood`](Self::likelihood).
    #[must_use]
    pub fn with_likelihood(self, likelihood: Likelihood) -> Self {
        Self { likelihood, ..self }
    }

    /// Fixes [`inflation`](Self::inflation).
    #[must_use]
    pub fn with_inflation(self, inflation: f64) -> Self {
        Self { inflation: Some(inflation), ..self }
    }

    /// Sets [`prior`](Self::prior).
    #[must_use]
    pub fn with_prior(self, prior: Prior) -> Self {
        Self { prior, ..self }
    }

    /// Sets [`coding`](Self::coding).
    #[must_use]
    pub fn with_coding(self, coding: Coding) -> Self {
        Self { coding, ..self }
    }

    /// Sets [`independent`](Self::independent).
    #[must_use]
    pub fn with_independent(self, independent: bool) -> Self {
        Self { independent, ..self }
    }

    /// Sets [`proxy_sharing`](Self::proxy_sharing).
    #[must_use]
    pub fn with_proxy_sharing(self, proxy_sharing: bool) -> Self {
        Self { proxy_sharing, ..self }
    }

    /// Names the [`covariates`](Self::covariates).
    #[must_use]
    pub fn with_covariates(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { covariates: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets [`window`](Self::window).
    #[must_use]
    pub fn with_window(self, window: u32) -> Self {
        Self { window, ..self }
    }

    /// Sets [`fdr`](Self::fdr).
    #[must_use]
    pub fn with_fdr(self, fdr: f64) -> Self {
        Self { fdr, ..self }
    }

    /// Sets [`locus_gap`](Self::locus_gap).
    #[must_use]
    pub fn with_locus_gap(self, locus_gap: u32) -> Self {
        Self { locus_gap, ..self }
    }

    /// Sets [`sampler`](Self::sampler).
    #[must_use]
    pub fn with_sampler(self, sampler: SamplerSettings) -> Self {
        Self { sampler, ..self }
    }

    /// Checks every setting, as a run does first. Call it to fail before reading a large study.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn check(&self) -> Result<()> {
        self.likelihood.check()?;
        if let Some(inflation) = self.inflation {
            error::within("the inflation", inflation, 0.01, 1e4)?;
        }
        if let Prior::Fixed(probability) = self.prior {
            error::probability("the prior probability", probability)?;
        }
        error::require("the window", self.window.into(), self.window > 0, "at least 1")?;
        error::probability("the false discovery rate", self.fdr)?;
        self.sampler.check()
    }

    /// Whether anything may be learned from the study.
    pub(super) fn learns(&self) -> bool {
        !matches!(self.prior, Prior::Fixed(_))
    }
}
