//! The tube round a path, with round ends and round corners.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3, vec2};
use sonorama_dsl::tree::Knots;

use super::rings::skin;
use super::{Triangles, Vertex};
use crate::curve::{Station, trace};

/// A corner of up to this many radians is mitred. A sharper one is rounded, in steps no larger.
const GENTLE: f32 = 0.4;
/// Edges from the side of the tube to a tip.
const CAP_EDGES: usize = 4;
/// A path of more rings has half as many sides. With eight times more it has half as many again,
/// and with as many stations its corners are not rounded.
const MANY: usize = 1 << 13;

#[derive(Clone, Copy)]
struct Ring {
    centre: Vec3,
    radius: f32,
    /// It takes Z to the way that the tube runs.
    turn: Quat,
    /// In a mitre, the way that the ring is stretched. Its length squared is by what share.
    stretch: Vec3,
    /// How far the normals point outwards, and how far along the tube.
    facing: Vec2,
    /// Metres from the first station.
    distance: f32,
    paint: [u8; 4],
}

/// The straight part from one station to the next.
#[derive(Clone, Copy)]
struct Leg {
    direction: Vec3,
    length: f32,
    /// The radius that it gains in a metre.
    slope: f32,
}

/// A texture runs once along it from left to right, and once round it. Only the fronts of its
/// triangles are to be drawn: inside a tight bend, backs come to the surface.
pub(super) fn tube(knots: &Knots, width: f32) -> Triangles {
    let stations = trace(knots, knots.closed);
    let rings = rings(&stations, width / 2.0, knots.closed && stations.len() > 2);
    let sides = 16 >> [MANY, 8 * MANY].into_iter().filter(|most| rings.len() > *most).count();
    let [start, end] = [rings.first(), rings.last()].map(|it| it.map_or(0.0, |it| it.distance));
    let length = (end - start).max(f32::MIN_POSITIVE);
    skin(&rings, sides, |ring, direction, v| {
        let out = ring.turn * direction.extend(0.0);
        Vertex {
            position: ring.centre + (out + ring.stretch * ring.stretch.dot(out)) * ring.radius,
            normal: ring.turn * (direction * ring.facing.x).extend(ring.facing.y),
            uvs: [vec2((ring.distance - start) / length, v); 2],
            paint: ring.paint,
        }
    })
}

fn rings(stations: &[Station], radius: f32, closed: bool) -> Vec<Ring> {
    let count = stations.len();
    let leg = |index: usize| {
        let (from, to) = (stations[index], stations[(index + 1) % count]);
        let (direction, length) = (to.at - from.at).normalize_and_length();
        let slope = (to.scale - from.scale) * radius / length.max(f32::MIN_POSITIVE);
        Leg { direction, length, slope: slope.clamp(-1e9, 1e9) }
    };
    let Some(last) = count.checked_sub(1) else { return Vec::new() };
    let mut before = leg(if closed { last } else { 0 });
    let mut turn = Quat::from_rotation_arc(Vec3::Z, before.direction);
    let (start, mut distance, mut rings) = (turn, 0.0, Vec::with_capacity(count));
    for (index, station) in stations.iter().enumerate() {
        let after = if closed || index < last { leg(index) } else { before };
        let ring = |turn: Quat, slope: f32| Ring {
            centre: station.at,
            radius: radius * station.scale,
            turn,
            stretch: Vec3::ZERO,
            facing: vec2(1.0, -slope).normalize(),
            distance,
            paint: Vertex::opaque(station.paint),
        };
        // The least turn that follows the path is what keeps the tube from twisting.
        let (axis, angle) = bend(turn * Vec3::Z, after.direction);
        let partly = |share: f32| Quat::from_axis_angle(axis, angle * share) * turn;
        if angle <= GENTLE {
            let ring = ring(partly(0.5), before.slope.midpoint(after.slope));
            let extra = (angle / 2.0).cos().recip() - 1.0;
            rings.push(Ring { stretch: axis.cross(ring.turn * Vec3::Z) * extra.sqrt(), ..ring });
        } else {
            // The ring swings about the corner. Its inner half stays hidden within the two legs.
            let steps = if count > 8 * MANY { 1.0 } else { (angle / GENTLE).ceil() };
            rings.extend((0..=steps as usize).map(|step| step as f32 / steps).map(|share| {
                ring(partly(share), before.slope + (after.slope - before.slope) * share)
            }));
        }
        (turn, before) = (partly(1.0).normalize(), after);
        distance += after.length;
    }
    if closed {
        close(&mut rings, start.inverse() * turn, distance);
    } else {
        let [head, tail] = [rings[0], rings[rings.len() - 1]];
        rings.splice(..0, cap(head, -1.0).rev());
        rings.extend(cap(tail, 1.0));
    }
    rings
}

/// The axis and the angle of the least turn from one direction to another.
fn bend(from: Vec3, to: Vec3) -> (Vec3, f32) {
    let across = from.cross(to);
    // Where the path doubles back, the cross product is mostly rounding.
    let axis = Some(across.reject_from_normalized(from)).filter(|it| it.length() > 1e-6);
    let axis = axis.map_or_else(|| from.any_orthonormal_vector(), Vec3::normalize);
    (axis, across.length().atan2(from.dot(to)))
}

/// The rings of half a ball, from the one after `end` to the tip. `way` is 1 or -1.
fn cap(end: Ring, way: f32) -> impl DoubleEndedIterator<Item = Ring> {
    (1..=CAP_EDGES).map(move |edge| {
        let angle = FRAC_PI_2 * edge as f32 / CAP_EDGES as f32;
        let facing = if edge == CAP_EDGES { Vec2::Y } else { Vec2::from_angle(angle) };
        let facing = facing * vec2(1.0, way);
        let centre = end.centre + end.turn * Vec3::Z * end.radius * facing.y;
        let distance = end.distance + way * angle * end.radius;
        Ring { centre, radius: end.radius * facing.x, facing, distance, ..end }
    })
}

/// Joins the last ring to the first. A loop that is not in one plane comes back with a `twist` about
/// Z, which each ring undoes a little of.
fn close(rings: &mut Vec<Ring>, twist: Quat, length: f32) {
    let each = (twist * Vec3::X).truncate().to_angle() / rings.len() as f32;
    for (index, ring) in rings.iter_mut().enumerate() {
        ring.turn *= Quat::from_rotation_z(-each * index as f32);
    }
    rings.push(Ring { distance: length, ..rings[0] });
}
