//! The directions at which a set keeps its responses.
//!
//! They lie on level rings, 10° apart from straight down to straight up. Each ring begins ahead
//! and goes round to the right, in steps of about 5°.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec3;

/// Points on each ring. From -40° to 80° they are where KEMAR was measured.
const RINGS: [usize; 19] =
    [1, 12, 24, 36, 45, 56, 60, 72, 72, 72, 72, 72, 60, 56, 45, 36, 24, 12, 1];

/// Radians between rings.
const STEP: f32 = PI / (RINGS.len() - 1) as f32;

/// The number of each ring's first point, and then of all the points.
const FIRSTS: [usize; RINGS.len() + 1] = {
    let (mut firsts, mut ring) = ([0; RINGS.len() + 1], 0);
    while ring < RINGS.len() {
        firsts[ring + 1] = firsts[ring] + RINGS[ring];
        ring += 1;
    }
    firsts
};

pub const POINTS: usize = FIRSTS[RINGS.len()];

pub struct Point {
    /// A unit vector in head space.
    pub direction: Vec3,
    /// The part of the sphere that it stands for. All sum to 1.
    pub area: f32,
    /// The number of the point that is as far to the left as this is to the right.
    pub mirror: usize,
}

/// Every point, in order.
pub fn points() -> impl Iterator<Item = Point> {
    RINGS.into_iter().enumerate().flat_map(|(ring, count)| {
        let elevation = ring as f32 * STEP - FRAC_PI_2;
        let edge = |side: f32| (elevation + side * STEP).clamp(-FRAC_PI_2, FRAC_PI_2).sin();
        let area = (edge(0.5) - edge(-0.5)) / (2 * count) as f32;
        let (up, out) = elevation.sin_cos();
        (0..count).map(move |i| {
            let (right, ahead) = (TAU * i as f32 / count as f32).sin_cos();
            let direction = Vec3::new(out * right, up, -out * ahead);
            Point { direction, area, mirror: FIRSTS[ring] + (count - i) % count }
        })
    })
}

/// The numbers of the four points around a direction, with weights that sum to 1. A vector that is
/// zero or not finite counts as ahead.
#[inline(always)]
pub fn around(direction: Vec3) -> [(usize, f32); 4] {
    let Vec3 { x, y, z } = direction;
    let usable = (1e-12..1e12).contains(&direction.length_squared());
    let (x, y, z) = if usable { (x, y, z) } else { (0.0, 0.0, -1.0) };
    let height = angle((x * x + z * z).sqrt(), -y) * (1.0 / STEP);
    let turn = if x < 0.0 { TAU - angle(-x, -z) } else { angle(x, -z) } * (1.0 / TAU);
    let below = (height as usize).min(RINGS.len() - 2);
    let rise = height - below as f32;
    let mut corners = [(0, 0.0); 4];
    for (above, weight) in [1.0 - rise, rise].into_iter().enumerate() {
        let (first, count) = (FIRSTS[below + above], RINGS[below + above]);
        let place = turn * count as f32;
        let before = (place as usize).min(count - 1);
        let after = if before + 1 < count { before + 1 } else { 0 };
        let past = place - before as f32;
        corners[2 * above] = (first + before, weight * (1.0 - past));
        corners[2 * above + 1] = (first + after, weight * past);
    }
    corners
}

/// `y.atan2(x)` for a `y` that is not negative, to within 0.05° and several times sooner.
#[inline(always)]
fn angle(y: f32, x: f32) -> f32 {
    // The tangent of the angle's distance from the nearer diagonal, which is within 45°.
    let tangent = (y - x.abs()) / (y + x.abs() + f32::MIN_POSITIVE);
    let square = tangent * tangent;
    let acute = PI / 4.0 + tangent * (0.994_949 + square * (-0.287_06 + square * 0.077_509));
    if x < 0.0 { PI - acute } else { acute }
}
