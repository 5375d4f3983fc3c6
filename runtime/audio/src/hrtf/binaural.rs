//! One voice through its own pair of responses: the sharpest image, at a cost for each voice.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::Vec3;

use super::history::History;
use super::response::{Filter, Response, TAPS};
use super::{Hrtf, grid};
use crate::block::{BLOCK, Block, Ears, Ramp};
use crate::fir;

/// The part of the way that each of two smoothers in a row goes in a block. Together they trail
/// by 8 ms, and have made 99% of a jump after 30 ms.
const FOLLOW: f32 = 0.27;

/// Blocks after which what is left of a jump is below -80 dB.
const SETTLE: u32 = 42;

/// Plays one voice from a direction. It keeps no hold on the set.
pub struct Binaural {
    history: History,
    /// The set and direction that `goal` is for. None after a reset.
    aim: Option<(u64, Vec3)>,
    goal: Response,
    /// The second is the one that is heard.
    smoothed: [Response; 2],
    /// Blocks until `smoothed` is taken to have reached `goal`.
    unsettled: u32,
    /// Each ear's filters at the two ends of this block, with the later one at `newer`.
    filters: [[Filter; 2]; 2],
    newer: usize,
    /// Whether this block fades from the older filters. If not, they are stale.
    fading: bool,
}

impl Default for Binaural {
    fn default() -> Binaural {
        Binaural::new()
    }
}

impl Binaural {
    pub fn new() -> Binaural {
        Binaural {
            history: History::SILENT,
            aim: None,
            goal: Response::SILENT,
            smoothed: [Response::SILENT; 2],
            unsettled: 0,
            filters: [[Filter::SILENT; 2]; 2],
            newer: 0,
            fading: false,
        }
    }

    /// Forgets the sound so far, and takes the next direction at once.
    pub fn reset(&mut self) {
        (self.history, self.aim) = (History::SILENT, None);
    }

    /// Adds a span of `input` to `ears`, and something finite to the rest of them. Any span costs
    /// as much as a whole block.
    ///
    /// `hrtf` and `direction`, a unit vector in head space, are read in a block's first span only.
    /// Either may jump.
    pub fn play(
        &mut self,
        simd: Level,
        hrtf: &Arc<Hrtf>,
        direction: Vec3,
        span: Range<usize>,
        input: &Block,
        ears: &mut Ears,
    ) {
        if span.is_empty() {
            return;
        }
        dispatch!(simd, simd => {
            self.history.write(span.clone(), input);
            if span.start == 0 || self.aim.is_none() {
                self.steer(simd, hrtf, direction);
            }
            self.filter(simd, ears);
            if span.end == BLOCK {
                self.history.advance();
            }
        });
    }

    /// Makes the filters for the end of this block.
    #[inline(always)]
    fn steer<S: Simd>(&mut self, simd: S, hrtf: &Hrtf, direction: Vec3) {
        let before = self.aim.replace((hrtf.id, direction));
        if before != self.aim {
            self.look_up(simd, hrtf, direction);
            self.unsettled = if before.is_some() { SETTLE } else { 1 };
        }
        self.fading = self.unsettled > 0 && before.is_some();
        let [ahead, heard] = &mut self.smoothed;
        match self.unsettled {
            0 => return,
            1 => (*ahead, *heard) = (self.goal, self.goal),
            _ => {
                // In this order the filters need not wait for the look-up.
                heard.approach(ahead, FOLLOW);
                ahead.approach(&self.goal, FOLLOW);
            }
        }
        self.unsettled -= 1;
        self.newer ^= 1;
        for (ear, delay) in heard.delays().into_iter().enumerate() {
            self.filters[ear][self.newer].set(simd, &hrtf.shifts, &heard.taps[ear], delay);
        }
    }

    #[inline(always)]
    fn look_up<S: Simd>(&mut self, simd: S, hrtf: &Hrtf, direction: Vec3) {
        // A smoother that is led to exactly zero would pass through the slow denormal numbers.
        const TRACE: f32 = 1e-12;
        let (mut sums, mut lag) = ([f32x16::splat(simd, TRACE); 2 * TAPS / 16], TRACE);
        for (point, weight) in grid::around(direction) {
            let response = &hrtf.responses[point];
            for (sum, taps) in sums.iter_mut().zip(response.taps.as_flattened().as_chunks().0) {
                *sum = f32x16::load_array_ref(simd, taps).mul_add(weight, *sum);
            }
            lag += weight * response.lag;
        }
        for (taps, sum) in self.goal.taps.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(sums)
        {
            sum.store_array(taps);
        }
        self.goal.lag = lag;
    }

    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, ears: &mut Ears) {
        for (filters, ear) in self.filters.iter().zip(ears) {
            let (old, new) = (&filters[self.newer ^ 1], &filters[self.newer]);
            if !self.fading {
                fir::add(simd, self.history.delayed(new.used().start), &new.taps[new.used()], ear);
                continue;
            }
            let used = old.used().start.min(new.used().start)..old.used().end.max(new.used().end);
            let mut ends = [[0.0; BLOCK]; 2];
            let input = self.history.delayed(used.start);
            fir::add_two(simd, input, [&old.taps[used.clone()], &new.taps[used]], &mut ends);
            Ramp::across(1.0, 0.0).add(&ends[0], ear);
            Ramp::across(0.0, 1.0).add(&ends[1], ear);
        }
    }
}
