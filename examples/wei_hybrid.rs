//! Wei's hybrid procedure: estimate how many markers are associated, then take that many in order
//! of Bayes factor. It needs no genes and no sampling.
//!
//! ```text
//! cargo run --release --example wei_hybrid
//! ```

use bayes_gwas::simulate::WeiDesign;
use bayes_gwas::{BayesFactors, BayesianMixtureGamma, Hybrid, Null, Weights};

fn main() -> bayes_gwas::Result<()> {
    // For your own data, use `StandardizedDifference::from_counts` or `from_measurements`.
    let data =
        WeiDesign { markers: 20_000, proportion: 0.002, ..Default::default() }.simulate(1)?;

    // The paper's bounds on the effect suit a few thousand people. Lower t for a larger study.
    let alternative = BayesianMixtureGamma::new(0.071, 0.825)?;
    let bayes_factors = BayesFactors::compute(&Null, &alternative, &data.differences)?;

    // These markers are independent. For real ones, `Findings::hybrid` allows for LD and inflation.
    let hybrid = Hybrid::new(bayes_factors, Weights::Independent)?;

    let interval = hybrid.proportion;
    println!("λ = {:.5} (95%: {:.5} to {:.5})", hybrid.mode, interval.lower, interval.upper);
    let right = hybrid.candidates.iter().filter(|&&marker| data.associated[marker]).count();
    println!("{} candidates, of which {right} are truly associated", hybrid.candidates.len());
    println!("{} markers have a Bayes factor above 100", hybrid.decisive.len());
    Ok(())
}
