//! A camera that circles a point.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::{POLES, within};
use crate::{Button, Camera, Frame, Key, camera};

/// Radians a second for which an arrow is held.
const KEY_TURN: f32 = 1.5;
/// What a notch of the wheel divides the distance by.
const ZOOM: f32 = 1.15;
/// A pan keeps the target under the pointer in a window of this height, with the default lens.
const HEIGHT: f32 = 720.0;

/// A camera that looks at a point from a distance, for [`Scene::camera`](crate::Scene::camera).
///
/// | input | what it does |
/// |---|---|
/// | a drag with the left button, or the [locked](crate::Cursor::Locked) pointer | turns |
/// | a drag with the right or middle button | moves the target across the picture |
/// | the wheel | comes nearer, or backs away |
/// | the arrows | go round the target, the way that they point |
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// Metres from there to the eye.
    pub distance: f32,
    /// Radians by which it looks to the left of −Z. At 0 the eye is on the target's +Z side.
    pub yaw: f32,
    /// Radians by which it looks up, so this is negative while the eye is above the target. The
    /// default is −0.4.
    pub pitch: f32,
    /// The least distance and the most. The defaults are a fiftieth of the first, and 50 times it.
    pub distance_limits: [f32; 2],
    /// The least pitch and the most. It never goes past the defaults: straight down and straight up.
    pub pitch_limits: [f32; 2],
    /// Radians of turn for a logical pixel of the pointer's motion, by default 0.005.
    pub sensitivity: f32,
}

impl Orbit {
    /// One that looks at `target` from this many metres away, and a little above.
    pub fn new(target: impl Into<Vec3>, distance: f32) -> Orbit {
        Orbit {
            target: target.into(),
            distance,
            yaw: 0.0,
            pitch: -0.4,
            distance_limits: [distance / 50.0, distance * 50.0],
            pitch_limits: POLES,
            sensitivity: 0.005,
        }
    }

    /// Follows the input of one frame.
    pub fn update(&mut self, frame: &Frame) {
        let (held, keys) = (|button| frame.buttons.contains(button), frame.keys);
        let arrows = vec2(keys.axis(Key::Left, Key::Right), keys.axis(Key::Up, Key::Down));
        let mut turn: Vec2 = arrows.clamp_length_max(1.0) * KEY_TURN * frame.dt;
        if held(Button::Right) || held(Button::Middle) {
            let metres = frame.look * self.distance * camera().opening() / HEIGHT;
            self.target += self.facing() * vec3(-metres.x, metres.y, 0.0);
        } else if held(Button::Left) || frame.locked {
            turn -= frame.look * self.sensitivity;
        }
        self.yaw += turn.x;
        self.pitch = within(within(self.pitch + turn.y, self.pitch_limits), POLES);
        self.distance = within(self.distance / ZOOM.powf(frame.wheel.y), self.distance_limits);
    }

    /// Where the eye is, in metres.
    pub fn eye(&self) -> Vec3 {
        self.target + self.facing() * Vec3::Z * self.distance
    }

    fn facing(&self) -> Quat {
        camera().aim(self.yaw, self.pitch).pose().turn
    }
}

impl From<&Orbit> for Camera {
    fn from(orbit: &Orbit) -> Camera {
        camera().eye(orbit.eye()).aim(orbit.yaw, orbit.pitch)
    }
}
