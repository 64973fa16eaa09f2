//! Gathers rows of results into a study, whatever file they come from.

use super::layout::Measure;
use super::strength::{self, Strength};
use crate::data::{Counts, GenotypeCounts, Labels, Statistics, Study};
use crate::io::column::Column::{self, *};
use crate::io::error::{Fault, ReadErrorKind};
use crate::io::format::Format;
use crate::io::markers::{Markers, Site};
use crate::io::settings::Settings;
use crate::io::summary::ReadSummary;
use crate::io::text::value::{Notation, present};

pub(super) const FAILED: &str = "test failed";

pub(super) struct Rows<'a> {
    pub markers: Markers,
    settings: &'a Settings,
    format: Format,
    notation: Notation,
    statistics: Statistics,
    strength: Strength,
    // Each of these is `None` if the file lacks the column.
    estimates: Option<Vec<Option<f64>>>,
    /// 0 where missing.
    sample_sizes: Option<Vec<f64>>,
    genes: Option<Labels>,
    ld_weights: Option<Vec<f64>>,
}

impl<'a> Rows<'a> {
    pub fn new(
        settings: &'a Settings,
        format: Format,
        measure: Measure,
        notation: Notation,
        has: impl Fn(Column) -> bool,
    ) -> Self {
        let statistics = match measure {
            Measure::LnBayesFactor => Statistics::LnBayesFactors(Vec::new()),
            Measure::Counts => Statistics::Counts(Vec::new()),
            Measure::Genotypes => Statistics::GenotypeCounts(Vec::new()),
            Measure::Effect => Statistics::Effects(Vec::new()),
        };
        // A p-value that had to be named may be for another trait than the other statistics.
        let needs_p = [P, Log10P].into_iter().any(|role| {
            settings.columns.contains_key(&role)
                || has(role) && matches!(format, Format::Regenie | Format::Saige)
        });
        Self {
            markers: Markers::default(),
            settings,
            format,
            notation,
            statistics,
            strength: Strength::new(needs_p),
            estimates: (has(Beta) || has(OddsRatio)).then(Vec::new),
            sample_sizes: (has(SampleSize) || has(Cases) && has(Controls)).then(Vec::new),
            genes: has(Gene).then(Labels::default),
            ld_weights: has(LdWeight).then(Vec::new),
        }
    }

    /// Adds a marker, or counts the row as skipped and returns `false`.
    /// `cell` gives the text for each role, empty if the file has none.
    pub fn push<'r>(
        &mut self,
        site: Site<'_>,
        cell: impl Fn(Column) -> &'r str + Copy,
    ) -> Result<bool, Fault> {
        let notation = self.notation;
        let frequency = notation.share(Frequency, cell(Frequency))?;
        let call_rate = notation.share(MissingRate, cell(MissingRate))?.map(|rate| 1.0 - rate);
        if let Some(reason) = self.settings.rejects(frequency, call_rate) {
            self.markers.skip(reason);
            return Ok(false);
        }
        let estimate = strength::estimate(notation, cell)?;
        let pushed = match &mut self.statistics {
            Statistics::Effects(all) => {
                self.strength.effect(notation, cell, estimate)?.map(|effect| all.push(effect))
            }
            Statistics::Counts(all) => counts(notation, cell)?.map(|counts| all.push(counts)),
            Statistics::GenotypeCounts(all) => genotypes(cell)?.map(|counts| all.push(counts)),
            Statistics::LnBayesFactors(all) => {
                let ln_bf = notation.number(LnBayesFactor, cell(LnBayesFactor))?;
                ln_bf.map(|x| crate::error::finite("ln_bf", x)).transpose()?.map(|x| all.push(x))
            }
        };
        if pushed.is_none() {
            self.markers.skip("missing statistic");
            return Ok(false);
        }
        self.markers.push(site);
        if let Some(estimates) = &mut self.estimates {
            estimates.push(estimate.filter(|estimate| estimate.is_finite()));
        }
        if let Some(sizes) = &mut self.sample_sizes {
            sizes.push(sample_size(notation, cell)?.unwrap_or(0.0));
        }
        if let Some(genes) = &mut self.genes {
            genes.push(present(cell(Gene)).filter(|&gene| gene != "-"));
        }
        if let Some(weights) = &mut self.ld_weights {
            let weight = notation.number(LdWeight, cell(LdWeight))?;
            let weight = weight.map(|weight| crate::error::weight("ld_weight", weight));
            weights.push(weight.transpose()?.unwrap_or(0.0));
        }
        Ok(true)
    }

    pub fn finish(self, summary: &mut ReadSummary) -> Result<Study, Fault> {
        summary.format = self.format;
        self.strength.report(summary);
        if let Statistics::Counts(tables) = &self.statistics {
            require_groups(tables.iter().copied())?;
        } else if let Statistics::GenotypeCounts(tables) = &self.statistics {
            require_groups(tables.iter().map(|table| table.coded(Default::default())))?;
        }
        let mut study = self.markers.into_study(self.statistics, self.format)?;
        if let Some(estimates) = self.estimates.filter(|all| all.iter().any(Option::is_some)) {
            study = study.with_reported_effects(estimates)?;
        }
        if let Some(sizes) = self.sample_sizes.and_then(|all| filled(all, "sample size", summary)) {
            study = study.with_sample_sizes(sizes)?;
        }
        if let Some(weights) = self.ld_weights.and_then(|all| filled(all, "LD weight", summary)) {
            study = study.with_ld_weights(weights)?;
        }
        if let Some(genes) = self.genes.filter(|genes| !genes.levels().is_empty()) {
            study = study.with_genes(genes)?;
        }
        Ok(study)
    }
}

