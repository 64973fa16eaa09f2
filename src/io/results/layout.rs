//! Which column of a table plays which role.

use crate::io::column::Column::{self, *};
use crate::io::column::{NAMES, find_heading, key};
use crate::io::error::{ReadError, ReadErrorKind, Result, list, quote};
use crate::io::format::Format;
use crate::io::settings::Settings;
use crate::io::text::Table;

/// What a table measures at each marker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    LnBayesFactor,
    Counts,
    Genotypes,
    Effect,
}

/// The sets of columns that suffice for a marker's statistic, best first.
const STATISTICS: [(Measure, &[Column]); 10] = [
    (Measure::LnBayesFactor, &[LnBayesFactor]),
    (Measure::Counts, &[CaseCount, CaseTotal, ControlCount, ControlTotal]),
    (Measure::Genotypes, &[CaseGenotypes, ControlGenotypes]),
    (Measure::Effect, &[P]),
    (Measure::Effect, &[Log10P]),
    (Measure::Effect, &[Z]),
    (Measure::Effect, &[Score, ScoreVariance]),
    (Measure::Effect, &[Beta, StandardError]),
    (Measure::Effect, &[OddsRatio, StandardError]),
    (Measure::Effect, &[ChiSquare]),
];

pub(super) struct Layout {
    pub format: Format,
    pub measure: Measure,
    places: [Option<usize>; NAMES.len()],
    /// Every id column, best first: a marker without an rsID may have another id.
    pub ids: Vec<usize>,
}

impl Layout {
    pub fn new(table: &Table, settings: &Settings) -> Result<Self> {
        let keys: Vec<_> = table.headings.iter().map(|heading| key(heading)).collect();
        let format = Format::of_table(&keys);
        let mut places = [None; NAMES.len()];
        for (&role, name) in &settings.columns {
            let absent = || lacks(table, &format!("no column is named {}", quote(name)));
            places[role as usize] = Some(find_heading(&table.headings, name).ok_or_else(absent)?);
        }
        let named = places;
        let recognised = |role: Column| {
            let keys = &keys;
            let found = role.keys(format).filter_map(|known| keys.iter().position(|k| k == known));
            found.filter(|&place| !named.contains(&Some(place)))
        };
        for (role, ..) in NAMES {
            places[role as usize] = named[role as usize].or_else(|| recognised(role).next());
        }
        let ids = named[Id as usize].map_or_else(|| recognised(Id).collect(), |place| vec![place]);
        let mut layout = Self { format, measure: Measure::Effect, places, ids };
        layout.choose_statistic(table, settings)?;
        layout.check(table, settings)?;
        Ok(layout)
    }

    pub fn place(&self, role: Column) -> Option<usize> {
        self.places[role as usize]
    }

    pub fn has(&self, role: Column) -> bool {
        self.place(role).is_some()
    }

    /// A statistic that the caller named displaces any better one that was only recognised.
    fn choose_statistic(&mut self, table: &Table, settings: &Settings) -> Result<()> {
        let named = |role: &Column| settings.columns.contains_key(role);
        let chosen = (STATISTICS.iter().position(|(_, roles)| roles.iter().all(named)))
            .or_else(|| STATISTICS.iter().position(|(_, set)| set.iter().all(|&r| self.has(r))));
        let Some(chosen) = chosen else {
            let cause = "no statistic was recognised: name the columns for p, z, beta and se, \
                         ln_bf, or case_count, case_total, control_count and control_total";
            return Err(lacks(table, cause));
        };
        self.measure = STATISTICS[chosen].0;
        for (rank, (measure, roles)) in STATISTICS.into_iter().enumerate() {
            for &role in roles {
                // A lone estimate still gives the sign.
                let signs = roles.contains(&StandardError);
                let displaced = rank < chosen && !named(&role) && !signs;
                if displaced || measure != self.measure && !signs {
                    self.places[role as usize] = None;
                }
            }
        }
        if named(&OddsRatio) && !named(&Beta) {
            self.places[Beta as usize] = None;
        }
        Ok(())
    }

    fn check(&mut self, table: &Table, settings: &Settings) -> Result<()> {
        let placed = self.has(Chromosome) && self.has(Position);
        if !self.has(Id) && !placed {
            return Err(lacks(table, "name the column for id, or those for chr and pos"));
        }
        let filters = [
            (Frequency, settings.min_allele_frequency, "minor allele frequency"),
            (MissingRate, settings.min_call_rate, "call rate"),
        ];
        for (role, least, filter) in filters {
            if least == 0.0 {
                self.places[role as usize] = None;
            } else if !self.has(role) {
                return Err(lacks(
                    table,
                    &format!("to filter on {filter}, name the column for {role}"),
                ));
            }
        }
        if let Some(place) = self.place(Test)
            && settings.covariates.iter().any(|c| find_heading(&table.headings, c) == Some(place))
        {
            self.places[Test as usize] = None;
        }
        self.places.iter().flatten().try_for_each(|&place| table.require_unique(place).map(drop))
    }
}

fn lacks(table: &Table, cause: &str) -> ReadError {
    let cause = format!("{cause}; the columns are {}", list(&table.headings));
    table.error(ReadErrorKind::Columns.because(cause))
}
