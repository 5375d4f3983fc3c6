//! What crosses between the builder and the mixer.

use std::sync::Arc;

use sonorama_core::{Bend, BusId, VoiceId};
use sonorama_dsl::tree::{Chamber, Pose, Tone};
use sonorama_dsl::{Output, Time};

use crate::hrtf::Hrtf;
use crate::meter::Tap;
use crate::mixer::{Bus, Hall, Storage, Tuning};
use crate::signals::Retuning;
use crate::voice::{Playing, Recasting};

/// A command in the form that the mixer can carry out without allocating.
pub struct Message {
    pub time: Time,
    pub order: Order,
}

/// Durations are in samples. Each box comes back once, as something [`Spent`].
pub enum Order {
    Start(VoiceId, Box<Playing>),
    Voice(VoiceId, Change),
    Listen(Pose),
    Hear(Box<Settings>),
    Hush(u64),
    OpenBus(Box<Bus>),
    TuneBus(Box<Tuning>),
    TapBus(BusId, Box<Option<Box<Tap>>>),
    CloseBus(BusId),
    OpenHall(Box<Hall>),
    /// These two are for the hall that is open in a slot.
    ShapeHall(usize, Box<Chamber>),
    CloseHall(usize),
    /// Move into larger lists. It comes before the order that would not have fitted.
    Grow(Box<Storage>),
}

pub enum Change {
    Bend(Bend),
    Recolour(Box<Tone>),
    Muffle(f32),
    Route(BusId),
    Retune(Box<Retuning>),
    Recast(Box<Recasting>),
    Tap(Box<Option<Box<Tap>>>),
    Release,
    Pause(bool),
    Stop(u64),
}

pub struct Settings {
    pub output: Output,
    /// The builder keeps its own hold on each, until the mixer has none.
    pub hrtf: Option<Arc<Hrtf>>,
    pub volume: f32,
    pub budget: usize,
}

impl Order {
    /// Whether the mixer will have something to send back for it, apart from old storage.
    pub fn comes_back(&self) -> bool {
        use Order::*;
        match self {
            Voice(_, change) => {
                matches!(
                    change,
                    Change::Recolour(_) | Change::Retune(_) | Change::Recast(_) | Change::Tap(_)
                )
            }
            Start(..) | Hear(_) | OpenBus(_) | TuneBus(_) | TapBus(..) | OpenHall(_)
            | ShapeHall(..) => true,
            Listen(_) | Hush(_) | CloseBus(_) | CloseHall(_) | Grow(_) => false,
        }
    }
}

/// What the mixer has done with, and sends back to be freed.
#[expect(dead_code, reason = "the boxes are carried only to be dropped")]
pub enum Spent {
    Voice(VoiceId, Box<Playing>),
    Storage(Box<Storage>),
    Other(Box<dyn Send>),
}
