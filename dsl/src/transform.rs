//! Where a node is, in the group that holds it.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Blend;
use crate::text::Line;

/// A scale, then a turn, then a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Metres.
    pub at: Vec3,
    /// As the user gave it, so perhaps not of unit length.
    pub turn: Quat,
    /// A multiple along each of the node's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// Leaves a node where it is.
    pub const IDENTITY: Transform =
        Transform { at: Vec3::ZERO, turn: Quat::IDENTITY, scale: Vec3::ONE };

    /// The matrix from the node's space to its group's.
    #[inline]
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.turn.normalize(), self.at)
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        line.unless("at", self.at, Vec3::ZERO);
        line.unless("turn", self.turn, Quat::IDENTITY);
        line.unless("scale", self.scale, Vec3::ONE);
    }
}

impl Blend for Transform {
    fn blend(self, other: Transform, t: f32) -> Transform {
        let (at, scale) = (self.at, self.scale).blend((other.at, other.scale), t);
        Transform { at, turn: self.turn.blend(other.turn, t), scale }
    }
}

/// What `turn` takes: a [`Quat`], or a yaw in radians, positive to the left.
pub trait IntoTurn {
    /// The rotation.
    fn into_turn(self) -> Quat;
}

impl IntoTurn for Quat {
    #[inline]
    fn into_turn(self) -> Quat {
        self
    }
}

impl IntoTurn for f32 {
    #[inline]
    fn into_turn(self) -> Quat {
        Quat::from_rotation_y(self)
    }
}

/// What `scale` takes: one multiple, or one for each axis.
pub trait IntoScale {
    /// The multiple for each axis.
    fn into_scale(self) -> Vec3;
}

impl IntoScale for f32 {
    #[inline]
    fn into_scale(self) -> Vec3 {
        Vec3::splat(self)
    }
}

impl IntoScale for [f32; 3] {
    #[inline]
    fn into_scale(self) -> Vec3 {
        self.into()
    }
}

impl IntoScale for Vec3 {
    #[inline]
    fn into_scale(self) -> Vec3 {
        self
    }
}

/// The methods `at`, `turn` and `scale`, for a builder that keeps a [`Transform`] at this field.
macro_rules! placing {
    ($($field:ident).+) => {
        /// Puts its origin here, in metres from its group's. The default is `[0.0, 0.0, 0.0]`.
        #[inline]
        pub fn at(mut self, position: impl Into<glam::Vec3>) -> Self {
            self.$($field).+.at = position.into();
            self
        }

        /// Turns it about its origin, by a quaternion or by a yaw in radians (positive is left).
        #[inline]
        pub fn turn(mut self, turn: impl $crate::IntoTurn) -> Self {
            self.$($field).+.turn = turn.into_turn();
            self
        }

        /// Stretches it about its origin, by one multiple or by one for each of its own axes.
        #[inline]
        pub fn scale(mut self, scale: impl $crate::IntoScale) -> Self {
            self.$($field).+.scale = scale.into_scale();
            self
        }
    };
}

pub(crate) use placing;
