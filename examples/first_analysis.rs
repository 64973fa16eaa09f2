//! A first analysis: a study in, ranked markers and genes out.
//!
//! ```text
//! cargo run --release --example first_analysis
//! ```

use bayes_gwas::Analysis;
use bayes_gwas::simulate::Screen;

fn main() -> bayes_gwas::Result<()> {
    // Counts in cases and controls, with positions, genes and a functional class for each marker.
    // The `screen` example builds such a `Study` from a table of your own.
    let study = Screen::default().simulate(1)?.study;

    // The defaults fit the effect sizes and the inflation, allow for LD, and let each marker borrow
    // strength from its gene and its class.
    let findings = Analysis::default().with_fdr(0.05).run(&study)?;

    // A run that reaches its cap is no error, so always look.
    println!("Converged: {}", findings.converged());
    println!("{} of {} markers selected", findings.selected().len(), study.markers());

    for marker in findings.top_markers(5) {
        let id = study.ids().and_then(|ids| ids.get(marker.index)).unwrap_or_default();
        let gene = &findings.genes[marker.gene].name;
        println!("{id} in {gene}: ln BF {:.1}, PPA {:.3}", marker.ln_bf, marker.ppa);
    }
    for gene in findings.top_genes(5) {
        println!(
            "{} holds an association with probability {:.3}",
            gene.name, gene.holds_association
        );
    }
    Ok(())
}
