//! Simulation-based calibration, sharpened by importance sampling.
//!
//! Data are simulated from a prior draw, which is then an exact draw from their posterior. That
//! stays so if it is pooled with fresh prior draws and one is picked in proportion to its
//! likelihood. So the pool's weighted mean of any function has the same expectation as the
//! sampler's mean, and varies far less than the one draw. Their differences are independent between
//! data sets, and get a t-test.

use rand::RngExt;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::prior::{PriorCheck, refused};
use super::recorder::{PriorDraw, sample};
use super::{Violation, ensure};
use crate::evidence::Weights;
use crate::math::normal;
use crate::prior::{Chain, PriorModel};
use crate::sampler::SamplerSettings;

const FALSE_ALARM_RATE: f64 = 1e-6;

/// Smaller gaps pass. They can come from events too rare for the t-test to hold.
const NEGLIGIBLE_GAP: f64 = 1e-3;

/// The sum of the markers' squared signals: enough to move the posterior, yet leave the pool useful.
const INFORMATION: f64 = 60.0;

/// The prior draws that set the scale on which quantities are ranked.
const SCALE_DRAWS: usize = 128;

const LEVEL_QUANTITIES: [&str; 5] = [
    "the first gene's level",
    "the last gene's level",
    "the mean level",
    "the range of the levels",
    "the number of genes at the first one's level",
];

type Forward<'a> = &'a (dyn Fn(usize, &mut Chain) -> PriorDraw + Sync);

pub(super) fn check(
    settings: &PriorCheck,
    prior: &impl PriorModel,
    forward: Forward<'_>,
) -> Result<(), Violation> {
    let example = forward(settings.genes, &mut Chain::new(settings.seed, 0));
    let parameters = example.parameters.iter().map(|&(name, _)| name).collect();
    let experiment = Experiment { settings, forward, parameters };
    let gaps: Vec<_> =
        (0..settings.data_sets).into_par_iter().map(|set| experiment.gaps(prior, set)).collect();
    let gaps = gaps.into_iter().collect::<Result<Vec<_>, _>>()?;

    let (names, sets) = (experiment.moment_names(prior), gaps.len() as f64);
    let student = StudentsT::new(0.0, 1.0, sets - 1.0).expect("there are at least 50 data sets");
    let limit = -student.inverse_cdf(0.5 * FALSE_ALARM_RATE / names.len() as f64);
    let t_statistic = |moment: usize| {
        let mean = gaps.iter().map(|set| set[moment]).sum::<f64>() / sets;
        let squares: f64 = gaps.iter().map(|set| (set[moment] - mean).powi(2)).sum();
        if mean.abs() < NEGLIGIBLE_GAP {
            0.0
        } else {
            mean / (squares / (sets - 1.0) / sets).sqrt()
        }
    };
    let (t, name) = (names.iter().enumerate())
        .map(|(moment, name)| (t_statistic(moment), name))
        .max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
        .expect("the levels always give moments");
    ensure(t.abs() <= limit, "the sampler draws from the posterior", || {
        let side = if t > 0.0 { "high" } else { "low" };
        format!("{name} is too {side} by {:.1} standard errors (limit {limit:.1})", t.abs())
    })
}

struct Experiment<'a> {
    settings: &'a PriorCheck,
    forward: Forward<'a>,
    /// The parameters that the forward draws name.
    parameters: Vec<&'static str>,
}

