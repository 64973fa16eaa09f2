//! `bayes-gwas run`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use bayes_gwas::io::{ReadErrorKind, StudyReader};
use bayes_gwas::report::Report;
use bayes_gwas::{Analysis, Prior, Study};

use crate::failure::Failure;
use crate::input::Input;
use crate::model::Model;
use crate::terminal::{Step, complain, say};

#[derive(Debug, clap::Args)]
pub struct Run {
    /// The folder for markers.tsv, genes.tsv, loci.tsv, summary.json and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    model: Model,
}

impl Run {
    pub fn execute(&self) -> Result<(), Failure> {
        let (analysis, reader) = (self.model.analysis()?, self.input.reader()?);
        Report::check_folder(&self.out)?;
        self.check_inputs_survive()?;
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(analysis.sampler.threads.unwrap_or(0));
        pool.build()?.install(|| self.analyse(&analysis, &reader))
    }

    /// A gene list may well be called `genes.tsv`, and lie in the output folder.
    fn check_inputs_survive(&self) -> Result<(), Failure> {
        let outputs = Report::FILES.map(|name| self.out.join(name).canonicalize().ok());
        let is_output =
            |file: &&PathBuf| file.canonicalize().is_ok_and(|at| outputs.contains(&Some(at)));
        self.input.files().find(is_output).map_or(Ok(()), |file| {
            let file = file.display();
            Err(Failure::usage(format!("the results would replace {file}; choose another --out")))
        })
    }

    fn analyse(&self, analysis: &Analysis, reader: &StudyReader) -> Result<(), Failure> {
        let step = Step::start("Reading");
        let loaded = reader.read().map_err(|error| match error.kind() {
            ReadErrorKind::Setting => Failure::usage(error),
            ReadErrorKind::Columns if error.path() == self.input.path => {
                let mut failure = Failure::from(error);
                failure.message += "\nTo name a column, use --column ROLE=NAME.";
                failure
            }
            _ => error.into(),
        })?;
        drop(step);
        let (study, read) = (&loaded.study, &loaded.summary);
        self.model.check_suits(study)?;
        let idle = self.idle_options(analysis, study);
        // Warnings come before the slow work, so that a run on the wrong files can be stopped.
        let early: Vec<_> = read.warnings.iter().chain(&idle).collect();
        early.iter().for_each(|warning| complain("warning", warning));

        let step = Step::start("Weighing LD and computing Bayes factors");
        let findings = analysis.run_observed(study, loaded.genotypes(), |progress| {
            step.sampling(progress, &analysis.sampler);
            ControlFlow::Continue(())
        });
        let findings = findings.map_err(|error| Failure::in_study(error, study))?;
        drop(step);

        let step = Step::start("Writing");
        let title = self.input.path.file_name().unwrap_or_default().to_string_lossy();
        let report = Report::new(study, &findings).with_title(title).with_input(reader, read);
        let report = idle.iter().fold(report, Report::with_warning);
        report.write(&self.out)?;
        drop(step);

        say(format_args!("{:<14}{}", "Input", read.format));
        read.matches.iter().for_each(|rate| say(format_args!("{:<14}{rate}", "")));
        read.notes.iter().for_each(|note| say(format_args!("{:<14}{note}", "")));
        say(&report);
        say(format_args!("{:<14}{}", "Report", self.out.join("report.html").display()));
        let late = report.warnings().into_iter().filter(|warning| !early.contains(&warning));
        late.for_each(|warning| complain("warning", warning));
        if findings.converged() || analysis.sampler.draws.is_some() {
            return Ok(());
        }
        Err(Failure::not_converged(format!(
            "the sampler reached its cap of {} draws; the results are written, but raise --max-draws",
            analysis.sampler.max_draws
        )))
    }

    /// Warnings of input that was read, but cannot change the result.
    fn idle_options(&self, analysis: &Analysis, study: &Study) -> Vec<String> {
        let has_covariates =
            !self.input.covariates.is_empty() || !self.input.annotations.is_empty();
        let cases = [
            (
                has_covariates && matches!(analysis.prior, Prior::Fixed(_)),
                "--covariates and --annotations have no effect, as --prior-probability fixes the prior.",
            ),
            (
                self.input.ld_reference.is_some() && study.ld_weights().is_some(),
                "--ld-reference has no effect on LD, as the input has its own LD weights.",
            ),
        ];
        cases.into_iter().filter(|case| case.0).map(|case| case.1.into()).collect()
    }
}
