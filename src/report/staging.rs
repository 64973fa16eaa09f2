//! Files that replace their predecessors all together, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::WriteError;

/// A hidden folder inside the destination, so that a rename puts each file in place.
pub(super) struct Staging {
    folder: PathBuf,
    names: Vec<PathBuf>,
    hidden: TempDir,
}

/// Checks that the files could be written, without making their folder.
pub(super) fn check(folder: &Path, names: &[impl AsRef<Path>]) -> Result<(), WriteError> {
    let absent = |path: &Path| {
        path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
    };
    hidden_folder(folder.ancestors().find(|path| !absent(path)).unwrap_or(Path::new(".")))
        .map_err(WriteError::at(folder))?;
    for path in names.iter().map(|name| folder.join(name)) {
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(WriteError::at(&path)(io::Error::other("it is not a regular file")));
        }
    }
    Ok(())
}

fn hidden_folder(parent: &Path) -> io::Result<TempDir> {
    // The error would otherwise name a random path that the user has never seen.
    let made = tempfile::Builder::new().prefix(".bayes-gwas-").tempdir_in(parent);
    made.map_err(|error| error.kind().into())
}

impl Staging {
    pub fn new(folder: &Path, names: &[impl AsRef<Path>]) -> Result<Self, WriteError> {
        check(folder, names)?;
        let hidden = fs::create_dir_all(folder).and_then(|()| hidden_folder(folder));
        Ok(Self {
            folder: folder.into(),
            names: names.iter().map(|name| name.as_ref().into()).collect(),
            hidden: hidden.map_err(WriteError::at(folder))?,
        })
    }

    pub fn write(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let written = File::create(self.hidden.path().join(&name)).and_then(|file| {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            // A network file system may report a full disk only now.
            out.into_inner()?.sync_data()
        });
        written.map_err(WriteError::at(&self.folder.join(name)))
    }

    /// Moves the earlier files aside and the new ones in, undoing every move if one fails.
    pub fn commit(self) -> Result<(), WriteError> {
        let aside = hidden_folder(self.hidden.path()).map_err(WriteError::at(&self.folder))?;
        let (folder, new, old) = (self.folder.as_path(), self.hidden.path(), aside.path());
        let earlier = self.names.iter().filter(|name| folder.join(name).is_file());
        let moves: Vec<_> = (earlier.map(|name| (name, folder, old)))
            .chain(self.names.iter().map(|name| (name, new, folder)))
            .collect();
        for (done, (name, from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from.join(name), to.join(name)) {
                let mut undo = moves[..done].iter().rev();
                let undone = undo
                    .try_for_each(|(name, from, to)| fs::rename(to.join(name), from.join(name)));
                let failure = WriteError::at(&folder.join(name))(error);
                if undone.is_err() {
                    // The hidden folder now holds the only copy of the earlier files.
                    let _ = (aside.keep(), self.hidden.keep());
                }
                return Err(failure);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_commit_that_fails_midway_restores_the_earlier_files() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a"), "old").unwrap();
        let staging = Staging::new(folder.path(), &["a", "b", "never written"]).unwrap();
        for name in ["a", "b"] {
            staging.write(name, |out| out.write_all(b"new")).unwrap();
        }
        assert!(staging.commit().is_err());
        assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
