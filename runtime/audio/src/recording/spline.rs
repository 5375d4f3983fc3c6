//! Reading between samples: a cubic through coefficients at twice a file's rate.
//!
//! The long filter is run once, at loading. What is left for each sample played is four taps.

use std::f64::consts::PI;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x16, i32x16, u32x16};
use sonorama_dsl::Time;

use super::taps::{self, WINDOW};
use crate::block::{BLOCK, Block, LANES, Vectors, load};
use crate::fir;

/// The kernel is a B-spline plus this much of its second derivative, which puts a zero of its
/// spectrum among the first images and takes them 11 dB further down.
const SHARPEN: f32 = 0.026;

/// Frames on each side that the low-pass reaches, at or below the engine's rate. It keeps 20 kHz of
/// a 44.1 kHz file, and puts the image of that 90 dB down.
const LOWPASS: usize = 32;
/// The same, for the filter that undoes the kernel's own smoothing.
const INVERSE: usize = 8;

/// How many frames before its first and after its last a stretch of a file can be heard.
pub fn reach(rate: u32) -> usize {
    (LOWPASS * rate.max(Time::RATE) as usize).div_ceil(Time::RATE as usize) + INVERSE + 2
}

/// One channel, with silence all round it.
pub struct Spline {
    /// With a window of zeros at each end.
    coefficients: Box<[f32]>,
    /// The index of the first of the four taps at frame 0.
    origin: i64,
}

impl Spline {
    pub fn new(samples: &[f32], rate: u32) -> Spline {
        let (filters, half) = (filters(rate), reach(rate) - 2);
        let length = (samples.len() + 2 * half).next_multiple_of(BLOCK);
        let mut padded = vec![0.0; 2 * half + length];
        padded[2 * half..][..samples.len()].copy_from_slice(samples);
        let mut coefficients = vec![0.0; 2 * (length + WINDOW)];
        let blocks = coefficients[WINDOW..][..2 * length].chunks_exact_mut(2 * BLOCK);
        dispatch!(Level::new(), simd => for (index, out) in blocks.enumerate() {
            for (phase, taps) in filters.iter().enumerate() {
                let mut sums = [0.0; BLOCK];
                fir::add(simd, &padded[..2 * half + (index + 1) * BLOCK], taps, &mut sums);
                out.chunks_exact_mut(2).zip(sums).for_each(|(pair, sum)| pair[phase] = sum);
            }
        });
        Spline { coefficients: coefficients.into(), origin: (WINDOW + 2 * half - 1) as i64 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.coefficients)
    }

    /// In coefficients, where a frame is.
    #[inline(always)]
    fn place(&self, position: i64) -> i64 {
        2 * position + (self.origin << 32)
    }

    /// The coefficients from a place on.
    #[inline(always)]
    fn from(&self, place: i64) -> &[f32] {
        self.coefficients.get((place >> 32) as usize..).unwrap_or_default()
    }

    /// Brings into the cache what [`read`](Self::read) will need.
    #[inline(always)]
    pub fn warm<S: Simd>(&self, simd: S, position: i64) {
        taps::prefetch(
            simd,
            self.coefficients.as_ptr().wrapping_offset((self.place(position) >> 32) as isize),
        );
    }

    /// The values at `position`, and at each `step` from there.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, position: i64, step: i64) -> Vectors<S> {
        let (place, step) = (self.place(position), 2 * step);
        if step >= taps::WIDEST_STEP {
            return load(simd, &self.read_far_apart(simd.level(), place, step));
        }
        let mut values = [f32x16::splat(simd, 0.0); _];
        let Some(window) = self.from(place).first_chunk() else { return values };
        // Within a block, 8 bits of index and 24 of fraction will do.
        let (mut first, step) = (place as u32 >> 8, (step >> 8) as u32);
        let offsets = u32x16::from_fn(simd, |lane| lane as u32) * step;
        for values in &mut values {
            let places = offsets + (first & 0xff_ffff);
            *values = cubic(taps::gather(simd, window, places, first, step), places);
            first = first.wrapping_add(LANES as u32 * step);
        }
        values
    }

    #[inline(never)]
    fn read_far_apart(&self, simd: Level, place: i64, step: i64) -> Block {
        let mut out = [0.0; BLOCK];
        dispatch!(simd, simd => for (group, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
            let at = |lane: usize| place + (group * LANES + lane) as i64 * step;
            let each = std::array::from_fn(|lane| {
                f32x4::load_array(simd, self.from(at(lane)).first_chunk().copied().unwrap_or_default())
            });
            let fractions = u32x16::from_fn(simd, |lane| at(lane) as u32 >> 8);
            cubic(taps::transpose(simd, each), fractions).store_array(out);
        });
        out
    }
}

/// Sixteen values, each from four taps and a fraction in the low 24 bits of a number.
#[inline(always)]
fn cubic<S: Simd>([a, b, c, d]: [f32x16<S>; 4], fractions: u32x16<S>) -> f32x16<S> {
    let t =
        f32x16::float_from((fractions & 0xff_ffff).bitcast::<i32x16<S>>()) * (1.0 / 16_777_216.0);
    let (u, rise) = (f32x16::splat(t.simd, 1.0) - t, c - b);
    let (bend_before, bend_after) = (rise - (b - a), (d - c) - rise);
    let before = u * (u * u).mul_add(1.0 / 6.0, SHARPEN);
    let after = t * (t * t).mul_add(1.0 / 6.0, SHARPEN);
    bend_before.mul_add(before, bend_after.mul_add(after, rise.mul_add(t, b)))
}

/// The filters from samples to the coefficients that fall on them, and to those in between. They
/// also take out what would fold down into hearing at the engine's rate.
fn filters(rate: u32) -> [Vec<f32>; 2] {
    /// Puts the stop band about 90 dB down.
    const STEEPNESS: f64 = 9.5;
    let band = (f64::from(Time::RATE) / f64::from(rate)).min(1.0);
    // In half frames.
    let (inverse, whole) = (2 * INVERSE as isize, 2 * (reach(rate) as isize - 2));
    let half = whole - inverse;
    let lowpass: Vec<f64> = (-half..=half)
        .map(|at| {
            let (edge, x) = (at as f64 / half as f64, PI * band * at as f64 / 2.0);
            let window = (STEEPNESS * ((1.0 - edge * edge).sqrt() - 1.0)).exp();
            window * if at == 0 { 1.0 } else { x.sin() / x }
        })
        .collect();
    // At its knots the kernel is `[side, 1 - 2 side, side]`, whose inverse falls away by this pole.
    let side = 1.0 / 6.0 + f64::from(SHARPEN);
    let pole = ((1.0 - 4.0 * side).sqrt() - (1.0 - 2.0 * side)) / (2.0 * side);
    let tap = |at: isize| -> f64 {
        let weight = |by: isize| lowpass.get((at - by + half) as usize).unwrap_or(&0.0);
        (-inverse..=inverse).map(|by| weight(by) * pole.powi(by.abs() as i32)).sum()
    };
    [0, 1].map(|phase| {
        let taps: Vec<f64> = (-whole..=whole).step_by(2).map(|at| tap(at + phase)).collect();
        let sum: f64 = taps.iter().sum();
        taps.iter().map(|tap| (tap / sum) as f32).collect()
    })
}
