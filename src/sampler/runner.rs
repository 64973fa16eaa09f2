//! One chain of any prior.

use crate::error::{Error, Result, finite};
use crate::evidence::{GeneLikelihood, Levels, Prepared};
use crate::posterior::Draw;
use crate::prior::{Chain, PriorModel, Readout};

/// The scalars of one draw, other than the coefficients.
#[derive(Debug)]
pub(super) struct Scalars {
    pub log_likelihood: f64,
    pub mean_level: f64,
    pub parameters: Vec<(&'static str, f64)>,
}

pub(super) struct Runner<'a, P: PriorModel> {
    prior: &'a P,
    state: P::ChainState,
    data: GeneLikelihood<'a>,
    chain: Chain,
}

impl<'a, P: PriorModel> Runner<'a, P> {
    pub(super) fn new(prior: &'a P, prepared: &'a Prepared, mut chain: Chain) -> Self {
        let mut data = prepared.view();
        Self { prior, state: prior.start_chain(&mut data, &mut chain), data, chain }
    }

    pub(super) fn warm_up(&mut self, sweeps: usize) {
        self.chain.warming_up = true;
        (0..sweeps)
            .for_each(|_| self.prior.sweep(&mut self.state, &mut self.data, &mut self.chain));
    }

    /// One sweep's draw. The prior may be anyone's, so its output is checked.
    pub(super) fn draw(&mut self) -> Result<(Draw, Scalars)> {
        self.chain.warming_up = false;
        self.prior.sweep(&mut self.state, &mut self.data, &mut self.chain);
        let Readout { levels, parameters } = self.prior.read_out(&self.state);
        let values = match &levels {
            Levels::Shared(level) => std::slice::from_ref(level),
            Levels::ByGene(values) if values.len() == self.data.genes() => values,
            Levels::ByGene(values) => {
                let expected = format!("{}, one a gene", self.data.genes());
                return Err(Error::invalid(
                    "the prior's number of levels",
                    values.len() as f64,
                    expected,
                ));
            }
        };
        let mean_level = values.iter().sum::<f64>() / values.len() as f64;
        finite("the prior's mean level", mean_level)?;
        let coefficients = self.data.coefficients().to_vec();
        coefficients.iter().try_for_each(|&value| finite("a coefficient", value).map(drop))?;
        parameters.iter().try_for_each(|&(name, value)| finite(name, value).map(drop))?;

        let draw = Draw {
            levels: values.iter().map(|&level| level.clamp(-1e6, 1e6) as f32).collect(),
            coefficients,
        };
        Ok((draw, Scalars { log_likelihood: self.data.total(levels), mean_level, parameters }))
    }
}
