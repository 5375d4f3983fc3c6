//! Where a picture is taken from.

pub(crate) mod controllers;

use glam::{EulerRot, Quat, Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::check::{METRES, Rule, VECTOR, checks, near};
use crate::settings::Pose;
use crate::text::Line;

/// A place, a direction and a lens. Make one with [`camera`], for an [`inset`](crate::inset) or for
/// [`Scene::camera`](crate::Scene::camera). It never rolls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Camera {
    #[doc(hidden)]
    pub eye: Vec3,
    #[doc(hidden)]
    pub gaze: Gaze,
    #[doc(hidden)]
    pub lens: Lens,
}

/// Which way a camera looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gaze {
    /// A yaw and a pitch, in radians.
    Aim(f32, f32),
    /// Towards a point in the world.
    At(Vec3),
}

/// How much a camera takes in, from the bottom of the picture to its top.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lens {
    /// Radians, with perspective.
    Angle(f32),
    /// Metres, with none.
    Parallel(f32),
}

/// A line of sight, such as the one under the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ray {
    /// Where it starts, in the world.
    pub from: Vec3,
    /// Its direction, 1 m long.
    pub along: Vec3,
}

impl Ray {
    /// The point that is this many metres along it.
    pub fn at(&self, metres: f32) -> Vec3 {
        self.from + metres * self.along
    }

    /// Where it meets the level plane at this height, if that is ahead.
    pub fn on_ground(&self, height: f32) -> Option<Vec3> {
        self.on_plane(vec3(0.0, height, 0.0), Vec3::Y)
    }

    /// Where it meets the plane through `point` that is square to `normal`, if that is ahead.
    pub fn on_plane(&self, point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Option<Vec3> {
        let normal = normal.into();
        let metres = (point.into() - self.from).dot(normal) / self.along.dot(normal);
        (0.0..f32::INFINITY).contains(&metres).then(|| self.at(metres))
    }
}

/// A camera at the origin that looks along −Z.
pub const fn camera() -> Camera {
    let lens = Lens::Angle(std::f32::consts::FRAC_PI_3);
    Camera { eye: Vec3::ZERO, gaze: Gaze::Aim(0.0, 0.0), lens }
}

/// The methods that set a camera, for a builder that keeps one at this field, or is one.
macro_rules! aiming {
    ($($field:ident).*) => {
        /// Puts the camera here, in metres. The default is the origin.
        pub fn eye(mut self, position: impl Into<glam::Vec3>) -> Self {
            self$(.$field)*.eye = position.into();
            self
        }

        /// Points the camera, in radians. `aim(0.0, 0.0)`, the default, looks along −Z with +X on the
        /// right. Positive yaw turns left, and positive pitch looks up.
        pub fn aim(mut self, yaw: f32, pitch: f32) -> Self {
            self$(.$field)*.gaze = $crate::tree::Gaze::Aim(yaw, pitch);
            self
        }

        /// Points the camera at a place, instead of by [`aim`](Self::aim).
        pub fn look_at(mut self, target: impl Into<glam::Vec3>) -> Self {
            self$(.$field)*.gaze = $crate::tree::Gaze::At(target.into());
            self
        }

        /// The angle from the bottom of the picture to its top: 0.001 to 3.1 radians, by default π/3.
        pub fn lens(mut self, radians: f32) -> Self {
            self$(.$field)*.lens = $crate::tree::Lens::Angle(radians);
            self
        }

        /// Takes the picture with no perspective, this many metres from its bottom to its top. It
        /// shows what is ahead of the eye.
        pub fn orthographic(mut self, metres: f32) -> Self {
            self$(.$field)*.lens = $crate::tree::Lens::Parallel(metres);
            self
        }
    };
}

pub(crate) use aiming;

impl Camera {
    aiming!();

    /// Where it is, and its turn.
    #[doc(hidden)]
    pub fn pose(&self) -> Pose {
        let (yaw, pitch) = match self.gaze {
            Gaze::Aim(yaw, pitch) => (yaw, pitch),
            Gaze::At(target) => {
                // Looking straight up or down has no yaw of its own. This way round it comes out
                // as `atan2(+0, +0)`, which is 0.
                let back = self.eye - target + Vec3::ZERO;
                (back.x.atan2(back.z), -back.y.atan2(back.x.hypot(back.z)))
            }
        };
        Pose { at: self.eye, turn: Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0) }
    }

    /// The metres from the bottom of the picture to its top, at 1 m ahead.
    #[doc(hidden)]
    pub fn opening(&self) -> f32 {
        match self.lens {
            Lens::Angle(radians) => 2.0 * (radians / 2.0).tan(),
            Lens::Parallel(metres) => metres,
        }
    }

