//! Instants and rounds: the order in which messages reach a program.

use std::sync::Arc;

use sonorama_core::Problem;
use sonorama_dsl::tree::{Message, Tree};
use sonorama_dsl::{Button, Event, Frame, Time};

use super::{App, Engine};
use crate::Line;
use crate::person::Waiting;
use crate::reconciler::Families;
use crate::sources::{Round, Sources};

/// How many rounds one instant has before the rest is put off.
const ROUNDS: u32 = 64;
/// Seconds by which it is put off.
const BREATH: f64 = 0.01;
/// The longest `dt`, in seconds.
const LONGEST_FRAME: f64 = 0.1;

impl Engine {
    pub(super) fn instant(&mut self, app: &mut dyn App) {
        let now = self.now();
        // What lasts until now is over before anything fires now.
        if self.reconciler.due().is_some_and(|due| due <= now) {
            self.reconcile(None);
        }
        let (mut messages, mut rounds) = (Vec::new(), 0);
        while self.next_instant() == Some(now) {
            if rounds == ROUNDS {
                return self.put_off();
            }
            let fired = self.gather(&mut messages);
            rounds += u32::from(fired || !messages.is_empty());
            let repan = self.reconciler.families.sounds.resize(self.person.outlook.size);
            if !messages.is_empty() {
                messages.drain(..).for_each(|message| app.update(message));
                self.reconcile(Some(app.view()));
            } else if repan {
                self.reconcile(None);
            }
            self.tidy();
        }
    }

    /// The messages of one round: outside events as they came, a hover or a drag, timers by
    /// name, then the frame.
    /// Returns whether any timer had a turn.
    fn gather(&mut self, messages: &mut Vec<Message>) -> bool {
        let time = self.now();
        self.person.begin_round();
        while self.input_due <= time
            && let Some(waiting) = self.person.next()
        {
            match waiting {
                Waiting::Event(event, heard) => self.hear(event, heard, messages),
                Waiting::Message(message) => messages.push(message),
            }
        }
        let frame = self.frame.take();
        if let Some((event, heard)) = frame.and_then(|_| self.person.motion()) {
            self.hear(event, heard, messages);
        }
        let hovers = frame.map_or(0, |_| self.point(messages));

        let (sources, mut round) = self.round(messages);
        let fired = sources.fire(&mut round);

        if let Some(heard) = frame.filter(|_| sources.wants_frames()) {
            let last = self.last_frame.replace(time).unwrap_or(time);
            let dt = time.since(last).min(LONGEST_FRAME) as f32;
            let frame = Frame {
                index: self.frames_sent,
                time,
                dt,
                heard,
                ..self.person.frame(self.pointing.hand.is_taken())
            };
            self.person.pointer.start_frame();
            self.frames_sent += 1;
            let (sources, mut round) = self.round(messages);
            sources.frame(frame, &mut round);
        }
        self.pointing.echo |= hovers > 0 && hovers == messages.len();
        fired
    }

    fn hear(&mut self, event: Event, heard: Time, messages: &mut Vec<Message>) {
        self.pointing.echo = false;
        let (mut input, mut touches) = (self.person.input(event, self.now(), heard), Vec::new());
        let was_taken = self.pointing.hand.is_taken();
        self.click(&input.event, &mut touches);
        let is_left = matches!(
            input.event,
            Event::PointerDown(Button::Left) | Event::PointerUp(Button::Left)
        );
        input.taken = is_left && (was_taken || self.pointing.hand.is_taken());
        let (sources, mut round) = self.round(messages);
        sources.hear(&input, &mut round);
        messages.append(&mut touches);
    }

    pub(super) fn round<'a>(
        &'a mut self,
        messages: &'a mut Vec<Message>,
    ) -> (&'a mut Sources, Round<'a>) {
        let Families { sources, out, .. } = &mut self.reconciler.families;
        (sources, Round { out, person: &mut self.person, messages })
    }

    /// Reconciles a new scene, or else brings the same one up to the present.
    fn reconcile(&mut self, tree: Option<Tree>) {
        let seen = tree.is_some() || self.reconciler.families.lifetimes.has_stays();
        if seen {
            (self.changed, self.serial) = (self.now(), self.serial + 1);
            self.pointing.hand.stale |= !self.pointing.echo;
        }
        match tree {
            Some(tree) => {
                self.tree = Arc::new(tree);
                self.reconciler.reconcile(&self.tree, &mut self.problems);
            }
            None => self.reconciler.catch_up(&self.tree, &mut self.problems),
        }
        self.conclude();
    }

    /// Acts on what a reconciling has left.
    pub(super) fn conclude(&mut self) {
        self.person.follow(self.reconciler.scopes.settings());
        let out = &mut self.reconciler.families.out;
        self.person.put_first(out.take_farewells());
        if out.quit {
            self.deck.record(|| Line::Quit(out.now));
            self.end();
        }
        self.tidy();
    }

    fn tidy(&mut self) {
        self.tidy_pointing();
        let Families { sources, out, .. } = &mut self.reconciler.families;
        out.problems.drain(..).for_each(|problem| self.problems.report(problem));
        if !sources.wants_frames() {
            self.last_frame = None;
            self.person.pointer.start_frame();
        }
    }

    /// Moves what is left of an instant a little later, so that time goes on.
    fn put_off(&mut self) {
        let (now, later) = (self.now(), self.now() + BREATH);
        if self.person.is_waiting() {
            self.input_due = later;
        }
        let path = self.reconciler.families.sources.postpone(now, later);
        let cause = format!("one instant took over {ROUNDS} rounds, so the rest ran 10 ms later");
        let remedy = match path {
            Some(_) => {
                "Look for a loop with no delay, such as a timer that its own message renames"
            }
            None => "Spread such a flood of presses, or of cancellations, over time",
        };
        self.problems.report(Problem::new(path.unwrap_or_default(), cause, remedy));
    }
}
