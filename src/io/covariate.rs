//! A column of text on its way to being an annotation: numbers if all are, and classes otherwise.

use super::error::{Fault, ReadErrorKind, quote};
use super::text::value::{Notation, present};
use crate::data::{Annotation, Labels};

const MAX_LEVELS: usize = 256;

/// Among words, more numbers than this, or any fraction, mark a numeric column with a slip in it.
const MAX_NUMBERED_CLASSES: usize = 20;

pub(super) struct Covariate {
    pub name: String,
    /// The column's place in its table.
    pub place: usize,
    notation: Notation,
    /// Classes until there are too many, since text is quicker to match than to parse.
    values: Annotation,
}

impl Covariate {
    pub fn new(name: &str, place: usize, notation: Notation) -> Self {
        let values = Annotation::Categories(Labels::default());
        Self { name: name.into(), place, notation, values }
    }

    pub fn push(&mut self, text: &str) -> Result<(), Fault> {
        match &mut self.values {
            Annotation::Numbers(values) => values.push(finite(self.notation, &self.name, text)?),
            Annotation::Categories(labels) => {
                labels.push(present(text));
                if labels.levels().len() > MAX_LEVELS {
                    self.settle()?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(String, Annotation), Fault> {
        self.settle()?;
        Ok((self.name, self.values))
    }

    fn settle(&mut self) -> Result<(), Fault> {
        let Annotation::Categories(labels) = &self.values else { return Ok(()) };
        let levels = labels.levels().iter();
        let parsed: Vec<_> = levels.map(|text| finite(self.notation, &self.name, text)).collect();
        let numbers: Vec<f64> = parsed.iter().flatten().flatten().copied().collect();
        let numeric =
            numbers.len() > MAX_NUMBERED_CLASSES || numbers.iter().any(|x| x.fract() != 0.0);
        if numeric || parsed.iter().all(Result::is_ok) {
            let parsed = parsed.into_iter().collect::<Result<Vec<_>, _>>()?;
            let values = (0..labels.len()).map(|row| parsed[labels.level_of(row)?]);
            self.values = Annotation::Numbers(values.collect());
        } else if parsed.len() > MAX_LEVELS {
            let name = quote(&self.name);
            return Err(ReadErrorKind::Limit.because(format!(
                "covariate {name} has more than the limit of {MAX_LEVELS} levels"
            )));
        }
        Ok(())
    }
}

fn finite(notation: Notation, name: &str, text: &str) -> Result<Option<f64>, Fault> {
    match notation.number(format_args!("covariate {name:?}"), text)? {
        Some(value) if value.is_infinite() => Err(Fault::value(name, text, "finite")),
        value => Ok(value),
    }
}

/// Whether no marker has a value.
pub(super) fn is_blank(annotation: &Annotation) -> bool {
    match annotation {
        Annotation::Categories(labels) => labels.levels().is_empty(),
        Annotation::Numbers(values) => values.iter().all(Option::is_none),
    }
}
