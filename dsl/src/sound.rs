//! Things to hear.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::check::{FADE, FAR, Rule, VECTOR, checks};
use crate::text::Line;
use crate::timbre::Signals;
use crate::time::life::{LIFE, Life, living};
use crate::{Asset, IntoControl, IntoVoice, Name};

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

/// A named voice, somewhere. Make one with [`sound`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Sound {
    #[doc(hidden)]
    pub name: Name,
    #[doc(hidden)]
    pub voice: Voice,
    #[doc(hidden)]
    pub track: Option<Asset>,
    #[doc(hidden)]
    pub tone: Tone,
    #[doc(hidden)]
    pub fade: Option<f64>,
    #[doc(hidden)]
    pub fade_in: Option<f64>,
    #[doc(hidden)]
    pub cut: bool,
    #[doc(hidden)]
    pub signals: Option<Arc<Signals>>,
    #[doc(hidden)]
    pub life: Life,
}

/// The values of a sound that bend while it plays. [`Sound`]'s methods describe each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Tone {
    pub at: Vec3,
    pub pitch: f32,
    pub volume: f32,
    pub pan: Option<f32>,
    pub range: f32,
    pub doppler: f32,
}

impl Tone {
    /// A voice at rest.
    pub const REST: Tone =
        Tone { at: Vec3::ZERO, pitch: 1.0, volume: 1.0, pan: None, range: 5.0, doppler: 1.0 };
}

/// A sound that starts when `name` arrives in the scene. To strike again, use a new name, such as
/// `("hit", count)` or one from [`Cues`](crate::Cues).
///
/// Its voice is a [`Voice`] or a [`Signal`](crate::Signal). A signal is sustained unless it is
/// [`struck`](Sound::struck). Its envelopes open when the name arrives, and release when it goes.
#[inline]
pub fn sound(name: impl Into<Name>, voice: impl IntoVoice) -> Sound {
    let (voice, signal) = voice.into_voice();
    Sound {
        name: name.into(),
        voice,
        track: None,
        tone: Tone::REST,
        fade: None,
        fade_in: None,
        cut: false,
        signals: signal
            .map(|signal| Arc::new(Signals { voice: Some(signal), ..Signals::default() })),
        life: Life::default(),
    }
}

impl Sound {
    /// Puts it here, in metres from its group's origin. The default is `[0.0, 0.0, 0.0]`. A
    /// placeless voice ignores it.
    #[inline]
    pub fn at(mut self, position: impl Into<Vec3>) -> Sound {
        self.tone.at = position.into();
        self
    }

    /// A multiple of the voice's frequencies, or of a recording's speed: 0 to 16, by default 1. It
    /// can be a signal, which is followed every 1.3 ms.
    #[inline]
    pub fn pitch(mut self, multiple: impl IntoControl) -> Sound {
        let signal;
        (self.tone.pitch, signal) = multiple.into_control();
        if signal.is_some() || self.signals.is_some() {
            self.signals_mut().pitch = signal;
        }
        self
    }

    /// A multiple of the voice's amplitude: 0 to 100, by default 1. It can be a signal, which is
    /// followed every 1.3 ms.
    #[inline]
    pub fn volume(mut self, multiple: impl IntoControl) -> Sound {
        let signal;
        (self.tone.volume, signal) = multiple.into_control();
        if signal.is_some() || self.signals.is_some() {
            self.signals_mut().volume = signal;
        }
        self
    }

    /// Pans a placeless voice, at equal power, from −1 (left) to 1 (right). A placed voice takes
    /// its pan from its place, and ignores this.
    #[inline]
    pub fn pan(mut self, side: f32) -> Sound {
        self.tone.pan = Some(side);
        self
    }

    /// The distance within which it has its full volume: 5 metres by default. Beyond that, its
    /// gain halves with each doubling of distance.
    #[inline]
    pub fn range(mut self, metres: f32) -> Sound {
        self.tone.range = metres;
        self
    }

    /// A multiple of the speeds that shift its pitch: 0 (no Doppler effect) to 10, by default 1.
    #[inline]
    pub fn doppler(mut self, strength: f32) -> Sound {
        self.tone.doppler = strength;
        self
    }

