//! What walls and air take from sound that has been through a delay: a gain and two like poles.

use std::f32::consts::LN_10;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Rows, WIDTH};
use crate::RATE;
use crate::block::BLOCK;
use crate::effects::NEGLIGIBLE;

/// `sin²(π f / RATE)` at 707 Hz, where the decay is set, and at 5 kHz, where the damping is.
const MID: f32 = 0.002_140;
const HIGH: f32 = 0.103_323;
/// The most power that a pole may take at 5 kHz, as a ratio: 10 dB. More would reach the middle.
const DULLEST: f32 = 10.0;
/// A pole smaller than this does nothing to be heard, and would race down to the denormals.
const LEAST_POLE: f32 = 1e-4;

/// One number for each row.
type Lanes = [f32; WIDTH];

#[derive(Default)]
pub struct Absorber {
    /// The gains at 0 Hz at the start and the end of the next block.
    gains: [Lanes; 2],
    poles: Lanes,
    states: [Lanes; 2],
}

impl Absorber {
    /// Suits it to delays of these lengths, and gives the mean share of the power that passes.
    pub fn tune(&mut self, lengths: &[usize; WIDTH], decay: f32, damping: f32) -> f32 {
        let nepers = lengths.map(|length| length as i32 as f32 * 3.0 * LN_10 / (decay * RATE));
        let gains = nepers.map(|nepers| (-nepers).exp());
        let ratios = nepers.map(|nepers| (2.0 * damping * nepers).exp().min(DULLEST));
        for n in 0..WIDTH {
            // A pole divides the power by 1 + depth sin²(π f / RATE).
            let depth = (ratios[n] - 1.0) / (HIGH - ratios[n] * MID);
            let pole = depth / (depth + 2.0 + 2.0 * (1.0 + depth).sqrt());
            self.poles[n] = if pole < LEAST_POLE { 0.0 } else { pole };
            self.gains[1][n] = gains[n] * (1.0 + depth * MID);
        }
        gains.iter().map(|gain| gain * gain).sum::<f32>() / WIDTH as f32
    }

    /// Multiplies the gains that it was last tuned to.
    pub fn scale(&mut self, factor: f32) {
        self.gains[1] = self.gains[1].map(|gain| gain * factor);
    }

    /// Empties it, and ends the glide to its gains.
    pub fn start(&mut self) {
        (self.gains[0], self.states) = (self.gains[1], Default::default());
    }

    /// Each sample waits for the one before, so here the SIMD lanes run across the rows.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, rows: &mut Rows) {
        let pole = f32x16::load_array_ref(simd, &self.poles);
        // Both poles' own gains are applied ahead of them, in with the rest.
        let unity = (pole - 1.0) * (pole - 1.0);
        let mut gain = f32x16::load_array_ref(simd, &self.gains[0]) * unity;
        let slope = (f32x16::load_array_ref(simd, &self.gains[1]) * unity - gain) / BLOCK as f32;
        // The first state is kept at the scale of the sound, so that a pole may move.
        let mut first = f32x16::load_array_ref(simd, &self.states[0]) * (-pole + 1.0);
        let mut second = f32x16::load_array_ref(simd, &self.states[1]);
        for part in 0..BLOCK / WIDTH {
            let mut tile = [pole; WIDTH];
            for (samples, row) in tile.iter_mut().zip(&rows.0) {
                *samples = f32x16::load_array_ref(simd, &row.as_chunks().0[part]);
            }
            transpose(&mut tile);
            for frames in tile.as_chunks_mut::<4>().0 {
                for frame in frames {
                    first = first.mul_add(pole, *frame * gain);
                    second = second.mul_add(pole, first);
                    (*frame, gain) = (second, gain + slope);
                }
                (first, second) = (flush(simd, first), flush(simd, second));
            }
            transpose(&mut tile);
            for (samples, row) in tile.iter().zip(&mut rows.0) {
                samples.store_array(&mut row.as_chunks_mut().0[part]);
            }
        }
        self.states = [(first / (-pole + 1.0)).to_array(), second.to_array()];
        self.gains[0] = self.gains[1];
    }
}

#[inline(always)]
fn flush<S: Simd>(simd: S, samples: f32x16<S>) -> f32x16<S> {
    samples.abs().simd_lt(NEGLIGIBLE).select(f32x16::splat(simd, 0.0), samples)
}

#[inline(always)]
fn transpose<S: Simd>(tile: &mut [f32x16<S>; WIDTH]) {
    for _ in 0..WIDTH.ilog2() {
        let before = *tile;
        for n in 0..WIDTH / 2 {
            (tile[2 * n], tile[2 * n + 1]) = before[n].interleave(before[n + WIDTH / 2]);
        }
    }
}
