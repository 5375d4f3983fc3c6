//! What the tests share. Every effect that they play is checked for allocation.

mod buses;
mod contract;
mod rooms;

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::*;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

/// An effect at work on its input, in row 0. It is told the time at which the block began.
trait Rig: FnMut(f32, Range<usize>, &mut [Block; 8]) {}
impl<T: FnMut(f32, Range<usize>, &mut [Block; 8])> Rig for T {}

fn samples(seconds: f32) -> usize {
    (seconds * RATE).round() as usize
}

/// White, from −1 to 1.
fn noise(seed: u32, length: usize) -> Vec<f32> {
    let mut state = seed.wrapping_mul(0x9e37_79b9) | 1;
    let next = |_| {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        state as i32 as f32 / i32::MAX as f32
    };
    (0..length).map(next).collect()
}

/// Of amplitude 0.5.
fn sine(hertz: f32, seconds: f32) -> Vec<f32> {
    let step = TAU * f64::from(hertz) / f64::from(RATE);
    (0..samples(seconds)).map(|i| 0.5 * (step * i as f64).sin() as f32).collect()
}

/// The sound, and then silence up to this many seconds.
fn padded(mut sound: Vec<f32>, seconds: f32) -> Vec<f32> {
    sound.resize(samples(seconds), 0.0);
    sound
}

fn impulse(seconds: f32) -> Vec<f32> {
    padded(vec![1.0], seconds)
}

fn energy(sound: &[f32]) -> f32 {
    sound.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() as f32
}

fn decibels(power: f32) -> f32 {
    10.0 * power.log10()
}

/// Plays whole blocks, and gives every row.
fn play(input: &[f32], rig: impl Rig) -> [Vec<f32>; 8] {
    play_spans(input, 0, || BLOCK, rig)
}

/// Plays from sample `start`, in spans no longer than `most` says. What lies outside a span is
/// loud, so that it shows if it is read.
fn play_spans(
    input: &[f32],
    mut start: usize,
    mut most: impl FnMut() -> usize,
    mut rig: impl Rig,
) -> [Vec<f32>; 8] {
    let mut out = [(); 8].map(|()| vec![0.0; input.len()]);
    while start < input.len() {
        let offset = start % BLOCK;
        let length = most().min(BLOCK - offset).min(input.len() - start);
        let (span, stretch) = (offset..offset + length, start..start + length);
        let mut rows = [[1e6; BLOCK]; 8];
        rows.iter_mut().for_each(|row| row[span.clone()].fill(0.0));
        rows[0][span.clone()].copy_from_slice(&input[stretch.clone()]);
        let time = (start - offset) as f32 / RATE;
        let violations = assert_no_alloc::violation_count();
        assert_no_alloc::assert_no_alloc(|| rig(time, span.clone(), &mut rows));
        assert_eq!(assert_no_alloc::violation_count(), violations, "an effect allocated or freed");
        for (out, row) in out.iter_mut().zip(&rows) {
            out[stretch.clone()].copy_from_slice(&row[span.clone()]);
        }
        start += length;
    }
    out
}

/// For a 100 Hz sine of amplitude 0.5, at a gain of at most `gain`.
#[track_caller]
fn assert_no_click(sound: &[f32], gain: f32) {
    for (i, [a, b, c]) in sound.array_windows().enumerate() {
        let (step, bend) = ((c - b).abs(), (a - 2.0 * b + c).abs());
        assert!(step <= 0.01 * gain && bend <= 0.001 * gain, "{step} and {bend} at sample {i}");
    }
}

/// Each of `values` for `seconds`, and then the last for good.
fn in_turn<T: Copy, const N: usize>(seconds: f32, values: [T; N]) -> impl Fn(f32) -> T + Copy {
    move |time| values[((time / seconds) as usize).min(N - 1)]
}

/// Whether a caller may skip this span.
fn idle(is_quiet: bool, span: &Range<usize>, input: &Block) -> bool {
    is_quiet && peak(&input[span.clone()]) == 0.0
}

fn filter(at_once: bool, values: impl Fn(f32) -> [Option<f32>; 2]) -> impl Rig {
    let mut filter = Filter::new(at_once);
    move |time, span, rows: &mut [Block; 8]| {
        let [lowpass, highpass] = values(time);
        filter.play(lowpass, highpass, span, &mut rows[..5]);
    }
}

fn delay(at_once: bool, values: impl Fn(f32) -> Option<[f32; 3]>) -> impl Rig {
    let mut delay = Delay::new(at_once, 0.5, 2);
    move |time, span, rows: &mut [Block; 8]| {
        if !idle(delay.is_quiet(), &span, &rows[0]) {
            delay.play(values(time), span, rows);
        }
    }
}

fn compressor(at_once: bool, values: impl Fn(f32) -> Option<[f32; 2]>) -> impl Rig {
    let mut compressor = Compressor::new(at_once);
    move |time, span: Range<usize>, rows: &mut [Block; 8]| {
        let mut gain = [1.0; BLOCK];
        compressor.play(values(time), span.clone(), rows, &mut gain);
        span.for_each(|i| rows[0][i] *= gain[i]);
    }
}

/// The values are the key's peak, and `to`.
fn ducker(values: impl Fn(f32) -> [f32; 2]) -> impl Rig {
    let mut ducker = Ducker::new();
    move |time, span, rows: &mut [Block; 8]| {
        let [key_peak, to] = values(time);
        ducker.play(key_peak, to, span, &mut rows[0]);
    }
}

/// The values are the decay, the damping and the free path.
fn reverb(values: impl Fn(f32) -> [f32; 3]) -> impl Rig {
    let (mut reverb, simd) = (Reverb::new(), Level::new());
    move |time, span, rows: &mut [Block; 8]| {
        let ([decay, damping, free_path], input) = (values(time), rows[0]);
        if !idle(reverb.is_quiet(), &span, &input) {
            reverb.play(simd, Tail { decay, damping, free_path }, span, &input, rows);
        }
    }
}

fn reflections(values: impl Fn(f32) -> ([f32; 6], f32)) -> impl Rig {
    let mut reflections = Reflections::new();
    move |time, span, rows: &mut [Block; 8]| {
        let ((walls, reflectance), input) = (values(time), rows[0]);
        if !idle(reflections.is_quiet(), &span, &input) {
            reflections.play(walls, reflectance, span, &input, rows.first_chunk_mut().unwrap());
        }
    }
}

fn convolver(channels: &[Vec<f32>]) -> impl Rig + use<> {
    let (mut convolver, simd) = (Convolver::new(Arc::new(Response::new(channels))), Level::new());
    move |_, span, rows: &mut [Block; 8]| {
        let input = rows[0];
        if !idle(convolver.is_quiet(), &span, &input) {
            convolver.play(simd, span, &input, rows.first_chunk_mut().unwrap());
        }
    }
}
