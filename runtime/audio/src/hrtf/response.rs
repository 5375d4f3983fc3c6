//! How two ears hear one direction, in a form that can be blended, and the filters made of it.

use std::f32::consts::PI;
use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::TAIL;

/// The length of an ear's response: 1.3 ms.
pub const TAPS: usize = 64;

/// The longest time between the ears, in samples: a third more than a large head gives.
pub const MOST_LAG: f32 = 47.0;

/// Taps of the filter that delays by part of a sample. It adds 3 whole samples of its own.
const SHIFT_TAPS: usize = 8;

/// Steps into which a sample is divided.
const PHASES: usize = 32;

/// Each ear's delay for a sound that reaches both at once, in samples. It leaves room to round the
/// corner where the ears change places as the nearer one.
const ROUNDING: f32 = 2.0;

/// The time between the ears is kept apart from the taps, because a blend of two responses that
/// begin at different times is a comb filter.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Response {
    /// Left and right, each of minimum phase.
    pub taps: [[f32; TAPS]; 2],
    /// Samples by which the left ear is to be later than the right, within [`MOST_LAG`].
    pub lag: f32,
}

impl Response {
    pub const SILENT: Response = Response { taps: [[0.0; TAPS]; 2], lag: 0.0 };

    /// Goes `part` of the way to `other`.
    #[inline(always)]
    pub fn approach(&mut self, other: &Response, part: f32) {
        for (tap, other) in self.taps.as_flattened_mut().iter_mut().zip(other.taps.as_flattened()) {
            *tap += part * (other - *tap);
        }
        self.lag += part * (other.lag - self.lag);
    }

    /// Each ear's delay in samples. The nearer ear has next to none.
    #[inline(always)]
    pub fn delays(&self) -> [f32; 2] {
        let half = 0.5 * self.lag;
        let mean = (half * half + ROUNDING * ROUNDING).sqrt();
        [mean + half, mean - half]
    }
}

/// Windowed sincs that delay by each step from 0 to 1 sample. They are flat to 16 kHz.
pub struct Shifts([[f32; SHIFT_TAPS]; PHASES + 1]);

impl Shifts {
    pub fn new() -> Shifts {
        let sinc = |x: f32| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let half = (SHIFT_TAPS / 2) as f32;
        Shifts(std::array::from_fn(|phase| {
            let taps: [f32; SHIFT_TAPS] = std::array::from_fn(|i| {
                let x = i as f32 - (half - 1.0) - phase as f32 / PHASES as f32;
                sinc(x) * sinc(x / half)
            });
            let sum: f32 = taps.iter().sum();
            taps.map(|tap| tap / sum)
        }))
    }
}

/// One ear's response with its delay worked in.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Filter {
    /// Zero outside [`Filter::used`].
    pub taps: [f32; TAIL],
    first: usize,
}

impl Filter {
    pub const SILENT: Filter = Filter { taps: [0.0; TAIL], first: 0 };

    #[inline(always)]
    pub fn used(&self) -> Range<usize> {
        self.first..self.first + TAPS + SHIFT_TAPS - 1
    }

    /// Becomes `taps`, later by `delay` samples.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, shifts: &Shifts, taps: &[f32; TAPS], delay: f32) {
        const SHIFTED: usize = TAPS + 16;
        let place = delay * PHASES as f32;
        let step = (place as usize).min((TAIL - SHIFTED) * PHASES);
        let (phase, past) = (step % PHASES, place - step as f32);
        let mut weights = shifts.0[phase];
        for (weight, next) in weights.iter_mut().zip(shifts.0[phase + 1]) {
            *weight += past * (next - *weight);
        }
        (self.taps, self.first) = ([0.0; TAIL], step / PHASES);
        let silence = f32x16::splat(simd, 0.0);
        let mut before = silence;
        for (i, shifted) in
            self.taps[self.first..][..SHIFTED].as_chunks_mut().0.iter_mut().enumerate()
        {
            let now = match taps.as_chunks().0.get(i) {
                Some(taps) => f32x16::load_array_ref(simd, taps),
                None => silence,
            };
            // `taps` has just been stored, so an unaligned load from it would stall.
            let later: [_; SHIFT_TAPS] = [
                now,
                before.slide::<15>(now),
                before.slide::<14>(now),
                before.slide::<13>(now),
                before.slide::<12>(now),
                before.slide::<11>(now),
                before.slide::<10>(now),
                before.slide::<9>(now),
            ];
            let mut sum = silence;
            for (taps, weight) in later.into_iter().zip(weights) {
                sum = taps.mul_add(weight, sum);
            }
            sum.store_array(shifted);
            before = now;
        }
    }
}
