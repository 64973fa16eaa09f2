use std::cmp::Reverse;

use super::value::Notation;
use super::{Delimiter, Fields, Lines};
use crate::io::column::key;
use crate::io::error::{Fault, ReadError, ReadErrorKind, Result, quote};

/// How many lines, comments aside, are searched for the header.
const MAX_TITLE: usize = 100;

/// A table's header line.
#[derive(Debug)]
pub(in crate::io) struct Header {
    /// The number of lines above it.
    above: usize,
    delimiter: Delimiter,
    headings: Vec<String>,
}

impl Header {
    /// Finds the line with the most headings whose keys are `known`, and at least `least` of them.
    pub fn find(lines: &Lines, least: usize, known: impl Fn(&str) -> bool) -> Option<Self> {
        let mut best: Option<(_, Self)> = None;
        let candidates = lines.preview().enumerate().filter(|(_, line)| !line.starts_with("##"));
        for (above, line) in candidates.take(MAX_TITLE) {
            if let Some((_, header)) = &best
                && header.fits_data(line)
            {
                break;
            }
            let found = Delimiter::ALL.into_iter().find_map(|delimiter| {
                // "# id z" has two headings.
                let fields = Fields::new(line.strip_prefix("# ").unwrap_or(line), delimiter);
                let count = fields.iter().filter(|field| known(&key(field))).count();
                let numbers = fields.iter().filter(|field| field.parse::<f64>().is_ok()).count();
                let wordy = fields.filled() > 1 && 2 * numbers < fields.filled();
                (count >= least && wordy).then_some((count, delimiter, fields))
            });
            let Some((count, delimiter, fields)) = found else { continue };
            // Words of a title can look like headings, but it has other words too.
            let rank = (count, delimiter != Delimiter::Blanks, Reverse(fields.filled()));
            if best.as_ref().is_none_or(|(best, _)| rank > *best) {
                let headings = fields.iter().take(fields.filled()).map(String::from).collect();
                best = Some((rank, Self { above, delimiter, headings }));
            }
        }
        best.map(|(_, header)| header)
    }

    /// Whether the line could as well be a row or a track line that happens to hold a known word.
    pub fn may_be_data(&self) -> bool {
        self.headings[0] == "track" || self.headings[1].parse::<u32>().is_ok()
    }

    fn fits_data(&self, line: &str) -> bool {
        let fields = Fields::new(line, self.delimiter);
        fields.len() >= self.headings.len() && fields.iter().any(|f| f.parse::<f64>().is_ok())
    }

    /// The error for a file in which no header was found.
    pub fn not_found(lines: &Lines, needed: &str) -> ReadError {
        let first = lines.preview().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let cause = format!("no header names {needed}; the file starts with {}", quote(first));
        ReadErrorKind::Columns.because(cause).in_file(lines.path())
    }
}

/// The rows of a delimited file, without blank rows, comments and repeats of the header.
pub(in crate::io) struct Table {
    pub lines: Lines,
    pub row: Fields,
    /// Empty if the file has no header.
    pub headings: Vec<String>,
    delimiter: Delimiter,
}

impl Table {
    pub fn with_header(mut lines: Lines, header: Header) -> Result<Self> {
        lines.skip(header.above + 1)?;
        let Header { mut delimiter, headings, .. } = header;
        // Some tools put tabs in the header and spaces in the rows.
        let first = lines.preview().find(|line| !line.trim().is_empty());
        if delimiter == Delimiter::TAB
            && first.is_some_and(|line| {
                !line.contains('\t') && Fields::new(line, Delimiter::Blanks).len() == headings.len()
            })
        {
            delimiter = Delimiter::Blanks;
        }
        Ok(Self { headings, ..Self::without_header(lines, delimiter) })
    }

    pub fn without_header(lines: Lines, delimiter: Delimiter) -> Self {
        Self { lines, row: Fields::default(), headings: Vec::new(), delimiter }
    }

    /// A table without a header, from the first line that some delimiter splits into `data`.
    pub fn from_first_row(
        mut lines: Lines,
        data: impl Fn(&Fields) -> bool,
        needed: &str,
    ) -> Result<Self> {
        let rows = lines.preview().enumerate().filter(|(_, line)| !line.starts_with('#'));
        let found = rows.take(MAX_TITLE).find_map(|(above, line)| {
            let delimiter = Delimiter::ALL.into_iter().find(|&d| data(&Fields::new(line, d)));
            Some((above, delimiter?))
        });
        let Some((above, delimiter)) = found else {
            let first = quote(lines.preview().next().unwrap_or_default());
            let cause = format!("no row holds {needed}; the file starts with {first}");
            return Err(ReadErrorKind::Columns.because(cause).in_file(lines.path()));
        };
        lines.skip(above)?;
        Ok(Self::without_header(lines, delimiter))
    }

    pub fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    pub fn notation(&self) -> Notation {
        Notation { decimal_comma: self.delimiter == Delimiter::SEMICOLON }
    }

    /// The rows to come, as far as they are in memory.
    pub fn preview(&self) -> impl Iterator<Item = Fields> {
        let rows = self.lines.preview().filter(|line| !line.starts_with('#'));
        rows.map(|line| Fields::new(line, self.delimiter)).filter(|row| row.filled() > 0)
    }

    /// Moves to the next row, or returns `false` at the end.
    pub fn advance(&mut self) -> Result<bool> {
        let width = self.headings.len();
        while self.lines.advance()? {
            let line = self.lines.line();
            self.row.split(line, self.delimiter);
            let filled = self.row.filled();
            let fits = self.row.len() >= width && filled <= width;
            // A full row may start with "#NA".
            if filled == 0 || line.starts_with('#') && !fits {
                continue;
            }
            if width > 0 && !fits {
                return Err(self.error(self.wrong_width()));
            }
            if width == 0 || self.row.iter().zip(&self.headings).any(|(cell, name)| cell != name) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn wrong_width(&self) -> Fault {
        let (found, width) = (self.row.len(), self.headings.len());
        let hint = match found {
            _ if self.lines.line().matches('"').count() % 2 == 1 => {
                "; a quote is not closed on this line"
            }
            _ if found == width + 1 => "; row names need a heading, and a delimiter needs quotes",
            _ => "",
        };
        let cause = format!("the header has {width} fields, but this row has {found}{hint}");
        ReadErrorKind::Corrupt.because(cause)
    }

    /// Fails if the heading at `place` stands twice, which leaves open which column is meant.
    pub fn require_unique(&self, place: usize) -> Result<usize> {
        let heading = &self.headings[place];
        if self.headings.iter().filter(|other| *other == heading).count() > 1 {
            let cause = format!("two columns are named {}; rename one", quote(heading));
            return Err(self.error(ReadErrorKind::Columns.because(cause)));
        }
        Ok(place)
    }

    /// Places a fault at the current row.
    pub fn error(&self, fault: impl Into<Fault>) -> ReadError {
        self.lines.error(fault)
    }
}
