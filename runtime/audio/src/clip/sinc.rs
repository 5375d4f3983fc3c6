//! Windowed sinc filters: for reading between samples, and for files above the engine's rate.

use std::f64::consts::PI;
use std::sync::LazyLock;

use sonorama_dsl::Time;

use crate::lanes::{LANES, Row};

/// Samples that go into each one read: one SIMD vector.
pub const TAPS: usize = LANES;
/// How many of them lie before the sample at or just before the place read.
pub const BEFORE: usize = TAPS / 2 - 1;
/// The places between two samples that have a filter of their own, as a power of two.
pub const PHASE_BITS: u32 = 6;
const PHASES: usize = 1 << PHASE_BITS;

/// For each place, its filter and the change from that to the next one's.
pub type Table = [[Row; 2]; PHASES];

pub fn table() -> &'static Table {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let filter = |phase: usize| {
            let centre = BEFORE as f64 + phase as f64 / PHASES as f64;
            lowpass(TAPS, centre, 1.0)
        };
        std::array::from_fn(|phase| {
            let (this, next) = (filter(phase), filter(phase + 1));
            [Row::from_fn(|tap| this[tap]), Row::from_fn(|tap| next[tap] - this[tap])]
        })
    });
    &TABLE
}

/// Takes out what would fold down into hearing when a file is played at the engine's rate. The
/// filter wraps round the ends, so a loop stays seamless.
pub fn remove_ultrasound(samples: &mut [f32], rate: u32) {
    if rate <= Time::RATE || samples.is_empty() {
        return;
    }
    // The cap bounds the work for a header that claims an absurd rate.
    let ratio = (f64::from(rate) / f64::from(Time::RATE)).min(16.0);
    let reach = (TAPS as f64 * ratio) as usize;
    let filter = lowpass(2 * reach + 1, reach as f64, 1.0 / ratio);
    let first = samples.len() - reach % samples.len();
    let ring = samples.iter().copied().cycle().skip(first);
    let padded: Vec<f32> = ring.take(samples.len() + 2 * reach).collect();
    // A stretch at a time, so that the passes over it stay in the cache.
    const STRETCH: usize = 1024;
    for (index, stretch) in samples.chunks_mut(STRETCH).enumerate() {
        stretch.fill(0.0);
        for (tap, weight) in filter.iter().enumerate() {
            let source = &padded[index * STRETCH + tap..];
            stretch.iter_mut().zip(source).for_each(|(sum, sample)| *sum += sample * weight);
        }
    }
}

/// A filter with a gain of one, which passes this share of the band.
fn lowpass(taps: usize, centre: f64, band: f64) -> Vec<f32> {
    /// Puts the stop band about 90 dB down.
    const STEEPNESS: f64 = 9.5;
    let weight = |tap: usize| {
        let distance = tap as f64 - centre;
        let edge = 2.0 * distance / taps as f64;
        let window = (STEEPNESS * ((1.0 - edge * edge).max(0.0).sqrt() - 1.0)).exp();
        // The zeros are exact, so a place that falls on a sample reads that sample alone.
        match distance * band {
            0.0 => 1.0,
            x if x.fract() == 0.0 => 0.0,
            x => window * (PI * x).sin() / (PI * x),
        }
    };
    let sum: f64 = (0..taps).map(weight).sum();
    (0..taps).map(|tap| (weight(tap) / sum) as f32).collect()
}
