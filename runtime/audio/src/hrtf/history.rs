//! The recent input of a renderer.

use std::ops::Range;

use super::TAIL;
use crate::block::{BLOCK, Block};

/// The present block of one channel, after the samples that still sound in it. The part of the
/// block that has not come yet is stale, but finite.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct History([f32; TAIL + BLOCK]);

impl History {
    pub const SILENT: History = History([0.0; TAIL + BLOCK]);

    #[inline(always)]
    pub fn write(&mut self, span: Range<usize>, input: &Block) {
        // A copy of a known length needs no call.
        if span == (0..BLOCK) {
            self.0[TAIL..].copy_from_slice(input);
        } else {
            self.0[TAIL..][span.clone()].copy_from_slice(&input[span]);
        }
    }

    /// The samples up to the block's end, as heard `delay` samples late.
    #[inline(always)]
    pub fn delayed(&self, delay: usize) -> &[f32] {
        &self.0[..TAIL + BLOCK - delay]
    }

    /// Goes on to the next block.
    #[inline(always)]
    pub fn advance(&mut self) {
        let blocks = self.0.as_chunks_mut::<BLOCK>().0;
        for i in 1..blocks.len() {
            blocks[i - 1] = blocks[i];
        }
    }
}
