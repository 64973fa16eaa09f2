//! Sections 4.1 and 4.2: priors with genes and covariates, on local effects.

use bayes_gwas::simulate::{GeneScenario, KaplanData, KaplanDesign};
use bayes_gwas::{DirichletProcess, Joint, ProbitCovariate, Result, Separate};

use crate::fit::{coverage, fit, gene_coverage, gene_error, local, marker_error, settings};
use crate::papers::{Options, heading, replicate, row};

pub fn table1(options: &Options) -> Result<()> {
    use GeneScenario::{AllNull, Beta, Bimodal, Uniform};
    let sets = options.replicates(2, 20);
    let mut columns = Vec::new();
    for (cell, scenario) in [AllNull, Bimodal, Beta, Uniform].into_iter().enumerate() {
        columns.push(replicate(cell, sets, |seed| {
            let data = KaplanDesign { scenario, ..Default::default() }.simulate(seed)?;
            let (evidence, settings) = (local(&data)?, settings(options, seed));
            let fits = [
                fit(&data, evidence.clone(), DirichletProcess::default(), settings.clone())?,
                fit(&data, evidence.clone(), Separate::default(), settings.clone())?,
                fit(&data, evidence.clone(), Joint::default(), settings)?,
            ];
            let (best_genes, best_ppa) = under_true_prior(&data, evidence.ln(), scenario);
            let genes = fits.iter().map(|fit| {
                let means: Vec<_> = fit.genes.iter().map(|gene| gene.probability.mean).collect();
                gene_error(&data, &means)
            });
            Ok(genes
                .chain([gene_error(&data, &best_genes)])
                .chain(fits.iter().map(|fit| marker_error(&data, &fit.ppa)))
                .chain([marker_error(&data, &best_ppa)])
                .collect())
        })?);
    }
    let title = format!("Table 1. Mean absolute error: mean (SD) of {sets} data sets");
    heading(&title, "", ["All null", "Bimodal", "Beta(0.2, 1)", "Uniform"]);
    let models = ["DP", "separate", "joint", "true prior"];
    let names = ["Gene", "Marker"].map(|unit| models.map(|model| format!("{unit}, {model}")));
    for (measure, name) in names.as_flattened().iter().enumerate() {
        row(name, columns.iter().map(|column| column[measure]));
    }
    Ok(())
}

/// The genes' posterior means and the PPAs of someone who knows the scenario, by quadrature.
fn under_true_prior(
    data: &KaplanData,
    ln_bf: &[f64],
    scenario: GeneScenario,
) -> (Vec<f64>, Vec<f64>) {
    let nodes: Vec<_> = (0..200).map(|i| scenario.quantile((f64::from(i) + 0.5) / 200.0)).collect();
    let markers: Vec<_> = ln_bf.iter().map(|ln_bf| ln_bf.exp()).enumerate().collect();
    let (mut genes, mut ppa) = (Vec::new(), Vec::new());
    for gene in markers.chunk_by(|a, b| data.genes.level_of(a.0) == data.genes.level_of(b.0)) {
        let ln_likelihood = |p: &f64| gene.iter().map(|(_, bf)| (1.0 - p + p * bf).ln()).sum();
        let ln_weights: Vec<f64> = nodes.iter().map(ln_likelihood).collect();
        let top = ln_weights.iter().copied().fold(f64::MIN, f64::max);
        let weights: Vec<_> = ln_weights.iter().map(|ln_weight| (ln_weight - top).exp()).collect();
        let expect = |of: &dyn Fn(f64) -> f64| {
            let sum: f64 = nodes.iter().zip(&weights).map(|(&p, weight)| weight * of(p)).sum();
            sum / weights.iter().sum::<f64>()
        };
        genes.push(expect(&|p| p));
        ppa.extend(gene.iter().map(|(_, bf)| expect(&|p| p * bf / (1.0 - p + p * bf))));
    }
    (genes, ppa)
}

pub fn table2(options: &Options) -> Result<()> {
    let sets = options.replicates(2, 20);
    let sizes: &[_] = options
        .pick(&[(500, 30)], &[(500, 15), (500, 30), (500, 50), (1000, 15), (1000, 30), (1000, 50)]);
    let blocks = [
        ("gene effects only", 0, 0.0),
        ("six Gamma(2, 1) class effects", 6, 0.0),
        ("six Gamma(2, 1) class effects less their mean, 2", 6, -2.0),
    ];
    for (block, (name, classes, class_effect_shift)) in blocks.into_iter().enumerate() {
        let columns: &[_] = match classes {
            0 => &["MAE", "θ covered", "θ, separate"],
            _ => &["MAE", "θ covered", "β covered", "MAE without β"],
        };
        let title = format!("Table 2, {name}. Marker error and 95% coverage of {sets} data sets");
        heading(&title, "Genes, most markers", columns);
        for (cell, &(genes, most)) in sizes.iter().enumerate() {
            let design = KaplanDesign {
                genes,
                markers_per_gene: 2..=most,
                classes,
                class_effect_shift,
                ..Default::default()
            };
            let measures = replicate(10 * (block + 1) + cell, sets, |seed| {
                let data = design.simulate(seed)?;
                let (evidence, settings) = (local(&data)?, settings(options, seed));
                let process = DirichletProcess::default();
                let plain = fit(&data, evidence.clone(), process, settings.clone())?;
                let plain_error = marker_error(&data, &plain.ppa);
                if classes == 0 {
                    let separate = fit(&data, evidence, Separate::default(), settings)?;
                    let covered = [plain, separate].map(|fit| gene_coverage(&data, &fit));
                    return Ok(vec![plain_error, covered[0], covered[1]]);
                }
                let prior = ProbitCovariate::new(process, data.covariates()?);
                let full = fit(&data, evidence, prior, settings)?;
                let effects = full.coefficients.iter().map(|coefficient| coefficient.estimate);
                Ok(vec![
                    marker_error(&data, &full.ppa),
                    gene_coverage(&data, &full),
                    coverage(effects, &data.coefficients),
                    plain_error,
                ])
            })?;
            row(format!("{genes}, {most}"), measures);
        }
    }
    Ok(())
}
