//! What a driver can ask of the engine.

mod instant;
mod pointing;
pub(crate) mod preloading;
mod taping;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sonorama_core::{Command, Guest, Library, Notice, Problem, Problems, VoiceId};
use sonorama_dsl::tree::{Effect, Hearing, Message, Pose, Tone, Tree};
use sonorama_dsl::{Asset, Event, Path, TaskError, Time, Viewport};

use self::pointing::Pointing;
use crate::deck::Deck;
use crate::outputs::Outputs;
use crate::person::{Person, Waiting};
use crate::reconciler::{Families, Reconciler};
use crate::{Job, Line, Trace};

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
    /// The task that arrived at this path and time has finished. An action comes with its result,
    /// as JSON.
    Done(Path, Time, Option<Result<String, TaskError>>),
    /// News from the audio side.
    Sound(Notice),
    /// The pointer could not meet the shapes that need this file, which was still loading.
    Loading(Asset),
}

/// A scene, for drawing.
#[derive(Clone)]
pub struct Shot {
    /// What `view` returned.
    pub tree: Arc<Tree>,
    /// The shapes and groups with a life of their own, in order of number.
    pub guests: Vec<Guest>,
    /// When either last changed.
    pub time: Time,
    /// How often they, or `pointed`, have.
    pub serial: u64,
    /// The window, as the program knows it.
    pub viewport: Viewport,
    /// The group of the thing under the pointer, if that takes clicks or drags, and whether it is being pressed.
    pub pointed: Option<(Path, bool)>,
}

/// The clock, the sources and the reconciler of one run.
pub struct Engine {
    /// The parts of a [`Shot`].
    tree: Arc<Tree>,
    changed: Time,
    serial: u64,
    reconciler: Reconciler,
    problems: Problems,
    person: Person,
    pointing: Pointing,
    preloading: preloading::Preloading,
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

impl Engine {
    /// Seconds over which all sound fades when a run ends.
    pub const LAST_FADE: f64 = 0.05;

    /// Starts a run, and reconciles its first scene at time zero.
    pub fn new(app: &dyn App, library: Library) -> Engine {
        let mut engine = Engine {
            tree: Arc::new(app.view()),
            changed: Time::ZERO,
            serial: 0,
            reconciler: Reconciler::default(),
            problems: Problems::default(),
            person: Person::default(),
            preloading: preloading::Preloading::new(library.clone()),
            pointing: Pointing::new(library),
            deck: Deck::default(),
            input_due: Time::ZERO,
            frame: None,
            frames_sent: 0,
            last_frame: None,
            ended_at: None,
        };
        engine.reconciler.reconcile(&engine.tree, &mut engine.problems);
        engine.conclude();
        engine
    }

    /// Every instant before this time has run, and none at or after it.
    pub fn now(&self) -> Time {
        self.reconciler.families.out.now
    }

    /// Adds an event to the instant at [`now`](Self::now). `heard` is the time that was leaving
    /// the speakers when it happened. While a tape plays, only its events count.
    pub fn push(&mut self, outside: Outside, heard: Time) {
        if self.ended_at.is_none() && self.now() >= self.tape_end() {
            self.take_in(outside, heard);
        }
    }

    /// As [`push`](Self::push), if any source wants to know. Says whether one does.
    pub fn notice(&mut self, notice: Notice) -> bool {
        let wanted = self.reconciler.families.sources.wanting(&notice).next().is_some();
        if wanted {
            self.push(Outside::Sound(notice), self.now());
        }
        wanted
    }

    /// Whether any source waits for the end of a sound.
    pub fn wants_ends(&self) -> bool {
        self.reconciler.families.sounds.wishes.ends
    }

    /// Adds a message of the program's own type to the instant at [`now`](Self::now).
    pub fn send(&mut self, message: Message) {
        if self.ended_at.is_none() {
            self.person.push(Waiting::Message(message));
        }
    }

    /// Takes the jobs of the tasks that have arrived since the last call. The work of an action
    /// that arrived while a tape was playing is never done.
    pub fn jobs(&mut self) -> Vec<Arc<Job>> {
        let (tape_end, mut jobs) = (self.tape_end(), std::mem::take(&mut self.out().jobs));
        jobs.retain(|job| {
            let live = job.effect != Effect::Pure && job.arrived >= tape_end;
            if job.effect != Effect::Pure && !live {
                job.forbid();
            }
            live || job.is_wanted()
        });
        jobs
    }

