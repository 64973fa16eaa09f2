//! The PPAs and the Bayes factors along the genome.

use std::f64::consts::LOG10_E;

use plotters::style::RGBColor;
use rayon::prelude::*;

use super::axis::Axis;
use super::dots::Dots;
use super::genome::Genome;
use super::plot::{Drawn, FULL_WIDTH, Frame, VERMILION};
use super::{Figure, labels};
use crate::analysis::MarkerResult;
use crate::report::number::rounded;
use crate::report::text::shortened;
use crate::report::view::{Group, View};

/// The two shades of chromosomes, then selected markers.
const LAYERS: [(RGBColor, u32); 3] =
    [(RGBColor(0x3f, 0x5f, 0x86), 4), (RGBColor(0xa3, 0xb8, 0xd0), 4), (VERMILION, 5)];
/// The most loci that are named.
const NAMED_LOCI: usize = 12;
/// The genes that are named when no marker is selected.
const NAMED_GENES: usize = 3;
/// The lowest log₁₀ Bayes factor shown.
const FLOOR: f64 = -2.0;

pub(super) fn draw(view: View, groups: &[Group]) -> Drawn<[Figure; 2]> {
    let (genome, named) = (Genome::new(view), names(view, groups));
    let plot = |axis: Axis, height: fn(&MarkerResult) -> f64| {
        let frame = Frame::new((FULL_WIDTH, 660), genome.axis.clone(), axis);
        let frame = Frame { top: labels::HEIGHT, left: frame.left.max(170), ..frame };
        let dots = Dots::new(&frame);
        view.findings.markers.par_iter().for_each(|marker| {
            let (x, shade) = genome.place(marker.index);
            dots.add(x, height(marker), if view.is_selected(marker) { 2 } else { shade });
        });
        frame.draw(|plot| {
            let point = |lead: &MarkerResult| frame.point(genome.place(lead.index).0, height(lead));
            let labels = named.iter().map(|(lead, name)| (point(lead), name.as_str()));
            labels::draw(plot, labels, || dots.draw(plot, &LAYERS))
        })
    };

    let ln_bf = view.findings.markers.par_iter().map(|marker| marker.ln_bf);
    let largest = LOG10_E * ln_bf.reduce(|| 0.0, f64::max);
    let mut evidence = Axis::of_evidence("log₁₀ Bayes factor", FLOOR, largest.max(4.0));
    if view.findings.markers.iter().any(|marker| LOG10_E * marker.ln_bf < FLOOR) {
        evidence.ticks.retain(|tick| tick.0 > FLOOR);
        evidence.ticks.push((FLOOR, format!("≤ {}", rounded(FLOOR, 1))));
    }
    let about_ppa = format!(
        "Posterior probability of association (PPA), through a marker's own effect or its LD with \
         another. {}",
        if view.findings.loci.is_empty() {
            "No marker is selected; the top genes are named.".into()
        } else {
            format!(
                "Orange markers are selected at a false discovery rate of {}. The top loci are \
                 named by their best gene near the lead marker, or else by that marker.",
                rounded(view.findings.choices.settings.fdr, 6)
            )
        }
    );
    let about_evidence =
        format!("Each marker's own evidence, before the prior is applied.{}", evidence.caveat());
    Ok([
        Figure { svg: plot(Axis::linear("PPA", 0.0, 1.0, 6), |at| at.ppa)?, caption: about_ppa },
        Figure { svg: plot(evidence, |at| LOG10_E * at.ln_bf)?, caption: about_evidence },
    ])
}

/// The markers to name, strongest first.
fn names<'a>(view: View<'a>, groups: &[Group<'a>]) -> Vec<(&'a MarkerResult, String)> {
    let name = |lead: &'a MarkerResult, gene: Option<&str>| {
        (lead, shortened(gene.unwrap_or(&view.id(lead.index)), 20))
    };
    if view.findings.loci.is_empty() {
        let leads = groups.iter().take(NAMED_GENES).map(|group| group.lead);
        return leads.map(|lead| name(lead, view.gene(lead.index))).collect();
    }
    let loci = view.findings.loci.iter().take(NAMED_LOCI);
    loci.map(|locus| name(&locus.lead, view.locus_gene(locus))).collect()
}
