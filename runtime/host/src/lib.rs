//! A scene runtime in which sounds and shapes are values.
//!
//! A program is a state, an `update` that changes it by a message, and a `view` that describes all
//! that should be seen, heard and waited for. The runtime compares each [`Scene`] with the last, by
//! name: what has arrived starts, what stays takes its new values, and what has gone fades.
//!
//! ```no_run
//! use sonorama::prelude::*;
//!
//! fn update(beats: &mut u64, _: Tick) {
//!     *beats += 1;
//! }
//!
//! fn view(beats: &u64) -> Scene<Tick> {
//!     let side = if beats % 2 == 0 { -2.0 } else { 2.0 };
//!     let bell = group(("bell", *beats)).at([side, 0.0, -4.0]);
//!     scene()
//!         .with(bell.with(sphere(0.5).named("ball")).with(sound("ding", Voice::Chime)))
//!         .with(metro("beat", 0.5, |tick| tick))
//! }
//!
//! fn main() {
//!     Program::new(0, update, view).main()
//! }
//! ```
//!
//! | to… | start at |
//! |---|---|
//! | draw | [`cuboid`], [`Shape`], [`Scene::eye`], [`model`], [`instances`] |
//! | draw in 2D | [`text`], [`rect`], [`Scene::canvas`], [`button`] |
//! | make a sound | [`sound()`], [`Voice`] |
//! | shape sound | [`room`], [`bus`], [`Shape::blocks`], [`Scene::output`] |
//! | move things together | [`group()`] |
//! | wait for time | [`metro`], [`after`], [`on_frame`] |
//! | take input | [`on_key_down`], [`on_input`], [`Shape::on_click`] |
//! | run, record or export | [`Program`] |
//! | test | [`Sim`] |
//!
//! The manual is in the package's `docs` folder.

mod assets;
mod audio;
mod command_line;
mod draft;
mod easel;
mod error;
mod export;
mod files;
mod image;
mod live;
mod program;
mod reel;
mod report;
mod sim;
mod snapshot;
mod tape;
mod wanted;

pub use sonorama_core::{Parameters, Problem, fundsp, graph};
#[doc(inline)]
pub use sonorama_dsl::values::*;
pub use sonorama_dsl::{Path, SceneText, kinds};
pub use sonorama_engine::{Entry, Happened, Trace};
#[cfg(feature = "render")]
pub use sonorama_render::Work;

pub use self::audio::Audio;
pub use self::error::Error;
pub use self::files::{read_file, read_text, write_file};
pub use self::image::Image;
#[cfg(feature = "sound")]
pub use self::live::{Device, devices};
pub use self::program::Program;
pub use self::sim::{Heard, Sim};
pub use self::tape::Tape;

/// All that a program and its tests usually need: `use sonorama::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use sonorama_dsl::values::*;

    #[doc(no_inline)]
    pub use crate::{
        Audio, Happened, Image, Program, Sim, Tape, graph, read_file, read_text, write_file,
    };
}

/// Writes a warning or a problem to stderr. Unlike `eprintln`, it does not panic if nobody is reading.
fn say(line: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "sonorama: {line}");
}

/// The manual's code is compiled and run as doctests.
#[cfg(all(doctest, feature = "render"))]
mod manual {
    macro_rules! pages {
        ($($page:ident)*) => {$(
            #[doc = include_str!(concat!("../../../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*};
    }

    pages!(columns flat input looks models picture recordings running scenes signals sound tasks testing time window);

    #[doc = include_str!("../../../README.md")]
    mod readme {}
}
