//! Regenerates the simulation results of Wei et al. (2010).
//!
//! ```text
//! cargo run --release --example wei -- [--full] [--replicates N] [figure4 | genome]
//! ```
//!
//! `--full` uses the paper's 100 data sets a cell. See `docs/reproduction.md`.

mod classical;
#[path = "../papers/mod.rs"]
mod papers;

use bayes_gwas::simulate::WeiDesign;
use bayes_gwas::{BayesFactors, Hybrid, Null, Result, Weights};
use papers::{Options, Summary, heading, replicate, row};

const METHODS: [&str; 6] =
    ["Bayes", "Bonferroni", "BH", "Weighted BH", "Storey q", "Storey 1 − π₀"];

/// The paper's size is not known, and it decides how the methods compare, so both are shown.
const SIZES: [f64; 2] = [1000.0, 100.0];

/// At ρ = 0.95, neighbours have a correlation near 0.78.
const MARKERS: [(&str, f64); 2] = [("independent", 0.0), ("correlated", 0.95)];

fn main() -> std::process::ExitCode {
    papers::run(&[("figure4", figure4), ("genome", genome)])
}

fn figure4(options: &Options) -> Result<()> {
    let sets = options.replicates(20, 100);
    for size in SIZES {
        for (name, correlation) in MARKERS {
            let title = format!(
                "Figure 4, {name} markers, n = {size}. Estimated λ: mean (SD) of {sets} data sets"
            );
            heading(&title, "True λ", METHODS);
            for (cell, proportion) in [0.001, 0.005, 0.01, 0.05, 0.1].into_iter().enumerate() {
                let design = WeiDesign { proportion, size, correlation, ..Default::default() };
                row(proportion, estimates(&design, cell, sets)?);
            }
        }
    }
    Ok(())
}

fn genome(options: &Options) -> Result<()> {
    let (sets, markers) = (options.replicates(10, 100), 100_000);
    let title = format!("M = 100,000 and λ = 0.0001. Estimated Mλ: mean (SD) of {sets} data sets");
    heading(&title, "Markers, n", METHODS);
    for size in SIZES {
        for (name, correlation) in MARKERS {
            let design =
                WeiDesign { markers, proportion: 1e-4, size, correlation, ..Default::default() };
            let scale = markers as f64;
            let counts = estimates(&design, 100, sets)?.into_iter().map(|share| {
                format!(
                    "{:.1}",
                    Summary {
                        mean: share.mean * scale,
                        spread: share.spread.map(|spread| spread * scale)
                    }
                )
            });
            row(format!("{name}, {size}"), counts);
        }
    }
    Ok(())
}

/// Each method's estimate of λ. That of a test is the share of markers that it rejects.
fn estimates(design: &WeiDesign, cell: usize, sets: u64) -> Result<Vec<Summary>> {
    replicate(cell, sets, |seed| {
        let data = design.simulate(seed)?;
        let factors = BayesFactors::compute(&Null, &design.effects, &data.differences)?;
        // As in the paper, correlated markers count in full.
        let hybrid = Hybrid::new(factors, Weights::Independent)?;

        let statistics = data.differences.iter().map(|difference| difference.statistic());
        let p_values: Vec<_> = statistics.map(classical::two_sided_p).collect();
        // Outside knowledge gives five times the weight to half of the associated markers and to a
        // tenth of the rest.
        let favoured = |(j, &associated): (usize, _)| j % if associated { 2 } else { 10 } == 0;
        let weight = |marker| if favoured(marker) { 5.0 } else { 1.0 };
        let weights: Vec<_> = data.associated.iter().enumerate().map(weight).collect();
        let discoveries = [
            classical::bonferroni(&p_values),
            classical::benjamini_hochberg(&p_values),
            classical::weighted_benjamini_hochberg(&p_values, &weights),
            classical::storey(&p_values),
        ];
        let shares = discoveries.map(|count| count as f64 / design.markers as f64);
        let not_null = 1.0 - classical::null_share(&p_values);
        Ok([hybrid.mode].into_iter().chain(shares).chain([not_null]).collect())
    })
}
