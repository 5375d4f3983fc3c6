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

use crate::block::{BLOCK, Ears, Ramp};

pub const LANES: usize = 16;

/// One number for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row([f32; LANES]);

impl Row {
    pub fn from_fn(number: impl FnMut(usize) -> f32) -> Row {
        Row(std::array::from_fn(number))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, numbers: f32x16<S>) {
        numbers.store_array(&mut self.0);
    }
}

/// For each sample of a block and each ear, the sum of every bank, lane by lane.
pub type Sums = [[Row; 2]; BLOCK];

/// Adds a span of the block to `ears`, from all the banks.
pub fn mix(simd: Level, banks: &mut [Bank], span: Range<usize>, sums: &mut Sums, ears: &mut Ears) {
    let mut busy = banks.iter_mut().filter(|bank| bank.taken != 0).peekable();
    if busy.peek().is_none() {
        return;
    }
    sums[span.clone()].fill(Default::default());
    for bank in busy {
        dispatch!(simd, simd => bank.play(simd, span.clone(), sums));
    }
    dispatch!(simd, simd => for i in span {
        ears[0][i] += sums[i][0].load(simd).reduce_sum();
        ears[1][i] += sums[i][1].load(simd).reduce_sum();
    });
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

    /// Takes lanes in the first bank that has enough. `banks` must have room for one more.
    pub fn seat(&mut self, banks: &mut Vec<Bank>) {
        let fits = |bank: &Bank| bank.taken.count_zeros() as usize >= self.recipes.len();
        self.bank = banks.iter().position(fits).unwrap_or_else(|| {
            banks.push(Bank::default());
            banks.len() - 1
        });
        let bank = &mut banks[self.bank];
        for (recipe, lane) in self.recipes.iter().zip(lanes(!bank.taken)) {
            bank.start(lane, *recipe, &mut self.rng);
            self.lanes |= 1 << lane;
        }
        bank.taken |= self.lanes;
    }

    #[inline]
    pub fn steer(&self, banks: &mut [Bank], pitch: f32, gains: [Ramp; 2]) {
        lanes(self.lanes).for_each(|lane| banks[self.bank].steer(lane, pitch, gains));
    }

    pub fn leave(&self, banks: &mut [Bank]) {
        // The lanes play on unheard. Left to decay, they would reach the slow denormal numbers.
        self.steer(banks, 1.0, Default::default());
        banks[self.bank].taken &= !self.lanes;
    }
}

/// The lanes whose bits are set.
fn lanes(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        (lane < LANES).then_some(lane)
    })
}
