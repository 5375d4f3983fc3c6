//! The convex forms that fill the cube from -0.5 to 0.5, and where a line crosses each.

use glam::{DVec3, Vec3Swizzles, dvec3};

/// A form before it is sized and placed.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Unit {
    Cube,
    Roof,
    Ball,
    /// Round about Y, with a radius of `waist + flare * y`.
    Rod {
        waist: f64,
        flare: f64,
    },
}

/// Each is an outward normal, and the most that its dot product with a point inside can be.
pub(super) const ROOF: [(DVec3, f64); 5] = [
    (DVec3::Z, 0.5),
    (DVec3::NEG_Z, 0.5),
    (DVec3::NEG_Y, 0.5),
    (dvec3(2.0, 1.0, 0.0), 0.5),
    (dvec3(-2.0, 1.0, 0.0), 0.5),
];

/// A range of `t` along a line. It is empty if it ends before it starts.
type Stretch = [f64; 2];
const ALL: Stretch = [f64::NEG_INFINITY, f64::INFINITY];
const NONE: Stretch = [f64::INFINITY, f64::NEG_INFINITY];

impl Unit {
    /// The `t` at which `from + t * along` enters and leaves. The surface counts as inside.
    #[inline]
    pub fn cross(self, from: DVec3, along: DVec3) -> Option<Stretch> {
        let [enter, leave] = match self {
            Unit::Cube => {
                both(both(slab(from.x, along.x), slab(from.y, along.y)), slab(from.z, along.z))
            }
            Unit::Roof => ROOF.iter().fold(ALL, |stretch, (normal, most)| {
                both(stretch, below_zero(normal.dot(from) - most, normal.dot(along)))
            }),
            Unit::Ball => from_nearest(from, along, |from| {
                let half = ((0.25 - from.length_squared()) / along.length_squared()).sqrt();
                if half >= 0.0 { [-half, half] } else { NONE }
            }),
            Unit::Rod { waist, flare } => from_nearest(from, along, |from| {
                let side = cone(from, along, waist + flare * from.y, flare * along.y);
                both(slab(from.y, along.y), side)
            }),
        };
        (enter <= leave && (leave - enter).is_finite()).then_some([enter, leave])
    }
}

/// Where `start + t * rate` is from -0.5 to 0.5.
#[inline]
pub(super) fn slab(start: f64, rate: f64) -> Stretch {
    if rate == 0.0 {
        return if start.abs() <= 0.5 { ALL } else { NONE };
    }
    let half = 0.5_f64.copysign(rate);
    [(-half - start) / rate, (half - start) / rate]
}

/// Where `start + t * rate` is 0 or less.
fn below_zero(start: f64, rate: f64) -> Stretch {
    if rate > 0.0 {
        [f64::NEG_INFINITY, -start / rate]
    } else if rate < 0.0 {
        [-start / rate, f64::INFINITY]
    } else if start <= 0.0 {
        ALL
    } else {
        NONE
    }
}

#[inline]
fn both(a: Stretch, b: Stretch) -> Stretch {
    [if a[0] > b[0] { a[0] } else { b[0] }, if a[1] < b[1] { a[1] } else { b[1] }]
}

/// Solves from the line's nearest point to the origin: from afar, squares lose a small form.
fn from_nearest(from: DVec3, along: DVec3, solve: impl Fn(DVec3) -> Stretch) -> Stretch {
    let nearest = -from.dot(along) / along.length_squared();
    solve(from + nearest * along).map(|t| t + nearest)
}

/// Where the line is within `radius + t * growth` of the Y axis. It is only right where that
/// radius is not negative, as is so between a rod's ends.
fn cone(from: DVec3, along: DVec3, radius: f64, growth: f64) -> Stretch {
    let a = along.xz().length_squared() - growth * growth;
    let b = from.xz().dot(along.xz()) - radius * growth;
    let c = from.xz().length_squared() - radius * radius;
    if a == 0.0 {
        return below_zero(c, 2.0 * b);
    }
    let discriminant = b * b - a * c;
    if a > 0.0 && discriminant < 0.0 {
        return NONE;
    }
    // This pair of formulas never subtracts two numbers that are nearly equal.
    let q = -(b + discriminant.max(0.0).sqrt().copysign(b));
    let (one, other) = if q == 0.0 { (0.0, 0.0) } else { (q / a, c / q) };
    let (first, last) = (one.min(other), one.max(other));
    if a > 0.0 {
        [first, last]
    } else if growth > 0.0 {
        // A line steeper than the side stays inside, in the direction in which the cone widens.
        [last, f64::INFINITY]
    } else {
        [f64::NEG_INFINITY, first]
    }
}
