//! The laws of every prior's sampler.

use rand::RngExt;

use super::recorder::{PriorDraw, sample};
use super::{Violation, calibration, ensure};
use crate::data::Labels;
use crate::error::Result;
use crate::evidence::{BayesFactors, Covariates, Evidence, Weights};
use crate::posterior::Posterior;
use crate::prior::{Chain, GenePrior, PriorModel, ProbitCovariate};
use crate::sampler::SamplerSettings;

/// Probabilities are summed in single precision.
const ROUNDING: f64 = 1e-6;

const EXTREME_LN_BF: [f64; 7] = [-1e300, 700.0, 0.0, -745.0, 1e300, 3.0, -40.0];

/// Runs the default [`PriorCheck`] on a gene prior, alone and under [`ProbitCovariate`].
///
/// `forward` draws from the prior for a given number of genes, without using its sampler.
///
/// ```
/// use bayes_gwas::Joint;
/// use bayes_gwas::testing::{PriorDraw, check_gene_prior};
///
/// check_gene_prior(Joint::default(), |genes, chain| PriorDraw::new(vec![chain.normal(); genes]))?;
/// # Ok::<(), bayes_gwas::testing::Violation>(())
/// ```
///
/// # Errors
/// The first law that is broken.
pub fn check_gene_prior(
    prior: impl GenePrior,
    forward: impl Fn(usize, &mut Chain) -> PriorDraw + Sync,
) -> Result<(), Violation> {
    let check = PriorCheck::default();
    check.run(&prior, &forward)?;

    let flags: Vec<_> = (0..check.markers()).map(|marker| f64::from(marker % 5 < 3)).collect();
    let covariates = Covariates::default().with_numbers("flag", &flags).map_err(refused)?;
    PriorCheck { design: vec![flags], ..check }
        .run(&ProbitCovariate::new(prior, covariates), |genes, chain| {
            forward(genes, chain).with_coefficients(vec![chain.normal()])
        })
}

/// Checks that a [`PriorModel`], run by [`GibbsSampler`](crate::GibbsSampler), keeps these laws:
///
/// - On extreme evidence its results are finite, and PPAs lie in [0, 1].
/// - Among markers with one gene and equal covariates, PPAs follow the order of the Bayes factors.
/// - One seed gives one result on any number of threads.
/// - It passes simulation-based calibration against independent draws from the prior.
///
/// Calibration compares the levels, parameters, coefficients and likelihood, in location, spread
/// and pairwise dependence. A right sampler that settles within the warm-up fails about once in a
/// million seeds, however correlated its draws.
///
/// ```
/// use bayes_gwas::Separate;
/// use bayes_gwas::testing::{PriorCheck, PriorDraw};
///
/// // `Separate` has levels of mean 0, so it is not the sampler of this prior.
/// let outcome = PriorCheck::default().run(&Separate::default(), |genes, chain| {
///     PriorDraw::new((0..genes).map(|_| chain.normal() - 0.2).collect())
/// });
/// assert!(outcome.is_err());
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct PriorCheck {
    /// The number of genes, from 1 to 1,000. Default 6. Marker j is in gene j modulo this.
    pub genes: usize,
    /// For a prior with covariates, each coefficient's value of x at every marker, in the order of
    /// [`Covariates::coefficient_names`]. Without covariates there are four markers a gene.
    pub design: Vec<Vec<f64>>,
    /// The number of simulated data sets, from 50 to 10⁶. Default 100. Four times as many reveal
    /// an error of half the size.
    pub data_sets: usize,
    /// The sweeps discarded on each data set. Default 100; raise it for a slow sampler.
    pub warmup: usize,
    /// The draws kept on each data set. Default 500.
    pub draws: usize,
    /// The seed. Default 1.
    pub seed: u64,
}

impl Default for PriorCheck {
    fn default() -> Self {
        Self { genes: 6, design: Vec::new(), data_sets: 100, warmup: 100, draws: 500, seed: 1 }
    }
}

impl PriorCheck {
    /// Checks `prior` against `forward`, which draws from it for a given number of genes without
    /// using its sampler.
    ///
    /// # Errors
    /// The first law that is broken, or a setting that is out of range or does not fit the prior.
    pub fn run(
        &self,
        prior: &impl PriorModel,
        forward: impl Fn(usize, &mut Chain) -> PriorDraw + Sync,
    ) -> Result<(), Violation> {
        self.check_settings(prior)?;
        self.check_extremes(prior)?;
        self.check_threads(prior)?;
        calibration::check(self, prior, &forward)
    }

    pub(super) fn markers(&self) -> usize {
        self.design.first().map_or(4 * self.genes, Vec::len)
    }

    pub(super) fn evidence(&self, ln_bf: Vec<f64>, weights: Weights) -> Result<Evidence> {
        let genes = Labels::new((0..ln_bf.len()).map(|marker| marker % self.genes));
        Evidence::new(BayesFactors::from_ln(ln_bf)?, genes, weights)
    }

