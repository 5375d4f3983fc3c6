//! A delay line that is written and read a block at a time.

use std::ops::Range;

use super::SILENCE;
use crate::block::{BLOCK, Block, Ramp};

/// The longest window. The ring's start is repeated after its end for this long, so none wraps.
const WIDEST: usize = 2 * BLOCK;

pub struct Line {
    samples: Box<[f32]>,
    /// Where this block begins in the ring.
    head: usize,
    /// How far back from there the ring is true. Whatever is older reads as silence.
    known: usize,
}

impl Line {
    /// A line for delays of up to `reach` samples.
    pub fn new(reach: usize) -> Line {
        let ring = reach.max(WIDEST).next_multiple_of(BLOCK) + BLOCK;
        Line { samples: vec![0.0; ring + WIDEST].into(), head: 0, known: WIDEST }
    }

    #[inline(always)]
    fn ring(&self) -> usize {
        self.samples.len() - WIDEST
    }

    /// Writes a span of this block.
    #[inline(always)]
    pub fn write(&mut self, span: Range<usize>, block: &Block) {
        self.samples[self.head..][span.clone()].copy_from_slice(&block[span.clone()]);
        if self.head < WIDEST {
            let again = self.head + self.ring();
            self.samples[again..][span.clone()].copy_from_slice(&block[span]);
        }
    }

    /// Ends this block.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.head = if self.head + BLOCK == self.ring() { 0 } else { self.head + BLOCK };
        self.known = (self.known + BLOCK).min(self.ring() - BLOCK);
    }

    /// The samples from `delay` before this block's start. Any not yet written are stale.
    #[inline(always)]
    pub fn window<const N: usize>(&self, delay: usize) -> &[f32; N] {
        const { assert!(N <= WIDEST) };
        let silence = const { &[0.0; N] };
        if delay > self.known {
            return silence;
        }
        let start = if delay > self.head { self.head + self.ring() } else { self.head } - delay;
        self.samples[start..].first_chunk().unwrap_or(silence)
    }

    /// Writes and ends a whole block, and gives the one from `delay` before it.
    #[inline(always)]
    pub fn pass(&mut self, block: &mut Block, delay: usize) {
        self.write(0..BLOCK, block);
        *block = *self.window(delay);
        self.advance();
    }

    /// Makes the past and this block silent, in a time that does not depend on the line's length.
    pub fn forget(&mut self) {
        // A window that begins earlier than these zeros ends within them.
        self.samples[..WIDEST + BLOCK].fill(0.0);
        let ring = self.ring();
        self.samples[ring..].fill(0.0);
        (self.head, self.known) = (WIDEST, WIDEST);
    }

    /// Takes on this block of `older` and up to `reach` samples before it. It fades in over the
    /// `lead` samples before those, so that a longer delay meets no edge. Both are whole blocks.
    pub fn copy(&mut self, older: &Line, reach: usize, lead: usize) {
        self.forget();
        let gain = |delay: usize| ((reach + lead - delay) as f32 / lead as f32).min(1.0);
        for delay in (BLOCK..=older.known.min(reach + lead)).rev().step_by(BLOCK) {
            let mut block = SILENCE;
            Ramp::across(gain(delay), gain(delay - BLOCK)).add(older.window(delay), &mut block);
            self.write(0..BLOCK, &block);
            self.advance();
        }
        self.write(0..BLOCK, older.window(0));
    }
}
