//! Gains that change without a click.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::block::{Ramp, Row};
use crate::space::{Gains, World};

/// Sixteen values that follow their targets a block at a time, through two lags in a row. The second
/// lag rounds the corner that one alone would make at each new target.
#[derive(Default)]
struct Glide {
    target: Row,
    lagged: Row,
    /// At the start and the end of this block.
    from: Row,
    to: Row,
}

impl Glide {
    /// The share of the way that a lag goes in a block: a time constant of 6 ms.
    const PULL: f32 = 0.2;
    /// A value this near its target takes it. A step of 1 gets there in 95 ms, and no value decays
    /// into the denormal numbers.
    const NEAR: f32 = 5e-6;

    /// Moves on to the next block.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S) {
        let (lagged, from) = (self.lagged.load(simd), self.to.load(simd));
        let lagged = (self.target.load(simd) - lagged).mul_add(Glide::PULL, lagged);
        self.lagged.store(lagged);
        self.from.store(from);
        self.to.store((lagged - from).mul_add(Glide::PULL, from));
    }

    /// Ends this block at the target, in the lanes that are near it. Returns whether any is still
    /// moving, and a bit for each that is not at rest at zero.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S) -> (bool, u16) {
        let [target, lagged, from, to] =
            [self.target, self.lagged, self.from, self.to].map(|it| it.load(simd));
        let gap = (target - lagged).abs().max((target - to).abs());
        let is_near = gap.simd_le(target.abs().max(1.0) * Glide::NEAR);
        self.lagged.store(is_near.select(target, lagged));
        self.to.store(is_near.select(target, to));
        let is_moving = !(is_near & from.simd_eq(target)).all_true();
        (is_moving, (!is_near | from.abs().max(target.abs()).simd_ne(0.0)).to_bitmask() as u16)
    }
}

/// [`Gains`] that glide. They begin at their first targets.
#[derive(Default)]
#[repr(C)]
pub struct Gliding {
    /// Each of these is for the near lanes, and for those of the sphere.
    pub lanes: [u16; 2],
    moving: [bool; 2],
    begun: bool,
    /// Steps until it next looks at what has settled, which costs more than a step.
    unchecked: u8,
    glides: [Glide; 2],
}

impl Gliding {
    #[inline]
    pub fn aim(&mut self, gains: &Gains) {
        (self.glides[0].target, self.moving[0]) = (gains.near, true);
        self.unchecked = 0;
        if gains.sphere.is_some() || self.lanes[1] != 0 || self.moving[1] {
            (self.glides[1].target, self.moving[1]) = (gains.sphere.unwrap_or_default(), true);
        }
    }

    /// Makes the next step go all the way.
    pub fn restart(&mut self) {
        self.begun = false;
    }

    /// Call it once in each block.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S) {
        for half in 0..2 {
            if self.moving[half] {
                let glide = &mut self.glides[half];
                if !self.begun {
                    (glide.lagged, glide.to) = (glide.target, glide.target);
                }
                glide.step(simd);
                if self.unchecked == 0 {
                    (self.moving[half], self.lanes[half]) = glide.settle(simd);
                }
            }
        }
        (self.begun, self.unchecked) = (true, self.unchecked.wrapping_sub(1) % 4);
    }

    /// Steps towards gains that depend on the world, and were last asked for at this `version` of it.
    pub fn follow(
        &mut self,
        simd: Level,
        version: Option<u64>,
        world: &World,
        gains: impl FnOnce() -> Gains,
    ) {
        if version != Some(world.version) {
            self.begun &= version >= Some(world.rewired);
            self.aim(&gains());
        }
        dispatch!(simd, simd => self.step(simd));
    }

    /// A lane's values at the start and the end of this block.
    #[inline(always)]
    pub fn ends(&self, half: usize, lane: usize) -> [f32; 2] {
        let glide = &self.glides[half];
        [glide.from.0[lane], glide.to.0[lane]]
    }

    /// One of the near lanes, over this block.
    #[inline(always)]
    pub fn ramp(&self, lane: usize) -> Ramp {
        let [from, to] = self.ends(0, lane);
        Ramp::across(from, to)
    }
}