    fn check_settings(&self, prior: &impl PriorModel) -> Result<(), Violation> {
        const LAW: &str = "the check's settings are in range and fit the prior";
        let Self { genes, data_sets, .. } = *self;
        ensure((1..=1000).contains(&genes) && genes <= self.markers(), LAW, || {
            format!("there are {genes} genes, not from 1 to 1,000 with a marker each")
        })?;
        ensure((50..=1_000_000).contains(&data_sets), LAW, || {
            format!("there are {data_sets} data sets, not from 50 to 1,000,000")
        })?;
        let wanted = prior.covariates().map_or(0, |given| given.coefficient_names().len());
        ensure(self.design.len() == wanted, LAW, || {
            format!("the design has {} columns for {wanted} coefficients", self.design.len())
        })?;
        self.design.iter().enumerate().try_for_each(|(index, column)| {
            let usable = column.len() == self.markers() && column.iter().all(|x| x.is_finite());
            ensure(usable, LAW, || {
                format!("design column {index} is not {} finite values", self.markers())
            })
        })
    }

    fn check_extremes(&self, prior: &impl PriorModel) -> Result<(), Violation> {
        let chain = &mut Chain::new(self.seed, 0);
        let mut column = |value: &dyn Fn(&mut Chain) -> f64| -> Vec<f64> {
            (0..self.markers()).map(|_| value(chain)).collect()
        };
        let extreme = |chain: &mut Chain| EXTREME_LN_BF[chain.index(EXTREME_LN_BF.len())];
        let weights = column(&|chain| if chain.rng().random() { 1.0 } else { 1e-9 });
        let cases = [
            ("every ln BF is 1e300", column(&|_| 1e300), Weights::Independent),
            ("every ln BF is -1e300", column(&|_| -1e300), Weights::Independent),
            ("ln BFs are extreme both ways", column(&extreme), Weights::Independent),
            ("weights are 1 or 1e-9", column(&extreme), Weights::Given(weights)),
            ("ln BFs are moderate", column(&|chain| 3.0 * chain.normal()), Weights::Independent),
        ];
        cases.into_iter().try_for_each(|(case, ln_bf, weights)| {
            let evidence = self.evidence(ln_bf, weights).map_err(refused)?;
            (self.short_run(prior, &evidence, SamplerSettings::default()))
                .and_then(|posterior| self.check_posterior(&posterior, &evidence))
                .map_err(|Violation { law, evidence }| Violation {
                    law,
                    evidence: format!("{evidence} when {case}"),
                })
        })
    }

    fn check_posterior(&self, posterior: &Posterior, evidence: &Evidence) -> Result<(), Violation> {
        for trace in &posterior.traces {
            ensure(trace.draws().all(f64::is_finite), "every draw is finite", || {
                format!("one of {} is not", trace.name)
            })?;
        }
        let (ppa, ln_bf) = (&posterior.ppa, evidence.ln_bayes_factors());
        let of_genes =
            posterior.genes.iter().flat_map(|gene| [gene.holds_association, gene.probability.mean]);
        for value in ppa.iter().chain(&posterior.prior_probability).copied().chain(of_genes) {
            ensure((0.0..=1.0).contains(&value), "probabilities lie in [0, 1]", || {
                format!("one is {value}")
            })?;
        }
        let same_gene = |a: usize| (a % self.genes..ppa.len()).step_by(self.genes);
        let pairs = (0..ppa.len()).flat_map(|a| same_gene(a).map(move |b| (a, b)));
        pairs
            .filter(|&(a, b)| ln_bf[a] <= ln_bf[b] && self.design.iter().all(|x| x[a] == x[b]))
            .try_for_each(|(a, b)| {
                ensure(ppa[a] <= ppa[b] + ROUNDING, "PPAs follow the Bayes factors' order", || {
                    format!("ln BF {} has {} and {} has {}", ln_bf[a], ppa[a], ln_bf[b], ppa[b])
                })
            })
    }

    fn check_threads(&self, prior: &impl PriorModel) -> Result<(), Violation> {
        let chain = &mut Chain::new(self.seed, 0);
        let ln_bf = (0..self.markers()).map(|_| 3.0 * chain.normal()).collect();
        let evidence = self.evidence(ln_bf, Weights::Independent).map_err(refused)?;
        let on = |threads| {
            self.short_run(prior, &evidence, SamplerSettings::default().with_threads(threads))
        };
        ensure(on(1)? == on(3)?, "one seed gives one result on any threads", || {
            "runs on 1 and 3 threads differ".into()
        })
    }

    fn short_run(
        &self,
        prior: &impl PriorModel,
        evidence: &Evidence,
        settings: SamplerSettings,
    ) -> Result<Posterior, Violation> {
        let settings = settings.with_seed(self.seed).with_draws(64);
        Ok(sample(prior, evidence, settings).map_err(refused)?.0)
    }
}

pub(super) fn refused(error: crate::Error) -> Violation {
    Violation { law: "the sampler runs", evidence: error.to_string() }
}
