use crate::error::Result;
use crate::evidence::{GeneLikelihood, Levels};
use crate::prior::chain::TunedSlice;
use crate::prior::normal::Normal;
use crate::prior::{Chain, GenePrior};

/// An independent normal level for each gene.
///
/// The default is Kaplan's separate model, θ ~ N(0, 1), which expects half of all markers to be
/// associated. At genome scale that makes false discoveries, so use [`Separate::learned`] there.
///
/// ```
/// use bayes_gwas::Separate;
///
/// let as_published = Separate::default();
/// let for_a_whole_genome = Separate::learned();
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Separate {
    base: Normal,
    learned: bool,
}

impl Separate {
    /// Levels θ ~ N(μ, σ²) whose mean and spread are learned, and traced as `level_mean` and
    /// `level_spread`.
    ///
    /// σ has a standard half-normal prior. The base prior goes on μ / √(1 + σ²), the probit of the
    /// average gene's probability, so that this model tends to [`Joint`](crate::Joint) as σ → 0.
    pub fn learned() -> Self {
        Self { base: Normal::default(), learned: true }
    }

    /// Sets the base prior: that of each θ, or for [`learned`](Self::learned), of their average.
    ///
    /// # Errors
    /// Unless the mean is within ±10 and the standard deviation is between 10⁻⁶ and 100.
    pub fn with_base(self, mean: f64, standard_deviation: f64) -> Result<Self> {
        Ok(Self { base: Normal::new(mean, standard_deviation)?, ..self })
    }

    /// The log prior density of μ and ln σ.
    fn ln_hyperprior(&self, Normal { mean, sd }: Normal) -> f64 {
        let stretch = sd.hypot(1.0);
        self.base.ln_density(mean / stretch) - stretch.ln() - 0.5 * sd * sd + sd.ln()
    }

    /// Updates μ and σ given the levels, which suits genes that the data pin down.
    fn update_centred(&self, state: &mut SeparateState, chain: &mut Chain) {
        let genes = state.levels.len() as f64;
        let average = state.levels.iter().sum::<f64>() / genes;
        let squares: f64 = state.levels.iter().map(|level| (level - average).powi(2)).sum();
        let ln_density = |population: Normal| {
            let Normal { mean, sd } = population;
            self.ln_hyperprior(population)
                - genes * sd.ln()
                - 0.5 * (squares + genes * (average - mean).powi(2)) / (sd * sd)
        };
        let (Normal { mean, sd }, width) = (state.population, 3.0 / genes.sqrt());
        let mean = chain.slice(mean, width * sd, |mean| ln_density(Normal { mean, sd }));
        let ln_sd =
            chain.slice(sd.ln(), width, |ln_sd| ln_density(Normal { mean, sd: ln_sd.exp() }));
        state.population = Normal { mean, sd: ln_sd.exp() };
    }

    /// Updates μ and σ with the levels carried along, which suits genes that say little.
    fn update_non_centred(
        &self,
        state: &mut SeparateState,
        data: &GeneLikelihood<'_>,
        chain: &mut Chain,
    ) {
        let old = state.population;
        let scores: Vec<_> = state.levels.iter().map(|level| (level - old.mean) / old.sd).collect();
        // The data fix the average probability far better than σ, so hold it while σ moves.
        let population = |average: f64, sd: f64| Normal { mean: average * sd.hypot(1.0), sd };
        let carry = |levels: &mut [f64], Normal { mean, sd }| {
            levels.iter_mut().zip(&scores).for_each(|(level, score)| *level = mean + sd * score);
        };
        let mut ln_density = |average: f64, sd: f64| {
            if sd <= 0.0 {
                return f64::NEG_INFINITY;
            }
            carry(&mut state.levels, population(average, sd));
            self.base.ln_density(average) - 0.5 * sd * sd
                + data.total(Levels::ByGene(&state.levels))
        };
        let average = old.mean / old.sd.hypot(1.0);
        let here = ln_density(average, old.sd);
        let (sd, here) =
            state.spread_slice.step((old.sd, here), chain, |sd| ln_density(average, sd));
        let (average, _) = state.average_slice.step((average, here), chain, |x| ln_density(x, sd));
        state.population = population(average, sd);
        carry(&mut state.levels, state.population);
    }
}

/// A chain's state under [`Separate`].
#[derive(Debug, Clone)]
pub struct SeparateState {
    levels: Vec<f64>,
    population: Normal,
    average_slice: TunedSlice,
    spread_slice: TunedSlice,
}

impl GenePrior for Separate {
    type State = SeparateState;

    fn start(&self, data: &GeneLikelihood<'_>, chain: &mut Chain) -> SeparateState {
        let population = if self.learned {
            Normal { mean: self.base.draw(chain), sd: 0.2 + chain.uniform() }
        } else {
            self.base
        };
        let mut state = SeparateState {
            levels: (0..data.genes()).map(|_| population.draw(chain)).collect(),
            population,
            average_slice: TunedSlice::new(4.0),
            spread_slice: TunedSlice::new(2.0),
        };
        if self.learned {
            // Once levels have fitted their genes they hold μ back, so let it travel first.
            (0..5).for_each(|_| self.update_non_centred(&mut state, data, chain));
        }
        state
    }

    fn update(&self, state: &mut SeparateState, data: &GeneLikelihood<'_>, chain: &mut Chain) {
        let population = state.population;
        for (gene, level) in state.levels.iter_mut().enumerate() {
            let ln_density = |level| population.ln_density(level) + data.of_gene(gene, level);
            let from = (*level, ln_density(*level));
            *level = chain.slice_from(from, 6.0 * population.sd, 1, ln_density).0;
        }
        if self.learned {
            self.update_centred(state, chain);
            self.update_non_centred(state, data, chain);
        }
    }

    fn levels<'s>(&self, state: &'s SeparateState) -> Levels<'s> {
        Levels::ByGene(&state.levels)
    }

    fn parameters(&self, state: &SeparateState) -> Vec<(&'static str, f64)> {
        let Normal { mean, sd } = state.population;
        if self.learned { vec![("level_mean", mean), ("level_spread", sd)] } else { Vec::new() }
    }

    fn ln_density_if_shifted(&self, state: &SeparateState, by: f64) -> Option<f64> {
        Some(if self.learned {
            self.ln_hyperprior(Normal { mean: state.population.mean + by, ..state.population })
        } else {
            state.levels.iter().map(|level| self.base.ln_density(level + by)).sum()
        })
    }

    fn shift(&self, state: &mut SeparateState, by: f64) {
        state.levels.iter_mut().for_each(|level| *level += by);
        if self.learned {
            state.population.mean += by;
        }
    }
}
