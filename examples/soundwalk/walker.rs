//! The listener: how it walks, and the sound of its steps.

use std::f32::consts::{PI, TAU};

use sonorama::prelude::*;

use super::{hall, square};

const HEIGHT: f32 = 1.6;
/// How near it comes to a wall.
const GIRTH: f32 = 0.35;
const STRIDE: f32 = 0.9;
/// Metres a second, and radians a second.
const PACE: f32 = 1.8;
const TURNING: f32 = 1.6;

/// A round trip: each place, and the seconds to stand there.
const ROUTE: [(Vec3, f32); 9] = [
    (vec3(1.0, 0.0, 8.0), 0.0),
    (vec3(0.0, 0.0, 3.0), 0.0),
    (vec3(0.0, 0.0, -7.0), 1.5),
    (vec3(0.0, 0.0, -11.2), 2.0),
    (vec3(-2.5, 0.0, -13.5), 0.0),
    (vec3(0.0, 0.0, -17.0), 0.0),
    (vec3(2.5, 0.0, -13.5), 0.0),
    (vec3(0.0, 0.0, -4.0), 0.0),
    (vec3(0.0, 0.0, 3.0), 0.0),
];

pub struct Walker {
    /// Where its feet are.
    pub place: Vec3,
    pub yaw: f32,
    /// The part of the route that it is on, until a key is pressed.
    leg: Option<usize>,
    /// Seconds still to stand.
    rest: f32,
    /// Metres walked, which count the steps.
    walked: f32,
}

impl Walker {
    pub fn at_the_start() -> Walker {
        Walker { place: vec3(2.0, 0.0, 17.0), yaw: 0.11, leg: Some(0), rest: 0.0, walked: 0.0 }
    }

    pub fn eye(&self) -> Vec3 {
        self.place + HEIGHT * Vec3::Y
    }

    pub fn leave_route(&mut self) {
        self.leg = None;
    }

    pub fn advance(&mut self, frame: Frame) {
        let (turn, heading) = match self.leg {
            Some(leg) => self.follow_route(leg, frame.dt),
            None => follow_keys(frame.keys),
        };
        self.yaw += TURNING * turn * frame.dt;
        let step = Quat::from_rotation_y(self.yaw) * heading * PACE * frame.dt;

        // One axis at a time, so that it slides along a wall.
        let before = self.place;
        for part in [step * Vec3::X, step * Vec3::Z] {
            let place = self.place + part;
            if square::has_space(place, GIRTH) && hall::has_space(place, GIRTH) {
                self.place = place;
            }
        }
        self.walked += self.place.distance(before);
    }

    /// How hard to turn left, and which way to walk as the head has it.
    fn follow_route(&mut self, leg: usize, dt: f32) -> (f32, Vec3) {
        if self.rest > 0.0 {
            self.rest -= dt;
            return (0.0, Vec3::ZERO);
        }
        let (goal, rest) = ROUTE[leg];
        let way = goal - self.place;
        if way.length() < 0.6 {
            (self.leg, self.rest) = (Some((leg + 1) % ROUTE.len()), rest);
        }
        let off = (f32::atan2(-way.x, -way.z) - self.yaw + PI).rem_euclid(TAU) - PI;
        ((1.5 * off).clamp(-1.0, 1.0), off.cos().max(0.0) * Vec3::NEG_Z)
    }

    /// Each stride gives a new name, and so a new strike. A `relative` sound goes with the head, and
    /// rings in whichever room that is in.
    pub fn footsteps(&self) -> Option<Sound> {
        let count = (self.walked / STRIDE) as u32;
        let (side, pitch) = if count.is_multiple_of(2) { (-0.15, 1.0) } else { (0.15, 0.9) };
        let heel = 0.14 * sine(85.0 + 70.0 * decay(0.04)) * decay(0.1).attack(0.004);
        let sole = 1.2 * noise().bandpass(1100.0, 1.2) * decay(0.12).attack(0.004);
        let step = sound(("step", count), heel + sole).struck().pitch(pitch);
        (count > 0).then(|| step.relative().at([side, -HEIGHT, -0.3]))
    }
}

/// How hard to turn left, and which way to walk as the head has it.
fn follow_keys(keys: Keys) -> (f32, Vec3) {
    let back = keys.axis(Key::W, Key::S) + keys.axis(Key::Up, Key::Down);
    let heading = vec3(keys.axis(Key::A, Key::D), 0.0, back).normalize_or_zero();
    (keys.axis(Key::Right, Key::Left), heading)
}
