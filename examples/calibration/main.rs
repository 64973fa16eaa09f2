//! Measures error control and power with default settings, on simulated or real LD.
//!
//! ```text
//! cargo run --release --example calibration -- [PANEL.bed] [--genes RANGES] [--keep PEOPLE]
//!     [--markers 200000] [--noise-studies 40] [--signal-studies 10] [--markers-per-causal 2000]
//! ```

mod genome;
mod panel;
mod plink;

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use bayes_gwas::Analysis;
use genome::{Genome, Signals, Tally};
use panel::Panel;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut options, mut arguments) = (HashMap::new(), std::env::args().skip(1));
    while let Some(argument) = arguments.next() {
        match argument.strip_prefix("--") {
            Some(name) => {
                options.insert(name.to_owned(), arguments.next().ok_or("an option needs a value")?)
            }
            None => options.insert("panel".into(), argument),
        };
    }
    let mut number =
        |name, default: usize| options.remove(name).map_or(Ok(default), |text| text.parse());
    let (markers, markers_per_causal) =
        (number("markers", 200_000)?, number("markers-per-causal", 2000)?);
    let (noise_studies, signal_studies) =
        (number("noise-studies", 40)?, number("signal-studies", 10)?);
    let [bed, genes, keep] = ["panel", "genes", "keep"].map(|name| options.remove(name));
    if let Some(unknown) = options.keys().next() {
        return Err(format!("unknown option --{unknown}").into());
    }

    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let read = |bed: &str| plink::read_panel(Path::new(bed), keep.as_deref().map(Path::new));
    let panel = match (bed, genes) {
        (None, _) => Panel::simulate(markers.min(50_000), 400, rng),
        (Some(bed), None) => read(&bed)?.with_random_genes(rng),
        (Some(bed), Some(genes)) => plink::assign_genes(read(&bed)?, Path::new(&genes))?,
    };
    let genome =
        Genome { panel: &panel, copies: markers.div_ceil(panel.0.len()), markers_per_causal };
    println!("{} markers: {} copies of {}", genome.markers(), genome.copies, panel.0.len());

    let trials = |signals, with_genotypes, studies: usize, first_seed: usize| {
        let seeds = (first_seed..first_seed + studies).into_par_iter();
        seeds
            .map(|seed| genome.trial(&Analysis::default(), signals, with_genotypes, seed as u64))
            .collect::<Result<Vec<_>, _>>()
    };
    let source = |with_genotypes| if with_genotypes { "genotypes" } else { "positions" };

    println!("\nPure noise: studies with any discovery at 5% FDR, of {noise_studies}");
    println!("{:<11}{:>10}{:>6}{:>6}", "LD from", "inflation", "ours", "BH");
    for (row, (with_genotypes, inflation)) in
        [(true, 1.0), (false, 1.0), (true, 1.15), (false, 1.15)].into_iter().enumerate()
    {
        let tallies =
            trials(Signals::None { inflation }, with_genotypes, noise_studies, 1000 * row)?;
        let [ours, bh] =
            [0, 1].map(|method| tallies.iter().filter(|tally| tally[method].wrong > 0).count());
        println!("{:<11}{inflation:>10.2}{ours:>6}{bh:>6}", source(with_genotypes));
    }

    println!("\nPlanted signals: means over {signal_studies} studies");
    println!("signals    LD from        true    FDR  BH true  BH FDR  ratio  causal found, BH");
    for (name, signals) in [("scattered", Signals::Scattered), ("clustered", Signals::Clustered)] {
        for with_genotypes in [true, false] {
            let tallies = trials(signals, with_genotypes, signal_studies, 5000)?;
            let mean = |method: usize, of: fn(Tally) -> f64| {
                tallies.iter().map(|tally| of(tally[method])).sum::<f64>()
                    / signal_studies.max(1) as f64
            };
            let [ours, bh] = [0, 1].map(|method| mean(method, |tally| tally.right as f64));
            let [our_fdr, bh_fdr] = [0, 1].map(|method| mean(method, |t| 100.0 * t.false_share()));
            let found = [0, 1].map(|method| mean(method, |tally| tally.signals as f64));
            let (source, ratio) = (source(with_genotypes), ours / bh);
            println!(
                "{name:<11}{source:<11}{ours:>8.1}{our_fdr:>6.1}%{bh:>9.1}{bh_fdr:>7.1}%{ratio:>7.2}{:>12.1}{:>6.1}",
                found[0], found[1]
            );
        }
    }
    Ok(())
}
