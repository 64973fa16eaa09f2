//! The `bayes-gwas` program: it parses arguments, calls the library and shows progress.

mod failure;
mod input;
mod model;
mod run;
mod simulate;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Bayesian genome-wide association studies: from genotypes or GWAS results to ranked markers,
/// genes and loci, with a report.
#[derive(Debug, Parser)]
#[command(name = "bayes-gwas", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Analyse a study, and write tables, summary.json and report.html
    #[command(allow_negative_numbers = true, after_help = failure::EXIT_CODES)]
    Run(Box<run::Run>),
    /// Write a simulated case-control study, to try `run` on
    Simulate(simulate::Simulate),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(run) => run.execute(),
        Command::Simulate(simulate) => simulate.execute(),
    };
    outcome.map_or_else(
        |failure| {
            terminal::complain("error", &failure.message);
            ExitCode::from(failure.code)
        },
        |()| ExitCode::SUCCESS,
    )
}
