//! The frequency domain, in which a set is prepared.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::RATE;

/// Samples in a transform: 10.7 ms.
pub const SIZE: usize = 512;

pub const BINS: usize = SIZE / 2 + 1;

pub type Spectrum = [Complex32; BINS];

/// The power in each bin.
pub type Powers = [f32; BINS];

pub fn hertz(bin: usize) -> f32 {
    bin as f32 * RATE / SIZE as f32
}

/// The nearest bin.
pub fn bin(hertz: f32) -> usize {
    (hertz * SIZE as f32 / RATE).round() as usize
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn rise(x: f32, from: f32, to: f32) -> f32 {
    0.5 - 0.5 * (PI * ((x - from) / (to - from)).clamp(0.0, 1.0)).cos()
}

/// Fades the last `count` samples out.
pub fn taper(samples: &mut [f32], count: usize) {
    for (i, sample) in samples.iter_mut().rev().take(count).enumerate() {
        *sample *= rise(i as f32, -1.0, count as f32);
    }
}

pub struct Fourier {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Fourier {
    /// Analyses samples at `rate`. The transform lasts as long at every rate, so its bins are
    /// always the same frequencies, and nothing needs resampling.
    pub fn new(rate: f32) -> Fourier {
        let mut planner = RealFftPlanner::new();
        let size = (SIZE as f32 * rate / RATE).round() as usize;
        Fourier { forward: planner.plan_fft_forward(size), inverse: planner.plan_fft_inverse(SIZE) }
    }

    /// The most samples that [`Fourier::spectrum`] takes.
    pub fn size(&self) -> usize {
        self.forward.len()
    }

    pub fn spectrum(&self, samples: &[f32]) -> Spectrum {
        let (mut input, mut output) = (samples.to_vec(), self.forward.make_output_vec());
        input.resize(self.size(), 0.0);
        self.forward.process(&mut input, &mut output).expect("the lengths are the plan's");
        std::array::from_fn(|bin| output.get(bin).copied().unwrap_or_default())
    }

    /// The samples at the mixer's rate.
    pub fn samples(&self, mut spectrum: Spectrum) -> [f32; SIZE] {
        (spectrum[0].im, spectrum[BINS - 1].im) = (0.0, 0.0);
        let mut samples = [0.0; SIZE];
        self.inverse.process(&mut spectrum, &mut samples).expect("both ends are real");
        samples.map(|sample| sample / SIZE as f32)
    }

    /// Samples by which `left` is later than `right`, within 64 either way, by their correlation
    /// from 200 to 1500 Hz, where the ears compare phase. Every bin counts alike, as a resonance
    /// would make the next cycle fit as well as the right one.
    pub fn lag(&self, [left, right]: &[Spectrum; 2]) -> f32 {
        let mut cross = [Complex32::ZERO; BINS];
        for i in bin(200.0)..=bin(1500.0) {
            cross[i] = unit(left[i] * right[i].conj());
        }
        let correlation = self.samples(cross);
        let at = |lag: i32| correlation[lag.rem_euclid(SIZE as i32) as usize];
        let best = (-64..=64).fold(0, |best, lag| if at(lag) > at(best) { lag } else { best });
        let (before, after) = (at(best - 1), at(best + 1));
        let curve = (2.0 * at(best) - before - after).max(f32::MIN_POSITIVE);
        best as f32 + (0.5 * (after - before) / curve).clamp(-0.5, 0.5)
    }

    /// The response with these powers that is over soonest, found by folding the cepstrum.
    pub fn minimum_phase(&self, powers: &Powers) -> [f32; SIZE] {
        let mut cepstrum = self.samples(powers.map(|power| power.max(1e-6).ln().into()));
        cepstrum[0] *= 0.5;
        cepstrum[SIZE / 2] *= 0.5;
        self.samples(self.spectrum(&cepstrum[..BINS]).map(Complex32::exp))
    }
}

/// The phase alone. Zero stays zero.
pub fn unit(value: Complex32) -> Complex32 {
    value / (value.norm_sqr() + 1e-30).sqrt()
}
