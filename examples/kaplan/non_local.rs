//! Sections 2.2.1, 4.3 and 4.4: the non-local alternative beside the local one.

use bayes_gwas::simulate::{Effects, GeneScenario, KaplanData, KaplanDesign};
use bayes_gwas::{
    BayesFactors, DirichletProcess, InverseMoment, NonLocalProbit, Null, Result, SamplerSettings,
};

use crate::fit::{NonLocal, fit, gene_coverage, local, marker_error, settings};
use crate::papers::{Options, heading, mean, replicate, row};
use crate::{NUS, TAUS};

pub fn figure1(_: &Options) -> Result<()> {
    let effects = [0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0];
    heading("Figure 1. The density of the effect α₁, which is symmetric", "α₁", effects);
    for (tau, nu) in [(0.01, 2.0), (0.01, 4.0), (0.1, 2.0), (0.1, 4.0), (0.45, 2.0), (0.45, 4.0)] {
        let prior = InverseMoment::new(tau, nu, 1.0)?;
        let densities = effects.map(|effect| format!("{:.4}", prior.ln_density(effect).exp()));
        row(format!("τ = {tau}, ν = {nu}"), densities);
    }
    let density = |effect: f64| (-effect * effect).exp() / std::f64::consts::PI.sqrt();
    row("Local: N(0, ½)", effects.map(|effect| format!("{:.4}", density(effect))));
    Ok(())
}

pub fn figure2(options: &Options) -> Result<()> {
    let markers = options.replicates(200, 2000) as usize;
    let title = format!("Figure 2. Mean ln BF of {markers} markers, with τ = 2 and ν = 4");
    let columns = ["Null: non-local", "Null: local", "True: non-local", "True: local"];
    heading(&title, "People a group", columns);
    let alternative = NonLocalProbit::new(2.0, 4.0, 1.0)?;
    for people in [10, 100, 1000, 10_000, 100_000] {
        let mut cells = Vec::new();
        for probability in [0.0, 1.0] {
            let design = KaplanDesign {
                genes: 1,
                markers_per_gene: markers..=markers,
                scenario: GeneScenario::Shared(probability),
                effects: Effects::NonLocal(alternative.prior()),
                cases: people,
                controls: people,
                ..Default::default()
            };
            let data = design.simulate(people.into())?;
            let both = [BayesFactors::compute(&Null, &alternative, &data.counts)?, local(&data)?];
            cells.extend(both.map(|factors| format!("{:.2}", mean(factors.ln().iter().copied()))));
        }
        row(people, cells);
    }
    Ok(())
}

/// The marker error under each of the non-local `models`, then under the local one.
fn errors(data: &KaplanData, models: &[NonLocal], settings: &SamplerSettings) -> Result<Vec<f64>> {
    let error = |factors: Result<_>| {
        let posterior = fit(data, factors?, DirichletProcess::default(), settings.clone())?;
        Ok(marker_error(data, &posterior.ppa))
    };
    models.iter().map(|model| model.bayes_factors(data)).chain([local(data)]).map(error).collect()
}

pub fn table3(options: &Options) -> Result<()> {
    let (sets, nus) = (options.replicates(1, 20), options.pick(&[2.0, 4.0][..], &NUS));
    let models = NonLocal::grid(&TAUS, nus);
    let errors = replicate(100, sets, |seed| {
        errors(&KaplanDesign::default().simulate(seed)?, &models, &settings(options, seed))
    })?;
    let title = format!("Table 3. Marker error on local effects: mean (SD) of {sets} data sets");
    heading(&title, "τ \\ ν", nus);
    TAUS.iter().zip(errors.chunks(nus.len())).for_each(|(tau, errors)| row(tau, errors));
    println!("\nThe local model: {}", errors[models.len()]);
    Ok(())
}

pub fn figure3(options: &Options) -> Result<()> {
    let (sets, nus) = (options.replicates(1, 20), options.pick(&[4.0][..], &NUS));
    let models = NonLocal::grid(&TAUS, nus);
    let title = format!(
        "Figure 3. Marker error on non-local effects, over {sets} data sets: the range over the \
         fitted ν, and the coverage of θ under the true τ and ν"
    );
    let others = ["Local", "80% interval", "90% interval"].map(String::from);
    heading(&title, "True τ, ν", TAUS.map(|tau| format!("τ = {tau}")).into_iter().chain(others));
    for (cell, truth) in models.iter().enumerate() {
        let effects = Effects::NonLocal(InverseMoment::new(truth.tau, truth.nu, 1.0)?);
        let measures = replicate(200 + cell, sets, |seed| {
            let data = KaplanDesign { effects, ..Default::default() }.simulate(seed)?;
            let mut measures = errors(&data, &models, &settings(options, seed))?;
            for mass in [0.8, 0.9] {
                let mut settings = settings(options, seed);
                settings.credible_mass = mass;
                let factors = truth.bayes_factors(&data)?;
                let posterior = fit(&data, factors, DirichletProcess::default(), settings)?;
                measures.push(gene_coverage(&data, &posterior));
            }
            Ok(measures)
        })?;
        let means: Vec<_> = measures.iter().map(|measure| measure.mean).collect();
        let (non_local, rest) = means.split_at(models.len());
        let ranges = non_local.chunks(nus.len()).map(|errors| {
            let low = errors.iter().copied().fold(1.0, f64::min);
            let high = errors.iter().copied().fold(0.0, f64::max);
            if errors.len() > 1 { format!("{low:.3}–{high:.3}") } else { format!("{low:.3}") }
        });
        let cells = ranges.chain(rest.iter().map(|value| format!("{value:.3}")));
        row(format!("{}, {}", truth.tau, truth.nu), cells);
    }
    Ok(())
}
