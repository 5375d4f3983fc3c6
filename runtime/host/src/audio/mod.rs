//! Sound in memory.

mod measure;
pub(crate) mod plot;
pub(crate) mod spectrum;
pub(crate) mod wav;

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::path::Path;

use sonorama_dsl::Time;

use crate::Error;
use crate::draft::Draft;

/// A stretch of stereo sound at 48 kHz, as [`Sim::listen`](crate::Sim::listen) returns it.
///
/// It can be saved, cut into spans, and asked what it sounds like.
#[derive(Clone)]
pub struct Audio {
    start: Time,
    channels: [Vec<f32>; 2],
    /// What came just before it. With nothing here, that was silence.
    prelude: Vec<[f32; 2]>,
}

/// The most samples in a prelude: 25 ms, which is enough to judge an onset by.
pub(crate) const PRELUDE: usize = 1200;

/// The same samples from the same time.
impl PartialEq for Audio {
    fn eq(&self, other: &Audio) -> bool {
        (self.start, &self.channels) == (other.start, &other.channels)
    }
}

impl Audio {
    /// Sound from its left and right samples, starting at time zero.
    pub fn new(frames: impl IntoIterator<Item = [f32; 2]>) -> Audio {
        let mut audio = Audio::following(Time::ZERO, []);
        audio.extend(frames);
        audio
    }

    /// With no samples yet.
    pub(crate) fn following<'a>(
        start: Time,
        prelude: impl IntoIterator<Item = &'a [f32; 2]>,
    ) -> Audio {
        Audio {
            start,
            channels: Default::default(),
            prelude: prelude.into_iter().copied().collect(),
        }
    }

    pub(crate) fn extend(&mut self, frames: impl IntoIterator<Item = [f32; 2]>) {
        let [left, right] = std::mem::take(&mut self.channels);
        let mut both = (left, right);
        both.extend(frames.into_iter().map(|[left, right]| (left, right)));
        self.channels = both.into();
    }

    /// Reads a stereo 48 kHz WAV file, such as [`save`](Self::save) writes.
    pub fn load(path: impl AsRef<Path>) -> Result<Audio, Error> {
        let path = path.as_ref();
        wav::read(path).map(Audio::new).map_err(|cause| Error::file("read", path, cause))
    }

    /// Writes a WAV file of 32-bit floats, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write(path.as_ref(), wav::Depth::Float)
    }

    pub(crate) fn write(&self, path: &Path, depth: wav::Depth) -> Result<(), Error> {
        Draft::write(path, |file| {
            let mut wav = wav::Writer::new(file, depth)?;
            wav.write(self.frames())?;
            wav.finish()
        })
    }

    /// The samples of the left (0) or the right (1) channel, from −1 to 1.
    ///
    /// # Panics
    /// If `index` is over 1.
    #[track_caller]
    pub fn channel(&self, index: usize) -> &[f32] {
        &self.channels[index]
    }

    /// Each pair of left and right samples.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = [f32; 2]> + ExactSizeIterator {
        let [left, right] = &self.channels;
        left.iter().zip(right).map(|(left, right)| [*left, *right])
    }

    /// How many samples each channel has.
    pub fn len(&self) -> usize {
        self.channels[0].len()
    }

    /// Whether it has no samples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f64 {
        self.time_of(self.len()).since(self.start)
    }

    /// The program time of its first sample.
    pub fn start(&self) -> Time {
        self.start
    }

    /// A part of it, in seconds from its first sample: `audio.span(0.5..1.0)`.
    ///
    /// # Panics
    /// If the span is not within it, so that a question is never asked of less than was meant.
    #[must_use]
    #[track_caller]
    pub fn span(&self, seconds: impl RangeBounds<f64>) -> Audio {
        let edge = |bound: Bound<&f64>, unbounded| match bound {
            Bound::Included(seconds) | Bound::Excluded(seconds) => *seconds,
            Bound::Unbounded => unbounded,
        };
        let (from, to) =
            (edge(seconds.start_bound(), 0.0), edge(seconds.end_bound(), self.seconds()));
        let [first, end] = [from, to].map(|edge| Time::from_seconds(edge).samples() as usize);
        let within = 0.0 <= from && from <= to && end <= self.len();
        assert!(within, "the span {from}..{to} is not within {} seconds of sound", self.seconds());
        let channels = self.channels.each_ref().map(|channel| channel[first..end].to_vec());
        let before = self.prelude.iter().copied().chain(self.frames());
        let length = self.prelude.len() + first;
        let prelude = before.take(length).skip(length.saturating_sub(PRELUDE)).collect();
        Audio { start: self.time_of(first), channels, prelude }
    }

    fn time_of(&self, index: usize) -> Time {
        Time::from_samples(self.start.samples() + index as u64)
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Audio({} s from {}, at {:.2} dB)", self.seconds(), self.start, self.level())
    }
}
