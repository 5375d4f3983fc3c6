//! Cameras that a person steers. Each is a plain value that a program keeps in its state, updates
//! at each frame, and gives to its scene.

mod first_person;
mod fly;
mod orbit;
#[cfg(test)]
mod tests;

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec3};

pub use self::first_person::FirstPerson;
pub use self::fly::Fly;
pub use self::orbit::Orbit;
use crate::{Buttons, Frame, Key, Keys};

/// Radians of turn for a logical pixel of the pointer's motion.
const SENSITIVITY: f32 = 0.003;

/// Turns a yaw and a pitch with the pointer, while that is locked or a button is held.
fn look(yaw: &mut f32, pitch: &mut f32, sensitivity: f32, frame: &Frame) {
    if frame.locked || frame.buttons != Buttons::default() {
        *yaw -= frame.look.x * sensitivity;
        *pitch -= frame.look.y * sensitivity;
    }
    *pitch = within(*pitch, POLES);
}

/// The pitches past which the picture would be upside down.
const POLES: [f32; 2] = [-FRAC_PI_2, FRAC_PI_2];

/// Unlike `clamp`, this does not panic at limits that are NaN or the wrong way round.
fn within(value: f32, [least, most]: [f32; 2]) -> f32 {
    value.max(least).min(most)
}

/// As [`Keys::axis`], with two keys for each way.
fn axis(keys: Keys, negative: [Key; 2], positive: [Key; 2]) -> f32 {
    let held = |either: [Key; 2]| f32::from(either.into_iter().any(|key| keys.contains(key)));
    held(positive) - held(negative)
}

/// The way that WASD and the arrows point, for a head that faces −Z.
fn heading(keys: Keys) -> Vec3 {
    let right = axis(keys, [Key::A, Key::Left], [Key::D, Key::Right]);
    vec3(right, 0.0, axis(keys, [Key::W, Key::Up], [Key::S, Key::Down]))
}

/// A frame's motion along `way`, which is no faster for being a diagonal.
fn step(way: Vec3, speed: f32, haste: f32, frame: &Frame) -> Vec3 {
    let haste = if frame.keys.modifiers().shift { haste } else { 1.0 };
    way.clamp_length_max(1.0) * (speed * haste * frame.dt)
}

macro_rules! also_by_value {
    ($($controller:ty),*) => {$(
        impl From<$controller> for crate::Camera {
            fn from(controller: $controller) -> crate::Camera {
                (&controller).into()
            }
        }
    )*};
}

also_by_value!(FirstPerson, Fly, Orbit);
