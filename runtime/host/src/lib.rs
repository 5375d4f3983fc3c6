//! Sonorama.

mod assets;
mod audio;
mod draft;
mod easel;
mod error;
mod image;
#[cfg(any(feature = "window", feature = "sound"))]
mod live;
mod program;
mod sim;

pub use sonorama_core::Problem;
#[doc(inline)]
pub use sonorama_dsl::values::*;
pub use sonorama_dsl::{Path, SceneText};
pub use sonorama_engine::{Entry, Happened, Trace};

pub use self::audio::Audio;
pub use self::error::Error;
pub use self::image::Image;
pub use self::program::Program;
pub use self::sim::Sim;

/// All that a program and its tests usually need: `use sonorama::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use sonorama_dsl::values::*;

    #[doc(no_inline)]
    pub use crate::{Audio, Happened, Image, Program, Sim};
}

/// Writes a line to stderr. Unlike `eprintln`, it does not panic if nobody is reading.
fn say(line: std::fmt::Arguments) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{line}");
}
