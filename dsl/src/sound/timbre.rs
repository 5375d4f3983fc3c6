//! The signals of a sound.

use serde::{Deserialize, Serialize};

use crate::check::{FADE, Fault};
use crate::signal::op::Op;
use crate::{Signal, Voice};

/// What a sound has in the way of signals. Most have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signals {
    /// In place of a made voice.
    pub voice: Option<Signal>,
    /// A multiple of its pitch.
    pub pitch: Option<Signal>,
    /// A multiple of its volume.
    pub volume: Option<Signal>,
    /// Seconds for a changed number to reach its new value, if not the default.
    pub glide: Option<f64>,
}

impl Signals {
    /// Its voice, pitch and volume.
    pub fn each(&self) -> [Option<&Signal>; 3] {
        [&self.voice, &self.pitch, &self.volume].map(Option::as_ref)
    }

    /// Whether there is an envelope to release.
    pub fn has_envelope(&self) -> bool {
        self.each().into_iter().flatten().any(|signal| signal.ops().contains(&Op::Envelope))
    }

    /// Whether envelopes alone bring the sound in, and take it to silence.
    pub fn dies(&self) -> bool {
        [&self.voice, &self.volume].into_iter().flatten().any(Signal::dies)
    }

    pub(crate) fn fault(&self) -> Option<Fault> {
        let mut signals = self.each().into_iter().zip(["signal", "pitch", "volume"]);
        let glide = FADE.fault("glide", &self.glide);
        signals.find_map(|(signal, attribute)| signal?.fault(attribute)).or(glide)
    }
}

/// What [`sound`](crate::sound()) takes: a [`Voice`] or a [`Signal`].
pub trait IntoVoice {
    #[doc(hidden)]
    fn into_voice(self) -> (Voice, Option<Signal>);
}

impl IntoVoice for Voice {
    #[inline]
    fn into_voice(self) -> (Voice, Option<Signal>) {
        (self, None)
    }
}

impl IntoVoice for Signal {
    fn into_voice(self) -> (Voice, Option<Signal>) {
        (Voice::Signal, Some(self))
    }
}

/// What a sound's `pitch` and `volume` take: a number or a [`Signal`].
pub trait IntoControl {
    #[doc(hidden)]
    fn into_control(self) -> (f32, Option<Signal>);
}

impl IntoControl for f32 {
    #[inline]
    fn into_control(self) -> (f32, Option<Signal>) {
        (self, None)
    }
}

impl IntoControl for Signal {
    fn into_control(self) -> (f32, Option<Signal>) {
        (1.0, Some(self))
    }
}
