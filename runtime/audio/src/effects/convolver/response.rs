//! An impulse response, cut up and transformed for convolvers to share.

use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::spectrum::{self, Bins};
use crate::RATE;
use crate::block::{BLOCK, Block};
use crate::effects::{FAINT, flush};

/// The most samples of a response that are used: 20 s.
pub const LONGEST: usize = 20 * RATE as usize;

/// The samples in a partition of each section. Larger ones cost less on average, but a transform
/// is not divided between blocks, so the largest sets the cost of the worst block.
const SIZES: [usize; 3] = [BLOCK, 512, 4096];

pub struct Response {
    /// The first block of each of one or two channels.
    pub(super) heads: Vec<Block>,
    pub(super) sections: Vec<Section>,
    /// In samples.
    pub(super) length: usize,
}

/// A stretch of a response in partitions of one size.
pub(super) struct Section {
    pub size: usize,
    pub partitions: usize,
    /// For each channel, the spectrum of each partition in turn.
    pub spectra: Vec<Vec<Bins>>,
    pub forward: Arc<dyn RealToComplex<f32>>,
    pub inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Response {
    /// Takes one or two channels at 48 kHz, and scales them so that the energy of the two outputs
    /// is 1. It takes milliseconds, so call it on a worker thread.
    pub fn new(channels: &[Vec<f32>]) -> Response {
        let channels = scaled(channels);
        let length = channels[0].len();
        let head =
            |channel: &Vec<f32>| std::array::from_fn(|i| channel.get(i).map_or(0.0, |&tap| tap));
        let mut planner = RealFftPlanner::new();
        let sections = SIZES.iter().enumerate().filter_map(|(n, &size)| {
            let end = SIZES.get(n + 1).map_or(length, |&next| start(next).min(length));
            let stretches = channels.iter().map(|channel| channel.get(start(size)..end));
            let stretches: Vec<_> = stretches.collect::<Option<_>>()?;
            (start(size) < end).then(|| Section::new(size, &stretches, &mut planner))
        });
        Response {
            sections: sections.collect(),
            heads: channels.iter().map(head).collect(),
            length,
        }
    }
}

/// Where in the response partitions of this size begin. That leaves time to gather so much input,
/// and then as long, less a block, to work on it.
const fn start(size: usize) -> usize {
    2 * size - BLOCK
}

/// One or two channels of one length, at their final scale, up to where 120 dB of them is over.
fn scaled(channels: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let count = channels.len().clamp(1, 2);
    let tap = |channel: usize, i: usize| {
        let tap = channels.get(channel).and_then(|taps| taps.get(i));
        tap.filter(|tap| tap.is_finite()).map_or(0.0, |&tap| f64::from(tap))
    };
    let energy = |i: usize| tap(0, i).powi(2) + tap(count - 1, i).powi(2);
    let longest = channels.iter().map(Vec::len).max().unwrap_or(0).min(LONGEST);
    let total: f64 = (0..longest).map(energy).sum();
    let mut after = 0.0;
    let last = (0..longest).rfind(|&i| {
        after += energy(i);
        after > total * f64::from(FAINT).powi(2)
    });
    let (length, scale) = (last.map_or(0, |last| last + 1), total.sqrt().recip());
    let taps = |channel| (0..length).map(|i| flush((tap(channel, i) * scale) as f32)).collect();
    (0..count).map(taps).collect()
}

impl Section {
    fn new(size: usize, channels: &[&[f32]], planner: &mut RealFftPlanner<f32>) -> Section {
        let forward = planner.plan_fft_forward(2 * size);
        let (mut padded, mut packed) = (forward.make_input_vec(), forward.make_output_vec());
        let (partitions, width) = (channels[0].len().div_ceil(size), spectrum::width(size));
        let transform = |taps: &&[f32]| {
            let mut spectra = vec![Bins::default(); partitions * width];
            for (taps, bins) in taps.chunks(size).zip(spectra.chunks_mut(width)) {
                padded.fill(0.0);
                // A transform there and back multiplies by its length.
                padded.iter_mut().zip(taps).for_each(|(to, tap)| *to = tap / (2 * size) as f32);
                forward.process(&mut padded, &mut packed).expect("the plan made these buffers");
                spectrum::split(&packed, bins);
            }
            spectra
        };
        let spectra = channels.iter().map(transform).collect();
        Section { size, partitions, spectra, forward, inverse: planner.plan_fft_inverse(2 * size) }
    }
}
