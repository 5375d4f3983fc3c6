//! A camera that walks.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{SENSITIVITY, heading, look, step};
use crate::{Camera, Frame, camera};

/// The most metres between the places that are tested on the way, so that a slow frame does not
/// jump a wall.
const STRIDE: f32 = 0.05;
/// Strides grow instead of passing this number in a frame.
const MOST_STRIDES: usize = 200;

/// The eyes of someone who walks on the level, for [`Scene::camera`](crate::Scene::camera).
///
/// | input | what it does |
/// |---|---|
/// | WASD or the arrows | walks, forwards, backwards and sideways |
/// | Shift | runs |
/// | the pointer, while it is [locked](crate::Cursor::Locked) or a button is held | looks around |
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstPerson {
    /// Where they stand, in metres. Walking never changes `feet.y`: set that to follow the ground.
    pub feet: Vec3,
    /// Metres from the feet to the eyes, by default 1.7.
    pub height: f32,
    /// Radians to the left of −Z.
    pub yaw: f32,
    /// Radians above the horizon. It stops at straight up and straight down.
    pub pitch: f32,
    /// Metres a second, by default 3.
    pub speed: f32,
    /// What Shift multiplies the speed by. The default is 2.
    pub haste: f32,
    /// Radians of turn for a logical pixel of the pointer's motion, by default 0.003.
    pub sensitivity: f32,
}

impl FirstPerson {
    /// Someone who stands here, and looks along −Z.
    pub fn new(feet: impl Into<Vec3>) -> FirstPerson {
        let (feet, sensitivity) = (feet.into(), SENSITIVITY);
        FirstPerson { feet, height: 1.7, yaw: 0.0, pitch: 0.0, speed: 3.0, haste: 2.0, sensitivity }
    }

    /// Follows the input of one frame, with nothing in the way.
    pub fn update(&mut self, frame: &Frame) {
        self.update_within(frame, |_| true);
    }

    /// As [`update`](Self::update), but the feet only go where `is_free` says that they may. They
    /// slide along a wall of any shape that they meet at a slant, and can walk out of one that they
    /// start in.
    ///
    /// It is asked about a place every 5 cm, and up to 55 more for each of those that is not free.
    pub fn update_within(&mut self, frame: &Frame, mut is_free: impl FnMut(Vec3) -> bool) {
        look(&mut self.yaw, &mut self.pitch, self.sensitivity, frame);
        let way = Quat::from_rotation_y(self.yaw) * heading(frame.keys);
        let step = step(way, self.speed, self.haste, frame);
        let strides = ((step.length() / STRIDE).ceil() as usize).min(MOST_STRIDES);
        for _ in 0..strides {
            self.feet = stride(self.feet, step / strides as f32, &mut is_free);
        }
    }

    /// Where the eyes are, in metres.
    pub fn eye(&self) -> Vec3 {
        self.feet + self.height * Vec3::Y
    }
}

/// Where one short stride ends.
fn stride(from: Vec3, whole: Vec3, is_free: &mut dyn FnMut(Vec3) -> bool) -> Vec3 {
    if is_free(from + whole) || !is_free(from) {
        return from + whole;
    }
    let done = edge(0.0, 1.0, |part| is_free(from + part * whole));
    let (wall, rest) = (from + done * whole, (1.0 - done) * whole);
    // Nothing says which way the wall runs, so the least turn that clears it is taken for that.
    let along = |turn: f32| wall + Quat::from_rotation_y(turn) * rest * turn.cos();
    let turns = (5..90_i8).step_by(5).flat_map(|degrees| [degrees, -degrees]);
    let mut clears = |turn| is_free(along(turn));
    let clear = turns.map(|degrees| f32::from(degrees).to_radians()).find(|turn| clears(*turn));
    clear.map_or(wall, |turn| along(edge(turn, 0.0, clears)))
}

/// The last free number on the way from a free one to a blocked one, to a thousandth of that way.
fn edge(mut free: f32, mut blocked: f32, mut is_free: impl FnMut(f32) -> bool) -> f32 {
    for _ in 0..10 {
        let middle = free.midpoint(blocked);
        *(if is_free(middle) { &mut free } else { &mut blocked }) = middle;
    }
    free
}

impl From<&FirstPerson> for Camera {
    fn from(person: &FirstPerson) -> Camera {
        camera().eye(person.eye()).aim(person.yaw, person.pitch)
    }
}
