//! The planes that bound a solid, as seen from the two ends of a segment.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Vec3, Vec3Swizzles, dvec2, dvec3};

use super::solid::Solid;
use super::unit::{ROOF, Unit, slab};

/// The most faces that a hull has.
pub(super) const MOST_FACES: usize = 13;

/// A plane that has the whole of a solid behind it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    /// Outward, and of length 1.
    pub normal: Vec3,
    /// How many metres each end of the segment is in front of it.
    pub heights: [f32; 2],
}

impl Solid {
    /// Adds its faces to `faces`. Those of a cuboid or a roof are exact.
    ///
    /// A round solid gets an octagon, and the planes that touch it nearest to the segment and to
    /// each end. So the hull is exact where the segment grazes it, and turns smoothly with it.
    pub(super) fn hull(&self, ends: [DVec3; 2], faces: &mut Vec<Face>) {
        let ends = [self.local(ends[0]), self.local(ends[1])];
        let along = ends[1] - ends[0];
        let rows = self.inverse.transpose();
        let mut add = |normal: DVec3, most: f64| {
            let world = rows * normal;
            let metres = world.length_recip();
            let heights = (dvec2(normal.dot(ends[0]), normal.dot(ends[1])) - most) * metres;
            let heights = heights.as_vec2().to_array();
            faces.push(Face { normal: (world * metres).as_vec3(), heights });
        };
        match self.unit {
            Unit::Cube => {
                let [from, to] = ends;
                for axis in 0..3 {
                    let metres = rows.col(axis).length_recip();
                    let normal = (rows.col(axis) * metres).as_vec3();
                    let places = dvec2(from[axis], to[axis]);
                    let heights = |sign: f64| ((places * sign - 0.5) * metres).as_vec2().to_array();
                    faces.push(Face { normal, heights: heights(1.0) });
                    faces.push(Face { normal: -normal, heights: heights(-1.0) });
                }
            }
            Unit::Roof => ROOF.into_iter().for_each(|(normal, most)| add(normal, most)),
            Unit::Ball => {
                let ahead = along.normalize_or(DVec3::Z);
                let side = ahead.cross(ends[0]).normalize_or(ahead.any_orthonormal_vector());
                let near = ends.map(|end| end.normalize_or(ahead));
                let ring = octagon(side, side.cross(ahead));
                ring.into_iter().chain(near).chain([ahead, -ahead]).for_each(|it| add(it, 0.5));
            }
            Unit::Rod { waist, flare } => {
                let outward = |point: DVec3| point.with_y(0.0).normalize_or(DVec3::X);
                let ahead = outward(along);
                let near = [ends[0], ends[1], deepest(ends[0], along, flare)].map(outward);
                for out in octagon(ahead, dvec3(ahead.z, 0.0, -ahead.x)).into_iter().chain(near) {
                    add(out.with_y(-flare), waist);
                }
                add(DVec3::Y, 0.5);
                add(DVec3::NEG_Y, 0.5);
            }
        }
    }
}

/// Eight directions, evenly spaced in the plane of two that are at right angles.
fn octagon(a: DVec3, b: DVec3) -> [DVec3; 8] {
    let (c, d) = ((a + b) * FRAC_1_SQRT_2, (a - b) * FRAC_1_SQRT_2);
    [a, -a, b, -b, c, -c, d, -d]
}

/// The point of a segment that is furthest inside a rod's side, of those between the rod's ends.
fn deepest(from: DVec3, along: DVec3, flare: f64) -> DVec3 {
    let (speed, growth) = (along.xz().length_squared(), flare * along.y);
    let t = if speed > growth * growth {
        let nearest = -from.xz().dot(along.xz()) / speed;
        let miss = (from + nearest * along).xz().length();
        nearest + growth * miss / (speed * (speed - growth * growth)).sqrt()
    } else {
        f64::INFINITY.copysign(growth)
    };
    let [enter, leave] = slab(from.y, along.y);
    from + t.max(enter).min(leave).clamp(0.0, 1.0) * along
}
