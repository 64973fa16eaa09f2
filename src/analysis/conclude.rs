//! From a posterior to findings.

use std::borrow::Cow;

use crate::analysis::{Choices, Findings, MarkerResult, ModelSummary, Preparation, loci};
use crate::data::Study;
use crate::error::{Result, same_length};
use crate::evidence::{Evidence, Proxy};
use crate::math::log_space::{logistic, softplus};
use crate::posterior::{Estimate, GeneSummary, Posterior, q_values};

/// A smaller PPA is not worth taking from a proxy in place of a marker's own.
const LEAST_SHARED: f64 = 0.1;

impl Preparation {
    /// Turns a `posterior` sampled from this [`evidence`](Self::evidence) into findings for `study`,
    /// with proxies, q-values and loci. The recorded settings do not know which prior you ran.
    ///
    /// ```
    /// use bayes_gwas::{Analysis, GibbsSampler, Joint, ProbitCovariate, SamplerSettings};
    ///
    /// # let screen = bayes_gwas::simulate::Screen { markers: 500, genes: 50, ..Default::default() };
    /// # let study = screen.simulate(1)?.study;
    /// let prepared = Analysis::default().prepare(&study, None)?;
    /// let genes = Joint::default().with_base(-3.0, 0.5)?;
    /// let prior = ProbitCovariate::new(genes, prepared.covariates.clone());
    /// let posterior = GibbsSampler::new(prior, SamplerSettings::default()).run(&prepared.evidence)?;
    /// let findings = prepared.into_findings(&study, posterior)?;
    /// assert!(findings.converged());
    /// # Ok::<(), bayes_gwas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the posterior differs from the evidence in its number of markers or genes.
    pub fn into_findings(self, study: &Study, posterior: Posterior) -> Result<Findings> {
        let Self { mut indices, evidence, strongest_proxy, choices, .. } = self;
        let Posterior {
            ppa,
            prior_probability,
            genes,
            mean_prior_probability,
            coefficients,
            class_probabilities,
            parameters,
            diagnostics,
            traces,
        } = posterior;
        same_length("the posterior's PPAs", ppa.len(), evidence.markers())?;
        same_length("the posterior's priors", prior_probability.len(), evidence.markers())?;
        let (found, expected) = (genes.len(), evidence.genes().levels().len());
        crate::error::require(
            "the posterior's number of genes",
            found as f64,
            found == expected,
            &expected.to_string(),
        )?;
        if indices.len() == study.markers() {
            // They would only count up, and in a large study memory peaks below.
            indices = Vec::new();
        }
        let proxies = if choices.settings.proxy_sharing { &strongest_proxy[..] } else { &[] };
        let markers = marker_results(&indices, &evidence, &ppa, proxies, |j| prior_probability[j])?;
        let model = ModelSummary {
            mean_prior_probability,
            coefficients,
            class_probabilities,
            parameters,
            diagnostics,
            traces,
        };
        findings(study, markers, genes, Some(model), choices)
    }

    /// The findings when every marker has this `prior` probability.
    pub(super) fn into_findings_at(self, study: &Study, prior: f64) -> Result<Findings> {
        let (ppa, genes) = at_fixed_prior(prior, &self.evidence);
        let markers = marker_results(&self.indices, &self.evidence, &ppa, &[], |_| prior)?;
        findings(study, markers, genes, None, self.choices)
    }
}

fn findings(
    study: &Study,
    markers: Vec<MarkerResult>,
    mut genes: Vec<GeneSummary>,
    posterior: Option<ModelSummary>,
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
