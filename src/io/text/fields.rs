use std::ops::Range;

use memchr::memchr;

/// What separates a line's fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::io) enum Delimiter {
    Byte(u8),
    /// Any run of spaces and tabs, with which PLINK pads its columns.
    Blanks,
}

impl Delimiter {
    pub const TAB: Self = Self::Byte(b'\t');
    pub const SEMICOLON: Self = Self::Byte(b';');

    /// Every delimiter, in the order in which to try them.
    pub const ALL: [Self; 5] =
        [Self::TAB, Self::SEMICOLON, Self::Byte(b','), Self::Byte(b'|'), Self::Blanks];

    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Blanks => byte == b' ' || byte == b'\t',
        }
    }
}

/// One line's fields, trimmed and unquoted. Its buffers serve line after line.
#[derive(Debug, Default)]
pub(in crate::io) struct Fields {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Fields {
    pub fn new(line: &str, delimiter: Delimiter) -> Self {
        let mut fields = Self::default();
        fields.split(line, delimiter);
        fields
    }

    pub fn split(&mut self, line: &str, delimiter: Delimiter) {
        self.text.clear();
        self.spans.clear();
        if memchr(b'"', line.as_bytes()).is_some() {
            return self.split_quoted(line, delimiter);
        }
        self.text.push_str(line);
        let keep_empty = delimiter != Delimiter::Blanks;
        let mut start = 0;
        let mut end_field = |end: usize| {
            if keep_empty || end > start {
                self.spans.push(start..end);
            }
            start = end + 1;
        };
        let [one, other] = match delimiter {
            Delimiter::Byte(byte) => [byte; 2],
            Delimiter::Blanks => *b" \t",
        };
        // Fields are too short for memchr to pay, so eight bytes at a time are searched in a word.
        let (chunks, rest) = line.as_bytes().as_chunks::<8>();
        let last = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let words = chunks.iter().map(|&chunk| u64::from_le_bytes(chunk)).chain([last]);
        for (index, word) in words.enumerate() {
            let mut mask = bytes_equal(word, one) | bytes_equal(word, other);
            while mask != 0 {
                end_field(8 * index + mask.trailing_zeros() as usize / 8);
                mask &= mask - 1;
            }
        }
        end_field(line.len());
    }

    fn split_quoted(&mut self, line: &str, delimiter: Delimiter) {
        let mut rest = Some(line);
        while let Some(text) = rest {
            let start = self.text.len();
            let quoted = quoted_field(text, delimiter);
            let end = if let Some((inner, end)) = quoted {
                self.text.extend(inner.split_inclusive("\"\"").map(|part| match part {
                    _ if part.ends_with("\"\"") => &part[..part.len() - 1],
                    _ => part,
                }));
                end
            } else {
                let end = text.bytes().position(|b| delimiter.matches(b)).unwrap_or(text.len());
                self.text.push_str(&text[..end]);
                end
            };
            if end > 0 || delimiter != Delimiter::Blanks {
                self.spans.push(start..self.text.len());
            }
            rest = text.get(end + 1..);
        }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// A field, which is empty past the last.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let Some(span) = self.spans.get(index) else { return "" };
        let text = &self.text[span.clone()];
        match text.as_bytes() {
            [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
            _ => text.trim(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The number of fields, not counting empty ones at the end.
    pub fn filled(&self) -> usize {
        self.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The top bit of each of the word's bytes that equals `byte`.
fn bytes_equal(word: u64, byte: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let difference = word ^ u64::from_le_bytes([byte; 8]);
    !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
}

/// The inside of the quotes that enclose the first field, and the field's end.
/// A quote that does not enclose a whole field is ordinary text.
fn quoted_field(text: &str, delimiter: Delimiter) -> Option<(&str, usize)> {
    let padding = |c: char| c == ' ' && delimiter != Delimiter::Blanks;
    let inner = text.trim_start_matches(padding).strip_prefix('"')?;
    let mut close = inner.find('"')?;
    while inner[close + 1..].starts_with('"') {
        close += 2 + inner[close + 2..].find('"')?;
    }
    let after = inner[close + 1..].trim_start_matches(padding);
    let whole = after.bytes().next().is_none_or(|byte| delimiter.matches(byte));
    whole.then(|| (&inner[..close], text.len() - after.len()))
}
