//! Things to hear.

pub mod bus;
pub mod hearing;
pub mod playback;
pub mod room;
pub mod timbre;
pub mod tone;
pub mod voice;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::playback::{PLAYBACK, Playback};
use self::timbre::Signals;
use self::tone::Tone;
use crate::check::{FADE, MULTIPLE, checks};
use crate::text::Line;
use crate::time::life::{LIFE, Life, living};
use crate::{Asset, IntoControl, IntoVoice, Name, Voice};

/// A named voice, somewhere. Make one with [`sound`].
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Sound {
    #[doc(hidden)]
    pub name: Name,
    #[doc(hidden)]
    pub voice: Voice,
    #[doc(hidden)]
    pub track: Option<Asset>,
    #[doc(hidden)]
    pub playback: Option<Arc<Playback>>,
    #[doc(hidden)]
    pub tone: Tone,
    /// Whether it was placed by two numbers, and so is on the window.
    #[doc(hidden)]
    pub flat: bool,
    #[doc(hidden)]
    pub bus: Option<Name>,
    #[doc(hidden)]
    pub paused: bool,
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

impl Clone for Sound {
    #[inline]
    fn clone(&self) -> Sound {
        let (name, track, playback) =
            (self.name.clone(), self.track.clone(), self.playback.clone());
        Sound {
            name,
            track,
            playback,
            bus: self.bus.clone(),
            signals: self.signals.clone(),
            ..*self
        }
    }

    /// This is done for every sound at every instant, when its texts are mostly the same, and counting
    /// a reference costs more than comparing it.
    #[inline]
    fn clone_from(&mut self, newer: &Sound) {
        fn take<T: Clone + PartialEq>(own: &mut T, newer: &T) {
            if own != newer {
                own.clone_from(newer);
            }
        }
        let Sound {
            name,
            voice,
            track,
            playback,
            tone,
            flat,
            bus,
            paused,
            fade,
            fade_in,
            cut,
            signals,
            life,
        } = newer;
        take(&mut self.name, name);
        take(&mut self.track, track);
        take(&mut self.bus, bus);
        self.playback.clone_from(playback);
        self.signals.clone_from(signals);
        (self.voice, self.tone, self.paused, self.cut) = (*voice, *tone, *paused, *cut);
        (self.flat, self.fade, self.fade_in, self.life) = (*flat, *fade, *fade_in, *life);
    }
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
        playback: None,
        tone: Tone::of(voice),
        flat: false,
        bus: None,
        paused: false,
        fade: None,
        fade_in: None,
        cut: false,
        signals: signal
            .map(|signal| Arc::new(Signals { voice: Some(signal), ..Signals::default() })),
        life: Life::default(),
    }
}

impl Sound {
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

    /// Sends it through the nearest [`bus`](crate::bus) of this name: in its own group, or in one
    /// around that.
    #[inline]
    pub fn bus(mut self, name: impl Into<Name>) -> Sound {
        self.bus = Some(name.into());
        self
    }

    /// When there are more sounds than the scene's [`budget`](crate::Scene::budget), those of higher
    /// priority are mixed first, however quiet. The default is 0.
    #[inline]
    pub fn priority(mut self, priority: i16) -> Sound {
        self.tone.priority = priority;
        self
    }

    /// While this is true it is silent and stands still, struck or not.
    #[inline]
    pub fn paused(mut self, paused: bool) -> Sound {
        self.paused = paused;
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

    /// Whether it fires once. A struck voice that is told to loop does not.
    #[doc(hidden)]
    #[inline]
    pub fn is_struck(&self) -> bool {
        self.voice.is_struck() && !(self.is_recorded() && self.loop_of().is_some())
    }

    fn signals_mut(&mut self) -> &mut Signals {
        Arc::make_mut(self.signals.get_or_insert_default())
    }

    pub(crate) fn describe(&self) -> Line {
        let mut line = Line::new("sound", Some(&self.name));
        let [voice, pitch, volume] = self.signals.as_deref().map(Signals::each).unwrap_or_default();
        match voice {
            Some(signal) => line.word(signal).flag("struck", self.voice.is_struck()),
            None => line.word(format_args!("{:?}", self.voice)),
        };
        line.some("track", self.track.as_ref());
        self.playback.iter().for_each(|playback| playback.describe(&mut line));
        line.some("pitch", pitch).some("volume", volume);
        self.tone.describe(Tone::of(self.voice), self.flat, &mut line);
        line.some("bus", self.bus.as_ref()).flag("paused", self.paused);
        line.some("fade", self.fade).some("fade_in", self.fade_in).flag("cut", self.cut);
        line.some("glide", self.signals.as_ref().and_then(|signals| signals.glide));
        self.life.describe(&mut line);
        line
    }
}

checks!(Sound {
    tone.at as "at": crate::check::VECTOR,
    tone.pitch as "pitch": tone::PITCH,
    tone.volume as "volume": MULTIPLE,
    tone.pan as "pan": tone::PAN,
    tone.range as "range": crate::check::METRES,
    tone.doppler as "doppler": tone::DOPPLER,
    tone.rolloff as "rolloff": tone::ROLLOFF,
    tone.turn as "turn": crate::check::TURN,
    tone.cone as "cone": tone::CONE,
    tone.size as "size": crate::check::SIZE,
    tone.air as "air": MULTIPLE,
    playback as "from, seek or looping": PLAYBACK,
    fade as "fade": FADE,
    fade_in as "fade_in": FADE,
    life as "lasting or quantise": LIFE,
} signals: |sound: &Sound| sound.signals.as_deref()?.fault());