    /// Plays a recording in place of the made voice: looped if the voice is sustained, once if it
    /// is struck. If the file cannot be played, the made voice is, and that is a problem.
    pub fn track(mut self, file: impl Into<Asset>) -> Sound {
        self.track = Some(file.into());
        self
    }

    /// How many seconds it takes to fade in and out. The default is its group's, or else 0.02 in
    /// and 0.1 out. A struck voice keeps its attack, and fades out only if it is [`cut`](Self::cut).
    #[inline]
    pub fn fade(mut self, seconds: f64) -> Sound {
        self.fade = Some(seconds);
        self
    }

    /// How many seconds a sustained voice takes to fade in, where that differs from
    /// [`fade`](Self::fade).
    #[inline]
    pub fn fade_in(mut self, seconds: f64) -> Sound {
        self.fade_in = Some(seconds);
        self
    }

    /// Makes a struck voice fade out when its name goes, instead of ringing out.
    #[inline]
    pub fn cut(mut self) -> Sound {
        self.cut = true;
        self
    }

    /// Makes a signal fire once when its name arrives, and ring until it is silent, for at most
    /// 20 seconds. A [`Voice`] is already struck or sustained.
    pub fn struck(mut self) -> Sound {
        if self.voice == Voice::Signal {
            self.voice = Voice::StruckSignal;
        }
        self
    }

    /// How many seconds a changed number in its signals takes to reach its new value. The default
    /// is 0.02, and 0 is at once.
    pub fn glide(mut self, seconds: f64) -> Sound {
        self.signals_mut().glide = Some(seconds);
        self
    }

    living!(life);

    fn signals_mut(&mut self) -> &mut Signals {
        Arc::make_mut(self.signals.get_or_insert_default())
    }

    pub(crate) fn describe(&self) -> Line {
        let (tone, rest) = (self.tone, Tone::REST);
        let mut line = Line::new("sound", Some(&self.name));
        let [voice, pitch, volume] = self.signals.as_deref().map(Signals::each).unwrap_or_default();
        match voice {
            Some(signal) => line.word(signal).flag("struck", self.voice.is_struck()),
            None => line.word(format_args!("{:?}", self.voice)),
        };
        line.some("track", self.track.as_ref()).some("pitch", pitch).some("volume", volume);
        line.unless("at", tone.at, rest.at).unless("pitch", tone.pitch, rest.pitch);
        line.unless("volume", tone.volume, rest.volume).some("pan", tone.pan);
        line.unless("range", tone.range, rest.range).unless("doppler", tone.doppler, rest.doppler);
        line.some("fade", self.fade).some("fade_in", self.fade_in).flag("cut", self.cut);
        line.some("glide", self.signals.as_ref().and_then(|signals| signals.glide));
        self.life.describe(&mut line);
        line
    }
}

const PITCH: Rule<f32> = Rule { holds: |x| (0.0..=16.0).contains(x), need: "a multiple, 0 to 16" };
const VOLUME: Rule<f32> =
    Rule { holds: |x| (0.0..=100.0).contains(x), need: "a multiple, 0 to 100" };
const PAN: Rule<Option<f32>> =
    Rule { holds: |pan| pan.is_none_or(|x| x.abs() <= 1.0), need: "−1 to 1" };
const RANGE: Rule<f32> = Rule { holds: |x| (1e-3..=FAR).contains(x), need: "0.001 to 1e9 metres" };
const DOPPLER: Rule<f32> =
    Rule { holds: |x| (0.0..=10.0).contains(x), need: "a multiple, 0 to 10" };

checks!(Sound {
    tone.at as "at": VECTOR,
    tone.pitch as "pitch": PITCH,
    tone.volume as "volume": VOLUME,
    tone.pan as "pan": PAN,
    tone.range as "range": RANGE,
    tone.doppler as "doppler": DOPPLER,
    fade as "fade": FADE,
    fade_in as "fade_in": FADE,
    life as "lasting or quantise": LIFE,
} signals: |sound: &Sound| sound.signals.as_deref()?.fault());
