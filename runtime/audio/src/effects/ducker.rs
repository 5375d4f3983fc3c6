//! Turns one bus down while another sounds.

use std::ops::Range;

use super::smooth::Smooth;
use super::{BLOCK_TIME, FAINT};
use crate::block::{Block, Ramp};

/// The other bus's peaks, in dBFS, at which ducking begins and at which it is full.
const BEGINS: f32 = -60.0;
const FULL: f32 = -40.0;
/// How far the depth moves in a block.
const DOWN: f32 = BLOCK_TIME / 0.03;
const BACK: f32 = BLOCK_TIME / 0.4;
/// Blocks for which a depth is held: longer than the gaps between words.
const HOLD: u32 = (0.25 / BLOCK_TIME) as u32;

pub struct Ducker {
    to: Smooth,
    /// How far towards `to` the gain is, from 0 to 1.
    depth: f32,
    /// The depth that the other bus has lately called for, and the blocks until it is let go.
    held: f32,
    hold: u32,
    /// The gains at the start and the end of this block.
    gains: [f32; 2],
}

impl Ducker {
    pub fn new() -> Ducker {
        Ducker { to: Smooth::at(1.0), depth: 0.0, held: 0.0, hold: 0, gains: [1.0; 2] }
    }

    /// Multiplies `gain` by something from `to` to 1. `key_peak` is the other bus's peak in the
    /// previous block.
    pub fn play(&mut self, key_peak: f32, to: f32, span: Range<usize>, gain: &mut Block) {
        if span.start == 0 {
            self.begin_block(key_peak, to);
        }
        if self.gains != [1.0; 2] {
            let ramp = Ramp::across(self.gains[0], self.gains[1]);
            span.for_each(|i| gain[i] *= ramp.at(i));
        }
    }

    fn begin_block(&mut self, key_peak: f32, to: f32) {
        if self.depth == 0.0 {
            self.to = Smooth::at(to);
        }
        self.to.follow(to);

        let level = 20.0 * key_peak.max(FAINT).log10();
        let wanted = ((level - BEGINS) / (FULL - BEGINS)).clamp(0.0, 1.0);
        self.hold = if wanted >= self.held { HOLD } else { self.hold.saturating_sub(1) };
        self.held = wanted.max(if self.hold == 0 { self.held - BACK } else { self.held });
        self.depth = self.held.min(self.depth + DOWN);
        self.gains = [self.gains[1], 1.0 - self.depth * (1.0 - self.to.value())];
    }
}

impl Default for Ducker {
    fn default() -> Ducker {
        Ducker::new()
    }
}
