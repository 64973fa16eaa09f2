//! From a prepared study to findings.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::analysis::{Analysis, Choices, Findings, MarkerResult, Preparation, Prior, loci};
use crate::data::{GenotypeSource, Study};
use crate::error::Result;
use crate::evidence::{Covariates, Evidence, Proxy};
use crate::math::log_space::{logistic, softplus};
use crate::posterior::{Estimate, GeneSummary, Posterior, q_values};
use crate::prior::{DirichletProcess, GenePrior, Joint, ProbitCovariate, Separate};
use crate::sampler::{GibbsSampler, Progress};

/// A smaller PPA is not worth taking from a proxy in place of a marker's own.
const LEAST_SHARED: f64 = 0.1;

type Observer<'a> = dyn FnMut(Progress<'_>) -> ControlFlow<()> + Send + 'a;

impl Analysis {
    /// Analyses a study for which there are no genotypes.
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the study, no marker carries information, a
    /// covariate cannot be used, or the study was [filtered](crate::Error::Filtered) by p-value.
    pub fn run(&self, study: &Study) -> Result<Findings> {
        self.run_observed(study, None, |_| ControlFlow::Continue(()))
    }

    /// Analyses a study, measuring LD in `genotypes`: its own, or a reference panel's.
    ///
    /// # Errors
    /// As [`run`](Self::run), or if the genotypes cannot be read.
    pub fn run_with_genotypes(
        &self,
        study: &Study,
        genotypes: &dyn GenotypeSource,
    ) -> Result<Findings> {
        self.run_observed(study, Some(genotypes), |_| ControlFlow::Continue(()))
    }

    /// Analyses a study, showing the sampler's progress to `observer`, which may cancel.
    ///
    /// # Errors
    /// As [`run_with_genotypes`](Self::run_with_genotypes), or if cancelled.
    pub fn run_observed(
        &self,
        study: &Study,
        genotypes: Option<&dyn GenotypeSource>,
        mut observer: impl FnMut(Progress<'_>) -> ControlFlow<()> + Send,
    ) -> Result<Findings> {
        self.sampler
            .on_threads(|| self.conclude(study, self.prepare(study, genotypes)?, &mut observer))
    }

    fn conclude(
        &self,
        study: &Study,
        prepared: Preparation,
        observer: &mut Observer<'_>,
    ) -> Result<Findings> {
        let Preparation { mut indices, evidence, covariates, strongest_proxy, choices } = prepared;
        if indices.len() == study.markers() {
            // They would only count up, and in a large study memory peaks below.
            indices = Vec::new();
        }
        let posterior = match self.prior {
            Prior::DirichletProcess => {
                self.sample(DirichletProcess::default(), covariates, &evidence, observer)
            }
            Prior::Joint => self.sample(Joint::default(), covariates, &evidence, observer),
            Prior::Separate => self.sample(Separate::learned(), covariates, &evidence, observer),
            Prior::SeparateUniform => {
                self.sample(Separate::default(), covariates, &evidence, observer)
            }
            Prior::Fixed(prior) => {
                let (ppa, genes) = at_fixed_prior(prior, &evidence);
                let markers = marker_results(&indices, &evidence, &ppa, &[], |_| prior)?;
                return findings(study, markers, genes, None, choices);
            }
        }?;
        let proxies = if self.proxy_sharing { &strongest_proxy[..] } else { &[] };
        let markers = marker_results(&indices, &evidence, &posterior.ppa, proxies, |j| {
            posterior.prior_probability[j]
        })?;
        findings(study, markers, posterior.genes.clone(), Some(posterior), choices)
    }

    fn sample(
        &self,
        genes: impl GenePrior,
        covariates: Covariates,
        evidence: &Evidence,
        observer: &mut Observer<'_>,
    ) -> Result<Posterior> {
        GibbsSampler::new(ProbitCovariate::new(genes, covariates), self.sampler.clone())
            .run_observed(evidence, observer)
    }
}

fn findings(
    study: &Study,
    markers: Vec<MarkerResult>,
    mut genes: Vec<GeneSummary>,
    posterior: Option<Posterior>,
    choices: Choices,
) -> Result<Findings> {
    // Weights can put a gene below its best marker, as when that marker's proxies lie outside it.
    for marker in &markers {
        let gene = &mut genes[marker.gene].holds_association;
        *gene = gene.max(marker.ppa);
    }
    let loci = loci::find(study, &markers, &genes, &choices.settings)?;
    Ok(Findings { markers, genes, loci, posterior, choices })
}

fn marker_results(
    indices: &[usize],
    evidence: &Evidence,
    own_ppa: &[f64],
    proxies: &[Option<Proxy>],
    prior: impl Fn(usize) -> f64,
) -> Result<Vec<MarkerResult>> {
    let shared = |j: usize| {
        let proxy = (*proxies.get(j)?)?;
        let gained = proxy.passes_on(own_ppa[proxy.marker as usize]);
        (gained > own_ppa[j].max(LEAST_SHARED)).then_some((proxy.marker as usize, gained))
    };
    let ppa: Cow<'_, [f64]> = if proxies.is_empty() {
        own_ppa.into()
    } else {
        (0..own_ppa.len()).map(|j| shared(j).map_or(own_ppa[j], |(_, ppa)| ppa)).collect()
    };
    let index = |j: usize| indices.get(j).copied().unwrap_or(j);
    let result = |(j, q_value)| MarkerResult {
        index: index(j),
        gene: evidence.gene_of(j),
        ln_bf: evidence.ln_bayes_factors()[j],
        weight: evidence.weight(j),
        prior: prior(j),
        ppa: ppa[j],
        proxy: shared(j).map(|(proxy, _)| index(proxy) as u32),
        q_value,
    };
    Ok(q_values(&ppa)?.into_iter().enumerate().map(result).collect())
}

/// With the prior known, Bayes' rule gives everything.
fn at_fixed_prior(prior: f64, evidence: &Evidence) -> (Vec<f64>, Vec<GeneSummary>) {
    let ln_odds =
        || evidence.ln_bayes_factors().iter().map(|ln_bf| ln_bf + prior.ln() - (-prior).ln_1p());
    let mut sums = vec![(0, 0.0); evidence.genes().levels().len()];
    for (marker, ln_odds) in ln_odds().enumerate() {
        let (markers, hazard) = &mut sums[evidence.gene_of(marker)];
        (*markers, *hazard) = (*markers + 1, *hazard + evidence.weight(marker) * softplus(ln_odds));
    }
    let summary = |(name, (markers, hazard)): (&String, (usize, f64))| GeneSummary {
        name: name.clone(),
        markers,
        probability: Estimate { mean: prior, median: prior, lower: prior, upper: prior },
        holds_association: -(-hazard).exp_m1(),
    };
    (
        ln_odds().map(logistic).collect(),
        evidence.genes().levels().iter().zip(sums).map(summary).collect(),
    )
}
