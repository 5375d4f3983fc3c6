//! Makes a short, equalised response for each point of the grid.

use super::grid;
use super::response::{MOST_LAG, Response, TAPS};
use super::spectrum::{BINS, Fourier, Powers, bin, hertz, rise, taper};
use super::survey::{Cues, Survey};
use crate::RATE;

/// Hertz below which a measurement shows only the loudspeaker's weakness and noise.
const BASS: f32 = 190.0;

/// Decibels by which equalising may move the level difference for white noise.
const DRIFT: f32 = 0.6;

/// The most decibels by which that is put right.
const MOST_TRIM: f32 = 2.0;

pub fn responses(Survey { mut cues, top }: Survey) -> Vec<Response> {
    let mean = diffuse(cues.iter().map(|it| it.powers));
    let whole: f32 = mean[..top].iter().sum();
    for Cues { powers, .. } in &mut cues {
        let levels = powers.map(|ear| (ear[..top].iter().sum::<f32>() / whole).max(1e-6));
        for (ear, level) in powers.iter_mut().zip(levels) {
            // What all directions share is the loudspeaker, the microphone and the ear canal. The
            // listener has a canal already.
            divide(ear, &mean.map(|power| power.max(1e-12 * whole)));
            extend(ear, top, level);
        }
        trim(powers, levels);
    }
    // Cutting a response short colours it a little, which a second try allows for.
    let fourier = Fourier::new(RATE);
    let mut mean = diffuse(cues.iter().map(|it| it.powers));
    let colour = diffuse(cues.iter().map(|cues| {
        let taps = shorten(&fourier, cues, &mean).taps;
        taps.map(|ear| fourier.spectrum(&ear).map(|value| value.norm_sqr()))
    }));
    mean.iter_mut().zip(colour).for_each(|(mean, colour)| *mean *= colour);
    cues.iter().map(|cues| shorten(&fourier, cues, &mean)).collect()
}

/// The sum of both ears' powers, averaged over the grid.
fn diffuse(powers: impl Iterator<Item = [Powers; 2]>) -> Powers {
    let mut mean = [0.0; BINS];
    for (point, [left, right]) in grid::points().zip(powers) {
        for (i, mean) in mean.iter_mut().enumerate() {
            *mean += point.area * (left[i] + right[i]);
        }
    }
    mean
}

fn divide(powers: &mut Powers, by: &Powers) {
    powers.iter_mut().zip(by).for_each(|(power, by)| *power /= by.max(f32::MIN_POSITIVE));
}

/// Fills in both ends of an equalised spectrum. A head casts no shadow at 0 Hz, and from `top` on
/// the ear keeps its broadband `level`.
fn extend(powers: &mut Powers, top: usize, level: f32) {
    let bass = bin(BASS);
    for i in 0..bass {
        powers[i] = 0.5 + (powers[bass] - 0.5) * rise(i as f32, 0.0, bass as f32);
    }
    for (i, power) in powers.iter_mut().enumerate() {
        *power += (level - *power) * rise(i as f32, 0.9 * top as f32, top as f32);
    }
}

/// Keeps the level difference for white noise near that of the measured `levels`.
///
/// Equalising leaves it alone at each frequency, but changes which frequencies count the most.
fn trim(powers: &mut [Powers; 2], levels: [f32; 2]) {
    let decibels = |[left, right]: [f32; 2]| 10.0 * (left / right).log10();
    let drift = decibels(powers.map(|ear| ear.iter().sum())) - decibels(levels);
    let excess = (drift - drift.clamp(-DRIFT, DRIFT)).clamp(-MOST_TRIM, MOST_TRIM);
    for (ear, share) in powers.iter_mut().zip([-0.5, 0.5]) {
        let gain = 10f32.powf(share * excess / 10.0);
        for (i, power) in ear.iter_mut().enumerate() {
            *power *= 1.0 + (gain - 1.0) * rise(hertz(i), 0.0, 1000.0);
        }
    }
}

/// The response with these cues, once their powers are divided by `mean`.
fn shorten(fourier: &Fourier, cues: &Cues, mean: &Powers) -> Response {
    let taps = cues.powers.map(|mut powers| {
        divide(&mut powers, mean);
        let whole = fourier.minimum_phase(&powers);
        let mut taps: [f32; TAPS] = std::array::from_fn(|i| whole[i]);
        taper(&mut taps, TAPS / 4);
        taps
    });
    // The duller ear's taps are late by themselves, and make up part of the lag.
    let lag = cues.lag - fourier.lag(&taps.map(|ear| fourier.spectrum(&ear)));
    Response { taps, lag: lag.clamp(-MOST_LAG, MOST_LAG) }
}
