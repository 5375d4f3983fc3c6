//! The grid that the mixer works on.
//!
//! Blocks begin at multiples of [`BLOCK`] on the one clock. Whatever is not computed for every
//! sample changes only there or at a stamped time, and a ramp is a function of the place in the
//! block. So where a call to the mixer happens to end leaves no trace in the sound.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// Samples in a block: 1.3 ms.
pub const BLOCK: usize = 64;

/// One channel of a block.
pub type Block = [f32; BLOCK];

/// The left and right channels of a block.
pub type Ears = [Block; 2];

/// Half the sum and half the difference of a source's left and right. Mono has only the first.
pub type MidSide = [Block; 2];

/// The numbers in a SIMD vector.
pub const LANES: usize = 16;

/// One number for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, numbers: f32x16<S>) {
        numbers.store_array(&mut self.0);
    }
}

/// A block, as the processor holds it.
pub type Vectors<S> = [f32x16<S>; BLOCK / LANES];

#[inline(always)]
pub fn load<S: Simd>(simd: S, block: &Block) -> Vectors<S> {
    let mut vectors = [f32x16::splat(simd, 0.0); _];
    for (vector, samples) in vectors.iter_mut().zip(block.as_chunks().0) {
        *vector = f32x16::load_array_ref(simd, samples);
    }
    vectors
}

/// Something that begins a line of the cache, so that no vector of it straddles two.
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// The places of the bits that are set.
#[inline(always)]
pub fn bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Copies a span of a block.
pub fn put(from: &Block, span: Range<usize>, to: &mut Block) {
    to[span.clone()].copy_from_slice(&from[span]);
}

/// The place of a sample in its block.
pub fn offset(time: u64) -> usize {
    (time % BLOCK as u64) as usize
}

/// Where the block after this sample's begins.
pub fn next_block(time: u64) -> u64 {
    time + (BLOCK - offset(time)) as u64
}

/// A gain that changes at a steady rate within a block.
#[derive(Clone, Copy, Default)]
pub struct Ramp {
    /// What it would be at the block's first sample.
    pub base: f32,
    pub slope: f32,
}

impl Ramp {
    /// The ramp that goes from `from` to `to` over a whole block.
    pub fn across(from: f32, to: f32) -> Ramp {
        Ramp { base: from, slope: (to - from) / BLOCK as f32 }
    }

    #[inline(always)]
    pub fn at(self, offset: usize) -> f32 {
        self.base + self.slope * offset as i32 as f32
    }

    /// Adds `source` times the ramp to `sum`. A whole block is quicker than any part of one.
    #[inline(always)]
    pub fn add(self, source: &Block, sum: &mut Block) {
        for i in 0..BLOCK {
            sum[i] += source[i] * self.at(i);
        }
    }
}
