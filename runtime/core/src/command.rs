//! What the engine tells the audio side, and what it is told back. Both are plain data, so that they
//! can cross a thread or go into a browser's worklet.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sonorama_dsl::tree::{Chamber, Effects, Hearing, Playlist, Pose, Signals, Tone};
use sonorama_dsl::{Asset, Meter, Path, Sound, Time, Vec3, Voice};

/// Metres a second.
pub const SPEED_OF_SOUND: f64 = 343.0;

/// One playing of a sound. No id is used twice in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VoiceId(pub u64);

/// One stay of a bus in the scene. No id is used twice in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BusId(pub u64);

impl BusId {
    /// The bus that is always there.
    pub const MASTER: BusId = BusId(0);
}

/// A change to what is heard. Commands come in order of time, and hold only good values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The sample at which it takes effect.
    pub time: Time,
    /// What changes.
    pub action: Action,
}

/// What a [`Command`] does. Every position is in world space, unless its tone says otherwise.
///
/// Those that name no voice each replace the last of their kind. In one reconciling they come first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// A voice begins.
    Start(VoiceId, Box<Start>),
    /// A voice takes new values, of which at least one differs. It may be fading or ringing out,
    /// and may already have finished. Of a struck voice only the place ever changes.
    Bend(VoiceId, Bend),
    /// The same, for the values that a bend does not hold.
    Recolour(VoiceId, Box<Tone>),
    /// The walls now let this share of a voice through.
    Muffle(VoiceId, f32),
    /// A sustained voice takes new signals.
    Retune(VoiceId, Arc<Signals>),
    /// A sustained voice takes a new playlist, and perhaps jumps to so many seconds into it.
    Cue(VoiceId, Playlist, Option<f64>),
    /// A sustained voice moves to another bus.
    Route(VoiceId, BusId),
    /// A sustained voice's envelopes release, and it ends once it is silent.
    Release(VoiceId),
    /// A voice fades out over this many seconds. A struck one that is left to ring gets no `Stop`.
    /// One that is paused ends without being heard again.
    Stop(VoiceId, f64),
    /// A voice is held where it is, or goes on from there.
    Pause(VoiceId, bool),
    /// The run is over, and all sound fades for good over this many seconds.
    Hush(f64),
    /// The listener moves or turns, from the default pose at first.
    Listen(Pose),
    /// The scene's settings.
    Hear(Box<Hearing>),
    /// The buses, in order of id, so with the master first. One that is no longer listed lasts until
    /// it is silent.
    Buses(Vec<BusState>),
    /// The rooms, in order of path.
    Rooms(Vec<RoomState>),
    /// What is to be measured, in order of the sources' paths.
    Probe(Vec<Probe>),
    /// The recordings to keep loaded, each with the node that wants it.
    Preload(Vec<(Path, Asset)>),
}

impl Action {
    /// The voice that it is for, if any.
    pub fn voice(&self) -> Option<VoiceId> {
        use Action::*;
        match self {
            Start(id, _) | Bend(id, _) | Muffle(id, _) | Retune(id, _) | Cue(id, ..) => Some(*id),
            Recolour(id, _) | Route(id, _) | Release(id) | Stop(id, _) | Pause(id, _) => Some(*id),
            Hush(_) | Listen(_) | Hear(_) | Buses(_) | Rooms(_) | Probe(_) | Preload(_) => None,
        }
    }
}

/// The part of a [`Tone`] that often changes at every frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Bend {
    pub at: Vec3,
    pub pitch: f32,
    pub volume: f32,
    /// Samples since it was made, for a sound that has had to travel.
    pub age: u32,
}

impl Bend {
    /// Puts its values in a tone.
    #[inline]
    pub fn apply(self, tone: &mut Tone) {
        (tone.at, tone.pitch, tone.volume) = (self.at, self.pitch, self.volume);
    }
}

impl From<&Tone> for Bend {
    #[inline]
    fn from(&Tone { at, pitch, volume, .. }: &Tone) -> Bend {
        Bend { at, pitch, volume, age: 0 }
    }
}

/// How a voice begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// The sound's full name.
    pub path: Path,
    /// The source of all its randomness. It differs for each path and time.
    pub seed: u64,
    /// What is heard if there is no recording.
    pub voice: Voice,
    /// Whether it ends by itself.
    pub struck: bool,
    /// The recordings to play.
    pub playlist: Option<Playlist>,
    /// Its signals, if it has any.
    pub signals: Option<Arc<Signals>>,
    /// Its first values.
    pub tone: Tone,
    /// The share of it that the walls let through.
    pub clear: f32,
    /// Where it goes.
    pub bus: BusId,
    /// Seconds to full volume.
    pub fade_in: f64,
    /// The seconds of its recordings, or of its made voice, that are left out.
    pub from: f64,
}

impl Start {
    /// For a sound in no group, with no walls, bus or fade.
    pub fn new(path: Path, seed: u64, sound: &Sound) -> Start {
        let playlist = sound.playlist();
        Start {
            path,
            seed,
            voice: sound.voice,
            struck: sound.is_struck(),
            from: playlist.as_ref().map_or(0.0, |_| sound.cue().0),
            playlist,
            signals: sound.signals.clone(),
            tone: sound.tone,
            clear: 1.0,
            bus: BusId::MASTER,
            fade_in: 0.0,
        }
    }
}

/// A bus, with the names that it uses looked up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct BusState {
    pub id: BusId,
    pub effects: Effects,
    pub ducked_by: Option<BusId>,
}

/// A room, in world space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct RoomState {
    pub path: Path,
    pub chamber: Chamber,
    pub response: Option<Asset>,
}

/// A source's wish for a [`Meter`] at each frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Probe {
    pub source: Path,
    pub target: Target,
    pub bands: usize,
}

/// What is measured.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Target {
    /// The newest voice with this path.
    Sound(Path),
    /// What leaves a bus.
    Bus(BusId),
}

/// Something that only the audio side can know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// The sound at this path has played to its end.
    Ended(Path),
    /// A preloaded file has this length in seconds, if that is known, or this fault.
    Loaded(Asset, Result<Option<f64>, String>),
    /// A reading for each [`Probe`], by its source and in their order.
    Meters(Vec<(Path, Meter)>),
}
