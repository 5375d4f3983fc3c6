//! The made voices.

use serde::{Deserialize, Serialize};

/// What a sound is made of, and how it lives.
///
/// A *sustained* voice sounds for as long as it is named, and bends to its new values. A *struck*
/// one fires once when its name arrives, and rings out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Voice {
    /// Sustained: firing pulses and an exhaust resonance, which follow `pitch`.
    Engine,
    /// Sustained: the roar of the road.
    Tyres,
    /// Sustained: a squeal.
    Brakes,
    /// Sustained: gusts.
    Wind,
    /// Sustained: the murmur of many people.
    Crowd,
    /// Sustained and placeless: a loop of several bars.
    Music,
    /// Struck: a thump and a crunch.
    Impact,
    /// Struck: a bell.
    Chime,
    /// Struck and placeless: a short babble.
    Talk,
    #[doc(hidden)]
    Signal,
    #[doc(hidden)]
    StruckSignal,
}

impl Voice {
    /// Every made voice.
    pub const ALL: [Voice; 9] = {
        use Voice::*;
        [Engine, Tyres, Brakes, Wind, Crowd, Music, Impact, Chime, Talk]
    };

    /// Whether it fires once, instead of lasting.
    pub fn is_struck(self) -> bool {
        matches!(self, Voice::Impact | Voice::Chime | Voice::Talk | Voice::StruckSignal)
    }

    /// Whether it is heard the same from everywhere.
    pub fn is_placeless(self) -> bool {
        matches!(self, Voice::Music | Voice::Talk)
    }
}
