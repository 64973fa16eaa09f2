//! A run in a few lines, for the terminal and the head of the report.

use std::f64::consts::LOG10_E;
use std::fmt;

use super::number::{count, counted, rounded};
use super::summary::Record;
use super::text::shortened;
use super::view::View;
use crate::analysis::{Choices, EffectPrior, Prior};
use crate::posterior::{Diagnostics, Estimate};

/// Fewer markers than this say little about the prior.
const FEW_MARKERS: usize = 50;

/// The loci that the plain-text summary lists.
const LOCI: usize = 5;

/// The main facts, each with its heading.
pub(super) fn facts(view: View) -> Vec<(&'static str, String)> {
    let (findings, choices) = (view.findings, &view.findings.choices);
    let mut markers = format!("{} used", count(findings.markers.len()));
    for (reason, &dropped) in &choices.dropped {
        markers += &format!("; {} dropped ({reason})", count(dropped));
    }
    let mut selected = format!(
        "{} in {}, at a false discovery rate of {}",
        counted(view.selected(), "marker", "markers"),
        counted(findings.loci.len(), "locus", "loci"),
        rounded(choices.settings.fdr, 6),
    );
    let firm = findings.loci.iter().filter(|locus| locus.q_value <= choices.settings.fdr).count();
    if firm < findings.loci.len() {
        selected += &format!("; counted as loci, the strongest {} meet that rate", count(firm));
    }
    let mut facts = vec![("Markers", markers), ("Selected", selected), ("Prior", prior(view))];
    if let Some(prior) = choices.effect_prior {
        let lambda = choices.genomic_inflation.map(|at| format!(" (genomic-control λ = {at:.3})"));
        facts.push(("Effect sizes", effect_prior(prior)));
        facts
            .push(("Inflation", format!("{:.3}{}", choices.inflation, lambda.unwrap_or_default())));
    }
    facts.push(("LD", linkage(choices)));
    if let Some(posterior) = &findings.posterior {
        let Diagnostics { converged, chains, draws, .. } = posterior.diagnostics;
        let sampler = format!(
            "{} in {} of {}: {}",
            if converged { "converged" } else { "did not converge" },
            counted(chains, "chain", "chains"),
            counted(draws, "draw", "draws"),
            mixing(&posterior.diagnostics)
        );
        facts.push(("Sampler", sampler));
    }
    facts
}

fn prior(view: View) -> String {
    let name = match view.findings.choices.settings.prior {
        Prior::DirichletProcess => "Dirichlet process",
        Prior::Joint => "joint",
        Prior::Separate => "separate",
        Prior::SeparateUniform => "separate, uniform",
        Prior::Fixed(probability) => return format!("fixed at {}", rounded(probability, 6)),
    };
    let Some(posterior) = &view.findings.posterior else { return name.into() };
    format!("{name}; mean prior probability {}", interval(posterior.mean_prior_probability))
}

pub(super) fn interval(estimate: Estimate) -> String {
    let [mean, lower, upper] =
        [estimate.mean, estimate.lower, estimate.upper].map(|x| rounded(x, 2));
    format!("{mean} ({lower} to {upper})")
}

pub(super) fn effect_prior(prior: EffectPrior) -> String {
    let short = |value| rounded(value, 3);
    match prior {
        EffectPrior::NonLocal { tau, nu, k } => {
            format!("non-local, τ = {}, ν = {}, k = {}", short(tau), short(nu), short(k))
        }
        EffectPrior::Local { variance } => format!("local, variance {}", short(variance)),
        EffectPrior::MixtureGamma { lower, upper } => {
            format!("mixture-gamma, |γ| from {} to {}", short(lower), short(upper))
        }
    }
}

fn linkage(choices: &Choices) -> String {
    let from = &choices.ld_sources;
    let sources = [
        (from.given, "as given"),
        (from.genotypes, "from genotypes"),
        (from.positions, "from positions"),
        (from.gene_size, "from gene sizes"),
        (from.independent, "taken as independent"),
    ];
    let used = sources.iter().filter(|source| source.0 > 0);
    let used: Vec<_> = used.map(|&(markers, how)| format!("{} {how}", count(markers))).collect();
    let effective = choices.effective_markers.round() as usize;
    let effective = counted(effective, "effective marker", "effective markers");
    format!("{effective}; weights: {}", used.join(", "))
}

fn mixing(diagnostics: &Diagnostics) -> String {
    let Diagnostics { max_rhat, min_ess, max_ppa_error, .. } = *diagnostics;
    let [rhat, ess, error] =
        [(max_rhat, 4), (min_ess, 3), (max_ppa_error, 2)].map(|(x, digits)| rounded(x, digits));
    format!("R-hat {rhat}, effective sample size {ess}, PPA error {error}")
}

pub(super) fn warnings(view: View, record: &Record) -> Vec<String> {
    let (choices, mut warnings) = (&view.findings.choices, record.warnings.clone());
    let Some(posterior) = &view.findings.posterior else { return warnings };
    if !posterior.diagnostics.converged {
        let limits = &choices.settings.sampler;
        warnings.push(format!(
            "The sampler did not converge: {}, against limits of {}, {} and {}. Take more draws \
             before relying on these results.",
            mixing(&posterior.diagnostics),
            limits.max_rhat,
            limits.min_ess,
            limits.max_ppa_error
        ));
    }
    if view.findings.markers.len() < FEW_MARKERS {
        warnings.push(format!(
            "The prior was learned from only {}, which cannot show that associations are rare. \
             For a candidate list, fix the prior probability.",
            counted(view.findings.markers.len(), "marker", "markers")
        ));
    }
    if choices.ld_sources.independent > 0 && !choices.settings.independent {
        warnings.push(format!(
            "Markers taken as independent, for want of genotypes, positions and genes: {}. If \
             they are in LD, the prior is learned with too much confidence.",
            count(choices.ld_sources.independent)
        ));
    }
    warnings
}

pub(super) fn display(view: View, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut lines = facts(view);
    for (rank, locus) in view.findings.loci.iter().take(LOCI).enumerate() {
        let lead = &locus.lead;
        let mut line = shortened(&view.id(lead.index), 40);
        if let Some((chromosome, base_pair)) = view.place(lead.index) {
            line += &format!(" at {}:{base_pair}", shortened(chromosome, 30));
        }
        if let Some(gene) = view.locus_gene(locus) {
            line += &format!(" ({})", shortened(gene, 30));
        }
        line += &format!(", PPA {:.3}, log10 BF {:.1}", lead.ppa, lead.ln_bf * LOG10_E);
        lines.push((if rank == 0 { "Top loci" } else { "" }, line));
    }
    let lines: Vec<_> = lines.iter().map(|(name, line)| format!("{name:<14}{line}")).collect();
    f.write_str(&lines.join("\n"))
}
