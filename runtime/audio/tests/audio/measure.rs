//! Measurements of one channel.

use std::f32::consts::PI;
use std::ops::Range;

use crate::rig::SECOND;

#[track_caller]
pub fn assert_near(value: f32, expected: f32, within: f32) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

/// For a 100 Hz sine of amplitude 0.5: no step over 0.01, and no second difference over 0.001.
#[track_caller]
pub fn assert_smooth(samples: &[f32]) {
    assert!(peak(samples) > 0.01, "there is nothing to hear");
    for (n, &[a, b, c]) in samples.array_windows().enumerate() {
        assert!((b - a).abs() <= 0.01 && (a - 2.0 * b + c).abs() < 0.001, "at {n}: {a} {b} {c}");
    }
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample.abs()).max_by(f32::total_cmp).unwrap()
}

pub fn mean(samples: &[f32]) -> f32 {
    samples.iter().sum::<f32>() / samples.len() as f32
}

pub fn rms(samples: &[f32]) -> f32 {
    (dot(samples, samples) / samples.len() as f32).sqrt()
}

/// From −1 to 1.
pub fn correlation(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() as f32
}

/// The level of each stretch of so many samples.
pub fn envelope(samples: &[f32], stretch: usize) -> Vec<f32> {
    samples.chunks_exact(stretch).map(rms).collect()
}

/// The frequency of a pure tone, from its first and last rising crossings.
pub fn frequency(samples: &[f32]) -> f32 {
    let rising = samples.array_windows().enumerate().filter(|(_, [a, b])| *a < 0.0 && *b >= 0.0);
    let times: Vec<f32> = rising.map(|(n, [a, b])| n as f32 + a / (a - b)).collect();
    (times.len() - 1) as f32 * SECOND as f32 / (times[times.len() - 1] - times[0])
}

pub struct Spectrum {
    powers: Vec<f32>,
    hz_per_bin: f32,
}

impl Spectrum {
    /// Through a window that leaks almost nothing beyond ten bins.
    pub fn of(samples: &[f32]) -> Spectrum {
        let length = samples.len();
        let window = |n: usize| (PI * n as f32 / length as f32).sin().powi(4);
        let mut input: Vec<f32> = samples.iter().enumerate().map(|(n, x)| x * window(n)).collect();
        let fft = realfft::RealFftPlanner::new().plan_fft_forward(length);
        let mut bins = fft.make_output_vec();
        fft.process(&mut input, &mut bins).unwrap();
        let powers = bins.iter().map(|bin| bin.norm_sqr()).collect();
        Spectrum { powers, hz_per_bin: SECOND as f32 / length as f32 }
    }

    fn bins(&self) -> impl Iterator<Item = (f32, f32)> {
        self.powers.iter().enumerate().map(|(bin, &power)| (bin as f32 * self.hz_per_bin, power))
    }

    /// The share of the power at the frequencies that pass a test.
    pub fn share_where(&self, test: impl Fn(f32) -> bool) -> f32 {
        let part: f32 = self.bins().filter(|&(hz, _)| test(hz)).map(|(_, power)| power).sum();
        part / self.powers.iter().sum::<f32>()
    }

    pub fn share(&self, band: Range<f32>) -> f32 {
        self.share_where(|hz| band.contains(&hz))
    }

    /// The strongest frequency in a band.
    pub fn strongest(&self, band: Range<f32>) -> f32 {
        let inside = self.bins().filter(|(hz, _)| band.contains(hz));
        inside.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
    }

    /// The mean of the frequencies on a scale of octaves, by power.
    pub fn centre(&self) -> f32 {
        let octaves: f32 = self.bins().skip(1).map(|(hz, power)| hz.log2() * power).sum();
        (octaves / self.powers[1..].iter().sum::<f32>()).exp2()
    }
}

/// Of a ratio of powers.
pub fn decibels(ratio: f32) -> f32 {
    10.0 * ratio.log10()
}
