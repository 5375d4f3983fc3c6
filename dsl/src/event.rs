//! What the runtime tells a program.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::text::Value;
use crate::{Asset, Key, Keys, Modifiers, Ray, Time};

/// One firing of a timer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    /// How many came before it.
    pub index: u64,
    /// Its exact sample.
    pub time: Time,
    /// The beats of its group's [`tempo`](crate::tempo) so far, from 0.
    pub beat: f64,
    /// The bars so far, from 0.
    pub bar: f64,
}

/// One frame of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// How many frames the program has been sent before it.
    pub index: u64,
    /// When it is.
    pub time: Time,
    /// Seconds since the frame before, at most 0.1. It is 0 if that frame was not asked for.
    pub dt: f32,
    /// The beats of its group's [`tempo`](crate::tempo) so far, from 0.
    pub beat: f64,
    /// The keys that are held.
    pub keys: Keys,
    /// Where the pointer last was, in logical pixels from the window's top left, or in those of the
    /// scene's [`canvas`](crate::Scene::canvas).
    pub pointer: Vec2,
    /// The line of sight under the pointer, in the last scene.
    pub ray: Ray,
    /// The pointer buttons that are held, but for a press that has been [taken](Click::taken).
    pub buttons: Buttons,
    /// How far the pointer has moved since the frame before, in logical pixels, to the right and
    /// down. While it is locked this goes on, with no edge to stop it.
    pub look: Vec2,
    /// The notches that the wheel has turned since the frame before.
    pub wheel: Vec2,
    /// Whether the scene has [locked](crate::Cursor::Locked) the pointer.
    pub locked: bool,
    /// The program time that was leaving the speakers at this moment.
    pub heard: Time,
}

/// Something that the person did, and the circumstances.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// What they did.
    pub event: Event,
    /// When it takes effect.
    pub time: Time,
    /// The program time that was leaving the speakers as they did it. Score a rhythm by this.
    pub heard: Time,
    /// The modifier keys that are held.
    pub modifiers: Modifiers,
    /// Where the pointer last was, in logical pixels from the window's top left, or in those of the
    /// scene's [`canvas`](crate::Scene::canvas).
    pub pointer: Vec2,
    /// The line of sight under the pointer, in the last scene.
    pub ray: Ray,
    /// Whether it is a press or a release that has been [taken](Click::taken).
    pub taken: bool,
}

/// What a person can do to a window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// A key went down. Holding it does not repeat this.
    KeyDown(Key),
    /// A key came up, or the window lost focus while it was held.
    KeyUp(Key),
    /// Text was typed, in the person's layout. It holds no control characters.
    Text(String),
    /// The pointer moved here. A program is told this as it is told [`Input::pointer`].
    PointerMove(Vec2),
    /// The pointer left the window.
    PointerLeave,
    /// The locked pointer was moved this far, in logical pixels, to the right and down.
    Look(Vec2),
    /// A pointer button went down.
    PointerDown(Button),
    /// A pointer button came up, or the window lost focus while it was held.
    PointerUp(Button),
    /// The wheel turned, in notches. Positive `y` is away from the person.
    Wheel(Vec2),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The window has this size.
    Resize(Viewport),
    /// A file was dropped on the window. It can be used wherever a scene names one.
    Drop(Asset),
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Button {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

/// A set of pointer buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u8);

impl Buttons {
    /// Whether this one is in it.
    pub fn contains(self, button: Button) -> bool {
        self.0 >> button as u8 & 1 == 1
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Buttons {
        Buttons(buttons.into_iter().fold(0, |bits, button| bits | 1 << button as u8))
    }
}

/// A pointer button going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    /// Which button.
    pub button: Button,
    /// Where, as for [`Input::pointer`].
    pub at: Vec2,
    /// The line of sight under it.
    pub ray: Ray,
    /// Whether the press is on a flat target, such as a button, or on one that takes drags. A game would
    /// not also fire a shot for it.
    pub taken: bool,
    /// When it takes effect.
    pub time: Time,
    /// The modifier keys that are held.
    pub modifiers: Modifiers,
}

/// The size of the window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// Width and height in logical pixels, never zero.
    pub size: Vec2,
    /// Physical pixels to a logical one.
    pub scale: f32,
}

/// 1280 by 720, at a scale of 1.
impl Default for Viewport {
    fn default() -> Viewport {
        Viewport { size: Vec2::new(1280.0, 720.0), scale: 1.0 }
    }
}

/// A few words, for a trace.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Event::KeyDown(key) => write!(f, "{key:?} down"),
            Event::KeyUp(key) => write!(f, "{key:?} up"),
            Event::Text(text) => write!(f, "{text:?}"),
            Event::PointerMove(to) => write!(f, "pointer {}", to.text()),
            Event::PointerLeave => f.write_str("pointer left"),
            Event::Look(by) => write!(f, "look {}", by.text()),
            Event::Drop(file) => write!(f, "drop {file}"),
            Event::PointerDown(button) => write!(f, "{button:?} button down"),
            Event::PointerUp(button) => write!(f, "{button:?} button up"),
            Event::Wheel(notches) => write!(f, "wheel {}", notches.text()),
            Event::Focus(true) => f.write_str("focus gained"),
            Event::Focus(false) => f.write_str("focus lost"),
            Event::Resize(viewport) => write!(f, "size {}", viewport.size.text()),
        }
    }
}
