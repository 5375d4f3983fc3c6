//! Recording, replaying and fast-forwarding.

use std::mem::discriminant;

use foldhash::HashSet;
use sonorama_core::Action;
use sonorama_dsl::{Button, Event, Time};

use super::{App, Engine, Outside};
use crate::reconciler::Families;
use crate::{Line, Tape};

impl Engine {
    /// Takes its outside events from a tape, until that ends. Call it before any instant.
    pub fn play(&mut self, tape: Tape) {
        self.deck.playing = tape;
    }

    /// When outside events begin to count: zero, unless there is a tape.
    pub fn tape_end(&self) -> Time {
        self.deck.playing.end()
    }

    /// Starts to record. Call it before any instant.
    pub fn record(&mut self) {
        self.deck.recorded = Some(Vec::new());
    }

    /// Takes the lines recorded since the last call.
    pub fn recorded(&mut self) -> Vec<Line> {
        self.deck.recorded.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Runs from the start to `end` with no sound. The commands that are then waiting start each
    /// sustained sound where it has got to, for a mixer that begins at `end`.
    pub fn fast_forward(&mut self, end: Time, app: &mut dyn App) {
        loop {
            self.out().jobs = self.jobs();
            let Families { sounds, out, .. } = &mut self.reconciler.families;
            sounds.forget_all();
            // Only the last of each kind that is for no voice still matters.
            let mut seen = HashSet::default();
            out.commands.reverse();
            out.commands
                .retain(|it| it.action.voice().is_none() && seen.insert(discriminant(&it.action)));
            out.commands.reverse();
            if out.now >= end {
                break;
            }
            self.run_until(end.min(self.now() + 1.0), app);
        }
        let Families { sounds, out, .. } = &mut self.reconciler.families;
        // A meter needs its bus to be there.
        out.commands.sort_by_key(|command| matches!(command.action, Action::Probe(_)));
        out.commands.iter_mut().for_each(|command| command.time = end);
        sounds.restate(&self.reconciler.scopes, out);
    }

    /// Lets go of every key and button, as when a person takes over from a tape.
    pub fn release_all(&mut self) {
        let releases = Vec::from_iter(self.person.releases());
        // So that letting go of the button is no click.
        let leave =
            releases.contains(&Event::PointerUp(Button::Left)).then_some(Event::PointerLeave);
        for release in leave.into_iter().chain(releases) {
            self.push(Outside::Input(release), self.now());
        }
    }

    /// Records the trace's new entries, and holds them against the tape's.
    pub(super) fn follow_trace(&mut self, reached: Time) {
        self.deck.follow(&self.reconciler.families.out.trace, reached, &mut self.problems);
    }
}
