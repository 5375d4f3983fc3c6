//! Instants and rounds: the order in which messages reach a program.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sonorama_core::{Action, Command, Id, Problem, Problems, Scope, Scopes, Visitor, VoiceId};
use sonorama_dsl::tree::{Lists, Message, Pose, Tone, Tree};
use sonorama_dsl::{Event, Frame, Path, Time, Viewport, Voice};

use crate::deck::Deck;
use crate::outputs::Outputs;
use crate::person::{Person, Waiting};
use crate::sounds::Sounds;
use crate::sources::{Round, Sources};
use crate::{Line, Tape, Trace};

/// How many times one instant calls `view` before the rest is put off.
const ROUNDS: u32 = 64;
/// Seconds by which it is put off.
const BREATH: f64 = 0.01;
/// The longest `dt`, in seconds.
const LONGEST_FRAME: f64 = 0.1;

/// A program with its types erased, so that the engine is compiled once.
pub trait App {
    /// Takes a message of the program's own type.
    fn update(&mut self, message: Message);

    /// The scene for the present state.
    fn view(&self) -> Tree;
}

/// Something that the engine cannot compute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outside {
    /// Raw input to the window.
    Input(Event),
    /// It is time for a frame.
    Frame,
}

/// A scene, for drawing.
#[derive(Clone)]
pub struct Shot {
    /// What `view` returned.
    pub tree: Arc<Tree>,
    /// The instant at which it did.
    pub time: Time,
}

/// The clock, the sources and the reconciler of one run.
pub struct Engine {
    shot: Shot,
    scopes: Scopes,
    families: Families,
    problems: Problems,
    person: Person,
    deck: Deck,
    /// Input waits until this time, if an instant has run out of rounds.
    input_due: Time,
    /// What was being heard at the frame that is due now.
    frame: Option<Time>,
    frames_sent: u64,
    /// The last frame, if the program has asked for frames ever since.
    last_frame: Option<Time>,
    ended_at: Option<Time>,
}

#[derive(Default)]
struct Families {
    sounds: Sounds,
    sources: Sources,
    out: Outputs,
}

impl Visitor for Families {
    fn visit(&mut self, scope: &Scope, lists: &Lists, problems: &mut Problems) {
        self.sounds.visit(scope, &lists.sounds, &mut self.out, problems);
        self.sources.visit(scope, &lists.sources, &mut self.out, problems);
    }
}

impl Engine {
    /// Seconds over which all sound fades when a run ends.
    pub const LAST_FADE: f64 = 0.05;

    /// Starts a run, and reconciles its first scene at time zero.
    pub fn new(app: &dyn App) -> Engine {
        let mut engine = Engine {
            shot: Shot { tree: Arc::new(app.view()), time: Time::ZERO },
            scopes: Scopes::default(),
            families: Families::default(),
            problems: Problems::default(),
            person: Person::default(),
            deck: Deck::default(),
            input_due: Time::ZERO,
            frame: None,
            frames_sent: 0,
            last_frame: None,
            ended_at: None,
        };
        engine.reconcile();
        engine
    }

    /// Every instant before this time has run, and none at or after it.
    pub fn now(&self) -> Time {
        self.families.out.now
    }

    /// Adds an event to the instant at [`now`](Self::now). `heard` is the time that was leaving
    /// the speakers when it happened. While a tape plays, only its events count.
    pub fn push(&mut self, outside: Outside, heard: Time) {
        if self.ended_at.is_none() && self.now() >= self.deck.playing.end() {
            self.take_in(outside, heard);
        }
    }

    fn take_in(&mut self, outside: Outside, heard: Time) {
        let now = self.now();
        self.deck.record(|| Line::Event(now, heard, outside.clone()));
        match outside {
            Outside::Input(event) => self.person.push(Waiting::Event(event, heard)),
            Outside::Frame => self.frame = Some(heard),
        }
    }

    /// Adds a message of the program's own type to the instant at [`now`](Self::now).
    pub fn send(&mut self, message: Message) {
        if self.ended_at.is_none() {
            self.person.push(Waiting::Message(message));
        }
    }

    /// The time of the next instant, if nothing more comes from outside.
    pub fn next_instant(&self) -> Option<Time> {
        let input = self.person.is_waiting().then_some(self.input_due);
        let frame = self.frame.map(|_| self.now());
        let due = [input, self.families.sources.next_due(), frame, self.deck.next_event()];
        due.into_iter()
            .flatten()
            .min()
            .filter(|_| self.ended_at.is_none())
            .map(|due| due.max(self.now()))
    }

    /// Runs every instant before `end`.
    pub fn run_until(&mut self, end: Time, app: &mut dyn App) {
        while let Some(time) = self.next_instant().filter(|time| *time < end) {
            self.families.out.now = time;
            while let Some((outside, heard)) = self.deck.take_event(time) {
                self.take_in(outside, heard);
            }
            self.instant(app);
            self.deck.follow(&self.families.out.trace, time.next(), &mut self.problems);
        }
        self.families.out.now = self.now().max(end);
        self.deck.follow(&self.families.out.trace, end, &mut self.problems);
    }

    /// Runs from the start to `end` with no sound. The commands that are then waiting start each
    /// sustained sound where it has got to, for a mixer that begins at `end`.
    pub fn fast_forward(&mut self, end: Time, app: &mut dyn App) {
        while self.now() < end {
            let Families { sounds, out, .. } = &mut self.families;
            sounds.forget_all();
            out.commands.retain(|command| matches!(command.action, Action::Preload(..)));
            self.run_until(end.min(self.now() + 1.0), app);
        }
        let Families { sounds, out, .. } = &mut self.families;
        out.commands.retain(|command| matches!(command.action, Action::Preload(..)));
        out.commands.iter_mut().for_each(|command| command.time = end);
        if self.ended_at.is_none() {
            sounds.restate(out);
        }
    }

