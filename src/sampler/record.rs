//! What is kept of the draws, and the diagnostics and posterior made from it.

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::evidence::{Covariates, Evidence, Layout};
use crate::math::diagnostics::{mcse_mean, rhat_and_bulk_ess};
use crate::math::normal;
use crate::posterior::{
    Accumulator, Diagnostics, Draw, Estimate, LOG_LIKELIHOOD, MEAN_LEVEL, MEAN_PRIOR, Mixing,
    Parameter, Posterior, Trace,
};
use crate::sampler::SamplerSettings;
use crate::sampler::runner::Scalars;

/// The traces that every prior has. The prior's parameters follow, then the coefficients.
const COMMON: [&str; 3] = [MEAN_PRIOR, LOG_LIKELIHOOD, MEAN_LEVEL];
const MEAN_LEVEL_TRACE: usize = 2;

/// Markers whose probabilities are traced: each time, the most variable of this many genes.
const WATCHED: usize = 16;

pub(super) struct Record<'a> {
    layout: &'a Layout,
    covariates: &'a Covariates,
    settings: &'a SamplerSettings,
    sums: Accumulator<'a>,
    traces: Vec<Trace>,
    /// Slots, each with its probability in every chain since it was chosen.
    watched: Vec<(usize, Vec<Vec<f64>>)>,
    /// In each chain.
    pub draws: usize,
}

impl<'a> Record<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        evidence: &Evidence,
        covariates: &'a Covariates,
        settings: &'a SamplerSettings,
    ) -> Self {
        let sums = Accumulator::new(layout, evidence);
        Self {
            layout,
            covariates,
            settings,
            sums,
            traces: Vec::new(),
            watched: Vec::new(),
            draws: 0,
        }
    }

    /// Adds an equal number of draws from each chain, given one chain after another.
    pub(super) fn add(&mut self, draws: &[Draw], scalars: &[Scalars]) -> Result<()> {
        let chains = self.settings.chains;
        let each = draws.len() / chains;
        if self.traces.is_empty() {
            let parameters = scalars[0].parameters.iter().map(|&(name, _)| name);
            let coefficients = self.covariates.coefficient_names().iter().map(String::as_str);
            let names = COMMON.into_iter().chain(parameters).chain(coefficients);
            let trace = |name: &str| Trace { name: name.into(), chains: vec![Vec::new(); chains] };
            self.traces = names.map(trace).collect();
        }
        let mean_priors = self.sums.add(draws);
        for (index, (draw, scalars)) in draws.iter().zip(scalars).enumerate() {
            let (found, expected) = (scalars.parameters.len(), self.parameter_traces().len());
            if found != expected {
                let expected = format!("{expected}, as in its first draw");
                return Err(Error::invalid(
                    "the prior's number of parameters",
                    found as f64,
                    expected,
                ));
            }
            let values = [mean_priors[index], scalars.log_likelihood, scalars.mean_level]
                .into_iter()
                .chain(scalars.parameters.iter().map(|&(_, value)| value))
                .chain(draw.coefficients.iter().copied());
            for (trace, value) in self.traces.iter_mut().zip(values) {
                trace.chains[index / each].push(value);
            }
        }

        // The choice is renewed as the run lengthens, since a slow marker can look quiet at first.
        let before = self.draws;
        self.draws += each;
        if before == 0 || before.ilog(4) < self.draws.ilog(4) {
            self.watch_most_variable();
        }
        for (slot, chains) in &mut self.watched {
            for (trace, draws) in chains.iter_mut().zip(draws.chunks(each)) {
                trace.extend(draws.iter().map(|draw| draw.probability(self.layout, *slot)));
            }
        }
        Ok(())
    }

    fn watch_most_variable(&mut self) {
        let mut candidates = self.sums.most_variable();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        for &(slot, _) in candidates.iter().take(WATCHED) {
            if self.watched.iter().all(|(watched, _)| *watched != slot) {
                self.watched.push((slot, vec![Vec::new(); self.settings.chains]));
            }
        }
    }

    fn parameter_traces(&self) -> &[Trace] {
        &self.traces[COMMON.len()..self.traces.len() - self.layout.coefficients]
    }

    fn coefficient_traces(&self) -> &[Trace] {
        &self.traces[self.traces.len() - self.layout.coefficients..]
    }

    pub(super) fn diagnose(&self, warmup: usize) -> Diagnostics {
        fn slices(chains: &[Vec<f64>]) -> Vec<&[f64]> {
            chains.iter().map(Vec::as_slice).collect()
        }
        // The mean level is left out: it follows levels so low that no probability depends on them.
        let checked =
            self.traces.par_iter().enumerate().filter(|&(index, _)| index != MEAN_LEVEL_TRACE);
        let quantities: Vec<_> = checked
            .map(|(_, trace)| {
                let (rhat, ess) = rhat_and_bulk_ess(&slices(&trace.chains));
                Mixing { name: trace.name.clone(), rhat, ess }
            })
            .collect();

        // A trace that began late stands for the whole run. No marker beats independent draws.
        let chains = self.settings.chains;
        let traced = self.watched.par_iter().map(|(_, chains)| {
            mcse_mean(&slices(chains)) * (chains[0].len() as f64 / self.draws as f64).sqrt()
        });
        let variance = self.sums.most_variable().iter().fold(0.0, |most, gene| gene.1.max(most));
        let if_independent = (variance / (chains * self.draws) as f64).sqrt();
        let max_ppa_error = traced.reduce(|| if_independent, f64::max);

        let max_rhat = quantities.iter().map(|mixing| mixing.rhat).fold(0.0, f64::max);
        let min_ess = quantities.iter().map(|mixing| mixing.ess).fold(f64::MAX, f64::min);
        let converged = max_rhat <= self.settings.max_rhat
            && min_ess >= self.settings.min_ess
            && max_ppa_error <= self.settings.max_ppa_error;
        Diagnostics {
            converged,
            max_rhat,
            min_ess,
            max_ppa_error,
            chains,
            warmup,
            draws: self.draws,
            quantities,
        }
    }

    pub(super) fn into_posterior(self, evidence: &Evidence, diagnostics: Diagnostics) -> Posterior {
        let mass = self.settings.credible_mass;
        let summarise = |trace: &Trace| Parameter {
            name: trace.name.clone(),
            estimate: Estimate::from_draws(trace.draws(), mass),
        };
        let class_probability = |(name, coefficient): &(String, Option<usize>)| {
            let effects = coefficient.iter().flat_map(|&k| self.coefficient_traces()[k].draws());
            let draws =
                self.traces[MEAN_LEVEL_TRACE].draws().zip(effects.chain(std::iter::repeat(0.0)));
            let probabilities = draws.map(|(level, effect)| normal::cdf(level + effect));
            Parameter { name: name.clone(), estimate: Estimate::from_draws(probabilities, mass) }
        };
        let (ppa, prior_probability) = self.sums.markers();
        Posterior {
            ppa,
            prior_probability,
            genes: self.sums.genes(evidence.genes().levels(), mass),
            mean_prior_probability: summarise(&self.traces[0]).estimate,
            coefficients: self.coefficient_traces().iter().map(summarise).collect(),
            class_probabilities: self.covariates.classes().iter().map(class_probability).collect(),
            parameters: self.parameter_traces().iter().map(summarise).collect(),
            diagnostics,
            traces: self.traces,
        }
    }
}
