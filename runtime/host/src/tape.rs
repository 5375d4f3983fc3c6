//! A recorded run, read from a file.

use std::path::Path;

use crate::Error;

/// The largest tape that is read, in bytes: about two weeks of frames.
const LARGEST: u64 = 2 << 30;

/// The frames and input of a live run, from which it can be run again exactly.
///
/// Make one with `--record` or [`Program::record`](crate::Program::record), and play it with
/// [`Program::replay`](crate::Program::replay).
#[derive(Clone)]
pub struct Tape(pub(crate) sonorama_engine::Tape);

impl Tape {
    /// Reads a tape, also one whose run was killed.
    ///
    /// # Errors
    /// If the file cannot be read, is over 2 GiB, or has a line that is not a tape's.
    pub fn load(path: impl AsRef<Path>) -> Result<Tape, Error> {
        let path = path.as_ref();
        if path.metadata().is_ok_and(|file| file.len() > LARGEST) {
            return Err(Error::file("read", path, "a tape is at most 2 GiB"));
        }
        let bytes = std::fs::read(path).map_err(|cause| Error::file("read", path, cause))?;
        let tape = sonorama_engine::Tape::parse(&bytes);
        tape.map(Tape).map_err(|cause| Error::file("read", path, cause))
    }

    /// How long the run was. `sim.run(tape.seconds())` plays all of it.
    pub fn seconds(&self) -> f64 {
        self.0.end().seconds()
    }
}

impl std::fmt::Debug for Tape {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Tape({} s)", self.0.end())
    }
}
