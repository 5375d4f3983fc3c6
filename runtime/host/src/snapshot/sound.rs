//! Whether two sounds are the same but for rounding.

use std::ops::Range;
use std::path::Path;

use sonorama_dsl::Time;

use super::Subject;
use crate::audio::{plot, wav};
use crate::{Audio, Error, Image};

/// Sounds are compared in stretches of 20 ms, so a loud passage hides nothing in a quiet one.
const STRETCH: usize = 960;
/// The RMS of the difference may be this share of the reference's (−30 dB). A change of 1 dB is 12%.
const TOLERANCE: f32 = 0.03;
/// Or it may be this much (−90 dB), which is above the rounding of a stored reference.
const FLOOR: f32 = 3e-5;

impl Audio {
    /// Holds it against `snapshots/<name>.wav`, beside the file of the test that calls this. That
    /// has 16 bits, so 192 kB a second.
    ///
    /// With `INSTA_UPDATE=always` in the environment it becomes that reference instead.
    ///
    /// # Panics
    /// If there is no reference, or it has a [`difference`](Self::difference). The new sound and a
    /// picture of both are then written beside the reference.
    #[track_caller]
    pub fn assert_snapshot(&self, name: &str) {
        super::assert_snapshot(self, name);
    }

    /// How it differs from `reference` by more than another CPU's rounding, or `None`.
    ///
    /// In each channel and each 20 ms, what differs must be 30 dB below the reference, or below
    /// −90 dB. So a change of 0.3 dB in level is a difference, as is one in pitch, time or side.
    pub fn difference(&self, reference: &Audio) -> Option<String> {
        if self.channels() != reference.channels() {
            return Some(format!(
                "it has {} channels, and the reference {}",
                self.channels(),
                reference.channels()
            ));
        }
        if self.len() != reference.len() {
            return Some(format!(
                "it has {} samples, and the reference {}",
                self.len(),
                reference.len()
            ));
        }
        let differing = self.differing(reference);
        let seconds = |samples: usize| Time::from_samples(samples as u64).seconds();
        let (first, last) = (seconds(differing.first()?.start), seconds(differing.last()?.end));
        let [new, old] = [self, reference].map(|audio| {
            let span = audio.span(first..last);
            let pitch =
                span.pitch().map(|hertz| format!(", pitch {hertz:.1} Hz")).unwrap_or_default();
            format!("level {:.2} dB, balance {:.2}{pitch}", span.level(), span.balance())
        });
        let [first, last] = [first, last].map(|seconds| self.start().seconds() + seconds);
        Some(format!("from {first:.2} s to {last:.2} s it has {new}; the reference has {old}"))
    }

    /// The stretches that differ, as far as both sounds go.
    fn differing(&self, reference: &Audio) -> Vec<Range<usize>> {
        let length = self.len().min(reference.len());
        let stretches = (0..length).step_by(STRETCH).map(|from| from..length.min(from + STRETCH));
        let alike = |stretch: &Range<usize>, channel| {
            let [new, old] =
                [self, reference].map(|audio| &audio.channel(channel)[stretch.clone()]);
            let error: f32 = new.iter().zip(old).map(|(new, old)| (new - old).powi(2)).sum();
            let energy: f32 = old.iter().map(|old| old * old).sum();
            error <= (TOLERANCE.powi(2) * energy).max(FLOOR.powi(2) * stretch.len() as f32)
        };
        let channels = 0..self.channels().min(reference.channels());
        stretches
            .filter(|stretch| !channels.clone().all(|channel| alike(stretch, channel)))
            .collect()
    }
}

impl Subject for Audio {
    const EXTENSION: &str = "wav";

    fn load(path: &Path) -> Result<Audio, Error> {
        Audio::load(path)
    }

    fn store(&self, path: &Path) -> Result<(), Error> {
        self.write(path, wav::Depth::Short)
    }

    fn difference(&self, reference: &Audio) -> Option<String> {
        Audio::difference(self, reference)
    }

    fn illustrate(&self, reference: &Audio) -> Image {
        plot::plot(&[("stored", reference), ("new", self)], &self.differing(reference))
    }
}
