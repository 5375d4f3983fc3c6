//! What crosses between the builder and the mixer.

use sonorama_core::VoiceId;
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Pose, Tone};

use crate::lanes::Bank;
use crate::playing::Playing;
use crate::signals::Retuning;

/// A command in the form that the mixer can carry out without allocating.
pub struct Message {
    pub time: Time,
    pub order: Order,
}

pub enum Order {
    Start(VoiceId, Box<Playing>),
    Bend(VoiceId, Tone),
    /// Fade out over this many samples.
    Stop(VoiceId, u64),
    Retune(VoiceId, Box<Retuning>),
    Release(VoiceId),
    Pause(VoiceId, bool),
    Listen(Pose),
    /// Move into larger lists. It comes before the start that would not have fitted.
    Grow(Box<Room>),
}

/// What the mixer has done with, and sends back to be freed.
#[expect(dead_code, reason = "the boxes are carried only to be dropped")]
pub enum Spent {
    Voice(VoiceId, Box<Playing>),
    Retuning(Box<Retuning>),
    Room(Box<Room>),
}

/// Every list of the mixer. The builder sees to it that none has to grow.
pub struct Room {
    /// In order of id, which is also the order of mixing.
    pub voices: Vec<(VoiceId, Box<Playing>)>,
    pub banks: Vec<Bank>,
    /// What waits for a place in the queue back to the builder.
    pub spent: Vec<Spent>,
}

impl Room {
    /// Room for this many voices and retunings that have been sent and not yet collected.
    pub fn new(voices: usize) -> Room {
        // Each room is twice the last, so there are fewer old ones than bits in a size.
        let rooms = usize::BITS as usize;
        Room {
            voices: Vec::with_capacity(voices),
            // A bank is added only when every other one holds a voice.
            banks: Vec::with_capacity(voices),
            spent: Vec::with_capacity(voices + rooms),
        }
    }

    /// Takes over the lists of `larger`, which carries the old ones away.
    pub fn grow(&mut self, mut larger: Box<Room>) {
        larger.voices.append(&mut self.voices);
        larger.banks.append(&mut self.banks);
        larger.spent.append(&mut self.spent);
        std::mem::swap(self, &mut larger);
        self.spent.push(Spent::Room(larger));
    }
}
