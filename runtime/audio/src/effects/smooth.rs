//! Values that follow a target without a click.

use crate::block::Ramp;

/// The share of its way that each pole goes in a block: a time constant of 7.5 ms.
const SPEED: f32 = 0.163;
/// Within this of its target, a value goes the rest of the way in one block.
const NEAR: f32 = 1e-4;

/// A number that follows its target through four poles. It sets off with no corner, never
/// overshoots, is within 0.1% after 100 ms, and then arrives exactly.
#[derive(Clone, Copy)]
pub struct Smooth {
    target: f32,
    /// Each pole less the target. Kept so, they reach zero however large the target is.
    lags: [f32; 4],
    /// The value at the start of this block.
    from: f32,
}

impl Smooth {
    pub fn at(value: f32) -> Smooth {
        Smooth { target: value, lags: [0.0; 4], from: value }
    }

    /// Begins a block.
    #[inline]
    pub fn follow(&mut self, target: f32) {
        if self.rests_at(target) {
            return;
        }
        self.from = self.value();
        let mut ahead = 0.0;
        for lag in &mut self.lags {
            *lag += self.target - target;
            *lag += SPEED * (ahead - *lag);
            ahead = *lag;
        }
        self.target = target;
        if self.lags.iter().all(|lag| lag.abs() < NEAR) {
            self.lags = [0.0; 4];
        }
    }

    /// The value at the end of this block.
    #[inline]
    pub fn value(&self) -> f32 {
        self.target + self.lags[3]
    }

    #[inline]
    pub fn ramp(&self) -> Ramp {
        Ramp::across(self.from, self.value())
    }

    /// Whether it has this value all through the block, and will keep it.
    #[inline]
    pub fn rests_at(&self, value: f32) -> bool {
        self.target == value && self.from == value && self.lags == [0.0; 4]
    }

    pub fn is_still(&self) -> bool {
        self.rests_at(self.target)
    }
}

/// A setting that cannot glide, such as a delay, which would bend the pitch. The sound is made at
/// both settings and crossfaded. A change that comes during a crossfade waits for its end.
#[derive(Clone, Copy)]
pub struct Fade<T> {
    pub from: T,
    pub to: T,
    /// The share of `to`.
    share: Smooth,
}

impl<T: Copy + PartialEq> Fade<T> {
    pub fn at(setting: T) -> Fade<T> {
        Fade { from: setting, to: setting, share: Smooth::at(1.0) }
    }

    /// Begins a block.
    pub fn follow(&mut self, setting: T) {
        if self.share.is_still() {
            self.from = self.to;
            if setting != self.to {
                (self.to, self.share) = (setting, Smooth::at(0.0));
            }
        }
        self.share.follow(1.0);
    }

    /// The share of `to` in this block.
    #[inline]
    pub fn share(&self) -> Ramp {
        self.share.ramp()
    }
}

/// Exactly `from` at a share of 0, and exactly `to` at 1.
#[inline(always)]
pub fn blend(from: f32, to: f32, share: f32) -> f32 {
    from * (1.0 - share) + to * share
}
