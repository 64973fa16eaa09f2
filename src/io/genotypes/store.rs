//! Rows of two-bit calls on disk, read by position.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::io::error::{Fault, ReadErrorKind, Result};
use crate::io::source::BED_MAGIC;

/// A `.bed`: the user's own, or a temporary one made from a VCF or a compressed file.
#[derive(Debug)]
pub(super) struct Store {
    /// The file that the calls came from.
    pub path: PathBuf,
    pub file: File,
    pub people: usize,
}

impl Store {
    pub fn row_length(&self) -> usize {
        self.people.div_ceil(4)
    }

    /// Fills `bytes` with rows, from row `first` on.
    pub fn read(&self, first: usize, bytes: &mut [u8]) -> Result<()> {
        let offset = BED_MAGIC.len() as u64 + first as u64 * self.row_length() as u64;
        read_at(&self.file, bytes, offset).map_err(|error| Fault::from(error).in_file(&self.path))
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    use std::io::{Read, Seek};
    static CURSOR: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _held = CURSOR.lock();
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

/// Writes a temporary `.bed`, which the system removes once it is closed.
pub(super) struct StoreWriter(BufWriter<File>);

impl StoreWriter {
    pub fn new() -> Result<Self, Fault> {
        let file = tempfile::tempfile().map_err(cannot_write)?;
        let mut writer = Self(BufWriter::with_capacity(1 << 18, file));
        writer.write(&BED_MAGIC).map(|()| writer)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.0.write_all(bytes).map_err(cannot_write)
    }

    pub fn finish(self, path: &Path, people: usize) -> Result<Store, Fault> {
        let file = self.0.into_inner().map_err(|error| cannot_write(error.into_error()))?;
        Ok(Store { path: path.into(), file, people })
    }
}

fn cannot_write(error: io::Error) -> Fault {
    let folder = std::env::temp_dir();
    let cause = format!("cannot unpack the genotypes into {}: {error}", folder.display());
    ReadErrorKind::Io.because(cause)
}