fn counts<'r>(
    notation: Notation,
    cell: impl Fn(Column) -> &'r str,
) -> Result<Option<Counts>, Fault> {
    let read = |role| notation.whole(role, cell(role));
    match (read(CaseCount)?, read(CaseTotal)?, read(ControlCount)?, read(ControlTotal)?) {
        (Some(a), Some(b), Some(c), Some(d)) => Ok(Some(Counts::new(a, b, c, d)?)),
        _ => Ok(None),
    }
}

fn genotypes<'r>(cell: impl Fn(Column) -> &'r str) -> Result<Option<GenotypeCounts>, Fault> {
    let read = |role| {
        let Some(text) = present(cell(role)) else { return Ok(None) };
        let mut counts = text.split('/').map(|count| count.parse::<u32>().ok());
        match std::array::from_fn(|_| counts.next()) {
            [Some(Some(two)), Some(Some(one)), Some(Some(none)), None] => {
                Ok(Some([none, one, two]))
            }
            _ => Err(Fault::value(role, text, "three counts, as in 9/193/703")),
        }
    };
    let groups = read(CaseGenotypes)?.zip(read(ControlGenotypes)?);
    Ok(groups.map(|(cases, controls)| GenotypeCounts::new(cases, controls)).transpose()?)
}

fn sample_size<'r>(
    notation: Notation,
    cell: impl Fn(Column) -> &'r str,
) -> Result<Option<f64>, Fault> {
    let read = |role| notation.amount(role, cell(role));
    let size = match read(SampleSize)? {
        None => read(Cases)?.zip(read(Controls)?).map(|(cases, controls)| cases + controls),
        size => size,
    };
    Ok(size.filter(|size| size.is_finite() && *size > 0.0))
}

fn require_groups(tables: impl ExactSizeIterator<Item = Counts> + Clone) -> Result<(), Fault> {
    let groups =
        [("cases", Counts::case_total as fn(&_) -> _), ("controls", Counts::control_total)];
    for (group, total) in groups {
        if tables.len() > 0 && tables.clone().all(|table| total(&table) == 0) {
            let cause = format!("the study has no {group}");
            return Err(ReadErrorKind::Phenotype.because(cause));
        }
    }
    Ok(())
}

/// The column with its median in place of each 0, or `None` if most of it is missing.
fn filled(mut values: Vec<f64>, name: &str, summary: &mut ReadSummary) -> Option<Vec<f64>> {
    let missing = values.iter().filter(|&&value| value == 0.0).count();
    if 2 * missing > values.len() {
        summary.notes.push(format!("Most markers have no {name}, so none is used."));
        return None;
    }
    if missing > 0 {
        let middle = missing + (values.len() - missing) / 2;
        let median = *values.clone().select_nth_unstable_by(middle, f64::total_cmp).1;
        values.iter_mut().filter(|value| **value == 0.0).for_each(|value| *value = median);
        summary.note_count(&format!("Markers given the median {name} for want of one"), missing);
    }
    Some(values)
}
