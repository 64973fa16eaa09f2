//! `markers.tsv`, `genes.tsv` and `loci.tsv`.

use std::io::{self, Write};

use super::tsv::{self, Row};
use super::view::{Group, Span, View};
use crate::analysis::MarkerResult;

// Significant digits. The PPAs of strong hits all round to 1, so their Bayes factors rank them.
const LN_BF: i32 = 10;
const PROBABILITY: i32 = 8;
const OTHER: i32 = 6;

pub(super) fn markers(view: View, out: &mut (impl Write + Send)) -> io::Result<()> {
    let header = "id chr pos gene ln_bf prior ppa q_value allele effect ld_weight proxy";
    tsv::write(out, header, view.findings.markers.len(), |row, place| {
        let marker = &view.findings.markers[place];
        let (chromosome, base_pair) = view.place(marker.index).unzip();
        let group = view.findings.genes[marker.gene].name.as_str();
        row.text(&*view.id(marker.index))
            .text(chromosome)
            .integer(base_pair)
            .text(view.group_kind(marker.index).map(|_| group))
            .number(marker.ln_bf, LN_BF)
            .number(marker.prior, PROBABILITY)
            .number(marker.ppa, PROBABILITY)
            .number(marker.q_value, PROBABILITY)
            .text(view.allele(marker.index))
            .number(view.effect(marker.index), OTHER)
            .number(marker.weight, OTHER)
            .text(marker.proxy.map(|proxy| view.id(proxy as usize)).as_deref());
    })
}

pub(super) fn genes(view: View, groups: &[Group], out: &mut (impl Write + Send)) -> io::Result<()> {
    let header = "gene kind chr start end markers selected ppa prior prior_lower prior_upper \
        lead_id lead_pos lead_ln_bf lead_ppa lead_q_value";
    tsv::write(out, header, groups.len(), |row, rank| {
        let Group { summary, lead, selected, .. } = groups[rank];
        row.text(summary.name.as_str()).text(view.group_kind(lead.index).unwrap_or("unplaced"));
        push_span(row, view.group_span(&groups[rank]));
        row.integer(Some(summary.markers))
            .integer(Some(selected))
            .number(summary.holds_association, PROBABILITY)
            .number(summary.probability.mean, OTHER)
            .number(summary.probability.lower, OTHER)
            .number(summary.probability.upper, OTHER);
        push_lead(row, view, lead);
    })
}

pub(super) fn loci(view: View, out: &mut (impl Write + Send)) -> io::Result<()> {
    let header = "locus chr start end markers lead_id lead_pos lead_ln_bf lead_ppa lead_q_value genes locus_q_value";
    tsv::write(out, header, view.findings.loci.len(), |row, rank| {
        let locus = &view.findings.loci[rank];
        row.integer(Some(rank + 1));
        push_span(row, view.locus_span(locus));
        row.integer(Some(locus.markers.len()));
        push_lead(row, view, &locus.lead);
        row.text(view.locus_genes(locus).join(",").as_str()).number(locus.q_value, PROBABILITY);
    })
}

fn push_span(row: &mut Row, span: Option<Span>) {
    row.text(span.map(|span| span.0))
        .integer(span.map(|span| span.1))
        .integer(span.map(|span| span.2));
}

fn push_lead(row: &mut Row, view: View, lead: &MarkerResult) {
    row.text(&*view.id(lead.index))
        .integer(view.position(lead.index).map(|at| at.base_pair))
        .number(lead.ln_bf, LN_BF)
        .number(lead.ppa, PROBABILITY)
        .number(lead.q_value, PROBABILITY);
}
