//! Opens a file, undoes its compression, and tells what kind it is from its first bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::error::{Fault, InFile, ReadErrorKind, Result};

pub(super) type Bytes = Box<dyn Read>;

/// The first bytes of a `.bed` whose rows are markers.
pub(super) const BED_MAGIC: [u8; 3] = [0x6c, 0x1b, 0x01];

/// The empty block that ends every whole bgzip file.
const BGZIP_END: &[u8; 28] =
    b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\x03\0\0\0\0\0\0\0\0\0";

/// Files that must be converted first: where their mark lies, the mark, and the way out.
const FOREIGN: &[(usize, &[u8], &str)] = &[
    (0, b"\x6c\x1b\0", "a .bed with a row a person; run `plink --bfile NAME --make-bed --out NEW`"),
    (0, b"\x6c\x1b", "a PLINK 2 .pgen; run `plink2 --pfile NAME --make-bed --out NEW`"),
    (
        16,
        b"bgen",
        "BGEN; run `plink2 --bgen NAME.bgen ref-first --sample NAME.sample --make-bed --out NEW`",
    ),
    (0, b"BCF\x02", "BCF; run `bcftools view -Oz -o NEW.vcf.gz NAME.bcf`"),
    (0, b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (0, b"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"),
    (0, b"\x28\xb5\x2f\xfd", "compressed by Zstandard; run `zstd -d` on it"),
    (4, b"1AY&SY", "compressed by bzip2; run `bunzip2` on it"),
    (0, b"\xfd7zXZ", "compressed by xz; run `unxz` on it"),
    (0, b"\x1f\x8b", "compressed twice; run `gunzip` on it"),
    (0, b"PAR1\x15", "a Parquet file; export it as text"),
];

/// A file's bytes, decompressed.
pub(super) struct Source {
    pub bytes: Bytes,
    pub compressed: bool,
    pub is_bed: bool,
}

impl Source {
    /// Reads in one pass, so that a pipe serves as well as a file.
    pub fn open(path: &Path) -> Result<Self> {
        File::open(path).map_err(Fault::from).and_then(Self::new).in_file(path)
    }

    fn new(file: File) -> Result<Self, Fault> {
        let (mut head, mut bytes) = peek(Box::new(file))?;
        let compressed = head.starts_with(b"\x1f\x8b");
        if compressed {
            if head.get(3) == Some(&4) && head.get(12..14) == Some(b"BC") {
                bytes = Box::new(WholeBgzip { bytes, tail: Vec::new() });
            }
            (head, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)))?;
        }
        let is_bed = head.starts_with(&BED_MAGIC);
        let marked = |at: usize, mark| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
        match FOREIGN.iter().find(|&&(at, mark, _)| !is_bed && marked(at, mark)) {
            Some((.., what)) => Err(ReadErrorKind::Unsupported.because(format!("this is {what}"))),
            None => Ok(Self { bytes, compressed, is_bed }),
        }
    }
}

fn peek(mut bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::new();
    bytes.by_ref().take(20).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(bytes))))
}

/// Fails at the end of a bgzip file that was cut between blocks, which gzip reads as whole.
struct WholeBgzip {
    bytes: Bytes,
    tail: Vec<u8>,
}

impl Read for WholeBgzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.bytes.read(buffer)?;
        self.tail.extend(&buffer[read.saturating_sub(BGZIP_END.len())..read]);
        self.tail.drain(..self.tail.len().saturating_sub(BGZIP_END.len()));
        if read == 0 && !buffer.is_empty() && self.tail != BGZIP_END {
            return Err(io::Error::other("the bgzip end-of-file block is missing"));
        }
        Ok(read)
    }
}
