//! Gene priors on Bayes factors that you computed elsewhere.
//!
//! ```text
//! cargo run --release --example own_bayes_factors
//! ```

use bayes_gwas::posterior::select_at_fdr;
use bayes_gwas::{
    BayesFactors, DirichletProcess, Evidence, GibbsSampler, Labels, SamplerSettings, Weights,
};

/// Each marker's id, gene, log₁₀ Bayes factor, and number of near-perfect proxies in the list.
///
/// The prior is learned from the list, so give every marker tested and not only the best.
const MARKERS: [(&str, &str, f64, u32); 9] = [
    ("m1", "GENE1", 5.2, 1),
    ("m2", "GENE1", 5.0, 1),
    ("m3", "GENE1", 2.4, 0),
    ("m4", "GENE1", 0.6, 0),
    ("m5", "GENE2", 0.6, 0),
    ("m6", "GENE2", -1.3, 0),
    ("m7", "GENE2", -1.8, 0),
    ("m8", "GENE3", -0.9, 0),
    ("m9", "GENE3", -1.5, 0),
];

fn main() -> bayes_gwas::Result<()> {
    // The crate takes natural logarithms, and large means associated.
    let ln_bf = MARKERS.map(|marker| marker.2 * std::f64::consts::LN_10);
    let genes = Labels::new(MARKERS.map(|marker| marker.1));
    // Markers in LD repeat one piece of evidence, so they share one vote on their gene.
    let weights = Weights::Given(MARKERS.map(|marker| 1.0 / f64::from(1 + marker.3)).into());
    let evidence = Evidence::new(BayesFactors::from_ln(ln_bf.into())?, genes, weights)?;

    let sampler = GibbsSampler::new(DirichletProcess::default(), SamplerSettings::default());
    let posterior = sampler.run(&evidence)?;
    println!("Converged: {}", posterior.diagnostics.converged);

    // m4 and m5 have equal evidence, but m4's gene holds other hits.
    for ((id, gene, ..), ppa) in MARKERS.iter().zip(&posterior.ppa) {
        println!("{id} in {gene}: PPA {ppa:.3}");
    }
    let selected = select_at_fdr(&posterior.ppa, 0.05)?;
    let ids: Vec<_> = selected.into_iter().map(|marker| MARKERS[marker].0).collect();
    println!("Selected at 5% FDR: {}", ids.join(", "));
    Ok(())
}
