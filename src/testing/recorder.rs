//! Whole draws of a prior, from its author or from its sampler.

use std::sync::{Mutex, PoisonError};

use crate::error::Result;
use crate::evidence::{Covariates, Evidence, GeneLikelihood};
use crate::posterior::Posterior;
use crate::prior::{Chain, PriorModel, Readout};
use crate::sampler::{GibbsSampler, SamplerSettings};

/// One draw of everything that a prior reports.
///
/// ```
/// use bayes_gwas::testing::PriorDraw;
///
/// let draw = PriorDraw::new(vec![-1.2, 0.4, -1.2]).with_parameter("concentration", 0.7);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct PriorDraw {
    pub(super) levels: Vec<f64>,
    pub(super) coefficients: Vec<f64>,
    pub(super) parameters: Vec<(&'static str, f64)>,
}

impl PriorDraw {
    /// A draw of each gene's level θ.
    pub fn new(levels: Vec<f64>) -> Self {
        Self { levels, coefficients: Vec::new(), parameters: Vec::new() }
    }

    /// Adds one of the [`parameters`](crate::GenePrior::parameters), which is then checked too.
    #[must_use]
    pub fn with_parameter(mut self, name: &'static str, value: f64) -> Self {
        self.parameters.push((name, value));
        self
    }

    /// Sets the coefficients β.
    #[must_use]
    pub fn with_coefficients(self, coefficients: Vec<f64>) -> Self {
        Self { coefficients, ..self }
    }
}

/// Runs the sampler, and returns its draws beside the posterior, which only summarises them.
pub(super) fn sample(
    prior: &impl PriorModel,
    evidence: &Evidence,
    settings: SamplerSettings,
) -> Result<(Posterior, Vec<PriorDraw>)> {
    let draws = Mutex::default();
    let posterior = GibbsSampler::new(Recorder { prior, draws: &draws }, settings).run(evidence)?;
    Ok((posterior, draws.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

struct Recorder<'a, P> {
    prior: &'a P,
    draws: &'a Mutex<Vec<PriorDraw>>,
}

impl<P: PriorModel> PriorModel for Recorder<'_, P> {
    type ChainState = P::ChainState;

    fn covariates(&self) -> Option<&Covariates> {
        self.prior.covariates()
    }

    fn start_chain(&self, data: &mut GeneLikelihood<'_>, chain: &mut Chain) -> P::ChainState {
        self.prior.start_chain(data, chain)
    }

    fn sweep(&self, state: &mut P::ChainState, data: &mut GeneLikelihood<'_>, chain: &mut Chain) {
        self.prior.sweep(state, data, chain);
        if !chain.is_warming_up() {
            let Readout { levels, parameters } = self.prior.read_out(state);
            let levels = (0..data.genes()).map(|gene| levels.of(gene)).collect();
            let draw = PriorDraw { levels, coefficients: data.coefficients().to_vec(), parameters };
            self.draws.lock().unwrap_or_else(PoisonError::into_inner).push(draw);
        }
    }

    fn read_out<'s>(&self, state: &'s P::ChainState) -> Readout<'s> {
        self.prior.read_out(state)
    }
}