    /// Adds the end of a job to the instant at [`now`](Self::now), which must not be before the
    /// [end of the tape](Self::tape_end). If the job has not been run, that happens on this thread.
    pub fn finish(&mut self, job: &Job) {
        if job.is_wanted() {
            let json = |value: Box<dyn std::any::Any + Send>| *value.downcast().unwrap_or_default();
            let result = (job.effect != Effect::Pure).then(|| job.take().map(json));
            self.push(Outside::Done(job.path.clone(), job.arrived, result), self.now());
        }
    }

    /// The time of the next instant, if nothing more comes from outside.
    pub fn next_instant(&self) -> Option<Time> {
        let input = self.person.is_waiting().then_some(self.input_due);
        let (frame, timer) =
            (self.frame.map(|_| self.now()), self.reconciler.families.sources.next_due());
        let due = [input, frame, timer, self.reconciler.due(), self.deck.next_event()];
        let next = due.into_iter().flatten().min().filter(|_| self.ended_at.is_none());
        next.map(|due| due.max(self.now()))
    }

    /// Runs every instant before `end`.
    pub fn run_until(&mut self, end: Time, app: &mut dyn App) {
        while let Some(time) = self.next_instant().filter(|time| *time < end) {
            self.out().now = time;
            while let Some((outside, heard)) = self.deck.take_event(time) {
                self.take_in(outside, heard);
            }
            self.instant(app);
            self.pointing.loading.clear();
            self.pointing.echo = false;
            self.follow_trace(time.next());
        }
        self.out().now = self.now().max(end);
        self.follow_trace(end);
    }

    /// Whether a frame would tell the program anything.
    pub fn wants_frames(&self) -> bool {
        let Families { sources, sounds, .. } = &self.reconciler.families;
        let wanted =
            sources.wants_frames() || sounds.wishes.has_meters() || self.person.pointer.has_moved();
        (wanted || self.wants_to_point()) && self.ended_at.is_none()
    }

    /// Ends the run: all sound fades, and no more messages are sent.
    pub fn end(&mut self) {
        let Families { sounds, out, .. } = &mut self.reconciler.families;
        self.ended_at.get_or_insert(out.now);
        sounds.silence(Engine::LAST_FADE, out);
    }

    /// When the scene held a `quit`, or [`end`](Self::end) was called.
    pub fn ended_at(&self) -> Option<Time> {
        self.ended_at
    }

    /// The newest scene.
    pub fn shot(&self) -> Shot {
        let guests = self.reconciler.families.lifetimes.drawn().cloned().collect();
        Shot {
            tree: self.tree.clone(),
            guests,
            time: self.changed,
            serial: self.serial,
            viewport: self.person.viewport,
            pointed: self.pointing.pointed.clone(),
        }
    }

    /// Its tree alone, which costs nothing to get.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The serial number of that.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// The size of the window, as the program knows it.
    pub fn viewport(&self) -> Viewport {
        self.person.viewport
    }

    /// Each sound that is named, with its values in world space and the share that the walls let
    /// through, and the listener.
    pub fn sounds(&self) -> (impl Iterator<Item = (&Path, Tone, f32)>, Pose) {
        (self.reconciler.families.sounds.named(), self.reconciler.scopes.settings().listener())
    }

    /// The settings of the scene's sound.
    pub fn hearing(&self) -> &Hearing {
        &self.reconciler.scopes.settings().hearing
    }

    /// Takes the commands made since the last call, and lends the problems to add to.
    pub fn commands(&mut self) -> (impl Iterator<Item = Command>, &mut Problems) {
        (self.reconciler.families.out.commands.drain(..), &mut self.problems)
    }

    /// Lets go of a voice that can be heard no more.
    pub fn forget(&mut self, voice: VoiceId) {
        self.reconciler.families.sounds.forget(voice);
    }

    /// What has happened so far.
    pub fn trace(&self) -> &Trace {
        &self.reconciler.families.out.trace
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
        self.reconciler.is_empty()
    }

    fn out(&mut self) -> &mut Outputs {
        &mut self.reconciler.families.out
    }

    fn take_in(&mut self, outside: Outside, heard: Time) {
        let now = self.now();
        self.deck.record(|| Line::Event(now, heard, outside.clone()));
        match outside {
            Outside::Input(event) => self.person.push(Waiting::Event(event, heard)),
            Outside::Sound(notice) => self.reconciler.families.sources.notice(&notice, now),
            Outside::Loading(file) => self.pointing.loading.push(file),
            Outside::Frame => self.frame = Some(heard),
            Outside::Done(path, arrived, result) => {
                self.reconciler.families.sources.finish(&path, arrived, result.as_ref(), now)
            }
        }
    }
}
