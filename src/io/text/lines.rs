use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memchr2, memrchr2};

use crate::io::error::{Fault, ReadError, ReadErrorKind, Result};
use crate::io::source::{Bytes, Source};

const BLOCK: usize = 1 << 18;
const MAX_LINE: usize = 1 << 20;

/// A text file's lines, ended by LF, CRLF or CR, and read a block at a time.
pub(in crate::io) struct Lines {
    path: PathBuf,
    bytes: Bytes,
    /// Whole lines.
    block: String,
    /// The start of the line that follows the block.
    rest: Vec<u8>,
    line: Range<usize>,
    next: usize,
    number: u64,
    pub max_line: usize,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, Source::open(path)?)
    }

    pub fn new(path: &Path, source: Source) -> Result<Self> {
        if source.is_bed {
            let cause = "this holds PLINK genotypes, but a text file is needed here";
            return Err(ReadErrorKind::Unsupported.because(cause).in_file(path));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        let mut lines = Self {
            path: path.into(),
            bytes: Box::new(decoder.utf8_passthru(true).strip_bom(true).build(source.bytes)),
            block: String::new(),
            rest: Vec::new(),
            line: 0..0,
            next: 0,
            number: 0,
            max_line: MAX_LINE,
        };
        lines.fill()?;
        if lines.block.is_empty() {
            return Err(ReadErrorKind::Corrupt.because("the file is empty").in_file(path));
        }
        Ok(lines)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The lines to come, as far as they are in memory, without consuming them.
    pub fn preview(&self) -> impl Iterator<Item = &str> {
        let mut rest = &self.block[self.next..];
        std::iter::from_fn(move || {
            let (end, next) = (!rest.is_empty()).then(|| line_end(rest.as_bytes()))?;
            let line = &rest[..end];
            rest = &rest[next..];
            Some(line)
        })
    }

    /// Moves to the next line, or returns `false` at the end.
    pub fn advance(&mut self) -> Result<bool> {
        if self.next == self.block.len() {
            self.fill()?;
            if self.block.is_empty() {
                return Ok(false);
            }
        }
        let (end, next) = line_end(&self.block.as_bytes()[self.next..]);
        self.line = self.next..self.next + end;
        self.next += next;
        self.number += 1;
        if end > self.max_line {
            return Err(self.error(self.too_long()));
        }
        Ok(true)
    }

    pub fn skip(&mut self, lines: usize) -> Result<()> {
        (0..lines).try_for_each(|_| self.advance().map(drop))
    }

    pub fn line(&self) -> &str {
        &self.block[self.line.clone()]
    }

    /// Places a fault at the current line.
    pub fn error(&self, fault: impl Into<Fault>) -> ReadError {
        fault.into().at_line(&self.path, self.number)
    }

    fn too_long(&self) -> Fault {
        let limit = self.max_line >> 20;
        ReadErrorKind::Limit.because(format!("the line is longer than the limit of {limit} MiB"))
    }

    fn fill(&mut self) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.block).into_bytes();
        (self.line, self.next) = (0..0, 0);
        bytes.clear();
        bytes.append(&mut self.rest);
        let end = loop {
            let start = bytes.len();
            let read = self.bytes.by_ref().take(BLOCK as u64).read_to_end(&mut bytes);
            if let Some(at) = memchr(0, &bytes[start..]) {
                let cause = "this is not text: it holds a zero byte";
                let fault = ReadErrorKind::Unsupported.because(cause);
                return Err(self.error_after(&bytes[..start + at], fault));
            }
            if read.map_err(|error| self.error_after(&bytes, error.into()))? < BLOCK {
                break bytes.len();
            }
            // A final CR may be half of a CRLF.
            let fresh = &bytes[start..bytes.len() - usize::from(bytes.ends_with(b"\r"))];
            match memrchr2(b'\n', b'\r', fresh) {
                Some(at) => break start + at + 1,
                None if bytes.len() > self.max_line + BLOCK => {
                    return Err(self.error_after(&bytes, self.too_long()));
                }
                None => {}
            }
        };
        self.rest.extend(bytes.drain(end..));
        self.block = String::from_utf8(bytes).map_err(|error| {
            let cause = "the text is not UTF-8; save the file with that encoding";
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            self.error_after(valid, ReadErrorKind::Unsupported.because(cause))
        })?;
        Ok(())
    }

    fn error_after(&self, unread: &[u8], fault: Fault) -> ReadError {
        fault.at_line(&self.path, self.number + 1 + memchr_iter(b'\n', unread).count() as u64)
    }
}

/// Where the first line ends, and where the second starts.
fn line_end(text: &[u8]) -> (usize, usize) {
    match memchr2(b'\n', b'\r', text) {
        Some(end) => (end, end + 1 + usize::from(text[end..].starts_with(b"\r\n"))),
        None => (text.len(), text.len()),
    }
}
