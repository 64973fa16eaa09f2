//! The options that become an [`Analysis`].

use bayes_gwas::data::Coding;
use bayes_gwas::{Analysis, Likelihood, Prior, Statistics, Study};
use clap::ValueEnum;

use crate::failure::Failure;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum LikelihoodName {
    NonLocal,
    Local,
    MixtureGamma,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum PriorName {
    Dp,
    Joint,
    Separate,
    SeparateUniform,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum CodingName {
    Allele,
    Carrier,
    Recessive,
}

#[derive(Debug, clap::Args)]
pub struct Model {
    /// The effect sizes of associated markers [default: non-local]
    #[arg(long, value_name = "NAME", help_heading = "Likelihood")]
    likelihood: Option<LikelihoodName>,
    /// The scale of the non-local prior [default: fitted]
    #[arg(long, value_name = "X", help_heading = "Likelihood")]
    tau: Option<f64>,
    /// The shape of the non-local prior [default: fitted]
    #[arg(long, value_name = "X", help_heading = "Likelihood")]
    nu: Option<f64>,
    /// The power of the non-local prior [default: 1]
    #[arg(long, value_name = "X", help_heading = "Likelihood")]
    k: Option<f64>,
    /// Choose tau and nu by the grid rule of Kaplan et al.; for counts only
    #[arg(long, conflicts_with_all = ["tau", "nu", "k"], help_heading = "Likelihood")]
    kaplan_grid: bool,
    /// Wakefield's variance of the local prior, in units of z squared [default: fitted]
    #[arg(long, value_name = "W", help_heading = "Likelihood")]
    variance: Option<f64>,
    /// The smallest effect of mixture-gamma [default: fitted]
    #[arg(long, value_name = "T", help_heading = "Likelihood")]
    gamma_min: Option<f64>,
    /// The largest effect of mixture-gamma [default: fitted]
    #[arg(long, value_name = "U", help_heading = "Likelihood")]
    gamma_max: Option<f64>,
    /// The variance of a null z-score; 1 turns the correction off [default: fitted]
    #[arg(long, value_name = "X", help_heading = "Likelihood")]
    inflation: Option<f64>,
    /// How genotypes become a 2 x 2 table [default: allele]
    #[arg(long, value_name = "NAME", help_heading = "Likelihood")]
    coding: Option<CodingName>,

    /// How the probability of association is learned [default: dp]
    #[arg(long, value_name = "NAME", help_heading = "Prior")]
    prior: Option<PriorName>,
    /// Fix the probability of association and learn nothing, as filtered files need
    #[arg(long, value_name = "P", help_heading = "Prior")]
    #[arg(conflicts_with_all = ["prior", "chains", "draws", "max_draws", "warmup"])]
    prior_probability: Option<f64>,
    /// The width of the windows that group markers outside genes [default: 100000]
    #[arg(long, value_name = "BP", help_heading = "Prior")]
    window: Option<u32>,
    /// Take the markers as independent; unsafe where there is LD
    #[arg(long, help_heading = "Prior")]
    independent: bool,
    /// Keep a marker from taking on the PPA of a stronger one in close LD
    #[arg(long, help_heading = "Prior")]
    no_proxy_sharing: bool,

    /// The false discovery rate at which markers are selected [default: 0.05]
    #[arg(long, value_name = "Q", help_heading = "Selection")]
    fdr: Option<f64>,
    /// The widest gap between selected markers of one locus [default: 250000]
    #[arg(long, value_name = "BP", help_heading = "Selection")]
    locus_gap: Option<u32>,

    /// The number of chains [default: 4]
    #[arg(long, value_name = "N", help_heading = "Sampler")]
    chains: Option<usize>,
    /// Fix the number of draws in each chain [default: until converged]
    #[arg(long, value_name = "N", help_heading = "Sampler")]
    draws: Option<usize>,
    /// The draws in each chain at which to give up on converging [default: 20000]
    #[arg(long, value_name = "N", conflicts_with = "draws", help_heading = "Sampler")]
    max_draws: Option<usize>,
    /// The sweeps of each chain that are discarded [default: 100]
    #[arg(long, value_name = "N", help_heading = "Sampler")]
    warmup: Option<usize>,
    /// The seed, which alone fixes the result [default: 1]
    #[arg(long, value_name = "N", help_heading = "Sampler")]
    seed: Option<u64>,
    /// The threads for reading, analysis and writing [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Sampler")]
    threads: Option<usize>,
}

/// Replaces a default with the option, if that was given.
fn set<T>(default: &mut T, option: Option<T>) {
    if let Some(value) = option {
        *default = value;
    }
}

impl Model {
    /// The analysis asked for, checked.
    pub fn analysis(&self) -> Result<Analysis, Failure> {
        let mut analysis = Analysis::default()
            .with_likelihood(self.likelihood()?)
            .with_independent(self.independent)
            .with_proxy_sharing(!self.no_proxy_sharing);
        let prior = self.prior.map(|name| match name {
            PriorName::Dp => Prior::DirichletProcess,
            PriorName::Joint => Prior::Joint,
            PriorName::Separate => Prior::Separate,
            PriorName::SeparateUniform => Prior::SeparateUniform,
        });
        let coding = self.coding.map(|name| match name {
            CodingName::Allele => Coding::Allele,
            CodingName::Carrier => Coding::Carrier,
            CodingName::Recessive => Coding::Recessive,
        });
        analysis.inflation = self.inflation;
        set(&mut analysis.prior, prior.or(self.prior_probability.map(Prior::Fixed)));
        set(&mut analysis.coding, coding);
        set(&mut analysis.window, self.window);
        set(&mut analysis.fdr, self.fdr);
        set(&mut analysis.locus_gap, self.locus_gap);

        let sampler = &mut analysis.sampler;
        (sampler.draws, sampler.threads) = (self.draws, self.threads);
        set(&mut sampler.chains, self.chains);
        set(&mut sampler.max_draws, self.max_draws);
        set(&mut sampler.warmup, self.warmup);
        set(&mut sampler.seed, self.seed);
        analysis.check().map_err(Failure::usage)?;
        Ok(analysis)
    }

    fn likelihood(&self) -> Result<Likelihood, Failure> {
        use LikelihoodName::{Local, MixtureGamma, NonLocal};
        let chosen = self.likelihood.unwrap_or(NonLocal);
        let options = [
            ("--tau", self.tau.is_some(), NonLocal),
            ("--nu", self.nu.is_some(), NonLocal),
            ("--k", self.k.is_some(), NonLocal),
            ("--kaplan-grid", self.kaplan_grid, NonLocal),
            ("--variance", self.variance.is_some(), Local),
            ("--gamma-min", self.gamma_min.is_some(), MixtureGamma),
            ("--gamma-max", self.gamma_max.is_some(), MixtureGamma),
        ];
        let stray = options.into_iter().find(|&(_, given, owner)| given && owner != chosen);
        if let Some((option, _, owner)) = stray {
            let owner = owner.to_possible_value().unwrap_or_default();
            let message = format!("{option} applies only to --likelihood {}", owner.get_name());
            return Err(Failure::usage(message));
        }
        Ok(match chosen {
            NonLocal if self.kaplan_grid => Likelihood::KaplanGrid,
            NonLocal => {
                Likelihood::NonLocal { tau: self.tau, nu: self.nu, k: self.k.unwrap_or(1.0) }
            }
            Local => Likelihood::Local { variance: self.variance },
            MixtureGamma => {
                Likelihood::MixtureGamma { lower: self.gamma_min, upper: self.gamma_max }
            }
        })
    }

    /// Refuses an option that the analysis would ignore, since it cannot tell it from a default.
    pub fn check_suits(&self, study: &Study) -> Result<(), Failure> {
        let message = match study.statistics() {
            Statistics::GenotypeCounts(_) => return Ok(()),
            _ if self.coding.is_some() => "--coding applies only to genotypes or their counts",
            Statistics::LnBayesFactors(_) if self.likelihood.is_some() => {
                "--likelihood does not apply to a study that gives Bayes factors"
            }
            _ => return Ok(()),
        };
        Err(Failure::usage(message))
    }
}
