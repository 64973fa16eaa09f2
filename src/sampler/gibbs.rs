use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::evidence::{Covariates, Evidence, Prepared};
use crate::posterior::{Diagnostics, Posterior};
use crate::prior::{Chain, PriorModel};
use crate::sampler::SamplerSettings;
use crate::sampler::record::Record;
use crate::sampler::runner::Runner;

/// The sweeps that each chain makes between meetings.
const ROUND: usize = 32;
/// The draws in each chain before convergence is first checked.
const FIRST_CHECK: usize = 4 * ROUND;
/// An R-hat above this at the first check means that the chains had not yet settled.
const UNSETTLED_RHAT: f64 = 1.25;
/// How often warm-up may be extended.
const MAX_RESTARTS: usize = 3;

/// How far a run has got.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The sweeps of each chain discarded so far.
    pub warmup: usize,
    /// The draws of each chain kept so far; 0 during warm-up.
    pub draws: usize,
    /// The latest check of convergence, if there has been one.
    pub diagnostics: Option<&'a Diagnostics>,
}

/// A collapsed, blocked Gibbs sampler for any [`PriorModel`].
///
/// It runs several chains until they converge (see [`SamplerSettings`]), and averages conditional
/// probabilities instead of counting indicator draws. One seed gives one result on any number of
/// threads.
///
/// ```
/// use bayes_gwas::{
///     BayesFactors, DirichletProcess, Evidence, GibbsSampler, Labels, SamplerSettings, Weights,
/// };
///
/// let bayes_factors = BayesFactors::from_ln(vec![6.0, 0.5, -3.0, 0.5])?;
/// let evidence = Evidence::new(bayes_factors, Labels::new([1, 1, 2, 2]), Weights::Independent)?;
/// let sampler = GibbsSampler::new(DirichletProcess::default(), SamplerSettings::default());
/// let posterior = sampler.run(&evidence)?;
/// // Equal evidence counts for more in the gene that has a hit.
/// assert!(posterior.ppa[1] > posterior.ppa[3]);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct GibbsSampler<P> {
    prior: P,
    settings: SamplerSettings,
}

impl<P: PriorModel> GibbsSampler<P> {
    /// A sampler for `prior`.
    pub fn new(prior: P, settings: SamplerSettings) -> Self {
        Self { prior, settings }
    }

    /// Samples the posterior. Reaching the cap is no error: see [`Diagnostics::converged`].
    ///
    /// # Errors
    /// If a setting is out of range, the covariates and the evidence differ in length, or the
    /// prior gives a value that is not finite.
    pub fn run(&self, evidence: &Evidence) -> Result<Posterior> {
        self.run_observed(evidence, |_| ControlFlow::Continue(()))
    }

    /// As [`run`](Self::run), calling `observer` every 32 sweeps.
    ///
    /// # Errors
    /// As [`run`](Self::run), and [`Error::Cancelled`] once `observer` returns `Break`.
    pub fn run_observed(
        &self,
        evidence: &Evidence,
        mut observer: impl FnMut(Progress<'_>) -> ControlFlow<()> + Send,
    ) -> Result<Posterior> {
        self.settings.on_threads(|| {
            self.sample(evidence, &mut |progress| match observer(progress) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(Error::Cancelled),
            })
        })
    }

    fn sample(
        &self,
        evidence: &Evidence,
        observe: &mut dyn FnMut(Progress<'_>) -> Result<()>,
    ) -> Result<Posterior> {
        let (settings, no_covariates) = (&self.settings, Covariates::default());
        let covariates = self.prior.covariates().unwrap_or(&no_covariates);
        let prepared = Prepared::new(evidence, covariates)?;
        let mut runners: Vec<_> = (0..settings.chains)
            .into_par_iter()
            .map(|index| Runner::new(&self.prior, &prepared, Chain::new(settings.seed, index)))
            .collect();

        let last_draw = settings.draws.unwrap_or(settings.max_draws);
        let (mut warmup, mut restarts) = (0, 0);
        'attempt: loop {
            let warm_until = warmup + settings.warmup;
            while warmup < warm_until {
                let sweeps = ROUND.min(warm_until - warmup);
                runners.par_iter_mut().for_each(|runner| runner.warm_up(sweeps));
                warmup += sweeps;
                observe(Progress { warmup, draws: 0, diagnostics: None })?;
            }

            let mut record = Record::new(&prepared.layout, evidence, covariates, settings);
            let (mut next_check, mut latest) = (settings.draws.unwrap_or(FIRST_CHECK), None);
            loop {
                let sweeps = ROUND.min(last_draw - record.draws);
                let rounds: Vec<Result<Vec<_>>> = runners
                    .par_iter_mut()
                    .map(|runner| (0..sweeps).map(|_| runner.draw()).collect())
                    .collect();
                let rounds = rounds.into_iter().collect::<Result<Vec<_>>>()?;
                let (draws, scalars): (Vec<_>, Vec<_>) = rounds.into_iter().flatten().unzip();
                record.add(&draws, &scalars)?;

                let (draws, at_cap) = (record.draws, record.draws == last_draw);
                if draws >= next_check || at_cap {
                    latest = Some(record.diagnose(warmup));
                    next_check = draws + draws / 10;
                }
                observe(Progress { warmup, draws, diagnostics: latest.as_ref() })?;
                if let Some(diagnostics) = latest.take_if(|check| check.converged || at_cap) {
                    drop(runners);
                    return Ok(record.into_posterior(evidence, diagnostics));
                }
                let unsettled =
                    latest.as_ref().is_some_and(|check| check.max_rhat > UNSETTLED_RHAT);
                if draws == FIRST_CHECK && unsettled && restarts < MAX_RESTARTS {
                    (warmup, restarts) = (warmup + draws, restarts + 1);
                    continue 'attempt;
                }
            }
        }
    }
}
