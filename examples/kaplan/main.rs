//! Regenerates the simulation results of Kaplan, Lock and Fiecas (2020).
//!
//! ```text
//! cargo run --release --example kaplan -- [--full] [--replicates N] [--draws N] [table1 ... figure3]
//! ```
//!
//! `--full` uses the paper's grids and numbers of data sets, and `--draws 2000` its chains.
//! See `docs/reproduction.md`.

mod fit;
mod monte_carlo;
mod non_local;
#[path = "../papers/mod.rs"]
mod papers;
mod selection;
mod structured;

/// The paper's grid of hyperparameters; k is always 1.
const TAUS: [f64; 5] = [0.10, 0.45, 0.80, 1.15, 1.50];
const NUS: [f64; 5] = [2.0, 2.5, 3.0, 3.5, 4.0];

fn main() -> std::process::ExitCode {
    papers::run(&[
        ("table1", structured::table1),
        ("table2", structured::table2),
        ("table3", non_local::table3),
        ("table4", selection::table4),
        ("figure1", non_local::figure1),
        ("figure2", non_local::figure2),
        ("figure3", non_local::figure3),
    ])
}
