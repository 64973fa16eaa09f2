//! A template for your own likelihood: Dirichlet-multinomial over the three genotypes.
//!
//! Unlike a test of allele counts, it sees any difference between the groups' genotype
//! frequencies. Run it with `cargo run --example custom_likelihood`.

use bayes_gwas::MarginalLikelihood;
use bayes_gwas::data::GenotypeCounts;
use statrs::function::gamma::ln_gamma;

/// Genotype frequencies have a symmetric Dirichlet prior. Haploid calls are not used.
struct DirichletMultinomial {
    concentration: f64,
    /// Whether cases and controls share their frequencies, as under the null.
    shared: bool,
}

impl DirichletMultinomial {
    /// The log probability of one particular ordering of people with these genotypes.
    fn ln_sequence(&self, counts: [f64; 3]) -> f64 {
        let prior = [self.concentration; 3];
        ln_beta(counts.map(|count| count + self.concentration)) - ln_beta(prior)
    }
}

// One method is all it takes: the provided `ln_marginals` runs it over a study in parallel.
impl MarginalLikelihood<GenotypeCounts> for DirichletMultinomial {
    fn ln_marginal(&self, marker: &GenotypeCounts) -> f64 {
        let cases = marker.cases().diploid.map(f64::from);
        let controls = marker.controls().diploid.map(f64::from);
        let ln_sequences = if self.shared {
            self.ln_sequence([0, 1, 2].map(|copies| cases[copies] + controls[copies]))
        } else {
            self.ln_sequence(cases) + self.ln_sequence(controls)
        };
        // The orderings cancel in a Bayes factor, but they make the probabilities sum to 1, which
        // `testing::check_sums_to_one` can then confirm.
        ln_sequences + ln_orderings(cases) + ln_orderings(controls)
    }
}

fn ln_beta(shapes: [f64; 3]) -> f64 {
    shapes.map(ln_gamma).iter().sum::<f64>() - ln_gamma(shapes.iter().sum())
}

fn ln_orderings(counts: [f64; 3]) -> f64 {
    let ln_factorial = |count: f64| ln_gamma(count + 1.0);
    ln_factorial(counts.iter().sum()) - counts.map(ln_factorial).iter().sum::<f64>()
}

fn main() -> bayes_gwas::Result<()> {
    let null = DirichletMultinomial { concentration: 1.0, shared: true };
    let alternative = DirichletMultinomial { shared: false, ..null };

    // Each array counts the people with 0, 1 and 2 copies: first the cases, then the controls.
    let markers = [
        ("no difference", GenotypeCounts::new([245, 210, 45], [250, 205, 45])?),
        ("additive", GenotypeCounts::new([180, 240, 80], [250, 205, 45])?),
        ("heterozygotes only", GenotypeCounts::new([85, 330, 85], [125, 250, 125])?),
    ];
    println!("{:<20}{:>14}", "marker", "Bayes factor");
    for (name, marker) in markers {
        let ln_bayes_factor = alternative.ln_marginal(&marker) - null.ln_marginal(&marker);
        println!("{name:<20}{:>14.3}", ln_bayes_factor.exp());
    }
    Ok(())
}
