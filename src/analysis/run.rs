//! Running the chosen prior.

use std::ops::ControlFlow;

use crate::analysis::{Analysis, Findings, Preparation, Prior};
use crate::data::{GenotypeSource, Study};
use crate::error::Result;
use crate::evidence::{Covariates, Evidence};
use crate::posterior::Posterior;
use crate::prior::{DirichletProcess, GenePrior, Joint, ProbitCovariate, Separate};
use crate::sampler::{GibbsSampler, Progress};

type Observer<'a> = dyn FnMut(Progress<'_>) -> ControlFlow<()> + Send + 'a;

impl Analysis {
    /// Analyses a study for which there are no genotypes.
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the study, no marker carries information, a
    /// covariate cannot be used, or the study was [filtered](crate::Error::Filtered) by p-value.
    pub fn run(&self, study: &Study) -> Result<Findings> {
        self.run_observed(study, None, |_| ControlFlow::Continue(()))
    }

    /// Analyses a study, measuring LD in `genotypes`: its own, or a reference panel's.
    ///
    /// # Errors
    /// As [`run`](Self::run), or if the genotypes cannot be read.
    pub fn run_with_genotypes(
        &self,
        study: &Study,
        genotypes: &dyn GenotypeSource,
    ) -> Result<Findings> {
        self.run_observed(study, Some(genotypes), |_| ControlFlow::Continue(()))
    }

    /// Analyses a study, showing the sampler's progress to `observer`, which may cancel.
    ///
    /// # Errors
    /// As [`run_with_genotypes`](Self::run_with_genotypes), or if cancelled.
    pub fn run_observed(
        &self,
        study: &Study,
        genotypes: Option<&dyn GenotypeSource>,
        mut observer: impl FnMut(Progress<'_>) -> ControlFlow<()> + Send,
    ) -> Result<Findings> {
        self.sampler
            .on_threads(|| self.conclude(study, self.prepare(study, genotypes)?, &mut observer))
    }

    fn conclude(
        &self,
        study: &Study,
        mut prepared: Preparation,
        observer: &mut Observer<'_>,
    ) -> Result<Findings> {
        let (covariates, evidence) = (std::mem::take(&mut prepared.covariates), &prepared.evidence);
        let posterior = match self.prior {
            Prior::DirichletProcess => {
                self.sample(DirichletProcess::default(), covariates, evidence, observer)
            }
            Prior::Joint => self.sample(Joint::default(), covariates, evidence, observer),
            Prior::Separate => self.sample(Separate::learned(), covariates, evidence, observer),
            Prior::SeparateUniform => {
                self.sample(Separate::default(), covariates, evidence, observer)
            }
            Prior::Fixed(prior) => return prepared.into_findings_at(study, prior),
        };
        prepared.into_findings(study, posterior?)
    }

    fn sample(
        &self,
        genes: impl GenePrior,
        covariates: Covariates,
        evidence: &Evidence,
        observer: &mut Observer<'_>,
    ) -> Result<Posterior> {
        GibbsSampler::new(ProbitCovariate::new(genes, covariates), self.sampler.clone())
            .run_observed(evidence, observer)
    }
}
