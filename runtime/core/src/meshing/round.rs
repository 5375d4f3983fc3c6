//! Capsules and tori, in a limited number of proportions that are stretched to fit.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3, vec2, vec3};

use super::rings::skin;
use super::{Triangles, Vertex};

/// Proportions for each factor of e. The nearest moves no point by over 0.4% of the smaller radius.
const STEPS: f32 = 256.0;
/// Beyond this proportion, 32 bits cannot hold the curve of the smaller part.
const SLIMMEST: f32 = 1e5;
/// Edges round the upright axis.
const SIDES: usize = 36;
/// Edges from the side of a capsule to a tip, and round the tube of a torus.
const CAP_EDGES: usize = 7;
const TUBE_EDGES: usize = 16;

/// A mesh of radius 1, with the logarithm of its other size in steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Round {
    /// Half its height.
    Capsule(i16),
    /// The radius of its tube.
    Torus(i16),
}

/// A point of the outline that is turned about the upright axis: outwards, then up.
struct Point {
    at: Vec2,
    normal: Vec2,
    /// Down the texture.
    v: f32,
}

fn steps(proportion: f32) -> i16 {
    (proportion.clamp(SLIMMEST.recip(), SLIMMEST).ln() * STEPS).round() as i16
}

fn proportion(steps: i16) -> f32 {
    (f32::from(steps) / STEPS).exp()
}

impl Round {
    /// The nearest mesh, and the scale that gives it the very box of the capsule.
    pub fn capsule(radius: f32, height: f32) -> Option<(Round, Vec3)> {
        let half = radius.max(height / 2.0);
        let steps = steps(half / radius);
        let scale = vec3(radius, half / proportion(steps), radius);
        (radius > 0.0).then_some((Round::Capsule(steps), scale))
    }

    /// The same for a torus.
    pub fn torus(radius: f32, tube: f32) -> Option<(Round, Vec3)> {
        let steps = steps(tube / radius.abs());
        let across = (radius + tube) / (1.0 + proportion(steps));
        let scale = vec3(across, tube / proportion(steps), across);
        (tube > 0.0).then_some((Round::Torus(steps), scale))
    }

    /// The middle of a texture faces +Z.
    pub fn triangles(self) -> Triangles {
        let outline = match self {
            Round::Capsule(steps) => capsule(proportion(steps) - 1.0),
            Round::Torus(steps) => torus(proportion(steps)),
        };
        skin(&outline, SIDES, |point, direction, u| {
            let turned = |it: Vec2| vec3(-direction.y * it.x, it.y, -direction.x * it.x);
            let (position, normal) = (turned(point.at), turned(point.normal));
            Vertex { position, normal, uvs: [vec2(u, point.v); 2], paint: Vertex::WHITE }
        })
    }
}

/// `shaft` is half the length of the straight part.
fn capsule(shaft: f32) -> Vec<Point> {
    let point = |edge: usize, end: f32| {
        let angle = FRAC_PI_2 * edge as f32 / CAP_EDGES as f32;
        let normal = if edge == CAP_EDGES { Vec2::Y } else { Vec2::from_angle(angle) };
        let (mirror, arc) = (vec2(1.0, end), (shaft + angle) / (shaft + FRAC_PI_2));
        let at = (normal + Vec2::Y * shaft) * mirror;
        Point { at, normal: normal * mirror, v: 0.5 - 0.5 * end * arc }
    };
    let lower = (0..=CAP_EDGES).rev().map(|edge| point(edge, -1.0));
    let upper = (usize::from(shaft == 0.0)..=CAP_EDGES).map(|edge| point(edge, 1.0));
    lower.chain(upper).collect()
}

/// A tube that is too fat to leave a hole ends where it meets the axis.
fn torus(tube: f32) -> Vec<Point> {
    let has_hole = tube < 1.0;
    let reach = if has_hole { PI } else { (-1.0 / tube).acos() };
    let point = |edge: usize| {
        let share = edge as f32 / TUBE_EDGES as f32;
        let normal = Vec2::from_angle(reach * (2.0 * share - 1.0));
        let at = match edge % TUBE_EDGES {
            0 if has_hole => vec2(1.0 - tube, 0.0),
            0 => vec2(0.0, (tube * tube - 1.0).sqrt().copysign(share - 0.5)),
            _ => Vec2::X + normal * tube,
        };
        Point { at, normal, v: 1.0 - share }
    };
    (0..=TUBE_EDGES).map(point).collect()
}
