//! Velocity, worked out from the stamped changes of a position.

use glam::Vec3;
use sonorama_dsl::Time;

/// The longest that a velocity outlasts the last step: 250 ms.
const LONGEST: u64 = Time::RATE as u64 / 4;

#[derive(Clone, Copy)]
struct Step {
    /// Metres.
    by: Vec3,
    /// Since the step before.
    samples: u64,
}

impl Step {
    fn velocity(self) -> Vec3 {
        // After a rest there is no telling when the movement began.
        let timed = self.samples <= LONGEST;
        if timed { self.by * (Time::RATE as f32 / self.samples as f32) } else { Vec3::ZERO }
    }
}

/// A position and its last three steps.
#[derive(Clone, Copy)]
pub struct Motion {
    at: Vec3,
    /// When the position last changed.
    changed: u64,
    /// The newest is last.
    steps: [Step; 3],
    velocity: Vec3,
    /// The first sample at which it counts as still, unless it moves again.
    expires: u64,
}

impl Motion {
    pub const fn still(at: Vec3) -> Motion {
        let rest = Step { by: Vec3::ZERO, samples: u64::MAX };
        Motion { at, changed: 0, steps: [rest; 3], velocity: Vec3::ZERO, expires: 0 }
    }

    /// Something at another place that has moved just as this has.
    pub fn alongside(self, at: Vec3) -> Motion {
        Motion { at, ..self }
    }

    pub fn at(&self) -> Vec3 {
        self.at
    }

    pub fn changed(&self) -> u64 {
        self.changed
    }

    /// Metres a second.
    pub fn velocity(&self, now: u64) -> Vec3 {
        if now < self.expires { self.velocity } else { Vec3::ZERO }
    }

    /// The sample at which its velocity becomes zero, if that is still to come.
    pub fn stops_after(&self, now: u64) -> u64 {
        if now < self.expires { self.expires } else { u64::MAX }
    }

    /// Forgets how it was moving, though not how often.
    pub fn halt(&mut self) {
        self.steps.iter_mut().for_each(|step| step.by = Vec3::ZERO);
        self.velocity = Vec3::ZERO;
    }

    /// Takes a stamped position. The same one again is no step, and two at one time are one step.
    pub fn move_to(&mut self, time: u64, at: Vec3) {
        if at == self.at {
            return;
        }
        let by = at - self.at;
        if time > self.changed {
            if time >= self.expires {
                self.halt();
            }
            self.steps = [self.steps[1], self.steps[2], Step { by, samples: time - self.changed }];
        } else {
            self.steps[2].by += by;
        }
        (self.at, self.changed) = (at, time);

        let [a, b, c] = self.steps.map(Step::velocity);
        self.velocity = a.min(b).max(a.max(b).min(c));
        let [a, b, c] = self.steps.map(|step| step.samples);
        let usual = a.min(b).max(a.max(b).min(c));
        self.expires = time + usual.saturating_mul(3).min(LONGEST) + 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A motion along X, from `(sample, metres)` pairs.
    fn moved(steps: &[(u64, f32)]) -> Motion {
        let mut motion = Motion::still(Vec3::ZERO);
        steps.iter().for_each(|&(time, x)| motion.move_to(time, Vec3::X * x));
        motion
    }

    fn speed(steps: &[(u64, f32)]) -> f32 {
        moved(steps).velocity(steps[steps.len() - 1].0).x
    }

    #[test]
    fn velocity_is_the_median_of_the_last_three_steps() {
        assert_eq!(speed(&[(480, 1.0)]), 0.0);
        assert_eq!(speed(&[(480, 1.0), (960, 2.0)]), 100.0);
        assert_eq!(speed(&[(480, 1.0), (960, 4.0), (1440, 6.0)]), 200.0);
        assert_eq!(speed(&[(480, 1.0), (960, 2.0), (1440, 900.0), (1920, 901.0)]), 100.0);
    }

    #[test]
    fn it_lasts_three_usual_intervals_and_at_most_a_quarter_of_a_second() {
        for (interval, lasts) in [(800, 2400), (9600, 12_000)] {
            let motion = moved(&[1, 2, 3].map(|n| (n * interval, n as f32)));
            assert!(motion.velocity(3 * interval + lasts).x > 0.0);
            assert_eq!(motion.velocity(3 * interval + lasts + 1), Vec3::ZERO);
        }
    }

    #[test]
    fn a_step_after_a_rest_does_not_bring_the_old_velocity_back() {
        let steps = [(480, 1.0), (960, 2.0), (1440, 3.0), (4800, 4.0)];
        assert_eq!(speed(&steps), 0.0);
        assert_eq!(speed(&[(96_000, 500.0), (96_480, 501.0)]), 0.0);
        assert_eq!(speed(&[(96_000, 500.0), (96_480, 501.0), (96_960, 502.0)]), 100.0);
    }

    #[test]
    fn rounds_of_one_instant_are_one_step_and_no_change_is_none() {
        assert_eq!(speed(&[(0, 9.0), (480, 9.5), (480, 10.0), (960, 10.5), (960, 11.0)]), 100.0);
        assert_eq!(speed(&[(480, 1.0), (500, 1.0), (960, 2.0), (970, 2.0), (980, 2.0)]), 100.0);
    }
}