    /// The line of sight through a pixel, counted from the top left of a picture of this size.
    pub fn ray(&self, pixel: impl Into<Vec2>, size: impl Into<Vec2>) -> Ray {
        let (Pose { at, turn }, size) = (self.pose(), size.into());
        let off = (pixel.into() - size / 2.0) * self.opening() / size.y;
        let (off, ahead) = (turn * vec3(off.x, -off.y, 0.0), turn * Vec3::NEG_Z);
        match self.lens {
            Lens::Angle(_) => Ray { from: at, along: (ahead + off).normalize() },
            Lens::Parallel(_) => Ray { from: at + off, along: ahead },
        }
    }

    /// The pixel that shows a point of the world in a picture of this size, unless the point is behind
    /// the camera. It may be outside the picture.
    pub fn pixel(&self, point: impl Into<Vec3>, size: impl Into<Vec2>) -> Option<Vec2> {
        let (Pose { at, turn }, size) = (self.pose(), size.into());
        let seen = turn.inverse() * (point.into() - at);
        let depth = if matches!(self.lens, Lens::Angle(_)) { -seen.z } else { 1.0 };
        let off = Vec2::new(seen.x, -seen.y) * size.y / (self.opening() * depth);
        (seen.z < 0.0).then(|| size / 2.0 + off)
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        line.unless("eye", self.eye, Vec3::ZERO);
        match self.gaze {
            Gaze::Aim(yaw, pitch) => line.unless("aim", [yaw, pitch], [0.0; 2]),
            Gaze::At(target) => line.add("look_at", target),
        };
        match self.lens {
            Lens::Angle(radians) => line.unless("lens", radians, std::f32::consts::FRAC_PI_3),
            Lens::Parallel(metres) => line.add("orthographic", metres),
        };
    }
}

pub(crate) const GAZE: Rule<Gaze> = Rule {
    holds: |gaze| match *gaze {
        Gaze::Aim(yaw, pitch) => near(&vec3(yaw, pitch, 0.0)),
        Gaze::At(target) => near(&target),
    },
    need: VECTOR.need,
};
pub(crate) const LENS: Rule<Lens> = Rule {
    holds: |lens| match lens {
        Lens::Angle(radians) => (0.001..=3.1).contains(radians),
        Lens::Parallel(metres) => (METRES.holds)(metres),
    },
    need: "0.001 to 3.1 radians, or 0.001 to 1e9 metres for `orthographic`",
};

checks!(Camera {
    eye as "eye": VECTOR,
    gaze as "aim or look_at": GAZE,
    lens as "lens": LENS,
});

#[cfg(test)]
mod tests {
    use super::*;

    fn facing(camera: Camera) -> Quat {
        camera.pose().turn
    }

    #[test]
    fn positive_yaw_turns_left_and_positive_pitch_looks_up() {
        let quarter = std::f32::consts::FRAC_PI_2;
        assert!((facing(camera().aim(quarter, 0.0)) * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
        assert!((facing(camera().aim(0.0, quarter)) * Vec3::NEG_Z).abs_diff_eq(Vec3::Y, 1e-6));
    }

    #[test]
    fn look_at_faces_its_target_and_straight_down_keeps_x_on_the_right() {
        let (target, towards) = (vec3(3.0, -2.0, 5.0), |target| facing(camera().look_at(target)));
        assert!((towards(target) * Vec3::NEG_Z).abs_diff_eq(target.normalize(), 1e-6));
        assert!((towards(Vec3::NEG_Y) * Vec3::X).abs_diff_eq(Vec3::X, 1e-6));
        assert_eq!(towards(Vec3::ZERO), Quat::IDENTITY);
    }

    #[test]
    fn the_ray_through_a_pixel_passes_the_points_that_it_shows() {
        let (placed, size) = (camera().eye([1.0, 5.0, 2.0]).aim(0.4, -0.7), [800.0, 600.0]);
        for camera in [placed, placed.orthographic(9.0)] {
            let ground = camera.ray([100.0, 450.0], size).on_ground(-20.0).unwrap();
            let pixel = camera.pixel(ground, size).unwrap();
            assert!(pixel.abs_diff_eq(Vec2::new(100.0, 450.0), 0.01) && ground.y.round() == -20.0);
            assert_eq!(camera.pixel([1.0, 50.0, 2.0], size), None);
        }
        let top = camera().lens(std::f32::consts::FRAC_PI_2).ray([400.0, 0.0], size);
        assert!(top.along.abs_diff_eq(vec3(0.0, 1.0, -1.0).normalize(), 1e-6));
        assert_eq!(top.on_ground(-1.0), None);
    }
}
