//! The voices that come in hundreds. Each is a [recipe](recipes) for one [kernel], which plays
//! sixteen at once across SIMD lanes.

mod kernel;
mod recipe;
pub mod recipes;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use sonorama_dsl::Rng;

pub use kernel::Bank;
use recipe::Recipe;

use crate::block::{BLOCK, Block, LANES, Row, bits, put};

/// Plays a span of the block in every bank that holds a voice.
pub fn play(simd: Level, banks: &mut [Bank], span: Range<usize>) {
    for bank in banks.iter_mut().filter(|bank| bank.taken != 0) {
        dispatch!(simd, simd => {
            let mut samples = [Row::default(); BLOCK];
            bank.play(simd, span.clone(), &mut samples);
            transpose(simd, &samples, &mut bank.out.0);
        });
    }
}

/// From a row for each sample to a block for each lane.
#[inline(always)]
fn transpose<S: Simd>(simd: S, samples: &[Row; BLOCK], out: &mut [Block; LANES]) {
    for (square, samples) in samples.as_chunks::<LANES>().0.iter().enumerate() {
        let mut rows = [f32x16::splat(simd, 0.0); LANES];
        for (row, samples) in rows.iter_mut().zip(samples) {
            *row = samples.load(simd);
        }
        // Each round moves one bit of an element's lane into its row.
        for _ in 0..LANES.ilog2() {
            let before = rows;
            for n in 0..LANES / 2 {
                (rows[n], rows[n + LANES / 2]) = before[2 * n].deinterleave(before[2 * n + 1]);
            }
        }
        for (row, out) in rows.iter().zip(&mut *out) {
            row.store_array(&mut out.as_chunks_mut().0[square]);
        }
    }
}

/// One voice's share of a bank: a lane for each of its recipes.
pub struct Part {
    recipes: Box<[Recipe]>,
    rng: Rng,
    bank: usize,
    /// A bit for each lane.
    lanes: u16,
}

impl Part {
    pub fn new<const N: usize>(recipes: [Recipe; N], rng: Rng) -> Part {
        const { assert!(N <= LANES) };
        Part { recipes: recipes.into(), rng, bank: 0, lanes: 0 }
    }

    /// Takes lanes in the first bank that has enough, or in a new one if there is room for that.
    pub fn seat(&mut self, banks: &mut Vec<Bank>) -> bool {
        let fits = |bank: &Bank| bank.taken.count_zeros() as usize >= self.recipes.len();
        self.bank = banks.iter().position(fits).unwrap_or(banks.len());
        if self.bank == banks.len() && banks.len() < banks.capacity() {
            banks.push(Bank::default());
        }
        let Some(bank) = banks.get_mut(self.bank) else { return false };
        for (recipe, lane) in self.recipes.iter().zip(bits((!bank.taken).into())) {
            bank.start(lane, *recipe, &mut self.rng);
            self.lanes |= 1 << lane;
        }
        bank.taken |= self.lanes;
        true
    }

    #[inline]
    pub fn steer(&self, banks: &mut [Bank], pitch: f32) {
        bits(self.lanes.into()).for_each(|lane| banks[self.bank].steer(lane, pitch));
    }

    /// Writes a span that its bank has played.
    pub fn read(&self, banks: &[Bank], span: Range<usize>, out: &mut Block) {
        let mut sum = [0.0; BLOCK];
        for lane in bits(self.lanes.into()) {
            sum.iter_mut().zip(&banks[self.bank].out.0[lane]).for_each(|(sum, x)| *sum += x);
        }
        if span.start == 0 { *out = sum } else { put(&sum, span, out) }
    }

    pub fn leave(&mut self, banks: &mut [Bank]) {
        // The lanes play on unheard. Left to decay, they would reach the slow denormal numbers.
        self.steer(banks, 1.0);
        let lanes = std::mem::take(&mut self.lanes);
        banks.get_mut(self.bank).into_iter().for_each(|bank| bank.taken &= !lanes);
    }
}
