//! A camera that goes where it looks.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{SENSITIVITY, axis, heading, look, step};
use crate::{Camera, Frame, Key, camera};

/// A camera that flies, for [`Scene::camera`](crate::Scene::camera).
///
/// | input | what it does |
/// |---|---|
/// | WASD or the arrows | flies along the line of sight, and sideways |
/// | E or Space, Q or C | rises, sinks |
/// | Shift | makes haste |
/// | the pointer, while it is [locked](crate::Cursor::Locked) or a button is held | looks around |
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fly {
    /// Where it is, in metres.
    pub eye: Vec3,
    /// Radians to the left of −Z.
    pub yaw: f32,
    /// Radians above the horizon. It stops at straight up and straight down.
    pub pitch: f32,
    /// Metres a second, by default 5.
    pub speed: f32,
    /// What Shift multiplies the speed by. The default is 4.
    pub haste: f32,
    /// Radians of turn for a logical pixel of the pointer's motion, by default 0.003.
    pub sensitivity: f32,
}

impl Fly {
    /// One at this place, which looks along −Z.
    pub fn new(eye: impl Into<Vec3>) -> Fly {
        let (eye, sensitivity) = (eye.into(), SENSITIVITY);
        Fly { eye, yaw: 0.0, pitch: 0.0, speed: 5.0, haste: 4.0, sensitivity }
    }

    /// Follows the input of one frame.
    pub fn update(&mut self, frame: &Frame) {
        look(&mut self.yaw, &mut self.pitch, self.sensitivity, frame);
        let rise = axis(frame.keys, [Key::Q, Key::C], [Key::E, Key::Space]);
        let way = Camera::from(*self).pose().turn * heading(frame.keys) + rise * Vec3::Y;
        self.eye += step(way, self.speed, self.haste, frame);
    }
}

impl From<&Fly> for Camera {
    fn from(fly: &Fly) -> Camera {
        camera().eye(fly.eye).aim(fly.yaw, fly.pitch)
    }
}
