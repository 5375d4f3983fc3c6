//! What a bus gathers over one block.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use sonorama_dsl::Output;

use crate::block::{BLOCK, Block, LANES, Vectors, bits, load};
use crate::glide::Gliding;
use crate::space::ROOMS;

/// The near lanes of a set of gains are those into each room, then those into each speaker, and then
/// four for its owner's use. The first two kinds are rows here, in the same order.
pub const SPEAKERS: Range<usize> = ROOMS..ROOMS + 8;
pub const SPARE: usize = SPEAKERS.end;

const ROWS: usize = SPEAKERS.end + LANES;

/// How far through the block each sample is.
const SHARES: Block = {
    let (mut shares, mut i) = ([0.0; BLOCK], 0);
    while i < BLOCK {
        shares[i] = i as f32 / BLOCK as f32;
        i += 1;
    }
    shares
};

/// Outside the span that is being mixed, a row may hold anything finite.
#[repr(C, align(64))]
pub struct Sums {
    /// The rooms, the speakers, and the sphere: third-order ambisonics, which headphones decode. When
    /// the output is itself ambisonic, the sphere takes the place of the speakers.
    pub rows: [Block; ROWS],
    /// A bit for each row that is not all zeros.
    pub used: u32,
    sphere: usize,
}

impl Default for Sums {
    fn default() -> Sums {
        Sums { rows: [[0.0; BLOCK]; ROWS], used: 0, sphere: SPEAKERS.end }
    }
}

impl Sums {
    /// Empties it, for a mixer that fills these channels.
    pub fn clear(&mut self, layout: Output) {
        bits(std::mem::take(&mut self.used)).for_each(|row| self.rows[row] = [0.0; BLOCK]);
        self.sphere =
            if matches!(layout, Output::Ambix(_)) { SPEAKERS.start } else { SPEAKERS.end };
    }

    /// Adds a sound to each row that it has a gain for.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, sound: Vectors<S>, gains: &Gliding) {
        let mut late = load(simd, &SHARES);
        late.iter_mut().zip(sound).for_each(|(late, sound)| *late *= sound);
        let near = u32::from(gains.lanes[0]) % (1 << SPARE);
        for (half, lanes, first) in [(0, near, 0), (1, gains.lanes[1].into(), self.sphere)] {
            self.used |= lanes << first;
            for lane in bits(lanes) {
                let [from, to] = gains.ends(half, lane % LANES);
                for ((sum, sound), late) in
                    self.rows[first + lane].as_chunks_mut().0.iter_mut().zip(sound).zip(late)
                {
                    let steady = sound.mul_add(from, f32x16::load_array_ref(simd, sum));
                    late.mul_add(to - from, steady).store_array(sum);
                }
            }
        }
    }

    pub fn add_each(&mut self, simd: Level, sounds: &[Block], gains: &[Gliding]) {
        dispatch!(simd, simd => for (sound, gains) in sounds.iter().zip(gains) {
            self.add(simd, load(simd, sound), gains);
        });
    }

    /// Adds the rows of another, each sample times a gain.
    pub fn add_all(&mut self, other: &Sums, gains: &Block) {
        self.used |= other.used;
        for row in bits(other.used) {
            for ((sum, sample), gain) in self.rows[row].iter_mut().zip(&other.rows[row]).zip(gains)
            {
                *sum += sample * gain;
            }
        }
    }

    /// The left and right speakers, to add to.
    pub fn ears(&mut self) -> &mut [Block; 2] {
        self.ears_and_sphere().0
    }

    pub fn ears_and_sphere(&mut self) -> (&mut [Block; 2], &[Block; LANES]) {
        self.used |= 0b11 << SPEAKERS.start;
        let (near, sphere) = self.rows.split_last_chunk_mut().expect("there are more rows");
        (near[SPEAKERS].first_chunk_mut().expect("there are eight speakers"), sphere)
    }

    /// Whether the sphere has sound that is to be decoded.
    pub fn has_sphere(&self) -> bool {
        self.sphere == SPEAKERS.end && self.used >> SPEAKERS.end != 0
    }

    /// Leaves only the rooms and the channels of the output, and gives those to be changed.
    pub fn narrow(&mut self, channels: usize) -> &mut [Block] {
        let rows = ROOMS + channels;
        bits(self.used >> rows).for_each(|row| self.rows[rows + row] = [0.0; BLOCK]);
        self.used = (1 << rows) - 1;
        &mut self.rows[..rows]
    }
}
