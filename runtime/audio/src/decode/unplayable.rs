//! Why a file is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use sonorama_core::Unusable;
use symphonia::core::errors::Error;

/// A refusal that another format would mend.
pub fn convert(cause: impl Into<String>) -> Unusable {
    Unusable::new(cause, "Save it again as WAV, AIFF, FLAC, MP3, Ogg Vorbis, Opus, AAC or ALAC")
}

pub fn silent() -> Unusable {
    Unusable::new("holds no sound", "Use a file with at least one sample")
}

pub fn cut_short() -> Unusable {
    convert("ends before its sound begins")
}

pub fn refused(error: Error) -> Unusable {
    match error {
        Error::Unsupported(_) => convert("is in no format that can be played"),
        Error::IoError(_) => cut_short(),
        error => convert(format!("cannot be decoded ({error})")),
    }
}

/// Passes a rate in hertz if it is one that a recording could have.
pub fn check_rate(rate: u32) -> Result<u32, Unusable> {
    if (1..=768_000).contains(&rate) {
        return Ok(rate);
    }
    let cause = format!("has a sample rate of {rate} Hz");
    Err(Unusable::new(cause, "Save it again at a rate from 1 to 768,000 Hz"))
}

/// Runs a parser or a decoder, which trust some fields of a damaged file and panic on them. After
/// an `Err`, whatever `work` was changing must be made anew.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Unusable> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| convert("cannot be decoded"))
}
