//! Sound in memory.

mod measure;
pub(crate) mod plot;
pub(crate) mod wav;

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::path::Path;

use sonorama_audio::DOWNMIX;
use sonorama_dsl::{Output, Time};

use crate::Error;
use crate::draft::Draft;

/// A stretch of sound at 48 kHz, as [`Sim::listen`](crate::Sim::listen) returns it. It has the channels
/// of an [`Output`], so two unless the scene says otherwise.
///
/// It can be saved, cut into spans, and asked what it sounds like.
#[derive(Clone)]
pub struct Audio {
    start: Time,
    channels: Vec<Vec<f32>>,
    prelude: Prelude,
}

/// The last samples before a sound, by which an onset at its start is known. With none, that was
/// silence.
#[derive(Clone, Default)]
pub(crate) struct Prelude(Vec<VecDeque<f32>>);

impl Prelude {
    /// 25 ms is enough to judge an onset by.
    const LONGEST: usize = 1200;

    pub fn extend<'a>(&mut self, channels: impl ExactSizeIterator<Item = &'a [f32]>) {
        if self.0.len() != channels.len() {
            self.0 = vec![VecDeque::new(); channels.len()];
        }
        for (kept, more) in self.0.iter_mut().zip(channels) {
            kept.extend(&more[more.len().saturating_sub(Prelude::LONGEST)..]);
            kept.drain(..kept.len().saturating_sub(Prelude::LONGEST));
        }
    }
}

/// The same samples from the same time.
impl PartialEq for Audio {
    fn eq(&self, other: &Audio) -> bool {
        (self.start, &self.channels) == (other.start, &other.channels)
    }
}

impl Audio {
    /// Sound from a sample for each channel at each moment, starting at time zero. There can be as
    /// many channels as an [`Output`] has.
    pub fn new<const CHANNELS: usize>(frames: impl IntoIterator<Item = [f32; CHANNELS]>) -> Audio {
        const {
            assert!(
                matches!(CHANNELS, 1 | 2 | 4 | 6 | 8 | 9 | 16),
                "no output has so many channels"
            )
        };
        let mut channels = vec![Vec::new(); CHANNELS];
        for frame in frames {
            channels.iter_mut().zip(frame).for_each(|(channel, sample)| channel.push(sample));
        }
        Audio::of(channels)
    }

    fn of(channels: Vec<Vec<f32>>) -> Audio {
        Audio { start: Time::ZERO, channels, prelude: Prelude::default() }
    }

    /// With no samples yet.
    pub(crate) fn following(start: Time, prelude: Prelude) -> Audio {
        Audio { start, channels: vec![Vec::new(); 2], prelude }
    }

    /// The first samples settle how many channels it has.
    pub(crate) fn extend<'a>(&mut self, channels: impl ExactSizeIterator<Item = &'a [f32]>) {
        self.channels.resize(channels.len(), Vec::new());
        self.channels.iter_mut().zip(channels).for_each(|(own, more)| own.extend(more));
    }

    /// Reads a 48 kHz WAV file, such as [`save`](Self::save) writes.
    pub fn load(path: impl AsRef<Path>) -> Result<Audio, Error> {
        let path = path.as_ref();
        wav::read(path).map(Audio::of).map_err(|cause| Error::file("read", path, cause))
    }

    /// Writes a WAV file of 32-bit floats, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write(path.as_ref(), wav::Depth::Float)
    }

    pub(crate) fn write(&self, path: &Path, depth: wav::Depth) -> Result<(), Error> {
        let draft = Draft::new(path)?;
        let mut wav = wav::Writer::new(draft.file(), depth);
        let written =
            wav.write(self.channels.iter().map(Vec::as_slice)).and_then(|()| wav.finish());
        written.map_err(|cause| draft.failed(cause))?;
        draft.keep().map(drop)
    }

    /// How many channels it has.
    pub fn channels(&self) -> usize {
        self.channels.len()
    }

    /// The samples of a channel, from −1 to 1. In stereo, 0 is the left and 1 the right.
    ///
    /// # Panics
    /// If it has no such channel.
    #[track_caller]
    pub fn channel(&self, index: usize) -> &[f32] {
        &self.channels[index]
    }

    /// Each pair of left and right samples. Any other channels are mixed to stereo for this.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = [f32; 2]> + ExactSizeIterator {
        let gains: &[[f32; 2]] = match Output::of_channels(self.channels()) {
            Some(Output::Mono) => &[[1.0, 1.0]],
            // Two cardioids, back to back.
            Some(Output::Ambix(_)) => &[[0.5, 0.5], [0.5, -0.5]],
            _ => &DOWNMIX,
        };
        (0..self.len()).map(move |n| {
            let heard = |ear: usize| {
                self.channels.iter().zip(gains).filter(move |(_, gains)| gains[ear] != 0.0)
            };
            [0, 1].map(|ear| heard(ear).map(|(channel, gains)| channel[n] * gains[ear]).sum())
        })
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
        let channels = self.channels.iter().map(|channel| channel[first..end].to_vec()).collect();
        let mut prelude = self.prelude.clone();
        prelude.extend(self.channels.iter().map(|channel| &channel[..first]));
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
