use std::collections::HashMap;
use std::fmt::{Display, Write};

const MISSING: u32 = u32::MAX;

/// So few levels are quicker to search than to hash.
const FEW_LEVELS: usize = 8;

/// A label for each marker, such as its gene or class. Each distinct label is stored once.
///
/// Labels are any strings or numbers, in any order. Levels are numbered as they first appear.
///
/// ```
/// use bayes_gwas::Labels;
///
/// let genes = Labels::new(["APOE", "PML", "APOE"]);
/// assert_eq!(genes.levels(), ["APOE", "PML"]);
/// assert_eq!(genes.get(2), Some("APOE"));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labels {
    codes: Vec<u32>,
    levels: Vec<String>,
    code_of_level: HashMap<String, u32>,
}

impl Labels {
    /// One label a marker.
    pub fn new(labels: impl IntoIterator<Item: Display>) -> Self {
        Self::with_missing(labels.into_iter().map(Some))
    }

    /// One label a marker, where some have none.
    pub fn with_missing<T: Display>(labels: impl IntoIterator<Item = Option<T>>) -> Self {
        let (mut column, mut text) = (Self::default(), String::new());
        for label in labels {
            text.clear();
            let written = label.and_then(|label| write!(text, "{label}").ok());
            column.push(written.map(|()| text.as_str()));
        }
        column
    }

    /// Adds the next marker's label.
    pub fn push(&mut self, label: Option<&str>) {
        let code = label.map_or(MISSING, |label| self.intern(label));
        self.codes.push(code);
    }

    fn intern(&mut self, label: &str) -> u32 {
        // Neighbours usually share a label, which saves hashing it.
        if let Some(&last) = self.codes.last()
            && self.levels.get(last as usize).is_some_and(|level| level == label)
        {
            return last;
        }
        let known = if self.levels.len() <= FEW_LEVELS {
            self.levels.iter().position(|level| level == label).map(|code| code as u32)
        } else {
            self.code_of_level.get(label).copied()
        };
        known.unwrap_or_else(|| {
            let code = self.levels.len() as u32;
            self.levels.push(label.into());
            self.code_of_level.insert(label.into(), code);
            code
        })
    }

    /// The number of markers.
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Whether there are no markers.
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    /// The distinct labels, in order of first appearance.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// The place of a marker's label in [`levels`](Self::levels), if it has one.
    pub fn level_of(&self, marker: usize) -> Option<usize> {
        self.codes.get(marker).filter(|&&code| code != MISSING).map(|&code| code as usize)
    }

    /// A marker's label, if it has one.
    pub fn get(&self, marker: usize) -> Option<&str> {
        self.level_of(marker).map(|level| self.levels[level].as_str())
    }

    /// Labels from each marker's place in `names`, hashing each name only once.
    pub(crate) fn from_indices<S: AsRef<str>>(
        indices: impl IntoIterator<Item = Option<usize>>,
        names: &[S],
    ) -> Self {
        let mut column = Self::default();
        let mut code_of_name = vec![None; names.len()];
        for index in indices {
            let code = index.map_or(MISSING, |index| {
                *code_of_name[index].get_or_insert_with(|| column.intern(names[index].as_ref()))
            });
            column.codes.push(code);
        }
        column
    }
}
