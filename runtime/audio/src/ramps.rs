//! The two ways in which a voice changes without a click.

use glam::Vec4;

use crate::block::BLOCK;

/// A level that goes in a straight line from one exact sample to another, and then holds.
#[derive(Clone, Copy)]
pub struct Fade {
    end: u64,
    /// The level from `end` on: 0 or 1.
    last: f32,
    /// For each sample.
    slope: f32,
}

impl Fade {
    /// From 0 to 1. With no samples to do it in, the level is 1 from the start.
    pub const fn rise(now: u64, samples: u64) -> Fade {
        Fade {
            end: now + samples,
            last: 1.0,
            slope: 1.0 / if samples == 0 { 1.0 } else { samples as f32 },
        }
    }

    /// From the present level to 0, over at least one sample.
    pub fn fall(self, now: u64, samples: u64) -> Fade {
        Fade { end: now + samples, last: 0.0, slope: -self.level(now) / samples as f32 }
    }

    pub fn level(&self, time: u64) -> f32 {
        match self.end.saturating_sub(time) {
            0 => self.last,
            left => self.last - self.slope * left as f32,
        }
    }

    /// The sample at which the line bends, if that is still to come.
    pub fn corner_after(&self, now: u64) -> u64 {
        if self.end > now { self.end } else { u64::MAX }
    }

    pub fn is_falling(&self) -> bool {
        self.last == 0.0
    }

    pub fn is_over(&self, now: u64) -> bool {
        self.is_falling() && now >= self.end
    }
}

/// Four values that follow their targets a block at a time, through two lags in a row. The second
/// lag rounds the corner that one alone would make at each new target.
pub struct Glide {
    lagged: Vec4,
    /// At the start and the end of this block.
    from: Vec4,
    to: Vec4,
}

impl Glide {
    /// The share of the way that a lag goes in a block: a time constant of 6 ms.
    const PULL: f32 = 0.2;
    /// A value this near its target takes it. A step of 1 gets there in 90 ms, and no value decays
    /// into the denormal numbers.
    const NEAR: f32 = 5e-6;

    pub fn new(target: Vec4) -> Glide {
        Glide { lagged: target, from: target, to: target }
    }

    /// Moves on to the next block.
    pub fn step(&mut self, target: Vec4) {
        let follow = |value: Vec4, lead: Vec4| {
            let gap = lead - value;
            let near = gap.abs().cmple(Glide::NEAR * lead.abs().max(Vec4::ONE));
            Vec4::select(near, lead, value + gap * Glide::PULL)
        };
        self.lagged = follow(self.lagged, target);
        (self.from, self.to) = (self.to, follow(self.to, self.lagged));
    }

    /// The values at a place in the block, or at its end.
    pub fn at(&self, offset: usize) -> Vec4 {
        self.from + (self.to - self.from) * (offset as f32 / BLOCK as f32)
    }
}
