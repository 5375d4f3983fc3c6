//! The ways that rows are mixed. None changes their total energy.

use std::array;
use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Rows, WIDTH};
use crate::block::{BLOCK, Block, Ramp};
use crate::effects::BLOCK_TIME;

/// A bit for each row that is inverted. The pattern is as unlike every row of the Hadamard matrix
/// as can be, so rows that are alike, as in the bass, are not gathered into one.
const INVERTED: u16 = 0x7888;
const PAIRS: usize = WIDTH / 2;
/// Turns a second. These smear each mode into its neighbours within about a second.
const RATES: [f32; PAIRS] = [0.11, -0.23, 0.17, -0.29, 0.13, -0.19, 0.26, -0.15];

/// Gives each row an equal share of every row, by a Hadamard matrix.
#[inline(always)]
pub fn mix<S: Simd>(simd: S, rows: &mut Rows) {
    for start in (0..BLOCK).step_by(S::f32s::LEN) {
        let part = start..start + S::f32s::LEN;
        let mut column = [S::f32s::splat(simd, 0.0); WIDTH];
        for (n, (samples, row)) in column.iter_mut().zip(&rows.0).enumerate() {
            let gain = if INVERTED >> n & 1 == 1 { -0.25 } else { 0.25 };
            *samples = S::f32s::from_slice(simd, &row[part.clone()]) * gain;
        }
        for _ in 0..WIDTH.ilog2() {
            let before = column;
            for n in 0..PAIRS {
                column[2 * n] = before[n] + before[n + PAIRS];
                column[2 * n + 1] = before[n] - before[n + PAIRS];
            }
        }
        for (samples, row) in column.iter().zip(&mut rows.0) {
            samples.store_slice(&mut row[part.clone()]);
        }
    }
}

/// Turns pairs of rows slowly into one another, so that no mode stays put to ring. Swaying the
/// delays would do that too, but their interpolation would damp the highs.
pub struct Turns {
    /// The cosine and sine of each pair's angle, and of what is added to it in a block.
    angles: [Vec2; PAIRS],
    steps: [Vec2; PAIRS],
}

impl Turns {
    pub fn new() -> Turns {
        Turns {
            angles: array::from_fn(|pair| Vec2::from_angle(pair as f32)),
            steps: RATES.map(|rate| Vec2::from_angle(rate * TAU * BLOCK_TIME)),
        }
    }

    /// Adds the next block of `rows`, turned, to `sum`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, rows: &Rows, sum: &mut Rows) {
        const PLACES: Block = {
            let (mut places, mut i) = ([0.0; BLOCK], 0);
            while i < BLOCK {
                places[i] = i as f32;
                i += 1;
            }
            places
        };
        let pairs = rows.0.as_chunks().0.iter().zip(sum.0.as_chunks_mut().0);
        for (n, ([first, second], [first_sum, second_sum])) in pairs.enumerate() {
            let from = self.angles[n];
            // A step of Newton's method keeps the length at 1.
            let to = self.steps[n].rotate(from) * (1.5 - 0.5 * from.length_squared());
            self.angles[n] = to;
            let (cos, sin) = (Ramp::across(from.x, to.x), Ramp::across(from.y, to.y));
            for start in (0..BLOCK).step_by(S::f32s::LEN) {
                let part = start..start + S::f32s::LEN;
                let places = S::f32s::from_slice(simd, &PLACES[part.clone()]);
                let cos = places.mul_add(cos.slope, cos.base);
                let sin = places.mul_add(sin.slope, sin.base);
                let x = S::f32s::from_slice(simd, &first[part.clone()]);
                let y = S::f32s::from_slice(simd, &second[part.clone()]);
                let (x_sum, y_sum) = (&mut first_sum[part.clone()], &mut second_sum[part]);
                (S::f32s::from_slice(simd, x_sum) + x.mul_sub(cos, y * sin)).store_slice(x_sum);
                (S::f32s::from_slice(simd, y_sum) + x.mul_add(sin, y * cos)).store_slice(y_sum);
            }
        }
    }
}