impl Experiment<'_> {
    /// On one simulated data set, each moment under the sampler less that under the pool.
    fn gaps(&self, prior: &impl PriorModel, set: usize) -> Result<Vec<f64>, Violation> {
        let PriorCheck { genes, warmup, draws, seed, .. } = *self.settings;
        let chain = &mut Chain::new(seed, set);
        let truth = (self.forward)(genes, chain);
        self.check_shape(&truth)?;
        let ln_bf = self.simulate(&truth, chain);
        let factors: Vec<_> = ln_bf.iter().map(|ln_bf| ln_bf.exp()).collect();
        let measure = |draw: &PriorDraw| self.quantities(draw, &factors);
        let mut fresh = |count| -> Result<Vec<_>, Violation> {
            (0..count).map(|_| measure(&(self.forward)(genes, chain))).collect()
        };

        // The scale must depend on the data alone, so it has draws of its own.
        let scale = Scale::new(&by_likelihood(fresh(SCALE_DRAWS)?));
        let mut pool = fresh(2 * draws.min(10_000))?;
        pool.push(measure(&truth)?);
        let expected = scale.moments(&by_likelihood(pool));

        let evidence = self.settings.evidence(ln_bf, Weights::Independent).map_err(refused)?;
        let one_chain = SamplerSettings::default().with_chains(1).with_seed(chain.rng().random());
        let (_, sampled) =
            sample(prior, &evidence, one_chain.with_warmup(warmup).with_draws(draws))
                .map_err(refused)?;
        let equally = |draw| Ok((measure(draw)?, 1.0 / draws as f64));
        let found = scale.moments(&sampled.iter().map(equally).collect::<Result<Vec<_>, _>>()?);
        Ok(found.iter().zip(expected).map(|(found, expected)| found - expected).collect())
    }

    fn check_shape(&self, draw: &PriorDraw) -> Result<(), Violation> {
        let PriorDraw { levels, coefficients, parameters } = draw;
        let (genes, columns) = (self.settings.genes, self.settings.design.len());
        let mut values = levels.iter().chain(coefficients).chain(parameters.iter().map(|p| &p.1));
        let fits = (levels.len(), coefficients.len()) == (genes, columns);
        ensure(fits && values.all(|x| x.is_finite()), "draws are finite and complete", || {
            format!("for {genes} genes and {columns} coefficients one is {draw:?}")
        })
    }

    /// Each marker's prior probability, worked out apart from the sampler's own kernels.
    fn probabilities(&self, draw: &PriorDraw) -> impl Iterator<Item = f64> {
        let PriorCheck { genes, design, .. } = self.settings;
        (0..self.settings.markers()).map(move |marker| {
            let terms = design.iter().zip(&draw.coefficients).map(|(x, beta)| x[marker] * beta);
            normal::cdf(draw.levels[marker % genes] + terms.sum::<f64>())
        })
    }

    /// Log Bayes factors of z ~ N(signal, 1) against z ~ N(0, 1).
    fn simulate(&self, truth: &PriorDraw, chain: &mut Chain) -> Vec<f64> {
        let signal = (INFORMATION / self.settings.markers() as f64).sqrt();
        let ln_bf = |probability| {
            let mean = if chain.uniform() < probability { signal } else { 0.0 };
            signal * (mean + chain.normal() - 0.5 * signal)
        };
        self.probabilities(truth).map(ln_bf).collect()
    }

    /// The values compared, with the log likelihood first.
    fn quantities(&self, draw: &PriorDraw, factors: &[f64]) -> Result<Vec<f64>, Violation> {
        self.check_shape(draw)?;
        // The factors' logarithms have a total variance near `INFORMATION`, so this stays in range.
        let terms = self.probabilities(draw).zip(factors).map(|(p, factor)| 1.0 - p + p * factor);
        let levels = || draw.levels.iter().copied();
        let mut values = vec![
            terms.product::<f64>().ln(),
            draw.levels[0],
            draw.levels[draw.levels.len() - 1],
            levels().sum::<f64>() / draw.levels.len() as f64,
            levels().fold(f64::MIN, f64::max) - levels().fold(f64::MAX, f64::min),
            levels().filter(|&level| level == draw.levels[0]).count() as f64,
        ];
        values.extend(&draw.coefficients);
        for name in &self.parameters {
            let found = draw.parameters.iter().find(|parameter| parameter.0 == *name);
            ensure(
                found.is_some(),
                "the sampler and the forward draws name the same parameters",
                || format!("a draw has no {name}"),
            )?;
            values.extend(found.map(|parameter| parameter.1));
        }
        Ok(values)
    }

    /// In the order of [`Scale::moments`].
    fn moment_names(&self, prior: &impl PriorModel) -> Vec<String> {
        let coefficients = prior.covariates().into_iter().flat_map(|c| c.coefficient_names());
        let quantities: Vec<&str> = (["the likelihood"].into_iter().chain(LEVEL_QUANTITIES))
            .chain(coefficients.map(String::as_str))
            .chain(self.parameters.iter().copied())
            .collect();
        let mut names = Vec::new();
        for (place, name) in quantities.iter().enumerate() {
            names.push(name.to_string());
            let earlier = quantities[..place].iter();
            names.extend(earlier.map(|other| format!("the dependence of {name} on {other}")));
            names.push(format!("the spread of {name}"));
        }
        names
    }
}

/// A draw's quantities with its weight. The weights of a sample sum to 1.
type Weighted = (Vec<f64>, f64);

fn by_likelihood(draws: Vec<Vec<f64>>) -> Vec<Weighted> {
    let total: f64 = draws.iter().map(|values| values[0].exp()).sum();
    let weigh = |values: Vec<f64>| {
        let weight = values[0].exp() / total;
        (values, weight)
    };
    draws.into_iter().map(weigh).collect()
}

/// Turns each quantity into its rough posterior rank, from −1 to 1, so that no tail is heavy.
struct Scale {
    /// Each quantity's sorted values, and the weight below each of them and in all.
    quantities: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Scale {
    fn new(draws: &[Weighted]) -> Self {
        let sorted = |quantity: usize| {
            let mut pairs: Vec<_> = draws.iter().map(|draw| (draw.0[quantity], draw.1)).collect();
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut below = vec![0.0];
            pairs.iter().for_each(|pair| below.push(below[below.len() - 1] + pair.1));
            (pairs.into_iter().map(|pair| pair.0).collect(), below)
        };
        Self { quantities: (0..draws[0].0.len()).map(sorted).collect() }
    }

    /// The weighted means of each rank, and of its products with itself and the ranks before it.
    fn moments(&self, draws: &[Weighted]) -> Vec<f64> {
        let count = self.quantities.len();
        let (mut moments, mut ranks) = (vec![0.0; count * (count + 3) / 2], Vec::new());
        for (values, weight) in draws {
            ranks.clear();
            ranks.push(1.0);
            let mut next = 0;
            for (value, (sorted, below)) in values.iter().zip(&self.quantities) {
                let under = below[sorted.partition_point(|x| x < value)];
                let rank = under + below[sorted.partition_point(|x| x <= value)] - 1.0;
                ranks.push(rank);
                for (moment, other) in moments[next..].iter_mut().zip(&ranks) {
                    *moment += weight * rank * other;
                }
                next += ranks.len();
            }
        }
        moments
    }
}
