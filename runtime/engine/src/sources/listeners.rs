//! `on_frame` and the inputs.

use sonorama_dsl::kinds::Listener;
use sonorama_dsl::tree::Moment;
use sonorama_dsl::{Event, Frame, Input, Time};

use super::{Interest, Running, Turn};
use crate::trace::Detail;

pub(super) struct Ear {
    interest: Interest,
    /// It has still to be told the window's size.
    owed_size: bool,
}

impl Ear {
    pub fn start(listener: &Listener) -> Ear {
        let interest = if listener.wants_frames() { Interest::Frames } else { Interest::Input };
        Ear { interest, owed_size: listener.wants_size() }
    }
}

impl Running for Ear {
    fn due(&self, now: &Moment) -> Option<Time> {
        self.owed_size.then_some(now.time)
    }

    fn fire(&mut self, turn: &mut Turn) {
        let (person, time) = (&turn.round.person, turn.now.time);
        self.hear(&person.input(Event::Resize(person.viewport), time, time), turn);
    }

    fn interest(&self) -> Option<Interest> {
        Some(self.interest)
    }

    fn hear(&mut self, input: &Input, turn: &mut Turn) {
        match input.event {
            Event::Resize(_) => self.owed_size = false,
            // A pause must not leave a key held for ever.
            Event::KeyUp(_) | Event::PointerUp(_) | Event::Focus(_) => {}
            _ if turn.now.clock.is_paused() => return,
            _ => {}
        }
        turn.send(0, input.clone(), Some(Detail::Input(input.event.clone())));
    }

    fn see(&mut self, frame: Frame, turn: &mut Turn) {
        let beat = turn.now.tick(0, turn.now.mark()).beat;
        turn.send(0, Frame { beat, ..frame }, None);
    }
}
