//! A level that goes in a straight line from one exact sample to another, and then holds.

use crate::block::{Block, offset};

/// Samples in which one thing takes the place of another: 20 ms.
pub const JOIN: u64 = 960;

#[derive(Clone, Copy)]
pub struct Fade {
    end: u64,
    /// The level from `end` on: 0 or 1.
    last: f32,
    /// For each sample.
    slope: f32,
}

impl Fade {
    pub const FULL: Fade = Fade::rise(0, 0);
    pub const OVER: Fade = Fade { end: 0, last: 0.0, slope: 0.0 };

    /// From 0 to 1. With no samples to do it in, the level is 1 from the start.
    pub const fn rise(now: u64, samples: u64) -> Fade {
        Fade {
            end: now + samples,
            last: 1.0,
            slope: 1.0 / if samples == 0 { 1.0 } else { samples as f32 },
        }
    }

    /// From the present level to 1, over at least one sample.
    pub fn recover(self, now: u64, samples: u64) -> Fade {
        Fade { end: now + samples, last: 1.0, slope: (1.0 - self.level(now)) / samples as f32 }
    }

    /// From the present level to 0.
    pub fn fall(self, now: u64, samples: u64) -> Fade {
        Fade::fall_from(self.level(now), now, samples)
    }

    pub fn fall_from(level: f32, now: u64, samples: u64) -> Fade {
        Fade { end: now + samples, last: 0.0, slope: -level / samples.max(1) as f32 }
    }

    pub fn level(&self, time: u64) -> f32 {
        self.last - self.slope * self.end.saturating_sub(time) as f32
    }

    /// Multiplies a block by the level, given that it is `time` at sample `now` of the mixer.
    #[inline]
    pub fn apply(&self, time: u64, now: u64, block: &mut Block) {
        // Reckoned from the start of the block, so that it is the same from wherever in that.
        let left = (self.end + offset(now) as u64).saturating_sub(time) as f32;
        for (i, sample) in block.iter_mut().enumerate() {
            *sample *= self.last - self.slope * (left - i as i32 as f32).max(0.0);
        }
    }

    pub fn is_falling(&self) -> bool {
        self.last == 0.0
    }

    /// Whether it stays at 1 from now on.
    pub fn is_full(&self, now: u64) -> bool {
        !self.is_falling() && now >= self.end
    }

    pub fn is_over(&self, now: u64) -> bool {
        self.is_falling() && now >= self.end
    }
}
