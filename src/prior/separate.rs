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

    /// Updates μ and σ, carrying each level along so that it keeps its place in its own
    /// approximate posterior. Held still, the levels would pin both.
    fn update_population(
        &self,
        state: &mut SeparateState,
        data: &GeneLikelihood<'_>,
        chain: &mut Chain,
    ) {
        let SeparateState { levels, pulls, population: old, .. } = state;
        let place = |(level, pull): (&f64, &Pull)| {
            let posterior = pull.posterior(*old);
            (level - posterior.mean) / posterior.sd
        };
        let places: Vec<_> = levels.iter().zip(&*pulls).map(place).collect();
        // The data fix the average probability far better than σ, so hold it while σ moves.
        let population = |average: f64, sd: f64| Normal { mean: average * sd.hypot(1.0), sd };
        // Moves the levels, and gives their log prior density with the move's Jacobian.
        let carry = |levels: &mut [f64], population: Normal| {
            let (mut total, mut jacobian) = (0.0, 1.0_f64);
            for ((level, pull), place) in levels.iter_mut().zip(&*pulls).zip(&places) {
                let posterior = pull.posterior(population);
                *level = posterior.mean + posterior.sd * place;
                total += population.ln_density(*level);
                jacobian *= posterior.sd / population.sd;
                if jacobian < 1e-200 {
                    (total, jacobian) = (total + jacobian.ln(), 1.0);
                }
            }
            total + jacobian.ln()
        };
        let mut ln_density = |average: f64, sd: f64| {
            if sd <= 0.0 {
                return f64::NEG_INFINITY;
            }
            let of_levels = carry(levels, population(average, sd));
            self.base.ln_density(average) - 0.5 * sd * sd
                + of_levels
                + data.total(Levels::ByGene(levels))
        };
        let average = old.mean / old.sd.hypot(1.0);
        let here = ln_density(average, old.sd);
        let (sd, here) =
            state.spread_slice.step((old.sd, here), chain, |sd| ln_density(average, sd));
        let (average, _) = state.average_slice.step((average, here), chain, |x| ln_density(x, sd));
        *old = population(average, sd);
        carry(levels, *old);
    }
}

/// A gene's log likelihood, roughly: `slope` θ − ½ `precision` θ². Any values give a valid sampler.
#[derive(Debug, Clone, Copy, Default)]
struct Pull {
    slope: f64,
    precision: f64,
}

impl Pull {
    #[inline]
    fn posterior(self, Normal { mean, sd }: Normal) -> Normal {
        let shrinkage = (1.0 + sd * sd * self.precision).recip();
        Normal { mean: (mean + sd * sd * self.slope) * shrinkage, sd: sd * shrinkage.sqrt() }
    }

    /// Whether the gene's posterior differs enough from `population` to need moves of its own.
    fn matters(self, Normal { mean, sd }: Normal) -> bool {
        sd * (sd * self.precision + (self.slope - self.precision * mean).abs()) > 0.06
    }
}

/// A chain's state under [`Separate`].
#[derive(Debug, Clone)]
pub struct SeparateState {
    levels: Vec<f64>,
    population: Normal,
    pulls: Vec<Pull>,
    /// Running averages of each gene's level, and of its log likelihood's two derivatives there.
    averages: Vec<[f64; 3]>,
    tuned_sweeps: f64,
    average_slice: TunedSlice,
    spread_slice: TunedSlice,
}

impl SeparateState {
    fn update_levels(&mut self, data: &GeneLikelihood<'_>, chain: &mut Chain) {
        let population = self.population;
        let informative = self.pulls.iter().filter(|pull| pull.matters(population)).count();
        let mostly_informative = 4 * informative > 3 * self.levels.len();
        if !mostly_informative {
            // Two passes over the markers offer every gene a fresh level from the population.
            let fresh: Vec<_> = self.levels.iter().map(|_| population.draw(chain)).collect();
            let [before, after] = [&self.levels, &fresh].map(|levels| each_gene(data, levels));
            for (gene, level) in self.levels.iter_mut().enumerate() {
                if chain.accepts(after[gene] - before[gene]) {
                    *level = fresh[gene];
                }
            }
        }
        for (gene, (level, pull)) in self.levels.iter_mut().zip(&self.pulls).enumerate() {
            if mostly_informative || pull.matters(population) {
                let ln_density = |level| population.ln_density(level) + data.of_gene(gene, level);
                let width = 7.0 * pull.posterior(population).sd;
                *level = chain.slice_from((*level, ln_density(*level)), width, 1, ln_density).0;
            }
        }
    }

    fn learn_pulls(&mut self, data: &GeneLikelihood<'_>) {
        const STEP: f64 = 0.1;
        let [below, here, above] = [-STEP, 0.0, STEP].map(|by| {
            each_gene(data, &self.levels.iter().map(|level| level + by).collect::<Vec<_>>())
        });
        self.tuned_sweeps += 1.0;
        let share = 3.0 / (self.tuned_sweeps + 2.0);
        for (gene, (average, pull)) in self.averages.iter_mut().zip(&mut self.pulls).enumerate() {
            let slope = (above[gene] - below[gene]) / (2.0 * STEP);
            let bend = (2.0 * here[gene] - above[gene] - below[gene]) / (STEP * STEP);
            let latest = [self.levels[gene], slope, bend];
            *average = std::array::from_fn(|k| average[k] + share * (latest[k] - average[k]));
            let precision = average[2].max(0.0);
            *pull = Pull { slope: average[1] + precision * average[0], precision };
        }
    }
}

fn each_gene(data: &GeneLikelihood<'_>, levels: &[f64]) -> Vec<f64> {
    let mut values = Vec::new();
    data.of_each_gene(Levels::ByGene(levels), &mut values);
    values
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
            pulls: vec![Pull::default(); data.genes()],
            averages: vec![[0.0; 3]; data.genes()],
            tuned_sweeps: 0.0,
            population,
            average_slice: TunedSlice::new(4.0),
            spread_slice: TunedSlice::new(2.0),
        };
        if self.learned {
            // Once levels have fitted their genes they hold μ back, so let it travel first.
            (0..5).for_each(|_| self.update_population(&mut state, data, chain));
        }
        state
    }

    fn update(&self, state: &mut SeparateState, data: &GeneLikelihood<'_>, chain: &mut Chain) {
        state.update_levels(data, chain);
        if chain.is_warming_up() {
            state.learn_pulls(data);
        }
        if self.learned {
            self.update_population(state, data, chain);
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
            let Normal { mean, sd } = state.population;
            self.base.ln_density((mean + by) / sd.hypot(1.0))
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
