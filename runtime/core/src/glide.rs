//! A value that eases to each new target.

use sonorama_dsl::{Blend, Ease, Time};

/// A function of time from one value to another. It sets off at full speed, so that it also
/// follows a target that changes at every frame.
#[derive(Clone, Copy, Debug)]
pub struct Glide<T> {
    from: T,
    to: T,
    start: Time,
    end: Time,
}

impl<T: Blend + PartialEq> Glide<T> {
    /// One that has arrived at `value`.
    pub fn resting(value: T) -> Glide<T> {
        Glide { from: value, to: value, start: Time::ZERO, end: Time::ZERO }
    }

    /// Sets off from where it is `now`, unless it is already bound for `target`.
    #[inline]
    pub fn aim(&mut self, target: T, seconds: f64, now: Time) {
        if seconds == 0.0 {
            (self.to, self.end) = (target, Time::ZERO);
        } else if target != self.to {
            *self = Glide { from: self.at(now), to: target, start: now, end: now + seconds };
        }
    }

    /// Its value at a time.
    #[inline]
    pub fn at(&self, time: Time) -> T {
        if self.is_over(time) {
            return self.to;
        }
        let share = time.since(self.start) / self.end.since(self.start);
        self.from.blend(self.to, Ease::Out.at(share as f32))
    }

    /// Whether it has arrived by then.
    #[inline]
    pub fn is_over(&self, time: Time) -> bool {
        time >= self.end
    }
}
