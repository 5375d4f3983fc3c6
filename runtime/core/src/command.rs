//! What the engine tells the audio side. Commands are plain data, so that they can cross a thread
//! or go into a browser's worklet.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sonorama_dsl::tree::{Pose, Signals, Tone};
use sonorama_dsl::{Asset, Path, Time, Voice};

/// One playing of a sound. No id is used twice in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VoiceId(pub u64);

/// A change to what is heard. Commands come in order of time, and hold only good values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The sample at which it takes effect.
    pub time: Time,
    /// What changes.
    pub action: Action,
}

/// What a [`Command`] does. Every position is in world space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A voice begins.
    Start(VoiceId, Box<Start>),
    /// A voice takes new values, of which at least one differs. It may be fading or ringing out,
    /// and may already have finished. Of a struck voice only the position ever changes.
    Bend(VoiceId, Tone),
    /// A sustained voice takes new signals.
    Retune(VoiceId, Arc<Signals>),
    /// A sustained voice's envelopes release, and it ends once it is silent.
    Release(VoiceId),
    /// A voice fades out over this many seconds. A struck one that is left to ring gets no `Stop`.
    /// One that is paused ends without being heard again.
    Stop(VoiceId, f64),
    /// A voice is held where it is, or goes on from there.
    Pause(VoiceId, bool),
    /// The listener moves or turns, from the default pose at first. In one reconciling this comes
    /// before any `Start`.
    Listen(Pose),
    /// The node at this path wants a recording loaded.
    Preload(Path, Asset),
}

/// How a voice begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// The sound's full name, for problems.
    pub path: Path,
    /// The source of all its randomness. It differs for each path and time.
    pub seed: u64,
    /// What is heard if there is no recording, and whether it is struck or placeless.
    pub voice: Voice,
    /// The recording to play.
    pub track: Option<Asset>,
    /// Its signals, if it has any.
    pub signals: Option<Arc<Signals>>,
    /// Its first values.
    pub tone: Tone,
    /// Seconds to full volume. It is 0 for a struck voice.
    pub fade_in: f64,
    /// Seconds for which a sustained voice has already sounded, in a run that was fast-forwarded.
    pub played: f64,
}
