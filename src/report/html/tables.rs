//! The report's tables.

use std::f64::consts::LOG10_E;

use maud::{Markup, html};

use crate::analysis::MarkerResult;
use crate::posterior::Parameter;
use crate::report::digest::interval;
use crate::report::number::{count, rounded};
use crate::report::text::shortened;
use crate::report::view::{Group, Span, View};

/// The most loci, and the most genes.
const TOP: usize = 20;
/// The markers shown when none is selected.
const RUNNERS_UP: usize = 5;
/// The most covariates, and the most classes.
const PARAMETERS: usize = 500;
/// The most characters of an id or name.
const NAME: usize = 32;

/// The first `texts` columns hold text, and the rest numbers.
fn table<const N: usize>(
    headings: [&str; N],
    texts: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> Markup {
    html! {
        .table { table {
            thead { tr {
                @for (place, heading) in headings.iter().enumerate() {
                    th.number[place >= texts] { (heading) }
                }
            } }
            tbody { @for row in rows { tr {
                @for (place, cell) in row.iter().enumerate() { td.number[place >= texts] { (cell) } }
            } } }
        } }
    }
}

fn region(span: Option<Span>) -> String {
    let Some((chromosome, start, end)) = span else { return "–".into() };
    let first = format!("{}:{}", shortened(chromosome, NAME), count(start as usize));
    if start == end { first } else { format!("{first}–{}", count(end as usize)) }
}

fn names(names: &[&str]) -> String {
    let shown: Vec<_> = names.iter().take(3).map(|name| shortened(name, NAME / 2)).collect();
    match names.len() - shown.len() {
        _ if shown.is_empty() => "–".into(),
        0 => shown.join(", "),
        more => format!("{} +{more}", shown.join(", ")),
    }
}

fn probability(value: f64) -> String {
    if value < 0.001 { rounded(value, 2) } else { format!("{value:.3}") }
}

fn log10_bf(marker: &MarkerResult) -> String {
    let value = marker.ln_bf * LOG10_E;
    if value.abs() < 1e6 { format!("{value:.1}").replace('-', "−") } else { rounded(value, 3) }
}

pub(super) fn loci(view: View) -> Markup {
    let row = |lead: &MarkerResult, span, genes: &[&str], selected| {
        [
            shortened(&view.id(lead.index), NAME),
            region(span),
            names(genes),
            count(selected),
            shortened(view.allele(lead.index).unwrap_or("–"), 8),
            view.effect(lead.index).map_or("–".into(), |effect| rounded(effect, 3)),
            log10_bf(lead),
            probability(lead.ppa),
        ]
    };
    let headings =
        ["Lead marker", "Region", "Genes", "Selected", "Allele", "Effect", "log₁₀ BF", "PPA"];
    let loci = &view.findings.loci;
    if loci.is_empty() {
        let rows = view.findings.top_markers(RUNNERS_UP).into_iter().map(|marker| {
            let span = view.place(marker.index).map(|(chromosome, at)| (chromosome, at, at));
            row(marker, span, view.gene(marker.index).as_slice(), 0)
        });
        return html! { p { "No marker is selected. These came closest." } (table(headings, 3, rows)) };
    }
    let rows = loci.iter().take(TOP).map(|locus| {
        row(&locus.lead, view.locus_span(locus), &view.locus_genes(locus), locus.markers.len())
    });
    html! {
        (table(headings, 3, rows))
        p.caption {
            (TOP.min(loci.len())) " of " (count(loci.len())) "; loci.tsv has them all. A locus is a "
            "run of selected markers with no gap above "
            (count(view.findings.choices.settings.locus_gap as usize)) " base pairs."
        }
    }
}

pub(super) fn genes(view: View, groups: &[Group]) -> Markup {
    let in_gene = |group: &&Group| view.gene(group.lead.index).is_some();
    let has_genes = groups.iter().any(|group| in_gene(&group));
    let rows = groups.iter().filter(|group| !has_genes || in_gene(group)).take(TOP).map(|group| {
        [
            shortened(&group.summary.name, NAME),
            region(view.group_span(group)),
            shortened(&view.id(group.lead.index), NAME),
            log10_bf(group.lead),
            probability(group.lead.ppa),
            count(group.summary.markers),
            count(group.selected),
            probability(group.summary.holds_association),
        ]
    });
    let first = if has_genes { "Gene" } else { "Window" };
    let headings =
        [first, "Region", "Lead marker", "log₁₀ BF", "PPA", "Markers", "Selected", "Gene PPA"];
    html! {
        (table(headings, 3, rows))
        p.caption {
            @if !has_genes { "No marker lies in a known gene, so windows stand in for genes. " }
            "A gene's PPA is the probability that at least one of its markers is associated. "
            "genes.tsv has every gene, and the windows that group markers outside genes."
        }
    }
}

pub(super) fn covariates(view: View) -> Markup {
    let Some(posterior) = &view.findings.posterior else { return html! {} };
    let row =
        |parameter: &Parameter| [shortened(&parameter.name, 80), interval(parameter.estimate)];
    let codings = view.findings.choices.covariate_codings.iter().take(PARAMETERS);
    html! {
        details {
            summary { "Effects and codings" }
            (table(["Covariate", "Effect (interval)"], 1,
                posterior.coefficients.iter().take(PARAMETERS).map(row)))
            (table(["Annotation", "Coding"], 2,
                codings.map(|(name, coding)| [shortened(name, 80), coding.clone()])))
        }
        @if !posterior.class_probabilities.is_empty() {
            details {
                summary { "Prior probability of each class, in a gene of average level" }
                (table(["Class", "Probability (interval)"], 1,
                    posterior.class_probabilities.iter().take(PARAMETERS).map(row)))
            }
        }
    }
}
