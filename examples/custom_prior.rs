//! A gene prior of your own, under `ProbitCovariate`.
//!
//! ```text
//! cargo run --release --example custom_prior
//! ```
//!
//! With the `testing` feature, `bayes_gwas::testing::check_gene_prior` checks such a sampler.

use bayes_gwas::prior::Chain;
use bayes_gwas::simulate::Screen;
use bayes_gwas::{
    Analysis, GeneLikelihood, GenePrior, GibbsSampler, Levels, ProbitCovariate, SamplerSettings,
};

/// Each gene is cold or hot. The two levels have normal priors with these means, and SD ½.
struct HotAndCold {
    means: [f64; 2],
    hot_share: f64,
}

struct State {
    cold_and_hot: [f64; 2],
    by_gene: Vec<f64>,
}

impl GenePrior for HotAndCold {
    type State = State;

    fn start(&self, data: &GeneLikelihood, chain: &mut Chain) -> State {
        let cold_and_hot = self.means.map(|mean| mean + 0.5 * chain.normal());
        State { cold_and_hot, by_gene: vec![cold_and_hot[0]; data.genes()] }
    }

    fn update(&self, state: &mut State, data: &GeneLikelihood, chain: &mut Chain) {
        // Draw each gene's kind given the two levels. `data` already allows for the covariates.
        let [cold, hot] = state.cold_and_hot;
        let mut draw_kind = |gene| {
            let ratio = (data.of_gene(gene, cold) - data.of_gene(gene, hot)).exp();
            let chance = self.hot_share / (self.hot_share + (1.0 - self.hot_share) * ratio);
            usize::from(chain.uniform() < chance)
        };
        let kinds: Vec<_> = (0..data.genes()).map(&mut draw_kind).collect();

        // Then draw each level given its genes.
        for (kind, level) in state.cold_and_hot.iter_mut().enumerate() {
            let members = || (0..data.genes()).filter(|&gene| kinds[gene] == kind);
            let ln_likelihood = |x| members().map(|gene| data.of_gene(gene, x)).sum::<f64>();
            let ln_prior = |x: f64| -2.0 * (x - self.means[kind]).powi(2);
            *level = chain.slice(*level, 0.5, |x| ln_prior(x) + ln_likelihood(x));
        }
        state.by_gene = kinds.iter().map(|&kind| state.cold_and_hot[kind]).collect();
    }

    fn levels<'s>(&self, state: &'s State) -> Levels<'s> {
        Levels::ByGene(&state.by_gene)
    }

    // Optional: these are summarised, and checked for convergence.
    fn parameters(&self, state: &State) -> Vec<(&'static str, f64)> {
        vec![("cold", state.cold_and_hot[0]), ("hot", state.cold_and_hot[1])]
    }
}

fn main() -> bayes_gwas::Result<()> {
    // `prepare` does all that comes before sampling: Bayes factors, LD weights and covariates.
    let study = Screen::default().simulate(1)?.study;
    let prepared = Analysis::default().prepare(&study, None)?;

    let genes = HotAndCold { means: [-3.0, 0.0], hot_share: 0.01 };
    let prior = ProbitCovariate::new(genes, prepared.covariates);
    let posterior = GibbsSampler::new(prior, SamplerSettings::default()).run(&prepared.evidence)?;

    println!("Converged: {}", posterior.diagnostics.converged);
    for parameter in posterior.parameters.iter().chain(&posterior.coefficients) {
        println!("{}: {:.2}", parameter.name, parameter.estimate);
    }
    Ok(())
}
