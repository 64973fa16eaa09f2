/// A string for each marker, such as its id, held in one buffer.
///
/// ```
/// use bayes_gwas::data::Texts;
///
/// let ids: Texts = ["rs2075650", "rs906283"].into_iter().collect();
/// assert_eq!(ids.get(1), Some("rs906283"));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Texts {
    buffer: String,
    ends: Vec<usize>,
}

impl Texts {
    /// Adds the next marker's string.
    pub fn push(&mut self, text: &str) {
        self.buffer.push_str(text);
        self.ends.push(self.buffer.len());
    }

    /// Adds the next marker's string, without allocating it first.
    #[cfg(feature = "io")]
    pub(crate) fn push_formatted(&mut self, text: std::fmt::Arguments<'_>) {
        std::fmt::write(&mut self.buffer, text).expect("writing to a string cannot fail");
        self.ends.push(self.buffer.len());
    }

    /// The number of markers.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no markers.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// A marker's string, or `None` past the end.
    pub fn get(&self, marker: usize) -> Option<&str> {
        let end = *self.ends.get(marker)?;
        let start = marker.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Some(&self.buffer[start..end])
    }

    /// Every marker's string, in order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|marker| self.get(marker))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        let mut column = Self::default();
        texts.into_iter().for_each(|text| column.push(text.as_ref()));
        column
    }
}
