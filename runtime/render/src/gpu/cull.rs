//! What a camera, or a shadow map, can see.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4, vec3};
use sonorama_dsl::Camera;
use sonorama_dsl::tree::Lens;

use crate::stage::Bounds;

/// The space between four planes, which are tested all at once.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// The planes are measured from here.
    eye: Vec3A,
    /// The X, Y and Z of the inward normals, the same without their signs, and the offsets.
    normals: [Vec4; 3],
    unsigned: [Vec4; 3],
    offsets: Vec4,
}

impl Sight {
    /// From each plane's inward normal, and how far inside it the eye is.
    pub fn new(eye: Vec3, planes: [(Vec3, f32); 4]) -> Sight {
        let normals = [0, 1, 2].map(|axis| Vec4::from(planes.map(|(normal, _)| normal[axis])));
        let offsets = planes.map(|(_, offset)| offset).into();
        Sight { eye: eye.into(), normals, unsigned: normals.map(Vec4::abs), offsets }
    }

    /// That of a picture which is `aspect` times as wide as it is high.
    pub fn of(camera: &Camera, aspect: f32) -> Sight {
        let (turn, high) = (camera.pose().turn, camera.opening() / 2.0);
        let sides = [
            (Vec3::X, high * aspect),
            (-Vec3::X, high * aspect),
            (Vec3::Y, high),
            (-Vec3::Y, high),
        ];
        let plane = |(inward, half): (Vec3, f32)| match camera.lens {
            Lens::Angle(_) => (turn * (inward - vec3(0.0, 0.0, half)).normalize(), 0.0),
            Lens::Parallel(_) => (turn * inward, half),
        };
        Sight::new(camera.eye, sides.map(plane))
    }

    /// How far inside each plane a box's centre is, and how far the box reaches from there.
    #[inline(always)]
    fn measure(&self, Bounds { centre, half }: Bounds) -> (Vec4, Vec4) {
        let dot = |[x, y, z]: [Vec4; 3], it: Vec3A| x * it.x + y * it.y + z * it.z;
        (dot(self.normals, centre - self.eye) + self.offsets, dot(self.unsigned, half))
    }

    /// Whether any of a box may be seen.
    #[inline(always)]
    pub fn meets(&self, bounds: Bounds) -> bool {
        let (depth, reach) = self.measure(bounds);
        (depth + reach).cmpge(Vec4::ZERO).all()
    }

    /// Whether all of it is.
    pub fn holds(&self, bounds: Bounds) -> bool {
        let (depth, reach) = self.measure(bounds);
        depth.cmpge(reach).all()
    }

    /// The runs of some things that may be seen.
    #[inline]
    pub fn runs<T>(&self, things: &[T], bounds: impl Fn(&T) -> Bounds) -> Vec<Range<usize>> {
        let (mut runs, mut at) = (Vec::new(), 0);
        let stretch = |from: usize, seen: bool| {
            let rest = &things[from..];
            from + rest.iter().position(|it| self.meets(bounds(it)) != seen).unwrap_or(rest.len())
        };
        while at < things.len() {
            let start = stretch(at, false);
            at = stretch(start, true);
            runs.extend((start < at).then_some(start..at));
        }
        runs
    }
}
