//! Failures of a whole program.

use std::fmt;
use std::path::Path;

/// Why a program could not run, or a file could not be read or written, and what to do about it.
///
/// A mistake in a scene is no error, but a [`Problem`](crate::Problem).
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Error {
        Error { message: message.to_string() }
    }

    /// `cannot <verb> <path>: <cause>`.
    pub(crate) fn file(verb: &str, path: &Path, cause: impl fmt::Display) -> Error {
        Error::new(format_args!("cannot {verb} {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The plain message, since this is what a failing `main` or `unwrap` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
