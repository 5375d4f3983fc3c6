//! Lights that have a place.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::form::Form;
use crate::{Color, IntoPlace, IntoTurn, Name, Shape};

/// A lamp. Make one with [`point_light`] or [`spot_light`].
///
/// It casts no shadows. Of those that reach into the picture, the 64 brightest at the camera are used.
// A shape in all but what can be said of it, so that it fades, glides and lasts by the same code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Light(pub(crate) Shape);

/// A light that shines every way. At 1 m it is `strength` times as bright as daylight, and at twice
/// the distance a quarter of that. `strength` is 0 to 1e9.
pub fn point_light(strength: f32) -> Light {
    Light(Shape::new(Form::Light { strength, range: None, cone: None }))
}

/// A [`point_light`] that shines along its own −Z, in a cone that is `angle` radians from side to
/// side: 0.001 to π. The outer quarter of that is soft.
pub fn spot_light(strength: f32, angle: f32) -> Light {
    Light(Shape::new(Form::Light { strength, range: None, cone: Some(angle) }))
}

impl Light {
    /// Puts it here, in metres from its group's origin.
    pub fn at(self, position: impl IntoPlace) -> Light {
        Light(self.0.at(position))
    }

    /// Turns a spot light, by a quaternion or by a yaw in radians (positive is left).
    pub fn turn(self, turn: impl IntoTurn) -> Light {
        Light(self.0.turn(turn))
    }

    /// Turns a spot light to shine in this direction, of any length but zero.
    pub fn along(self, direction: impl Into<Vec3>) -> Light {
        let arc = |direction| Quat::from_rotation_arc(Vec3::NEG_Z, direction);
        self.turn(direction.into().try_normalize().map_or(Quat::NAN, arc))
    }

    /// Colours it. The default is white.
    pub fn paint(self, color: Color) -> Light {
        Light(self.0.paint(color))
    }

    /// Makes it die away to nothing at this many metres. By default that is where it would have a
    /// 400th of daylight.
    pub fn range(mut self, metres: f32) -> Light {
        if let Form::Light { range, .. } = &mut self.0.form {
            *range = Some(metres);
        }
        self
    }

    /// Gives it a name, so that it fades in when the name arrives and out when it goes.
    pub fn named(self, name: impl Into<Name>) -> Light {
        Light(self.0.named(name))
    }

    /// How many seconds a named light takes to fade in or out. The default is its group's, or 0.1.
    pub fn fade(self, seconds: f64) -> Light {
        Light(self.0.fade(seconds))
    }

    /// Makes a named light take this many seconds to ease to each new place, turn or paint.
    pub fn glide(self, seconds: f64) -> Light {
        Light(self.0.glide(seconds))
    }

    /// Makes a named light live for this many seconds from its arrival, as a flash does.
    pub fn lasting(self, seconds: f64) -> Light {
        Light(self.0.lasting(seconds))
    }
}
