//! Writing a file so that a failure leaves no half of it.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

/// Whatever can go wrong while a file is made.
pub(crate) type Cause = Box<dyn std::error::Error>;

/// A hidden file beside its target. It replaces the target when kept, and is otherwise removed.
pub(crate) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Starts one, making the target's folder if need be.
    pub fn new(target: &Path) -> Result<Draft, Error> {
        let start = || {
            if target.metadata().is_ok_and(|there| !there.is_file()) {
                return Err(std::io::Error::other("something that is not a file is in the way"));
            }
            let folder = std::path::absolute(target)?.with_file_name("");
            if !folder.is_dir() {
                let unmade =
                    |cause| std::io::Error::other(format!("its folder cannot be made: {cause}"));
                std::fs::create_dir_all(&folder).map_err(unmade)?;
            }
            // `make_in`, since the plain constructor would give the file to its owner alone.
            tempfile::Builder::new().prefix(".draft-").make_in(folder, |at| File::create_new(at))
        };
        let file = start().map_err(|cause| Error::file("write", target, cause))?;
        Ok(Draft { file, target: target.to_owned() })
    }

    /// Writes a whole file.
    pub fn write(
        target: &Path,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let draft = Draft::new(target)?;
        let mut writer = BufWriter::new(draft.file());
        fill(&mut writer).map_err(|cause| draft.failed(cause))?;
        writer.into_inner().map_err(|cause| draft.failed(cause))?;
        draft.keep().map(drop)
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Where it lies for now. The path is absolute.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Error::file("write", &self.target, cause)
    }

    /// Puts it in the target's place. It can still be written to.
    pub fn keep(self) -> Result<File, Error> {
        let Draft { file, target } = self;
        file.persist(&target).map_err(|cause| Error::file("write", &target, cause.error))
    }
}