    /// Takes its outside events from a tape, until that ends. Call it before any instant.
    pub fn play(&mut self, tape: Tape) {
        self.deck.playing = tape;
    }

    /// Lets go of every key and button, as when a person takes over from a tape.
    pub fn release_all(&mut self) {
        for release in self.person.releases().collect::<Vec<_>>() {
            self.push(Outside::Input(release), self.now());
        }
    }

    /// Starts to record. Call it before any instant.
    pub fn record(&mut self) {
        self.deck.recorded = Some(Vec::new());
    }

    /// Takes the lines recorded since the last call.
    pub fn recorded(&mut self) -> Vec<Line> {
        self.deck.recorded.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The size of the window, as the program knows it.
    pub fn viewport(&self) -> Viewport {
        self.person.viewport
    }

    /// Each sound that is named, with its values in world space, and the listener.
    pub fn sounds(&self) -> (impl Iterator<Item = (&Path, Voice, Tone)>, Pose) {
        (self.families.sounds.named(), self.scopes.settings().listener())
    }

    /// Whether a frame would tell the program anything.
    pub fn wants_frames(&self) -> bool {
        self.ended_at.is_none() && (self.families.sources.wants_frames() || self.person.has_moved())
    }

    /// Ends the run: all sound fades, and no more messages are sent.
    pub fn end(&mut self) {
        self.ended_at.get_or_insert(self.families.out.now);
        self.families.sounds.silence(Engine::LAST_FADE, &mut self.families.out);
    }

    /// When the scene held a `quit`, or [`end`](Self::end) was called.
    pub fn ended_at(&self) -> Option<Time> {
        self.ended_at
    }

    /// The newest scene.
    pub fn shot(&self) -> &Shot {
        &self.shot
    }

    /// Takes the commands made since the last call, and lends the problems to add to.
    pub fn commands(&mut self) -> (impl Iterator<Item = Command>, &mut Problems) {
        (self.families.out.commands.drain(..), &mut self.problems)
    }

    /// Lets go of a voice that can be heard no more.
    pub fn forget(&mut self, voice: VoiceId) {
        self.families.sounds.forget(voice);
    }

    /// What has happened so far.
    pub fn trace(&self) -> &Trace {
        &self.families.out.trace
    }

    /// The mistakes met so far.
    pub fn problems(&self) -> &[Problem] {
        self.problems.list()
    }

    /// The same, for the other parts of the runtime to add to.
    pub fn problems_mut(&mut self) -> &mut Problems {
        &mut self.problems
    }

    /// Whether it keeps nothing for any group, sound or source.
    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty()
            && self.families.sounds.is_empty()
            && self.families.sources.is_empty()
    }

    fn instant(&mut self, app: &mut dyn App) {
        let now = self.now();
        let mut messages = Vec::new();
        let mut rounds = 0;
        while self.next_instant() == Some(now) {
            if rounds == ROUNDS {
                return self.put_off();
            }
            self.gather(&mut messages);
            if messages.is_empty() {
                continue;
            }
            for (scope, message) in messages.drain(..) {
                app.update(match scope {
                    Some(scope) => self.scopes.route(scope, message),
                    None => message,
                });
            }
            self.shot = Shot { tree: Arc::new(app.view()), time: now };
            self.reconcile();
            rounds += 1;
        }
    }

    /// The messages of one round: outside events as they came, timers by name, then the frame.
    fn gather(&mut self, messages: &mut Vec<(Option<Id>, Message)>) {
        let Families { sources, out, .. } = &mut self.families;
        let time = out.now;
        let round = &mut Round { out, person: &mut self.person, messages };
        round.person.begin_round();
        while self.input_due <= time
            && let Some(waiting) = round.person.next()
        {
            match waiting {
                Waiting::Event(event, heard) => {
                    sources.hear(&round.person.input(event, time, heard), round);
                }
                Waiting::Message(message) => round.messages.push((None, message)),
            }
        }
        let frame = self.frame.take();
        if let Some((event, heard)) = frame.and_then(|_| round.person.motion()) {
            sources.hear(&round.person.input(event, time, heard), round);
        }

        sources.fire(round);

        if let Some(heard) = frame.filter(|_| sources.wants_frames()) {
            let last = self.last_frame.replace(time).unwrap_or(time);
            let dt = time.since(last).min(LONGEST_FRAME) as f32;
            let Person { keys, pointer, .. } = *round.person;
            sources.frame(Frame { index: self.frames_sent, time, dt, keys, pointer, heard }, round);
            self.frames_sent += 1;
        }
    }

    fn reconcile(&mut self) {
        self.scopes.walk(&self.shot.tree, &mut self.families, &mut self.problems);
        let Families { sounds, sources, out } = &mut self.families;
        sounds.finish(&self.scopes, out);
        out.trace_changes();
        if !sources.wants_frames() {
            self.last_frame = None;
        }
        if out.quit {
            self.deck.record(|| Line::Quit(out.now));
            self.end();
        }
    }

    /// Moves what is left of an instant a little later, so that time goes on.
    fn put_off(&mut self) {
        let (now, later) = (self.now(), self.now() + BREATH);
        if self.person.is_waiting() {
            self.input_due = later;
        }
        let path = self.families.sources.postpone(now, later).unwrap_or_default();
        let cause = format!("one instant took over {ROUNDS} rounds, so the rest ran 10 ms later");
        let remedy = "Check for a timer that is renamed by its own message, and so fires at once";
        self.problems.report(Problem::new(path, cause, remedy));
    }
}
