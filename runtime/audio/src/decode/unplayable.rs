//! Why a file is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::errors::Error;

/// Why a file cannot be played. Neither text ends in a full stop.
#[derive(Clone, Debug, PartialEq)]
pub struct Unplayable {
    /// What is wrong, worded to follow the file's name: "holds no sound".
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

impl Unplayable {
    /// A refusal with this cause and this remedy.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Unplayable {
        Unplayable { cause: cause.into(), remedy: remedy.into() }
    }
}

/// A refusal that another format would mend.
pub fn convert(cause: impl Into<String>) -> Unplayable {
    Unplayable::new(cause, "Save it again as WAV, AIFF, FLAC, MP3, Ogg Vorbis, Opus, AAC or ALAC")
}

pub fn silent() -> Unplayable {
    Unplayable::new("holds no sound", "Use a file with at least one sample")
}

pub fn cut_short() -> Unplayable {
    convert("ends before its sound begins")
}

pub fn refused(error: Error) -> Unplayable {
    match error {
        Error::Unsupported(_) => convert("is in no format that can be played"),
        Error::IoError(_) => cut_short(),
        error => convert(format!("cannot be decoded ({error})")),
    }
}

/// Passes a rate in hertz if it is one that a recording could have.
pub fn check_rate(rate: u32) -> Result<u32, Unplayable> {
    if (1..=768_000).contains(&rate) {
        return Ok(rate);
    }
    let cause = format!("has a sample rate of {rate} Hz");
    Err(Unplayable::new(cause, "Save it again at a rate from 1 to 768,000 Hz"))
}

/// Runs a parser or a decoder, which trust some fields of a damaged file and panic on them. After
/// an `Err`, whatever `work` was changing must be made anew.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Unplayable> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| convert("cannot be decoded"))
}
