//! What a scene is heard through.

use serde::{Deserialize, Serialize};

use crate::check::Rule;
use crate::text::Line;
use crate::{Asset, Name};

/// What a scene's sound is made for.
///
/// Channels are counted in the order of a WAV file: front left, front right, centre, LFE, back left,
/// back right, side left, side right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Output {
    /// Two speakers.
    #[default]
    Stereo,
    /// Two ears, each of which hears what it would in the scene.
    Headphones,
    /// One speaker.
    Mono,
    /// Six channels.
    Surround51,
    /// Eight channels.
    Surround71,
    /// Ambisonics of order 1, 2 or 3, in ACN order with SN3D gains, for export. Live, it is played
    /// as stereo.
    Ambix(u8),
}

impl Output {
    /// How many channels it has.
    pub fn channels(self) -> usize {
        match self {
            Output::Mono => 1,
            Output::Stereo | Output::Headphones => 2,
            Output::Surround51 => 6,
            Output::Surround71 => 8,
            Output::Ambix(order) => (usize::from(order) + 1).pow(2),
        }
    }

    /// The one that has so many channels, with speakers for two.
    #[doc(hidden)]
    pub fn of_channels(channels: usize) -> Option<Output> {
        use Output::*;
        let all = [Mono, Stereo, Surround51, Surround71, Ambix(1), Ambix(2), Ambix(3)];
        all.into_iter().find(|output| output.channels() == channels)
    }
}

/// The settings of a scene's sound. [`Scene`](crate::Scene)'s methods describe each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Hearing {
    pub output: Output,
    pub hrtf: Option<Asset>,
    pub volume: f32,
    pub budget: usize,
    pub cache: u32,
    pub device: Option<Name>,
    pub buffer: Option<u32>,
}

impl Hearing {
    /// Those of a scene that sets nothing.
    pub const DEFAULT: Hearing = Hearing {
        output: Output::Stereo,
        hrtf: None,
        volume: 1.0,
        budget: 1024,
        cache: 256,
        device: None,
        buffer: None,
    };

    pub(crate) fn describe(&self, line: &mut Line) {
        let usual = Hearing::DEFAULT;
        if self.output != usual.output {
            line.word(format_args!("output={:?}", self.output));
        }
        line.some("hrtf", self.hrtf.as_ref()).unless("volume", self.volume, usual.volume);
        line.unless("budget", self.budget as u64, usual.budget as u64);
        line.unless("cache", u64::from(self.cache), usual.cache.into());
        line.some("device", self.device.as_ref()).some("buffer", self.buffer.map(u64::from));
    }
}

impl Default for Hearing {
    fn default() -> Hearing {
        Hearing::DEFAULT
    }
}

pub(crate) const OUTPUT: Rule<Output> =
    Rule { holds: |output| !matches!(output, Output::Ambix(0 | 4..)), need: "of order 1, 2 or 3" };
pub(crate) const BUDGET: Rule<usize> =
    Rule { holds: |sounds| (1..=65_536).contains(sounds), need: "1 to 65,536 sounds" };
pub(crate) const BUFFER: Rule<Option<u32>> = Rule {
    holds: |frames| frames.is_none_or(|frames| (16..=8192).contains(&frames)),
    need: "16 to 8,192 frames",
};
