use crate::evidence::{Covariates, GeneLikelihood, Levels};
use crate::prior::Chain;

/// A prior on the genes' levels θ, with the moves that sample their posterior.
///
/// Every gene prior is a [`PriorModel`], and can be wrapped in
/// [`ProbitCovariate`](crate::ProbitCovariate) without any covariate code of its own.
///
/// ```
/// use bayes_gwas::prior::Chain;
/// use bayes_gwas::{GeneLikelihood, GenePrior, Levels};
///
/// /// Independent levels with a Laplace density centred on −3.
/// struct Laplace;
///
/// impl GenePrior for Laplace {
///     type State = Vec<f64>;
///
///     fn start(&self, data: &GeneLikelihood, chain: &mut Chain) -> Vec<f64> {
///         (0..data.genes()).map(|_| chain.normal() - 3.0).collect()
///     }
///
///     fn update(&self, levels: &mut Vec<f64>, data: &GeneLikelihood, chain: &mut Chain) {
///         for (gene, level) in levels.iter_mut().enumerate() {
///             *level = chain.slice(*level, 2.0, |x| data.of_gene(gene, x) - (x + 3.0).abs());
///         }
///     }
///
///     fn levels<'s>(&self, levels: &'s Vec<f64>) -> Levels<'s> {
///         Levels::ByGene(levels)
///     }
/// }
/// ```
pub trait GenePrior: Sync {
    /// What one chain holds between sweeps.
    type State: Send;

    /// A starting state. Chains should start apart, so draw it at random.
    fn start(&self, data: &GeneLikelihood<'_>, chain: &mut Chain) -> Self::State;

    /// Moves the state in a way that leaves its posterior unchanged.
    ///
    /// The coefficients may have moved since the last call, so keep no likelihoods between calls.
    fn update(&self, state: &mut Self::State, data: &GeneLikelihood<'_>, chain: &mut Chain);

    /// The state's level for each gene.
    fn levels<'s>(&self, state: &'s Self::State) -> Levels<'s>;

    /// Named scalars to trace, summarise and check for convergence; always the same names.
    fn parameters(&self, _state: &Self::State) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// The log prior density, up to a constant, of the state that [`shift`](Self::shift) would give.
    ///
    /// Optional. Coefficients and levels are correlated, and with this pair of methods they move
    /// together, which mixes faster. Implement both or neither.
    fn ln_density_if_shifted(&self, _state: &Self::State, _by: f64) -> Option<f64> {
        None
    }

    /// Adds `by` to every gene's level.
    fn shift(&self, _state: &mut Self::State, _by: f64) {}
}

/// One draw of a [`PriorModel`], beside the coefficients that its [`GeneLikelihood`] holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Readout<'a> {
    /// Each gene's level θ.
    pub levels: Levels<'a>,
    /// Named scalars to trace, summarise and check for convergence; always the same names.
    pub parameters: Vec<(&'static str, f64)>,
}

/// What [`GibbsSampler`](crate::GibbsSampler) drives: a prior on every marker's probability of
/// association.
///
/// Implement [`GenePrior`] instead, unless you need your own prior on the coefficients.
pub trait PriorModel: Sync {
    /// What one chain holds between sweeps.
    type ChainState: Send;

    /// The covariates whose coefficients this model moves, if any.
    fn covariates(&self) -> Option<&Covariates>;

    /// A starting state for one chain. The coefficients in `data` are 0.
    fn start_chain(&self, data: &mut GeneLikelihood<'_>, chain: &mut Chain) -> Self::ChainState;

    /// Moves the state, and the coefficients in `data`, leaving their posterior unchanged.
    fn sweep(&self, state: &mut Self::ChainState, data: &mut GeneLikelihood<'_>, chain: &mut Chain);

    /// The current draw.
    fn read_out<'s>(&self, state: &'s Self::ChainState) -> Readout<'s>;
}

impl<P: GenePrior> PriorModel for P {
    type ChainState = P::State;

    fn covariates(&self) -> Option<&Covariates> {
        None
    }

    fn start_chain(&self, data: &mut GeneLikelihood<'_>, chain: &mut Chain) -> P::State {
        self.start(data, chain)
    }

    fn sweep(&self, state: &mut P::State, data: &mut GeneLikelihood<'_>, chain: &mut Chain) {
        self.update(state, data, chain);
    }

    fn read_out<'s>(&self, state: &'s P::State) -> Readout<'s> {
        Readout { levels: self.levels(state), parameters: self.parameters(state) }
    }
}
