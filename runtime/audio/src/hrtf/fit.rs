//! Finds the filters that make the Ambisonic bus sound most like a set's own responses.
//!
//! Sixteen harmonics can follow an ear's phase round the head only in the bass. Higher up, where
//! the ears go by level, the phase is left free and the magnitude alone is fitted (MagLS).

use fearless_simd::{Level, dispatch};
use realfft::num_complex::Complex32;

use super::grid;
use super::response::{Filter, Response, Shifts};
use super::spectrum::{BINS, Fourier, Powers, Spectrum, bin, hertz, rise, taper, unit};
use crate::RATE;
use crate::harmonics::{HARMONICS, harmonics};

/// The length of a channel's filter: 1.3 ms. Only the bass of the far ear comes late, and that
/// is soon over.
pub const BUS_TAPS: usize = 64;

/// For each channel of the bus, the left ear's filter and the right's.
pub type BusFilters = [[[f32; BUS_TAPS]; 2]; HARMONICS];

/// Hertz between which the phase is let go.
const FREE: [f32; 2] = [1200.0, 2200.0];

const ROUNDS: usize = 12;

/// What one ear should hear from one point of the grid.
struct Target {
    gains: [f32; HARMONICS],
    area: f32,
    spectrum: Spectrum,
    magnitudes: [f32; BINS],
    /// The spectrum with the delay of a sound from ahead. So aligned, the treble of all directions
    /// is nearly in phase, which is a good place to begin.
    aligned: Spectrum,
}

pub fn bus_filters(responses: &[Response]) -> Box<BusFilters> {
    let fourier = Fourier::new(RATE);
    let [left, right] = [0, 1].map(|ear| fit_ear(&fourier, &targets(&fourier, responses, ear)));
    Box::new(std::array::from_fn(|channel| [left[channel], right[channel]]))
}

/// The share of pink noise's power that each order carries, averaged over directions.
pub fn order_shares(bus: &BusFilters) -> [f32; 4] {
    let (fourier, mut shares) = (Fourier::new(RATE), [0.0; 4]);
    for (channel, ears) in bus.iter().enumerate() {
        for spectrum in ears.map(|taps| fourier.spectrum(&taps)) {
            let pink: f32 = (1..bin(16e3)).map(|i| spectrum[i].norm_sqr() / hertz(i)).sum();
            shares[channel.isqrt()] += pink * mean_square(channel);
        }
    }
    let whole: f32 = shares.iter().sum();
    shares.map(|share| share / whole)
}

/// The square of a channel's gain, averaged over directions.
fn mean_square(channel: usize) -> f32 {
    1.0 / (2 * channel.isqrt() + 1) as f32
}

fn targets(fourier: &Fourier, responses: &[Response], ear: usize) -> Vec<Target> {
    let (shifts, mut filter) = (Shifts::new(), Filter::SILENT);
    let mut delayed = |response: &Response, delay: f32| {
        dispatch!(Level::new(), simd => filter.set(simd, &shifts, &response.taps[ear], delay));
        fourier.spectrum(&filter.taps)
    };
    let targets = grid::points().zip(responses).map(|(point, response)| Target {
        gains: harmonics(point.direction),
        area: point.area,
        spectrum: delayed(response, response.delays()[ear]),
        magnitudes: fourier.spectrum(&response.taps[ear]).map(Complex32::norm),
        aligned: delayed(response, Response::SILENT.delays()[ear]),
    });
    targets.collect()
}

/// Each round fits to the phase that the round before gave, and cuts the filters to length.
fn fit_ear(fourier: &Fourier, targets: &[Target]) -> [[f32; BUS_TAPS]; HARMONICS] {
    let freedom: [f32; BINS] = std::array::from_fn(|i| rise(hertz(i), FREE[0], FREE[1]));
    let mut wanted: Powers = [0.0; BINS];
    for target in targets {
        for (wanted, magnitude) in wanted.iter_mut().zip(target.magnitudes) {
            *wanted += target.area * magnitude * magnitude;
        }
    }
    let mut filters = [[0.0; BUS_TAPS]; HARMONICS];
    for round in 0..ROUNDS {
        let before = filters.map(|taps| fourier.spectrum(&taps));
        let mut fitted = [[Complex32::ZERO; BINS]; HARMONICS];
        for target in targets {
            let heard = if round == 0 { target.aligned } else { mix(&before, &target.gains) };
            let aim: Spectrum = std::array::from_fn(|i| {
                let free = unit(heard[i]) * target.magnitudes[i];
                target.spectrum[i] + (free - target.spectrum[i]) * freedom[i]
            });
            // The harmonics are orthogonal, so each one's best fit is a plain average.
            for (channel, fitted) in fitted.iter_mut().enumerate() {
                add(fitted, &aim, target.area * target.gains[channel] / mean_square(channel));
            }
        }
        // What cannot be fitted is lost, so each frequency is brought back to its power.
        for (i, wanted) in wanted.iter().enumerate() {
            let power = |channel: usize| fitted[channel][i].norm_sqr() * mean_square(channel);
            let gain = (wanted / (0..HARMONICS).map(power).sum::<f32>().max(1e-12)).sqrt();
            fitted.iter_mut().for_each(|spectrum| spectrum[i] *= gain);
        }
        for (taps, spectrum) in filters.iter_mut().zip(fitted) {
            taps.copy_from_slice(&fourier.samples(spectrum)[..BUS_TAPS]);
            taper(taps, BUS_TAPS / 8);
        }
    }
    filters
}

fn mix(spectra: &[Spectrum; HARMONICS], gains: &[f32; HARMONICS]) -> Spectrum {
    let mut sum = [Complex32::ZERO; BINS];
    spectra.iter().zip(gains).for_each(|(spectrum, &gain)| add(&mut sum, spectrum, gain));
    sum
}

fn add(sum: &mut Spectrum, spectrum: &Spectrum, gain: f32) {
    sum.iter_mut().zip(spectrum).for_each(|(sum, value)| *sum += value * gain);
}
