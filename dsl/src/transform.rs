//! Where a node is, in the group that holds it.

use glam::{Affine3A, BVec3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, vec3};
use serde::{Deserialize, Serialize};

use crate::Blend;
use crate::text::Line;

const X: BVec3A = BVec3A::new(true, false, false);
const Y: BVec3A = BVec3A::new(false, true, false);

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
        // glam's own takes a unit quaternion, and works one number at a time. The division comes last,
        // so that the rest does not wait for it.
        let turn = Vec4::from(self.turn);
        let (v, w) = (Vec3A::from_vec4(turn), Vec3A::from_vec4(turn.wwww()));
        let (squares, across, round) = (v * v, v * v.yzx(), (w * v).zxy());
        let level = (squares + w * w - squares.yzx() - squares.zxy()) * 0.5;
        let (more, less) = ((across + round).zxy(), across - round);
        let pick = |x, y, z| Vec3A::select(X, x, Vec3A::select(Y, y, z));
        let scale = Vec3A::from(self.scale) * 2.0 / Vec3A::from_vec4(turn.dot_into_vec(turn));
        let [x, y, z] = [pick(level, more, less), pick(less, level, more), pick(more, less, level)];
        Affine3A::from_cols(x * scale.xxx(), y * scale.yyy(), z * scale.zzz(), self.at.into())
    }

    pub(crate) fn describe(&self, is_flat: bool, line: &mut Line) {
        if is_flat && self.at.y == 0.0 {
            line.unless("at", self.at.xz(), Vec2::ZERO).unless("turn", self.turn, Quat::IDENTITY);
            line.unless("scale", self.scale.xz(), Vec2::ONE);
            return;
        }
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

/// What `at` takes: three numbers, which are metres in the world, or two, which are pixels on the
/// window, to the right and down.
pub trait IntoPlace {
    /// Whether it is on the window.
    #[doc(hidden)]
    const FLAT: bool;

    /// The position. Pixels lie along X and Z.
    fn into_place(self) -> Vec3;
}

macro_rules! places {
    ($($($place:ty),*: $flat:literal, $convert:expr;)*) => {
        $($(impl IntoPlace for $place {
            const FLAT: bool = $flat;

            #[inline]
            fn into_place(self) -> Vec3 {
                $convert(self.into())
            }
        })*)*
    };
}

places! {
    Vec3, Vec3A, [f32; 3], (f32, f32, f32): false, |metres| metres;
    Vec2, [f32; 2], (f32, f32): true, |pixels: Vec2| vec3(pixels.x, 0.0, pixels.y);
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

/// What `scale` takes: one multiple, one for each axis, or two for a flat thing.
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

impl IntoScale for [f32; 2] {
    #[inline]
    fn into_scale(self) -> Vec3 {
        vec3(self[0], 1.0, self[1])
    }
}

impl IntoScale for Vec2 {
    #[inline]
    fn into_scale(self) -> Vec3 {
        self.to_array().into_scale()
    }
}

impl IntoScale for Vec3 {
    #[inline]
    fn into_scale(self) -> Vec3 {
        self
    }
}

/// The methods `at`, `turn` and `scale`, for a builder that keeps a [`Transform`] at this field,
/// and has a method `placed` that takes whether it was placed on the window.
macro_rules! placing {
    ($($field:ident).+) => {
        /// Puts its origin here, from its group's: three numbers in metres, or two in pixels for what
        /// is flat. The default is zero.
        #[inline]
        pub fn at<P: $crate::IntoPlace>(mut self, position: P) -> Self {
            self.$($field).+.at = position.into_place();
            self.placed(P::FLAT)
        }

        /// Turns it about its origin, by a quaternion or by a yaw in radians (positive is left). On
        /// the window a positive yaw is anticlockwise.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_matrix_is_that_of_glam_for_a_turn_of_any_length() {
        let mut rng = crate::Rng::new(1);
        for _ in 0..100 {
            let [at, axis, scale] =
                [(); 3].map(|()| Vec3::from([(); 3].map(|()| rng.range(-3.0..3.0))));
            let turn = Quat::from_scaled_axis(axis);
            let found = Transform { at, turn: turn * rng.range(0.001..1000.0), scale }.affine();
            assert!(
                found.abs_diff_eq(Affine3A::from_scale_rotation_translation(scale, turn, at), 1e-5)
            );
        }
    }
}
