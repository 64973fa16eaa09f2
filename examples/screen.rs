//! Screens a case–control study: a simulated one, or a tab-separated table with the columns
//! `id chr pos gene class case_count case_total control_count control_total`.
//!
//! ```text
//! cargo run --release --example screen [-- TABLE]
//! ```
//!
//! The table is read by hand to show how your own data become a `Study`. The `io` feature reads
//! files as they come.

use std::error::Error;

use bayes_gwas::data::{Annotation, Positions};
use bayes_gwas::simulate::Screen;
use bayes_gwas::{Analysis, Counts, Findings, Labels, Statistics, Study};

fn main() -> std::process::ExitCode {
    let outcome = screen();
    outcome.as_ref().err().inspect(|error| eprintln!("error: {error}"));
    u8::from(outcome.is_err()).into()
}

fn screen() -> Result<(), Box<dyn Error>> {
    let study = match std::env::args().nth(1) {
        Some(path) => read_table(&std::fs::read_to_string(path)?)?,
        None => Screen::default().simulate(1)?.study,
    };
    print_findings(&study, &Analysis::default().run(&study)?);
    Ok(())
}

fn read_table(text: &str) -> Result<Study, Box<dyn Error>> {
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let rows: Vec<Vec<_>> = lines.map(|line| line.split('\t').map(str::trim).collect()).collect();
    let (header, rows) = rows.split_first().ok_or("the table is empty")?;
    let column = |name: &str| -> Result<Vec<&str>, String> {
        let place = header.iter().position(|title| title.eq_ignore_ascii_case(name));
        let place = place.ok_or(format!("the table has no tab-separated column {name}"))?;
        let cell = |j: usize| {
            rows[j].get(place).copied().ok_or_else(|| format!("marker {j} has no {name}"))
        };
        (0..rows.len()).map(cell).collect()
    };
    let numbers = |name: &str| -> Result<Vec<u32>, String> {
        let parse = |(j, cell): (usize, &str)| {
            cell.parse().map_err(|_| format!("marker {j}: {name} is {cell:?}"))
        };
        column(name)?.into_iter().enumerate().map(parse).collect()
    };
    let labels = |name| {
        let known = |cell| (!["", "NA"].contains(&cell)).then_some(cell);
        column(name).map(|cells| Labels::with_missing(cells.into_iter().map(known)))
    };

    let counts = Counts::from_columns(
        &numbers("case_count")?,
        &numbers("case_total")?,
        &numbers("control_count")?,
        &numbers("control_total")?,
    )?;
    Ok(Study::new(Statistics::Counts(counts))?
        .with_ids(column("id")?.into_iter().collect())?
        .with_positions(Positions::new(&labels("chr")?, numbers("pos")?)?)?
        .with_genes(labels("gene")?)?
        .with_annotation("class", Annotation::Categories(labels("class")?))?)
}

fn print_findings(study: &Study, findings: &Findings) {
    let choices = &findings.choices;
    println!("{} markers used; set aside: {:?}", findings.markers.len(), choices.dropped);
    println!(
        "inflation {:.3}; {} selected at 5% FDR",
        choices.inflation,
        findings.selected().len()
    );

    println!("\n{:<16}{:<26}{:>8}{:>9}{:>9}", "Top markers", "gene", "ln BF", "PPA", "q");
    for marker in findings.top_markers(10) {
        let id = study.ids().and_then(|ids| ids.get(marker.index)).unwrap_or_default();
        let gene = &findings.genes[marker.gene].name;
        println!(
            "{id:<16}{gene:<26}{:>8.2}{:>9.4}{:>9.4}",
            marker.ln_bf, marker.ppa, marker.q_value
        );
    }

    println!("\n{:<26}{:>8}{:>12}  prior probability (95%)", "Top genes", "markers", "holds one");
    for gene in findings.top_genes(10) {
        print!("{:<26}{:>8}{:>12.4}", gene.name, gene.markers, gene.holds_association);
        println!("  {:.4}", gene.probability);
    }

    let Some(posterior) = &findings.posterior else { return };
    println!("\nCovariate effects (probit scale), and the prior's parameters");
    for parameter in posterior.coefficients.iter().chain(&posterior.parameters) {
        println!("{:<26}{}", parameter.name, parameter.estimate);
    }

    let checks = &posterior.diagnostics;
    println!("\nDiagnostics: {}", if checks.converged { "converged" } else { "NOT converged" });
    println!("{} chains of {} draws", checks.chains, checks.draws);
    println!(
        "R-hat {:.4}, ESS {:.0}, PPA error {:.4}",
        checks.max_rhat, checks.min_ess, checks.max_ppa_error
    );
}
