//! Messages and progress. Progress shows only where stderr is a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use bayes_gwas::sampler::{Progress, SamplerSettings};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

// A closed pipe is no reason to fail once the results are written, so these ignore errors.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stdout(), "{message}");
}

pub fn complain(level: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{level}: {message}");
}

/// One step of the work, shown until it is dropped.
pub struct Step(ProgressBar);

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

impl Step {
    pub fn start(name: &'static str) -> Self {
        let bar = ProgressBar::no_length()
            .with_style(style("{spinner} {elapsed:>3} {wide_msg}"))
            .with_message(name)
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    /// Shows the way to a fixed number of draws, or else to the effective sample size needed.
    pub fn sampling(&self, progress: Progress<'_>, settings: &SamplerSettings) {
        if self.0.length().is_none() {
            self.0.set_length(100);
            self.0.set_style(style("{spinner} {elapsed:>3} [{bar:24}] {wide_msg}"));
        }
        let Progress { warmup, draws, diagnostics, .. } = progress;
        let share = match settings.draws {
            Some(all) => draws as f64 / all as f64,
            None => diagnostics.map_or(0.0, |check| (check.min_ess / settings.min_ess).min(0.95)),
        };
        self.0.set_position((100.0 * share) as u64);
        self.0.set_message(match diagnostics {
            None if draws == 0 => format!("Warming up: {warmup} sweeps"),
            None => format!("Sampling: {draws} draws"),
            Some(check) => {
                let (rhat, ess) = (check.max_rhat, check.min_ess);
                format!("Sampling: {draws} draws, R-hat {rhat:.3}, ESS {ess:.0}")
            }
        });
    }
}
