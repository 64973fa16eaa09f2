//! `report.html`. Every list and every text is cut to a fixed length, which bounds its size.

mod tables;

use std::io;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::digest;
use super::figures::{self, Figure};
use super::summary::Record;
use super::text::shortened;
use super::view::{Group, View};

/// The most notes, and the most warnings.
const SENTENCES: usize = 50;
/// The most characters of each.
const SENTENCE: usize = 1000;

pub(super) fn page(view: View, record: &Record, groups: &[Group]) -> io::Result<String> {
    let figures = figures::draw(view, groups).map_err(io::Error::other)?;
    let title = shortened(record.title.as_deref().unwrap_or("Bayesian association analysis"), 120);
    let notes: Vec<_> = record.reading.iter().chain(&record.notes).take(SENTENCES).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (title) }
                @for warning in digest::warnings(view, record).iter().take(SENTENCES) {
                    p.warning { (shortened(warning, SENTENCE)) }
                }
                dl {
                    @for (name, fact) in digest::facts(view) {
                        dt { (name) } dd { (shortened(&fact, SENTENCE)) }
                    }
                }
                h2 { "Associations" }
                (show(&figures.manhattan))
                h2 { "Top loci" }
                (tables::loci(view))
                h2 { "Top genes" }
                (tables::genes(view, groups))
                @if !figures.model.is_empty() {
                    h2 { "Inflation and effect sizes" }
                    .pair { (show(&figures.model)) }
                }
                @if let Some(figure) = &figures.covariates {
                    h2 { "Covariates" }
                    (show([figure]))
                    (tables::covariates(view))
                }
                @if !figures.traces.is_empty() {
                    h2 { "Traces" }
                    .traces { (show(&figures.traces)) }
                    p.caption {
                        "Draws after warm-up, with a colour for each chain, up to six. Of many "
                        "covariates, those that mix worst are shown. ESS is the effective sample size."
                    }
                }
                @if !notes.is_empty() {
                    h2 { "Notes" }
                    ul { @for note in notes { li { (shortened(note, SENTENCE)) } } }
                }
                footer {
                    "bayes-gwas " (env!("CARGO_PKG_VERSION")) ". "
                    "summary.json has every setting, fitted value and note."
                }
            }
        }
    };
    Ok(page.into_string())
}

fn show<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Markup {
    html! {
        @for Figure { svg, caption } in figures {
            // The plotting crate has escaped the text inside the SVG.
            figure { (PreEscaped(svg)) figcaption { (caption) } }
        }
    }
}
