//! How a car moves, and how it drives itself.

use sonorama::prelude::*;

use super::track::{BARRIER, HALF_WIDTH, Track};

/// Metres a second.
pub const TOP_SPEED: f32 = 46.0;
/// The sideways acceleration that tyres can give, in metres a second squared.
const GRIP: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// From −1 (brake, then reverse) to 1 (full throttle).
    pub pedal: f32,
    /// From −1 (right) to 1 (left).
    pub steer: f32,
}

impl Controls {
    pub fn from_keys(keys: Keys) -> Controls {
        let pedal = keys.axis(Key::Down, Key::Up) + keys.axis(Key::S, Key::W);
        let steer = keys.axis(Key::Right, Key::Left) + keys.axis(Key::D, Key::A);
        Controls { pedal: pedal.clamp(-1.0, 1.0), steer: steer.clamp(-1.0, 1.0) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Car {
    pub position: Vec3,
    pub velocity: Vec3,
    pub yaw: f32,
    pub controls: Controls,
    /// The steering wheel, which follows the controls.
    pub wheel: f32,
    /// How fast the engine turns, from 0 (idle) to 1.
    pub revs: f32,
    /// Metres driven round the track, over all laps.
    pub along: f32,
    /// Metres from the middle of the road.
    right: f32,
    /// The line and the share of the limit that its driver likes.
    lane: f32,
    nerve: f32,
}

impl Car {
    /// The player's car, number 0, starts last.
    pub fn on_grid(track: &Track, number: usize, rng: &mut Rng) -> Car {
        let along = -31.0 + 5.0 * number as f32;
        let right = if number.is_multiple_of(2) { -2.4 } else { 2.4 };
        let nerve = if number == 0 { 0.93 } else { rng.range(0.84..0.98) };
        let (position, yaw) = (track.place(along, right), track.yaw(along));
        Car { position, yaw, along, right, lane: right, nerve, ..Car::default() }
    }

    pub fn forward(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::NEG_Z
    }

    /// Metres a second, negative in reverse.
    pub fn speed(&self) -> f32 {
        self.velocity.dot(self.forward())
    }

    pub fn is_braking(&self) -> bool {
        self.controls.pedal < -0.35 && self.speed() > 1.0
    }

    pub fn is_off_road(&self) -> bool {
        self.right.abs() > HALF_WIDTH + 0.5
    }

    /// Follows its lane, slows for bends, and pulls out to pass.
    pub fn autopilot(&self, track: &Track, cars: &[Car]) -> Controls {
        let speed = self.speed();
        let blocking = cars.iter().find(|other| {
            let gap = (other.along - self.along).rem_euclid(track.length());
            (0.1..12.0).contains(&gap)
                && ((other.right - self.lane).abs() < 2.4 || (other.right - self.right).abs() < 2.4)
        });
        let lane = blocking.map_or(self.lane, |other| other.right - 4.0 * other.right.signum());
        let aim = track.place(self.along + 6.0 + 0.3 * speed, lane) - self.position;
        let steer = 3.5 * self.forward().cross(aim.normalize()).y;

        let bends = [0.2, 0.6, 1.0].map(|ahead| track.curvature(self.along + ahead * speed));
        let limit = (0.8 * GRIP / bends.into_iter().fold(1e-4, f32::max)).sqrt().min(TOP_SPEED);
        let tailing = blocking.filter(|other| other.position.distance(self.position) < 7.0);
        let wanted = tailing.map_or(limit, Car::speed).min(self.nerve * limit);
        let pedal = 0.25 * (wanted - speed);
        Controls { pedal: pedal.clamp(-1.0, 1.0), steer: steer.clamp(-1.0, 1.0) }
    }

    pub fn step(&mut self, track: &Track, in_gear: bool, dt: f32) {
        let ease = |rate: f32| 1.0 - (-rate * dt).exp();
        let (speed, Controls { pedal, steer }) = (self.speed(), self.controls);
        self.wheel += (steer - self.wheel) * ease(10.0);
        // Four gears, each of which takes the engine from low revs to high.
        let gears = 3.99 * (speed.abs() / TOP_SPEED).min(1.0);
        let low = if gears < 1.0 { 0.0 } else { 0.5 };
        let revs = if in_gear { low + (1.0 - low) * gears.fract() } else { 0.4 * pedal.max(0.0) };
        self.revs += (revs - self.revs) * ease(12.0);
        if !in_gear {
            return;
        }

        let push = match pedal {
            0.0.. => 13.0 * (1.0 - speed / (1.2 * TOP_SPEED)),
            _ if speed > 0.0 => 20.0,
            _ => 6.0 * (1.0 + speed / 10.0),
        };
        let drag = if self.is_off_road() { 0.7 } else { 0.05 };
        self.yaw +=
            self.wheel * (speed / 7.0).signum() * (speed.abs() / 7.0).min(GRIP / speed.abs()) * dt;
        let slide = self.velocity.reject_from_normalized(self.forward());
        self.velocity += pedal * push * dt * self.forward() - slide * ease(7.0);
        self.velocity *= 1.0 - ease(drag);
        self.position += self.velocity * dt;
        (self.along, self.right) = track.locate(self.position, self.along);
    }

    /// Bounces off the barriers, and gives the speed of the blow.
    pub fn keep_within(&mut self, track: &Track) -> f32 {
        let beyond = self.right.abs() - (BARRIER - 1.3);
        if beyond <= 0.0 {
            return 0.0;
        }
        let outwards = track.right(self.along) * self.right.signum();
        let blow = self.velocity.dot(outwards).max(0.0);
        self.position -= beyond * outwards;
        self.velocity -= 1.4 * blow * outwards;
        blow
    }

    /// Bounces off another car, and gives the speed of the blow. Each is two discs, front and rear.
    pub fn bump(&mut self, other: &mut Car) -> f32 {
        if self.position.distance(other.position) > 4.5 {
            return 0.0;
        }
        let discs = |car: &Car| [-1.1, 1.1].map(|end| car.position + end * car.forward());
        let gaps = discs(self).map(|mine| discs(other).map(|theirs| mine - theirs));
        let nearer = |a: Vec3, b: &Vec3| if a.length() < b.length() { a } else { *b };
        let gap = gaps.as_flattened().iter().fold(gaps[0][0], nearer);
        let (apart, overlap) = (gap.normalize_or(Vec3::X), 2.05 - gap.length());
        if overlap <= 0.0 {
            return 0.0;
        }
        let blow = (other.velocity - self.velocity).dot(apart).max(0.0);
        for (car, away) in [(self, apart), (other, -apart)] {
            car.position += 0.5 * overlap * away;
            car.velocity += 0.7 * blow * away;
        }
        blow
    }
}
