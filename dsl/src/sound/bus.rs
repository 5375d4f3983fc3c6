//! Sounds that are mixed and treated together.

use serde::{Deserialize, Serialize};

use super::room::DECAY;
use crate::Name;
use crate::check::{MULTIPLE, Rule, SHARE, checks};
use crate::text::Line;

/// A volume and effects for the sounds that name it. Make one with [`bus`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Bus {
    #[doc(hidden)]
    pub name: Name,
    #[doc(hidden)]
    pub effects: Effects,
    #[doc(hidden)]
    pub ducked_by: Option<Name>,
}

/// The numbers of a bus, as [`Bus`]'s methods take them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Effects {
    pub volume: f32,
    pub lowpass: Option<f32>,
    pub highpass: Option<f32>,
    pub compress: Option<[f32; 2]>,
    pub delay: Option<[f32; 3]>,
    pub reverb: Option<[f32; 2]>,
    pub duck: f32,
}

impl Effects {
    /// Those that change nothing.
    pub const NONE: Effects = Effects {
        volume: 1.0,
        lowpass: None,
        highpass: None,
        compress: None,
        delay: None,
        reverb: None,
        duck: 1.0,
    };
}

/// A bus, for the sounds in its group and in those inside it that name it with
/// [`Sound::bus`](crate::Sound::bus). Its effects come in the order of the methods here, and any of
/// them can change while it plays.
///
/// `bus("master")`, in no group, is the one that all sound goes through last.
pub fn bus(name: impl Into<Name>) -> Bus {
    Bus { name: name.into(), effects: Effects::NONE, ducked_by: None }
}

impl Bus {
    /// Takes out what lies above this many hertz, 10 to 20,000, by 12 dB an octave.
    pub fn lowpass(mut self, hertz: f32) -> Bus {
        self.effects.lowpass = Some(hertz);
        self
    }

    /// Takes out what lies below this many hertz, 10 to 20,000, by 12 dB an octave.
    pub fn highpass(mut self, hertz: f32) -> Bus {
        self.effects.highpass = Some(hertz);
        self
    }

    /// Above `threshold` (−80 to 0 dB), lets the level rise by 1 dB for each `ratio` (1 to 100).
    pub fn compress(mut self, threshold: f32, ratio: f32) -> Bus {
        self.effects.compress = Some([threshold, ratio]);
        self
    }

    /// Adds echoes this many `seconds` apart (0.001 to 10). The first has the gain `wet` (0 to 1),
    /// and each is `feedback` (0 to 0.99) times the one before.
    pub fn delay(mut self, seconds: f64, feedback: f32, wet: f32) -> Bus {
        self.effects.delay = Some([seconds as f32, feedback, wet]);
        self
    }

    /// Adds a reverb that falls by 60 dB in `decay` seconds (0.05 to 60), with the gain `wet` (0 to
    /// 1). Unlike a [`room`](crate::room)'s, it is the same everywhere.
    pub fn reverb(mut self, decay: f64, wet: f32) -> Bus {
        self.effects.reverb = Some([decay as f32, wet]);
        self
    }

    /// Turns it down to this gain (0 to 1) while the bus named `by` sounds.
    pub fn duck(mut self, by: impl Into<Name>, gain: f32) -> Bus {
        (self.ducked_by, self.effects.duck) = (Some(by.into()), gain);
        self
    }

    /// A multiple of its amplitude: 0 to 100, by default 1.
    pub fn volume(mut self, multiple: f32) -> Bus {
        self.effects.volume = multiple;
        self
    }

    pub(crate) fn describe(&self) -> Line {
        let Effects { volume, lowpass, highpass, compress, delay, reverb, duck } = self.effects;
        let mut line = Line::new("bus", Some(&self.name));
        line.some("lowpass", lowpass).some("highpass", highpass).some("compress", compress);
        line.some("delay", delay).some("reverb", reverb).some("duck.by", self.ducked_by.as_ref());
        line.unless("duck", duck, 1.0).unless("volume", volume, 1.0);
        line
    }
}

const HERTZ: Rule<Option<f32>> = Rule {
    holds: |hertz| hertz.is_none_or(|hertz| (10.0..=20_000.0).contains(&hertz)),
    need: "10 to 20,000 hertz",
};
const COMPRESS: Rule<Option<[f32; 2]>> = Rule {
    holds: |values| {
        values.is_none_or(|[threshold, ratio]| {
            (-80.0..=0.0).contains(&threshold) && (1.0..=100.0).contains(&ratio)
        })
    },
    need: "a threshold of −80 to 0 dB and a ratio of 1 to 100",
};
const DELAY: Rule<Option<[f32; 3]>> = Rule {
    holds: |values| {
        values.is_none_or(|[seconds, feedback, wet]| {
            (0.001..=10.0).contains(&seconds)
                && (0.0..=0.99).contains(&feedback)
                && (SHARE.holds)(&wet)
        })
    },
    need: "0.001 to 10 seconds, a feedback of 0 to 0.99 and a gain of 0 to 1",
};
const REVERB: Rule<Option<[f32; 2]>> = Rule {
    holds: |values| values.is_none_or(|[decay, wet]| (DECAY.holds)(&decay) && (SHARE.holds)(&wet)),
    need: "0.05 to 60 seconds and a gain of 0 to 1",
};

checks!(Bus {
    effects.volume as "volume": MULTIPLE,
    effects.lowpass as "lowpass": HERTZ,
    effects.highpass as "highpass": HERTZ,
    effects.compress as "compress": COMPRESS,
    effects.delay as "delay": DELAY,
    effects.reverb as "reverb": REVERB,
    effects.duck as "duck": SHARE,
});
