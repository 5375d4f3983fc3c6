//! Ready-made actions that read and write a file.
//!
//! They run one at a time, in the order of their arrival, so a read sees the write before it.

use std::io::Write;
use std::path::{Path, PathBuf};

use sonorama_dsl::kinds::Task;
use sonorama_dsl::{Name, Source, TaskError, action};

use crate::Error;
use crate::draft::Draft;

/// The largest file that is read, in bytes, since all of it goes on the tape.
const LARGEST: u64 = 64 << 20;

/// An [`action`] that reads a file of up to 64 MiB. Its path is from the working directory.
pub fn read_file<Msg: 'static>(
    name: impl Into<Name>,
    path: impl Into<PathBuf>,
    message: impl Fn(Result<Vec<u8>, TaskError>) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Task> {
    let path = path.into();
    action(name, move || read(&path, |path| std::fs::read(path)), message).on_files()
}

/// As [`read_file`], for a file of UTF-8.
pub fn read_text<Msg: 'static>(
    name: impl Into<Name>,
    path: impl Into<PathBuf>,
    message: impl Fn(Result<String, TaskError>) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Task> {
    let path = path.into();
    action(name, move || read(&path, |path| std::fs::read_to_string(path)), message).on_files()
}

/// An [`action`] that writes a file, whole or not at all, and makes its folder if need be. Its path
/// is from the working directory.
pub fn write_file<Msg: 'static>(
    name: impl Into<Name>,
    path: impl Into<PathBuf>,
    contents: impl AsRef<[u8]> + Send + Sync + 'static,
    message: impl Fn(Result<(), TaskError>) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Task> {
    let path = path.into();
    let write = move || Draft::write(&path, |file| Ok(file.write_all(contents.as_ref())?));
    action(name, write, message).on_files()
}

fn read<T>(path: &Path, read: fn(&Path) -> std::io::Result<T>) -> Result<T, Error> {
    if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > LARGEST) {
        return Err(Error::file("read", path, "it is not a file of at most 64 MiB"));
    }
    read(path).map_err(|cause| Error::file("read", path, cause))
}
