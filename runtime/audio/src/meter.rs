//! Measuring a voice or a bus: a tap in the mixer, and a gauge that reads it in the builder.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::LazyLock;

use rtrb::{Consumer, Producer, RingBuffer};
use sonorama_dsl::Meter;

use crate::Spectrum;
use crate::block::{BLOCK, Block};

/// Samples that a spectrum is made of: 43 ms.
const WINDOW: usize = 2048;
/// Hertz, from the bottom of the first band to the top of the last.
const BANDS: Range<f32> = 40.0..16_000.0;

/// A voice's track, the seconds into that, and its length.
pub type Progress = (usize, f64, Option<f64>);

/// Part of a block.
struct Chunk {
    /// The first `length` are the mean of the channels.
    samples: Block,
    length: usize,
    /// The sum over the samples of the mean of the channels' squares.
    energy: f32,
    peak: f32,
    progress: Progress,
    playing: bool,
}

/// Safe on the audio thread. What does not fit on the way is not measured.
pub struct Tap(Producer<Chunk>);

pub struct Gauge {
    chunks: Consumer<Chunk>,
    recent: VecDeque<f32>,
    /// Since the last reading: the samples, their energy and their peak.
    sums: (usize, f64, f32),
    last: Meter,
}

pub fn connect() -> (Box<Tap>, Gauge) {
    let (producer, chunks) = RingBuffer::new(512);
    let (recent, sums, last) = (vec![0.0; WINDOW].into(), Default::default(), Meter::default());
    (Box::new(Tap(producer)), Gauge { chunks, recent, sums, last })
}

impl Tap {
    /// Takes the planes of a voice.
    pub fn hear_voice(
        &mut self,
        planes: &[Block],
        span: Range<usize>,
        volume: f32,
        progress: Progress,
        playing: bool,
    ) {
        let frames = span.map(|i| {
            let (mid, side) =
                (planes[0][i] * volume, planes.get(1).map_or(0.0, |side| side[i] * volume));
            [mid, mid * mid + side * side, mid.abs() + side.abs()]
        });
        self.hear(frames, progress, playing);
    }

    pub fn hear_bus(&mut self, channels: &[Block], span: Range<usize>) {
        let share = (channels.len() as f32).recip();
        let frames = span.map(|i| {
            let add = |[sum, energy, peak]: [f32; 3], x: f32| {
                [sum + x * share, energy + x * x * share, peak.max(x.abs())]
            };
            channels.iter().map(|channel| channel[i]).fold([0.0; 3], add)
        });
        self.hear(frames, Progress::default(), true);
    }

    /// Each frame is a mean, a mean square and a peak.
    fn hear(&mut self, frames: impl Iterator<Item = [f32; 3]>, progress: Progress, playing: bool) {
        let mut chunk =
            Chunk { samples: [0.0; BLOCK], length: 0, energy: 0.0, peak: 0.0, progress, playing };
        for (sample, [mean, energy, peak]) in chunk.samples.iter_mut().zip(frames) {
            (*sample, chunk.peak) = (mean, chunk.peak.max(peak));
            chunk.energy += energy;
            chunk.length += 1;
        }
        let _ = self.0.push(chunk);
    }
}

impl Gauge {
    /// Takes in what the tap has heard.
    pub fn drain(&mut self) {
        while let Ok(Chunk { samples, length, energy, peak, progress, playing }) = self.chunks.pop()
        {
            self.recent.drain(..length);
            self.recent.extend(&samples[..length]);
            self.sums =
                (self.sums.0 + length, self.sums.1 + f64::from(energy), self.sums.2.max(peak));
            (self.last.track, self.last.position, self.last.length) = progress;
            self.last.playing = playing;
        }
    }

    /// Begins a new reading. If the mixer has not run since the last, that one stands.
    pub fn close_reading(&mut self) {
        self.drain();
        if let (samples @ 1.., energy, peak) = std::mem::take(&mut self.sums) {
            (self.last.rms, self.last.peak) = ((energy / samples as f64).sqrt() as f32, peak);
        }
    }

    pub fn reading(&self, bands: usize) -> Meter {
        static SPECTRUM: LazyLock<Spectrum> = LazyLock::new(|| Spectrum::new(WINDOW, WINDOW));
        let mut meter = self.last.clone();
        if bands > 0 {
            let powers = SPECTRUM.power(self.recent.iter().copied());
            // In bins, each of which is centred on its number.
            let edge = |band: usize| {
                BANDS.start * (BANDS.end / BANDS.start).powf(band as f32 / bands as f32)
                    / SPECTRUM.spacing()
                    + 0.5
            };
            let level = |(from, to): (f32, f32)| {
                let share =
                    |bin: usize| (to.min(bin as f32 + 1.0) - from.max(bin as f32)) * powers[bin];
                (from as usize..=to as usize).map(share).sum::<f32>().sqrt()
            };
            meter.spectrum = (0..bands).map(|band| level((edge(band), edge(band + 1)))).collect();
        }
        meter
    }
}
