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
        // A mask of the delimiters in 16 bytes vectorises, and spares a branch on each byte.
        let (chunks, rest) = line.as_bytes().as_chunks::<16>();
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
            let mut mask = u128::from_le_bytes(chunk.map(|b| u8::from((b == one) | (b == other))));
            while mask != 0 {
                end_field(16 * index + mask.trailing_zeros() as usize / 8);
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
