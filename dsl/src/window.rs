//! The window, as a value in the scene.

use serde::{Deserialize, Serialize};

use crate::check::Rule;
use crate::text::Line;

/// What a scene wants of its window. Make one with [`window`], for
/// [`Scene::window`](crate::Scene::window).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Window {
    #[doc(hidden)]
    pub title: Option<String>,
    #[doc(hidden)]
    pub size: Option<[u32; 2]>,
    #[doc(hidden)]
    pub fullscreen: bool,
    #[doc(hidden)]
    pub cursor: Cursor,
    #[doc(hidden)]
    pub frame_rate: Option<f64>,
    #[doc(hidden)]
    pub drawing: bool,
}

/// How the pointer looks in the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Cursor {
    /// An arrow, or a hand over what can be clicked. This is the default.
    Usual,
    Arrow,
    Hand,
    Cross,
    Text,
    Grab,
    Hidden,
    /// Hidden, and held in the middle of the window while that has the keyboard. Its motion comes as
    /// [`Frame::look`](crate::Frame::look).
    Locked,
}

/// The window as the program opened it.
pub const fn window() -> Window {
    let cursor = Cursor::Usual;
    Window { title: None, size: None, fullscreen: false, cursor, frame_rate: None, drawing: true }
}

impl Window {
    /// Its title. The default is the program's.
    pub fn title(self, title: impl Into<String>) -> Window {
        Window { title: Some(title.into()), ..self }
    }

    /// Its size in logical pixels, 1 to 8,192 each way. It is asked for whenever this value changes,
    /// and the person can still resize the window.
    pub fn size(self, width: u32, height: u32) -> Window {
        Window { size: Some([width, height]), ..self }
    }

    /// Whether it fills its monitor. By default it does not.
    pub fn fullscreen(self, fullscreen: bool) -> Window {
        Window { fullscreen, ..self }
    }

    /// How the pointer looks in it, and whether that is locked.
    pub fn cursor(self, cursor: Cursor) -> Window {
        Window { cursor, ..self }
    }

    /// The most frames in a second: 0.01 to 1,000. By default they follow the monitor.
    pub fn frame_rate(self, most: f64) -> Window {
        Window { frame_rate: Some(most), ..self }
    }

    /// While this is false the last picture stays and nothing is drawn. Time, frames, input and sound
    /// go on.
    pub fn drawing(self, drawing: bool) -> Window {
        Window { drawing, ..self }
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        line.named("title", self.title.as_ref());
        line.some("size", self.size.map(|size| size.map(|side| side as f32)));
        line.flag("fullscreen", self.fullscreen);
        line.named("cursor", Some(self.cursor).filter(|it| *it != Cursor::Usual));
        line.some("frame_rate", self.frame_rate).flag("not-drawing", !self.drawing);
    }
}

pub(crate) const SIZE: Rule<Option<[u32; 2]>> = Rule {
    holds: |size| size.iter().flatten().all(|side| (1..=8192).contains(side)),
    need: "1 to 8,192 pixels each way",
};
pub(crate) const FRAME_RATE: Rule<Option<f64>> = Rule {
    holds: |rate| rate.is_none_or(|rate| (0.01..=1000.0).contains(&rate)),
    need: "0.01 to 1,000 frames a second",
};
