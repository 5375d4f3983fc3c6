//! The turned box that a room or a wide sound fills.

use glam::{Affine3A, Quat, Vec3};
use sonorama_dsl::check::FAR;
use sonorama_dsl::tree::{Chamber, Tone};

/// A box by its centre, a rotation of unit length, and its sides in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Extent {
    pub at: Vec3,
    pub turn: Quat,
    pub size: Vec3,
}

impl Extent {
    /// The box nearest in shape to what this one becomes in a group. Its −Z goes where that axis
    /// does, even in a mirror. `turn` may have any length.
    #[must_use]
    pub fn carried(self, world: &Affine3A) -> Extent {
        let turn = self.turn.normalize();
        let [x, y, z] = Vec3::AXES.map(|axis| world.transform_vector3(turn * axis));
        let size = self.size * Vec3::new(x.length(), y.length(), z.length());
        let back = z.try_normalize().unwrap_or(turn * Vec3::Z);
        let right = y.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
        let turn = Quat::from_rotation_axes(right, back.cross(right), back).normalize();
        Extent { at: world.transform_point3(self.at), turn, size: size.min(Vec3::splat(FAR)) }
    }

    /// A point of the world, from its centre and along its own axes.
    #[inline]
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.turn.conjugate() * (point - self.at)
    }

    /// The part of it that is nearest to a point.
    #[inline]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        if self.size == Vec3::ZERO {
            return self.at;
        }
        let (local, half) = (self.local(point), self.size / 2.0);
        // From the point and not the centre, so that a long river loses nothing to rounding.
        point + self.turn * (local.clamp(-half, half) - local)
    }
}

impl From<&Tone> for Extent {
    #[inline]
    fn from(&Tone { at, turn, size, .. }: &Tone) -> Extent {
        Extent { at, turn, size }
    }
}

impl From<&Chamber> for Extent {
    #[inline]
    fn from(&Chamber { at, turn, size, .. }: &Chamber) -> Extent {
        Extent { at, turn, size }
    }
}
