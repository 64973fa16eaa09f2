//! Tab-separated tables, formatted in parallel and streamed.

use std::io::{self, Write};

use rayon::prelude::*;

use super::number::push_number;
use super::text::visible;

/// The rows that one task formats.
const CHUNK: usize = 2048;
/// The chunks that are formatted while the previous ones are written.
const BATCH: usize = 16;

/// The row being written. Each method adds one cell, which is `NA` for `None`.
#[derive(Default)]
pub(super) struct Row(String);

impl Row {
    fn cell<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut String, T)) -> &mut Self {
        match value {
            Some(value) => write(&mut self.0, value),
            None => self.0.push_str("NA"),
        }
        self.0.push('\t');
        self
    }

    pub fn text<'a>(&mut self, text: impl Into<Option<&'a str>>) -> &mut Self {
        self.cell(text.into().filter(|text| !text.is_empty()), push_text)
    }

    pub fn number(&mut self, value: impl Into<Option<f64>>, digits: i32) -> &mut Self {
        self.cell(value.into(), |out, value| push_number(out, value, digits))
    }

    pub fn integer(&mut self, value: Option<impl itoa::Integer>) -> &mut Self {
        self.cell(value, |out, value| out.push_str(itoa::Buffer::new().format(value)))
    }
}

fn push_text(out: &mut String, text: &str) {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && byte != b'"';
    if text.as_bytes()[0].is_ascii_alphanumeric() && text.bytes().all(is_plain) {
        return out.push_str(text);
    }
    let (guard, text) = (if is_formula(text) { "'" } else { "" }, visible(text));
    if text.contains('"') {
        out.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
    } else {
        out.extend([guard, &text]);
    }
}

/// Whether a spreadsheet would run `text`. Alleles and ids such as `-` and `-/AT` are left alone.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start();
    let is_harmless = |c: char| c.is_alphanumeric() || "/._:".contains(c);
    let signed = text.strip_prefix(['+', '-']);
    text.starts_with(['=', '@']) || signed.is_some_and(|rest| !rest.chars().all(is_harmless))
}

/// Writes the `header`, whose names are set apart by spaces, and then so many `rows`.
pub(super) fn write(
    out: &mut (impl Write + Send),
    header: &str,
    rows: usize,
    fill: impl Fn(&mut Row, usize) + Sync,
) -> io::Result<()> {
    writeln!(out, "{}", header.replace(' ', "\t"))?;
    let buffers = || -> Vec<_> { (0..BATCH).map(|_| Row::default()).collect() };
    let (mut ready, mut next) = (buffers(), buffers());
    // The extra turn writes the last batch.
    for batch in 0..=rows.div_ceil(BATCH * CHUNK) {
        let format = |(chunk, text): (usize, &mut Row)| {
            let first = (batch * BATCH + chunk) * CHUNK;
            text.0.clear();
            for index in first..rows.min(first + CHUNK) {
                fill(text, index);
                text.0.pop();
                text.0.push('\n');
            }
        };
        let (written, ()) = rayon::join(
            || ready.iter().try_for_each(|text| out.write_all(text.0.as_bytes())),
            || next.par_iter_mut().enumerate().for_each(format),
        );
        written?;
        std::mem::swap(&mut ready, &mut next);
    }
    Ok(())
}
