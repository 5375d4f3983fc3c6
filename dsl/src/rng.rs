//! Random numbers that a program keeps in its state.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A seeded random generator (SplitMix64). One seed gives one sequence, on every machine.
///
/// Keep it in the state and draw from it in `update`. For scenery that `view` scatters, make one
/// there from a fixed seed.
///
/// ```
/// # use sonorama_dsl::Rng;
/// let mut rng = Rng::new(7);
/// let x = rng.range(-3.0..3.0);
/// assert!((-3.0..3.0).contains(&x));
/// assert_eq!(x, Rng::new(7).range(-3.0..3.0));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(u64);

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// A bijection in which each bit of the input stirs every bit of the output.
pub(crate) fn scramble(word: u64) -> u64 {
    let stir = |word: u64, shift: u32| word ^ (word >> shift);
    let word = stir(word.wrapping_add(STEP), 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    stir(stir(word, 27).wrapping_mul(0x94d0_49bb_1331_11eb), 31)
}

impl Rng {
    /// The generator for a seed. Neighbouring seeds give unrelated sequences.
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        let bits = scramble(self.0);
        self.0 = self.0.wrapping_add(STEP);
        bits
    }

    /// A number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from `range.start` up to, but not including, `range.end`; the start if the range
    /// is empty.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let drawn = range.start + self.unit() * (range.end - range.start);
        if range.contains(&drawn) { drawn } else { range.start }
    }

    /// A whole number from 0 up to, but not including, `count`; 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with a probability from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// One of `items`, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_splitmix64() {
        let mut rng = Rng::new(0);
        assert_eq!([rng.bits(), rng.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn draws_are_even_and_stay_in_range() {
        let mut rng = Rng::new(1);
        let mut counts = [0; 6];
        (0..6000).for_each(|_| counts[rng.below(6)] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
        let narrow = 1.0..1.0_f32.next_up();
        assert!((0..100).all(|_| rng.range(narrow.clone()) == 1.0));
        assert!((2350..2650).contains(&(0..10_000).filter(|_| rng.chance(0.25)).count()));
        assert_eq!(rng.pick::<u8>(&[]), None);
    }
}
