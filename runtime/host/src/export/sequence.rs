//! A numbered PNG for each frame.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::draft::Draft;
use crate::{Error, Image};

/// Its pictures gather in a hidden folder, so a failure leaves an older set as it was.
pub(super) struct Sequence {
    pattern: PathBuf,
    drafts: TempDir,
    count: u64,
}

impl Sequence {
    /// Whether a name has `#`s, to be replaced by numbers.
    pub fn is_named(file: &Path) -> bool {
        numbered(file, 0).is_some()
    }

    pub fn start(pattern: &Path) -> Result<Sequence, Error> {
        let beside = Draft::new(pattern)?;
        let drafts = TempDir::with_prefix_in(".draft-", beside.path().with_file_name(""));
        Ok(Sequence {
            pattern: pattern.to_owned(),
            drafts: drafts.map_err(|cause| beside.failed(cause))?,
            count: 0,
        })
    }

    pub fn add(&mut self, picture: &Image) -> Result<(), Error> {
        picture.save(self.drafts.path().join(self.count.to_string()))?;
        self.count += 1;
        Ok(())
    }

    /// Moves the pictures into place, and removes those of a longer set that would follow them.
    pub fn finish(self) -> Result<(), Error> {
        for (number, file) in
            (0..).map_while(|number| Some((number, numbered(&self.pattern, number)?)))
        {
            let placed = match number < self.count {
                true => std::fs::rename(self.drafts.path().join(number.to_string()), &file),
                false if file.is_file() => std::fs::remove_file(&file),
                false => break,
            };
            placed.map_err(|cause| Error::file("write", &file, cause))?;
        }
        Ok(())
    }
}

/// `file` with a number in place of the last run of `#`s in its name, if there is one.
fn numbered(file: &Path, number: u64) -> Option<PathBuf> {
    let (run, after) = file.file_name()?.to_str()?.rsplit_once('#')?;
    let before = run.trim_end_matches('#');
    let digits = run.len() - before.len() + 1;
    Some(file.with_file_name(format!("{before}{number:0digits$}{after}")))
}
