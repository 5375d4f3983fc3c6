//! `on_frame` and the inputs.

use sonorama_dsl::tree::Listener;
use sonorama_dsl::{Event, Input, Time};

use super::{Interest, Running, Turn};
use crate::trace::Detail;

pub(super) struct Ear {
    interest: Interest,
    /// When it arrived, until it has been told the window's size.
    owed_size: Option<Time>,
}

impl Ear {
    pub fn start(listener: &Listener, now: Time) -> Ear {
        let interest = if listener.wants_frames() { Interest::Frames } else { Interest::Input };
        Ear { interest, owed_size: listener.wants_size().then_some(now) }
    }
}

impl Running for Ear {
    fn due(&self) -> Option<Time> {
        self.owed_size
    }

    fn fire(&mut self, turn: &mut Turn) {
        let person = &turn.round.person;
        self.hear(&person.input(Event::Resize(person.viewport), turn.now(), turn.now()), turn);
    }

    fn interest(&self) -> Option<Interest> {
        Some(self.interest)
    }

    fn hear(&mut self, input: &Input, turn: &mut Turn) {
        if let Event::Resize(_) = input.event {
            self.owed_size = None;
        }
        turn.send(input.clone(), || Some(Detail::Input(input.event.clone())));
    }
}
