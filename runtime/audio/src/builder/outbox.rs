//! The way to the mixer.

use std::collections::VecDeque;

use rtrb::{Producer, PushError};
use sonorama_dsl::Time;
use sonorama_dsl::tree::Hearing;

use crate::message::{Message, Order};
use crate::mixer::Storage;

/// The things that a new mixer has room for.
const FIRST_ROOM: usize = 64;

pub struct Outbox {
    to_mixer: Producer<Message>,
    backlog: VecDeque<Message>,
    /// The time of the last message. No later one is stamped before it.
    pub latest: Time,
    /// How many things have been sent and not yet collected, and how many the mixer has room for.
    pub sent: usize,
    room: usize,
    /// How many voices in the mix it has room for.
    mixed: usize,
}

/// Voices that are leaving the mix are there along with those that take their place.
fn with_turnover(budget: usize) -> usize {
    (2 * budget).next_power_of_two().max(FIRST_ROOM)
}

impl Outbox {
    /// With the mixer's first storage.
    pub fn new(to_mixer: Producer<Message>, latest: Time) -> (Outbox, Storage) {
        let (room, mixed) = (FIRST_ROOM, with_turnover(Hearing::DEFAULT.budget));
        (
            Outbox { to_mixer, backlog: VecDeque::new(), latest, sent: 0, room, mixed },
            Storage::new(room, mixed),
        )
    }

    #[inline]
    pub fn send(&mut self, time: Time, order: Order) {
        if order.comes_back() {
            if self.sent == self.room {
                self.room *= 2;
                self.grow(time);
            }
            self.sent += 1;
        }
        self.latest = self.latest.max(time);
        let message = Message { time: self.latest, order };
        if !self.backlog.is_empty() {
            self.backlog.push_back(message);
        } else if let Err(PushError::Full(message)) = self.to_mixer.push(message) {
            self.backlog.push_back(message);
        }
    }

    /// Sees to it that the mixer can mix so many voices.
    pub fn allow(&mut self, time: Time, budget: usize) {
        if with_turnover(budget) > self.mixed {
            self.mixed = with_turnover(budget);
            self.grow(time);
        }
    }

    #[cold]
    fn grow(&mut self, time: Time) {
        self.send(time, Order::Grow(Box::new(Storage::new(self.room, self.mixed))));
    }

    /// Returns the time of the first message that still does not fit.
    pub fn flush(&mut self) -> Option<Time> {
        while let Some(message) = self.backlog.pop_front() {
            if let Err(PushError::Full(message)) = self.to_mixer.push(message) {
                self.backlog.push_front(message);
                break;
            }
        }
        self.backlog.front().map(|message| message.time)
    }
}
