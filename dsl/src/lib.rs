//! The values that a Sonorama scene is made of. Nothing here touches a device, a file or a clock.
//!
//! Programs use these through the `sonorama` crate. The runtime reads them through [`tree`] and
//! [`check`], and through public fields that the documentation hides.

pub mod check;
pub mod tree;

mod asset;
mod camera;
mod color;
mod column;
mod cues;
mod event;
mod group;
mod hit;
mod key;
mod material;
mod name;
mod part;
mod path;
mod rng;
mod scene;
mod settings;
mod shape;
mod signal;
mod sound;
mod source;
mod text;
mod time;
mod transform;
mod widgets;
mod window;

/// Every value that a program may write or receive.
pub mod values {
    pub use crate::asset::Asset;
    pub use crate::camera::controllers::{FirstPerson, Fly, Orbit};
    pub use crate::camera::{Camera, Ray, camera};
    pub use crate::color::Color;
    pub use crate::column::{Column, Row};
    pub use crate::cues::{Cue, Cues};
    pub use crate::event::{Button, Buttons, Click, Event, Frame, Input, Tick, Viewport};
    pub use crate::group::{Group, group};
    pub use crate::hit::{Drag, DragPhase, Hit};
    pub use crate::key::{Key, Keys, Modifiers};
    pub use crate::material::{Material, Numbers, Shader, material, wgsl};
    pub use crate::name::{Name, NameNumber};
    pub use crate::part::Part;
    pub use crate::rng::Rng;
    pub use crate::scene::{Scene, scene};
    pub use crate::settings::{Sky, Sun, ToneMap, sky, sun};
    pub use crate::shape::Shape;
    pub use crate::shape::bulk::{Scale, instances, mesh, path, points};
    pub use crate::shape::flat::{Anchor, circle, image, inset, polygon, rect, stroke};
    pub use crate::shape::form::{
        capsule, cone, cuboid, cylinder, ground, line, roof, sphere, torus,
    };
    pub use crate::shape::light::{Light, point_light, spot_light};
    pub use crate::shape::look::{Finish, sprite};
    pub use crate::shape::model::{Animation, Clip, clip, model};
    pub use crate::shape::words::{Align, label, text};
    pub use crate::signal::{
        IntoNote, Signal, adsr, decay, elapsed, impulse, noise, note, phasor, saw, seeded_noise,
        sine, square, triangle,
    };
    pub use crate::sound::bus::{Bus, bus};
    pub use crate::sound::hearing::Output;
    pub use crate::sound::room::{Room, room};
    pub use crate::sound::timbre::{IntoControl, IntoVoice};
    pub use crate::sound::tone::Rolloff;
    pub use crate::sound::voice::Voice;
    pub use crate::sound::{Sound, sound};
    pub use crate::source::Source;
    pub use crate::source::acts::{preload, quit};
    pub use crate::source::chains::{End, chain, sequence};
    pub use crate::source::listeners::{
        on_drop, on_focus, on_frame, on_input, on_key, on_key_down, on_key_up, on_pointer_down,
        on_pointer_move, on_pointer_up, on_resize, on_text, on_wheel,
    };
    pub use crate::source::monitors::{Loading, Meter, on_bus_meter, on_end, on_load, on_meter};
    pub use crate::source::routine::{Conductor, routine};
    pub use crate::source::targets::Pickable;
    pub use crate::source::task::{TaskError, action, task};
    pub use crate::source::timers::{after, bracket, metro, on_ramp, pattern};
    pub use crate::source::watchers::{
        Block, Count, Pulse, counter, gate, on_block, on_cycle, on_value, toggle, trigger,
    };
    pub use crate::time::Time;
    pub use crate::time::euclid::{Euclid, euclid};
    pub use crate::time::interval::{Interval, bars, beats, frames, samples};
    pub use crate::time::ramp::{Blend, Ease, Ramp, ramp};
    pub use crate::time::tempo::{Tempo, tempo};
    pub use crate::transform::{IntoPlace, IntoScale, IntoTurn};
    pub use crate::widgets::button::{PushButton, button};
    pub use crate::widgets::slider::{Slider, slider};
    pub use crate::window::{Cursor, Window, window};
    pub use glam::{Quat, Vec2, Vec3, vec2, vec3};
}

/// The kinds of [`Source`], for the rare signature that has to name one.
pub mod kinds {
    pub use crate::source::acts::{Preload, Quit};
    pub use crate::source::chains::Chain;
    pub use crate::source::listeners::Listener;
    pub use crate::source::monitors::{OnEnd, OnLoad, OnMeter};
    pub use crate::source::routine::Routine;
    pub use crate::source::targets::Target;
    pub use crate::source::task::Task;
    pub use crate::source::timers::{After, Bracket, Metro, OnRamp};
    pub use crate::source::watchers::{Counter, Watcher};
}

pub use path::Path;
pub use text::SceneText;
pub use values::*;
