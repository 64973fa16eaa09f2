//! A column of text on its way to being an annotation: numbers if all are, and classes otherwise.

use super::error::{Fault, ReadError, ReadErrorKind, Result, quote};
use super::text::Table;
use super::text::value::present;
use crate::data::{Annotation, Labels};

const MAX_LEVELS: usize = 256;

/// Among words, more numbers than this, or any fraction, mark a numeric column with a slip in it.
const MAX_NUMBERED_CLASSES: usize = 20;

pub(super) struct Covariate {
    name: String,
    /// The column's place in its table.
    pub place: usize,
    /// Classes until there are too many, since text is quicker to match than to parse.
    values: Annotation,
    /// Each class as a number.
    numbers: Vec<Option<f64>>,
    /// Why the column is not one of numbers.
    first_word: Option<ReadError>,
}

impl Covariate {
    pub fn new(name: String, place: usize, table: &Table) -> Result<Self> {
        let (place, values) =
            (table.require_unique(place)?, Annotation::Categories(Labels::default()));
        Ok(Self { name, place, values, numbers: Vec::new(), first_word: None })
    }

    /// Adds the value in the table's current row.
    pub fn push(&mut self, table: &Table) -> Result<()> {
        let text = table.row.get(self.place);
        if let Annotation::Categories(labels) = &mut self.values {
            labels.push(present(text));
            if labels.levels().len() == self.numbers.len() {
                return Ok(());
            }
        }
        let name = format_args!("covariate {:?}", self.name);
        let number = table.notation().number(name, text).map_err(|fault| table.error(fault));
        if matches!(number, Ok(Some(value)) if value.is_infinite()) {
            return Err(table.error(Fault::value(name, text, "finite")));
        }
        if let Annotation::Numbers(values) = &mut self.values {
            values.push(number?);
            return Ok(());
        }
        self.numbers.push(number.unwrap_or_else(|error| {
            self.first_word.get_or_insert(error);
            None
        }));
        if self.numbers.len() > MAX_LEVELS && !self.turn_into_numbers()? {
            let name = quote(&self.name);
            let cause = format!("covariate {name} has more than the limit of {MAX_LEVELS} levels");
            return Err(table.error(ReadErrorKind::Limit.because(cause)));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(String, Annotation)> {
        self.turn_into_numbers()?;
        Ok((self.name, self.values))
    }

    /// Returns `false` if the column is one of classes.
    fn turn_into_numbers(&mut self) -> Result<bool> {
        let Annotation::Categories(labels) = &self.values else { return Ok(true) };
        if let Some(error) = &self.first_word {
            let mut numbers = self.numbers.iter().flatten();
            let slip =
                numbers.clone().count() > MAX_NUMBERED_CLASSES || numbers.any(|x| x.fract() != 0.0);
            return if slip { Err(error.clone()) } else { Ok(false) };
        }
        let values = (0..labels.len()).map(|row| self.numbers[labels.level_of(row)?]);
        self.values = Annotation::Numbers(values.collect());
        Ok(true)
    }
}

/// Whether no marker has a value.
pub(super) fn is_blank(annotation: &Annotation) -> bool {
    match annotation {
        Annotation::Categories(labels) => labels.levels().is_empty(),
        Annotation::Numbers(values) => values.iter().all(Option::is_none),
    }
}
