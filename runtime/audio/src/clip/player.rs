//! A read head on a clip.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16, u32x16};

use super::Clip;
use super::sinc::{BEFORE, PHASE_BITS, TAPS, Table};
use crate::block::Block;
use crate::lanes::LANES;
use crate::{LOWEST_PITCH, RATE};

/// Positions count frames of the clip in fixed point, so they add up exactly.
const FRACTION_BITS: u32 = 32;
const FRAME: f64 = (1_u64 << FRACTION_BITS) as f64;
/// Frames of a clip for each one played. No real file comes near it, and no position overflows.
const FASTEST: f64 = 65_536.0;

pub struct Player {
    clip: Clip,
    looped: bool,
    position: u64,
}

impl Player {
    pub fn new(clip: Clip, looped: bool) -> Player {
        Player { clip, looped, position: 0 }
    }

    pub fn is_looped(&self) -> bool {
        self.looped
    }

    /// Whether the filter has left the last sample behind.
    pub fn is_over(&self) -> bool {
        !self.looped && self.position >= self.length() + ((BEFORE as u64) << FRACTION_BITS)
    }

    /// Moves a loop on by some of its own seconds.
    pub fn skip(&mut self, seconds: f64) {
        let frames = seconds * f64::from(self.clip.0.rate) % self.clip.0.mid.len() as f64;
        // The error of the sum in floats must not put a whole frame between two samples.
        self.advance(((frames * 65_536.0).round() * (FRAME / 65_536.0)) as u64);
    }

    /// Writes the next frames at the start of a block for mid and, if there are two, one for side.
    /// A mono clip leaves the second as it is.
    pub fn read(&mut self, simd: Level, pitch: f32, frames: usize, out: &mut [Block]) {
        // A loop can stand still, but what plays once has to reach its end.
        let pitch = if self.looped { pitch } else { pitch.max(LOWEST_PITCH) };
        let clip = &*self.clip.0;
        let speed = f64::from(pitch) * f64::from(clip.rate) / f64::from(RATE);
        let step = (speed.min(FASTEST) * FRAME + 0.5) as u64;
        for (samples, out) in [&clip.mid, &clip.side].into_iter().zip(out) {
            if !samples.is_empty() {
                let out = &mut out.as_chunks_mut().0[..frames.div_ceil(LANES)];
                dispatch!(simd, simd => self.resample(simd, samples, step, out));
            }
        }
        self.advance(step * frames as u64);
    }

    fn length(&self) -> u64 {
        (self.clip.0.mid.len() as u64) << FRACTION_BITS
    }

    fn advance(&mut self, by: u64) {
        self.position += by;
        if self.looped && self.position >= self.length() {
            self.position %= self.length();
        }
    }

    #[inline(always)]
    fn resample<S: Simd>(&self, simd: S, samples: &[f32], step: u64, out: &mut [[f32; LANES]]) {
        let table = self.clip.0.table;
        let mut position = self.position;
        for out in out {
            let next = position + LANES as u64 * step;
            let reach = frame(position).checked_sub(BEFORE).map(|first| first..frame(next) + TAPS);
            // A call in the midst of the vectors would spill them all, so the ends go apart.
            let read = if let Some(near) = reach.and_then(|reach| samples.get(reach)) {
                let taps =
                    |frame: usize| *near[frame..frame + TAPS].as_array().expect("it is that long");
                interpolate(simd, table, position % (1 << FRACTION_BITS), step, taps)
            } else {
                interpolate(simd, table, position, step, |frame| {
                    self.taps_at_an_end(samples, frame)
                })
            };
            read.store_array(out);
            position = next;
        }
    }

    /// Past its ends a loop repeats, and any other clip is silent.
    #[cold]
    fn taps_at_an_end(&self, samples: &[f32], frame: usize) -> [f32; TAPS] {
        let mut index = frame.wrapping_sub(BEFORE);
        if self.looped {
            index = (frame + BEFORE * (samples.len() - 1)) % samples.len();
        }
        std::array::from_fn(|_| {
            let sample = samples.get(index).copied().unwrap_or(0.0);
            index =
                if self.looped && index + 1 == samples.len() { 0 } else { index.wrapping_add(1) };
            sample
        })
    }
}

#[inline(always)]
fn frame(position: u64) -> usize {
    (position >> FRACTION_BITS) as usize
}

/// Reads at sixteen places a `step` apart. `taps` gives the samples round a frame.
#[inline(always)]
fn interpolate<S: Simd>(
    simd: S,
    table: &Table,
    mut position: u64,
    step: u64,
    taps: impl Fn(usize) -> [f32; TAPS],
) -> f32x16<S> {
    const BETWEEN: u32 = FRACTION_BITS - PHASE_BITS;
    // How far each place is from one filter of the table to the next.
    let fractions = u32x16::from_fn(simd, |lane| lane as u32) * step as u32 + position as u32;
    let between = ((fractions << PHASE_BITS) >> PHASE_BITS).bitcast::<i32x16<S>>();
    let between = (f32x16::float_from(between) * (1.0 / (1 << BETWEEN) as f32)).to_array();

    let mut quarters = [f32x16::splat(simd, 0.0); 4];
    for (quarter, between) in quarters.iter_mut().zip(between.as_chunks::<4>().0) {
        let mut products = [f32x16::splat(simd, 0.0); 4];
        for (product, &between) in products.iter_mut().zip(between) {
            let [filter, change] = &table[(position as u32 >> BETWEEN) as usize];
            let filter = change.load(simd).mul_add(between, filter.load(simd));
            *product = f32x16::load_array(simd, taps(frame(position))) * filter;
            position = position.wrapping_add(step);
        }
        *quarter = fold(products);
    }
    fold(quarters)
}

/// Lays four vectors end to end and sums each run of four lanes. Done twice, it puts the sum of
/// each of sixteen vectors in a lane, and adds in the same order whichever lane that is.
#[inline(always)]
fn fold<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> f32x16<S> {
    let (ab, cd) = (a.deinterleave(b), c.deinterleave(d));
    let all = (ab.0 + ab.1).deinterleave(cd.0 + cd.1);
    all.0 + all.1
}
