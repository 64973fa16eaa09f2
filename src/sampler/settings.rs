use crate::error::{self, Error, Result, require};

/// How a sampler runs, and when it stops. Values are checked when the run starts.
///
/// ```
/// use bayes_gwas::SamplerSettings;
///
/// let until_converged = SamplerSettings::default().with_seed(7);
/// let fixed_length = SamplerSettings::default().with_chains(2).with_draws(5000);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct SamplerSettings {
    /// The seed, which alone fixes the result. Default 1.
    pub seed: u64,
    /// The number of chains, from 1 to 256. Default 4.
    pub chains: usize,
    /// The sweeps of each chain that tune its moves and are discarded. Default 100. Unless
    /// [`draws`](Self::draws) is fixed, warm-up is extended while the chains are far apart.
    pub warmup: usize,
    /// A fixed number of draws in each chain. By default the run goes on until it converges.
    pub draws: Option<usize>,
    /// The draws in each chain at which a run gives up on converging. Default 20,000.
    pub max_draws: usize,
    /// The largest R-hat that counts as converged. Default 1.01.
    pub max_rhat: f64,
    /// The smallest bulk effective sample size that counts as converged. Default 400.
    pub min_ess: f64,
    /// The largest Monte Carlo standard error of a PPA that counts as converged. Default 0.01.
    pub max_ppa_error: f64,
    /// The probability inside each credible interval. Default 0.95.
    pub credible_mass: f64,
    /// The number of threads, at most 1,024. By default, those of the current `rayon` pool.
    pub threads: Option<usize>,
}

impl Default for SamplerSettings {
    fn default() -> Self {
        Self {
            seed: 1,
            chains: 4,
            warmup: 100,
            draws: None,
            max_draws: 20_000,
            max_rhat: 1.01,
            min_ess: 400.0,
            max_ppa_error: 0.01,
            credible_mass: 0.95,
            threads: None,
        }
    }
}

impl SamplerSettings {
    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`chains`](Self::chains).
    #[must_use]
    pub fn with_chains(self, chains: usize) -> Self {
        Self { chains, ..self }
    }

    /// Sets [`warmup`](Self::warmup).
    #[must_use]
    pub fn with_warmup(self, warmup: usize) -> Self {
        Self { warmup, ..self }
    }

    /// Fixes [`draws`](Self::draws).
    #[must_use]
    pub fn with_draws(self, draws: usize) -> Self {
        Self { draws: Some(draws), ..self }
    }

    /// Sets [`max_draws`](Self::max_draws).
    #[must_use]
    pub fn with_max_draws(self, max_draws: usize) -> Self {
        Self { max_draws, ..self }
    }

    /// Sets [`max_rhat`](Self::max_rhat).
    #[must_use]
    pub fn with_max_rhat(self, max_rhat: f64) -> Self {
        Self { max_rhat, ..self }
    }

    /// Sets [`min_ess`](Self::min_ess).
    #[must_use]
    pub fn with_min_ess(self, min_ess: f64) -> Self {
        Self { min_ess, ..self }
    }

    /// Sets [`max_ppa_error`](Self::max_ppa_error).
    #[must_use]
    pub fn with_max_ppa_error(self, max_ppa_error: f64) -> Self {
        Self { max_ppa_error, ..self }
    }

    /// Sets [`credible_mass`](Self::credible_mass).
    #[must_use]
    pub fn with_credible_mass(self, credible_mass: f64) -> Self {
        Self { credible_mass, ..self }
    }

    /// Sets [`threads`](Self::threads).
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let counts = [
            ("the number of chains", self.chains, 1_u32, 256_u32),
            ("the number of warm-up sweeps", self.warmup, 0, 10_000_000),
            ("the number of draws", self.draws.unwrap_or(1), 1, 10_000_000),
            ("the cap on draws", self.max_draws, 1, 10_000_000),
            ("the number of threads", self.threads.unwrap_or(1), 1, 1024),
        ];
        for (name, count, least, most) in counts {
            error::within(name, count as f64, least.into(), most.into())?;
        }
        require("the largest R-hat", self.max_rhat, self.max_rhat > 1.0, "above 1")?;
        error::positive("the smallest effective sample size", self.min_ess)?;
        error::positive("the largest PPA error", self.max_ppa_error)?;
        error::probability("the credible mass", self.credible_mass).map(drop)
    }

    /// Checks the settings, then runs `work` on the threads that they ask for.
    pub(crate) fn on_threads<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.check()?;
        match self.threads.filter(|&threads| threads != rayon::current_num_threads()) {
            None => work(),
            Some(threads) => rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map_err(|error| Error::Threads(error.to_string()))?
                .install(work),
        }
    }
}
