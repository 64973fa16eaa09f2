//! Fitting one simulated data set, and scoring the fit against the truth.

use std::collections::HashMap;
use std::sync::Mutex;

use bayes_gwas::posterior::Estimate;
use bayes_gwas::simulate::KaplanData;
use bayes_gwas::{
    BayesFactors, Counts, Evidence, GibbsSampler, LocalBeta, MarginalLikelihood, NonLocalProbit,
    Null, Posterior, PriorModel, Result, SamplerSettings, Weights,
};

use crate::papers::{Options, mean};

/// One short chain a data set: its error is far below the spread between data sets.
pub fn settings(options: &Options, seed: u64) -> SamplerSettings {
    let draws = options.draws.unwrap_or(options.pick(100, 400)) as usize;
    let length = SamplerSettings::default().with_warmup((draws / 2).max(100)).with_draws(draws);
    // The data were drawn from this seed's stream, so the chain takes another.
    length.with_seed(!seed).with_chains(1)
}

pub fn local(data: &KaplanData) -> Result<BayesFactors> {
    BayesFactors::compute(&Null, &LocalBeta::default(), &data.counts)
}

/// Non-local Bayes factors that are kept between data sets, since 100 people a group allow only
/// 101² tables.
pub struct NonLocal {
    pub tau: f64,
    pub nu: f64,
    known: Mutex<HashMap<Counts, f64>>,
}

impl NonLocal {
    /// Every pair, with ν varying fastest.
    pub fn grid(taus: &[f64], nus: &[f64]) -> Vec<Self> {
        let with = |&tau| nus.iter().map(move |&nu| Self { tau, nu, known: Mutex::default() });
        taus.iter().flat_map(with).collect()
    }

    pub fn bayes_factors(&self, data: &KaplanData) -> Result<BayesFactors> {
        let alternative = NonLocalProbit::new(self.tau, self.nu, 1.0)?;
        let mut known = self.known.lock().expect("no holder panics");
        let mut ln_bf = |table: &Counts| {
            let compute = || alternative.ln_marginal(table) - Null.ln_marginal(table);
            *known.entry(*table).or_insert_with(compute)
        };
        BayesFactors::from_ln(data.counts.iter().map(&mut ln_bf).collect())
    }
}

pub fn fit(
    data: &KaplanData,
    bayes_factors: BayesFactors,
    prior: impl PriorModel,
    settings: SamplerSettings,
) -> Result<Posterior> {
    let evidence = Evidence::new(bayes_factors, data.genes.clone(), Weights::Independent)?;
    GibbsSampler::new(prior, settings).run(&evidence)
}

/// The mean absolute error of the PPAs, against 1 for an associated marker and 0 otherwise.
pub fn marker_error(data: &KaplanData, ppa: &[f64]) -> f64 {
    mean(ppa.iter().zip(&data.associated).map(|(ppa, &truth)| (ppa - f64::from(truth)).abs()))
}

pub fn gene_error(data: &KaplanData, estimates: &[f64]) -> f64 {
    mean(estimates.iter().zip(&data.gene_probabilities).map(|(found, truth)| (found - truth).abs()))
}

/// The share of credible intervals that hold their true value.
pub fn coverage(estimates: impl ExactSizeIterator<Item = Estimate>, truths: &[f64]) -> f64 {
    let covers = |(found, truth): (Estimate, _)| (found.lower..=found.upper).contains(truth);
    mean(estimates.zip(truths).map(covers).map(f64::from))
}

pub fn gene_coverage(data: &KaplanData, posterior: &Posterior) -> f64 {
    coverage(posterior.genes.iter().map(|gene| gene.probability), &data.gene_probabilities)
}
