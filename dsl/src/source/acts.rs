//! Sources that ask something of the runtime, and send no message.

use super::{Handler, Kind, Source};
use crate::Asset;
use crate::text::Line;

/// The kind of a [`preload`].
#[derive(Clone, Debug, PartialEq)]
pub struct Preload(#[doc(hidden)] pub Asset);

/// The kind of a [`quit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quit;

/// Loads a recording, an image, a model or a font before it is needed, so that it is never late, and
/// keeps it loaded. [`on_load`](crate::on_load) does the same, and says how it went.
pub fn preload<Msg>(file: impl Into<Asset>) -> Source<Msg, Preload> {
    Source::new(None, Preload(file.into()), Handler::default())
}

/// Ends the program: its sounds fade, and `run` returns.
///
/// ```
/// # use sonorama_dsl::*;
/// # let game_over = true;
/// # let scene: Scene<()> =
/// scene().with(game_over.then(quit));
/// ```
pub fn quit<Msg>() -> Source<Msg, Quit> {
    Source::new(None, Quit, Handler::default())
}

impl Kind for Preload {
    fn word(&self) -> &'static str {
        "preload"
    }

    fn describe(&self, line: &mut Line) {
        line.word(&self.0);
    }
}

impl Kind for Quit {
    fn word(&self) -> &'static str {
        "quit"
    }
}
