//! The power of a stretch of samples, by frequency.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};
use sonorama_dsl::Time;

/// Analyses stretches of one length, through a Hann window.
pub struct Spectrum {
    window: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
}

impl Spectrum {
    /// For `length` samples, padded with zeros to `size`.
    pub fn new(length: usize, size: usize) -> Spectrum {
        let hann = |n: usize| (PI * (n as f32 + 0.5) / length as f32).sin().powi(2);
        // Scaled so that the bins of a steady sound add up to its mean square.
        let gain = (2.0 / (0.375 * length as f32 * size as f32)).sqrt();
        let window = (0..length).map(|n| gain * hann(n)).collect();
        Spectrum { window, fft: RealFftPlanner::new().plan_fft_forward(size) }
    }

    /// Hertz from one bin to the next.
    pub fn spacing(&self) -> f32 {
        Time::RATE as f32 / self.fft.len() as f32
    }

    /// The power in each bin, from 0 Hz to 24 kHz. Samples that are lacking count as silence.
    pub fn power(&self, samples: impl IntoIterator<Item = f32>) -> Vec<f32> {
        let (mut input, mut output) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        for ((slot, sample), weight) in input.iter_mut().zip(samples).zip(&self.window) {
            *slot = sample * weight;
        }
        self.fft.process(&mut input, &mut output).expect("the plan made both buffers");
        output.iter().map(|bin| bin.norm_sqr()).collect()
    }
}
