//! A low-pass and a high-pass, each a Butterworth of 12 dB an octave.
//!
//! They are trapezoidal state-variable filters, whose state keeps its meaning when the cutoff
//! moves, and which are accurate in `f32` at 10 Hz.

use std::array;
use std::f32::consts::{PI, SQRT_2};
use std::ops::Range;

use glam::Vec4;

use super::flush;
use super::smooth::Smooth;
use crate::RATE;
use crate::block::{BLOCK, Block, Ramp};

const MOST_ROWS: usize = 20;
/// Rows filtered side by side, in the time that one would take.
const ABREAST: usize = 4;

pub struct Filter {
    lowpass: Pass<false>,
    highpass: Pass<true>,
    /// Whether the next values are taken with no glide.
    at_once: bool,
}

impl Filter {
    pub fn new(at_once: bool) -> Filter {
        Filter { lowpass: Pass::at(None), highpass: Pass::at(None), at_once }
    }

    /// Filters up to 20 rows in place. Cutoffs are from 10 to 20,000 Hz.
    pub fn play(
        &mut self,
        lowpass: Option<f32>,
        highpass: Option<f32>,
        span: Range<usize>,
        rows: &mut [Block],
    ) {
        if std::mem::take(&mut self.at_once) {
            (self.lowpass, self.highpass) = (Pass::at(lowpass), Pass::at(highpass));
        }
        self.lowpass.play(lowpass, span.clone(), rows);
        self.highpass.play(highpass, span, rows);
    }
}

struct Pass<const HIGH: bool> {
    /// The share of the output that is filtered. No cutoff would leave the sound untouched.
    wet: Smooth,
    /// The logarithm of the cutoff, so that a sweep is even in octaves.
    pitch: Smooth,
    /// The integrators' gain in this block.
    gain: Ramp,
    /// The band and low integrators of each group of rows.
    states: [[Vec4; 2]; MOST_ROWS / ABREAST],
}

impl<const HIGH: bool> Pass<HIGH> {
    fn at(cutoff: Option<f32>) -> Self {
        let pitch = cutoff.map_or(0.0, f32::ln);
        Pass {
            wet: Smooth::at(cutoff.is_some().into()),
            pitch: Smooth::at(pitch),
            gain: Ramp { base: integrator_gain(pitch), slope: 0.0 },
            states: Default::default(),
        }
    }

    fn begin_block(&mut self, cutoff: Option<f32>) {
        if self.wet.rests_at(0.0) {
            if cutoff.is_none() {
                return;
            }
            *self = Pass { wet: self.wet, ..Pass::at(cutoff) };
        }
        self.wet.follow(cutoff.is_some().into());
        let from = self.pitch.value();
        self.pitch.follow(cutoff.map_or(from, f32::ln));
        self.gain = Ramp::across(integrator_gain(from), integrator_gain(self.pitch.value()));
        self.states.as_flattened_mut().iter_mut().for_each(|state| *state = state.map(flush));
    }

    fn play(&mut self, cutoff: Option<f32>, span: Range<usize>, rows: &mut [Block]) {
        if span.start == 0 {
            self.begin_block(cutoff);
        }
        if self.wet.rests_at(0.0) {
            return;
        }
        let wet = self.wet.ramp();
        let gains: Block = array::from_fn(|i| self.gain.at(i));
        let scales = gains.map(|gain| 1.0 / (1.0 + gain * (gain + SQRT_2)));
        let mut groups = rows.chunks_mut(ABREAST);
        for state in &mut self.states {
            // Rows that come back after a change of device start from rest.
            let Some(rows) = groups.next() else {
                *state = Default::default();
                continue;
            };
            let [mut band_state, mut low_state] = *state;
            for i in span.start..span.end.min(BLOCK) {
                let dry = Vec4::from_array(array::from_fn(|n| rows.get(n).map_or(0.0, |r| r[i])));
                let band = band_state * scales[i] + (dry - low_state) * (gains[i] * scales[i]);
                let rise = band * gains[i];
                let low = low_state + rise;
                (band_state, low_state) = (band + band - band_state, low + rise);
                let filtered = if HIGH { dry - low - band * SQRT_2 } else { low };
                let out = dry * (1.0 - wet.at(i)) + filtered * wet.at(i);
                rows.iter_mut().zip(out.to_array()).for_each(|(row, sample)| row[i] = sample);
            }
            *state = [band_state, low_state];
        }
    }
}

fn integrator_gain(pitch: f32) -> f32 {
    (pitch.exp() * (PI / RATE)).tan()
}
