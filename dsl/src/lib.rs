//! The values that a Sonorama scene is made of. Nothing here touches a device, a file or a clock.
//!
//! Programs use these through the `sonorama` crate. The runtime reads them through [`tree`] and
//! [`check`], and through public fields that the documentation hides.

pub mod check;
pub mod tree;

mod asset;
mod color;
mod cues;
mod event;
mod group;
mod key;
mod name;
mod part;
mod path;
mod rng;
mod scene;
mod settings;
mod shape;
mod sound;
mod source;
mod text;
mod time;
mod transform;

/// Every value that a program may write or receive.
pub mod values {
    pub use crate::asset::Asset;
    pub use crate::color::Color;
    pub use crate::cues::{Cue, Cues};
    pub use crate::event::{Button, Click, Event, Frame, Input, Tick, Viewport};
    pub use crate::group::{Group, group};
    pub use crate::key::{Key, Keys, Modifiers};
    pub use crate::name::{Name, NameNumber};
    pub use crate::part::Part;
    pub use crate::rng::Rng;
    pub use crate::scene::{Scene, scene};
    pub use crate::settings::{Sky, Sun, sky, sun};
    pub use crate::shape::{Shape, cone, cuboid, cylinder, ground, line, roof, sphere};
    pub use crate::sound::{Sound, Voice, sound};
    pub use crate::source::Source;
    pub use crate::source::acts::{preload, quit};
    pub use crate::source::listeners::{
        on_focus, on_frame, on_input, on_key, on_key_down, on_key_up, on_pointer_down,
        on_pointer_move, on_pointer_up, on_resize, on_text, on_wheel,
    };
    pub use crate::source::timers::{after, metro};
    pub use crate::time::Time;
    pub use crate::transform::{IntoScale, IntoTurn};
    pub use glam::{Quat, Vec2, Vec3, vec2, vec3};
}

pub use path::Path;
pub use text::SceneText;
pub use values::*;
