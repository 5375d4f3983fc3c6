//! The circuit: a closed curve on the ground, measured in metres from the start line.

use sonorama::prelude::*;

pub const HALF_WIDTH: f32 = 6.5;
/// From the middle of the road to each barrier.
pub const BARRIER: f32 = 12.0;

/// Places (x, z) that the road passes through.
const BENDS: [[f32; 2]; 14] = [
    [0.0, 0.0],
    [0.0, -55.0],
    [4.0, -105.0],
    [40.0, -140.0],
    [90.0, -130.0],
    [106.0, -84.0],
    [140.0, -52.0],
    [182.0, -24.0],
    [184.0, 30.0],
    [138.0, 56.0],
    [92.0, 70.0],
    [56.0, 112.0],
    [12.0, 104.0],
    [0.0, 55.0],
];

pub struct Track {
    /// Along the middle of the road, a metre apart.
    points: Vec<Vec3>,
}

impl Track {
    pub fn new() -> Track {
        let bend = |n: usize| Vec2::from(BENDS[n % BENDS.len()]);
        let mut points = vec![Vec3::ZERO];
        for step in 0..BENDS.len() * 2000 {
            // A Catmull-Rom spline from `b` to `c`.
            let (n, t) = (step / 2000 + BENDS.len() - 1, (step % 2000) as f32 / 2000.0);
            let [a, b, c, d] = [n, n + 1, n + 2, n + 3].map(bend);
            let curve = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
            let on_curve = b + 0.5 * t * (c - a + t * curve);
            let point = vec3(on_curve.x, 0.0, on_curve.y);
            if point.distance(points[points.len() - 1]) >= 1.0 {
                points.push(point);
            }
        }
        Track { points }
    }

    pub fn length(&self) -> f32 {
        self.points.len() as f32
    }

    /// The place that is `along` the road and `right` of its middle.
    pub fn place(&self, along: f32, right: f32) -> Vec3 {
        self.middle(along) + right * self.right(along)
    }

    pub fn right(&self, along: f32) -> Vec3 {
        self.ahead(along).cross(Vec3::Y)
    }

    pub fn yaw(&self, along: f32) -> f32 {
        let ahead = self.ahead(along);
        (-ahead.x).atan2(-ahead.z)
    }

    /// Radians of turn in each metre.
    pub fn curvature(&self, along: f32) -> f32 {
        self.ahead(along - 6.0).distance(self.ahead(along + 6.0)) / 12.0
    }

    /// How far along the road a place is, and how far right, given a near guess at the first.
    pub fn locate(&self, place: Vec3, guess: f32) -> (f32, f32) {
        let along = guess + (place - self.middle(guess)).dot(self.ahead(guess));
        (along, (place - self.middle(along)).dot(self.right(along)))
    }

    /// Metres from a place to the middle of the road.
    pub fn distance(&self, place: Vec3) -> f32 {
        self.points.iter().step_by(4).map(|point| point.distance(place)).fold(f32::MAX, f32::min)
    }

    fn middle(&self, along: f32) -> Vec3 {
        let along = along.rem_euclid(self.length());
        let point = |n: usize| self.points[n % self.points.len()];
        point(along as usize).lerp(point(along as usize + 1), along.fract())
    }

    fn ahead(&self, along: f32) -> Vec3 {
        (self.middle(along + 1.5) - self.middle(along - 1.5)).normalize()
    }
}
