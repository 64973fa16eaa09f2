//! Section 4.5: choosing τ and ν from a grid.

use bayes_gwas::analysis::GridRule::{Kaplan, Mixture};
use bayes_gwas::simulate::{Effects, GeneScenario, KaplanDesign};
use bayes_gwas::{InverseMoment, Result};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::fit::NonLocal;
use crate::papers::{Options, each_seed, heading, row};
use crate::{NUS, TAUS, monte_carlo};

const RULES: [&str; 3] =
    ["the paper's rule", "the mixture likelihood", "the paper's rule on 1,000-draw marginals"];

pub fn table4(options: &Options) -> Result<()> {
    let (sets, models) = (options.replicates(1, 30), NonLocal::grid(&TAUS, &NUS));
    // For each data set, the true model and the one that each rule chose.
    let mut outcomes = Vec::new();
    for (truth, model) in models.iter().enumerate() {
        let design = KaplanDesign {
            genes: 1,
            markers_per_gene: 15_000..=15_000,
            scenario: GeneScenario::Shared(0.5),
            effects: Effects::NonLocal(InverseMoment::new(model.tau, model.nu, 1.0)?),
            ..Default::default()
        };
        outcomes.extend(each_seed(300 + truth, sets, |seed| {
            let data = design.simulate(seed)?;
            let rng = &mut ChaCha8Rng::seed_from_u64(!seed);
            let mut best = [(0, f64::MIN); 3];
            for (place, model) in models.iter().enumerate() {
                let exact = model.bayes_factors(&data)?;
                let prior = InverseMoment::new(model.tau, model.nu, 1.0)?;
                let noisy = monte_carlo::bayes_factors(prior, &data.counts, rng)?;
                let scores = [Kaplan.score(&exact), Mixture.score(&exact), Kaplan.score(&noisy)];
                for (best, score) in best.iter_mut().zip(scores) {
                    if score > best.1 {
                        *best = (place, score);
                    }
                }
            }
            Ok((model, best.map(|(place, _)| &models[place])))
        })?);
    }

    for (rule, name) in RULES.iter().enumerate() {
        let count = |holds: &dyn Fn(&NonLocal, &NonLocal) -> bool| {
            outcomes.iter().filter(|(truth, chosen)| holds(truth, chosen[rule])).count()
        };
        heading(&format!("Table 4a, {name}. Both right, of {sets} data sets"), "ν \\ τ", TAUS);
        for nu in NUS {
            let right = |tau| count(&|a, b| [a.tau, b.tau, a.nu, b.nu] == [tau, tau, nu, nu]);
            row(nu, TAUS.map(right));
        }
        heading(&format!("Table 4b, {name}. The chosen τ"), "True τ", TAUS);
        for truth in TAUS {
            row(truth, TAUS.map(|chosen| count(&|a, b| (a.tau, b.tau) == (truth, chosen))));
        }
        heading(&format!("Table 4c, {name}. The chosen ν"), "True ν", NUS);
        for truth in NUS {
            row(truth, NUS.map(|chosen| count(&|a, b| (a.nu, b.nu) == (truth, chosen))));
        }
    }
    Ok(())
}
