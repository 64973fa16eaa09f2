use nalgebra::DVector;

use crate::error::Result;
use crate::evidence::{Conditional, Covariates, GeneLikelihood};
use crate::prior::hamiltonian::Hamiltonian;
use crate::prior::normal::Normal;
use crate::prior::{Chain, GenePrior, PriorModel, Readout};

/// Moves of the coefficients in each sweep, where they cost next to nothing.
const CHEAP_MOVES: usize = 6;

/// A gene prior plus marker-level covariates: πⱼ = Φ(θ_g + xⱼ·β), with β ~ N(0, I).
///
/// ```
/// use bayes_gwas::{Covariates, DirichletProcess, Labels, ProbitCovariate};
///
/// let classes = Labels::new(["intron", "coding", "intron"]);
/// let covariates = Covariates::default().with_categories("class", &classes)?;
/// let prior = ProbitCovariate::new(DirichletProcess::default(), covariates);
/// # Ok::<(), bayes_gwas::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ProbitCovariate<P> {
    genes: P,
    covariates: Covariates,
    coefficient: Normal,
}

impl<P: GenePrior> ProbitCovariate<P> {
    /// Adds `covariates` to the gene prior `genes`.
    pub fn new(genes: P, covariates: Covariates) -> Self {
        Self { genes, covariates, coefficient: Normal::default() }
    }

    /// Sets the standard deviation of each coefficient's prior.
    ///
    /// # Errors
    /// Unless it is between 10⁻⁶ and 100.
    pub fn with_coefficient_spread(self, standard_deviation: f64) -> Result<Self> {
        Ok(Self { coefficient: Normal::new(0.0, standard_deviation)?, ..self })
    }

    /// Moves β given the levels and, if the gene prior allows it, shifts all levels along with it.
    fn update_coefficients(
        &self,
        state: &mut ProbitCovariateState<P::State>,
        data: &mut GeneLikelihood<'_>,
        chain: &mut Chain,
    ) {
        let count = data.coefficients().len();
        let ln_shift_prior = |by| self.genes.ln_density_if_shifted(&state.genes, by);
        let shifts = ln_shift_prior(0.0).is_some();
        let mut conditional = Conditional::new(data, self.genes.levels(&state.genes));
        let moves = if conditional.is_cheap() { CHEAP_MOVES } else { 1 };

        // The shift is the last coordinate. Where it is not allowed it drifts, and is ignored.
        let mut position = DVector::from_column_slice(data.coefficients()).push(0.0);
        let mut target = |position: &[f64], gradient: &mut [f64]| {
            let (coefficients, by) =
                (&position[..count], if shifts { position[count] } else { 0.0 });
            data.set_coefficients(coefficients);
            let mut total = conditional.total(data, by, Some(gradient));
            for (slope, &coefficient) in gradient.iter_mut().zip(coefficients) {
                total += self.coefficient.ln_density(coefficient);
                *slope -= coefficient / self.coefficient.sd.powi(2);
            }
            let [below, here, above] =
                [-1e-4, 0.0, 1e-4].map(|step| ln_shift_prior(by + step).unwrap_or(0.0));
            gradient[count] = if shifts { gradient[count] + (above - below) / 2e-4 } else { 0.0 };
            total + here
        };
        for _ in 0..moves {
            position = state.hamiltonian.step(position, chain, &mut target);
        }
        data.set_coefficients(&position.as_slice()[..count]);
        if shifts {
            self.genes.shift(&mut state.genes, position[count]);
        }

        // A rare class's posterior is lopsided, which suits slice sampling better, and is cheap.
        if moves == 1 {
            data.update_rare_coefficients(
                self.genes.levels(&state.genes),
                |coefficient, ln_likelihood| {
                    let ln_density = |x| self.coefficient.ln_density(x) + ln_likelihood(x);
                    chain
                        .slice_from(
                            (coefficient, ln_density(coefficient)),
                            6.0 * self.coefficient.sd,
                            1,
                            ln_density,
                        )
                        .0
                },
            );
        }
    }
}

/// A chain's state under [`ProbitCovariate`].
#[derive(Debug, Clone)]
pub struct ProbitCovariateState<S> {
    genes: S,
    hamiltonian: Hamiltonian,
}

impl<P: GenePrior> PriorModel for ProbitCovariate<P> {
    type ChainState = ProbitCovariateState<P::State>;

    fn covariates(&self) -> Option<&Covariates> {
        Some(&self.covariates)
    }

    fn start_chain(&self, data: &mut GeneLikelihood<'_>, chain: &mut Chain) -> Self::ChainState {
        let mut scales: Vec<_> = (data.covariate_scales().iter())
            .map(|largest| (0.1 / largest).min(self.coefficient.sd))
            .collect();
        data.set_coefficients(&scales.iter().map(|sd| sd * chain.normal()).collect::<Vec<_>>());
        scales.push(0.1);
        let hamiltonian = Hamiltonian::new(&scales, self.coefficient.sd.powi(-2).min(1.0));

        // The levels settle first, or β would run far off to stand in for them.
        let mut genes = self.genes.start(data, chain);
        (0..10).for_each(|_| self.genes.update(&mut genes, data, chain));
        ProbitCovariateState { genes, hamiltonian }
    }

    fn sweep(
        &self,
        state: &mut Self::ChainState,
        data: &mut GeneLikelihood<'_>,
        chain: &mut Chain,
    ) {
        if !data.coefficients().is_empty() {
            self.update_coefficients(state, data, chain);
        }
        self.genes.update(&mut state.genes, data, chain);
    }

    fn read_out<'s>(&self, state: &'s Self::ChainState) -> Readout<'s> {
        self.genes.read_out(&state.genes)
    }
}
