//! The source family: all that sends messages or acts outside the scene.

mod acts;
mod agenda;
mod chains;
mod listeners;
mod lookahead;
mod monitors;
mod roster;
mod routines;
mod targets;
mod tasks;
mod timers;
mod watchers;

use sonorama_core::{Notice, Problem, Route};
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Handler, Message, Moment, SourceKind};
use sonorama_dsl::{Frame, Input, Path, TaskError};

use self::monitors::Monitor;
pub(crate) use self::roster::Sources;
pub(crate) use self::targets::Touch;
use crate::outputs::Outputs;
use crate::person::Person;
use crate::trace::{Detail, Entry, Happened};

/// A source that is in the scene. To add a kind, implement this and list it in [`start`].
///
/// It keeps time by its group's clock, and gets no turn while that is paused, but for input.
trait Running {
    /// Takes new values, or returns false to be stopped and started afresh.
    fn change(&mut self, _kind: &SourceKind, _now: &Moment, _origin: &mut Origin) -> bool {
        false
    }

    /// When it next wants to be fired.
    fn due(&self, _now: &Moment) -> Option<Time> {
        None
    }

    /// Its time has come.
    fn fire(&mut self, _turn: &mut Turn) {}

    /// What it wants to be told of, for now.
    fn interest(&self) -> Option<Interest> {
        None
    }

    /// For [`Interest::Input`].
    fn hear(&mut self, _input: &Input, _turn: &mut Turn) {}

    /// For [`Interest::Frames`]. If that makes it due, it is then fired.
    fn see(&mut self, _frame: Frame, _turn: &mut Turn) {}

    /// For a target.
    fn touch(&mut self, _touch: Touch, _turn: &mut Turn) {}

    /// For [`Interest::Work`]: its job is done. An action's result comes with that.
    fn finish(&mut self, _result: Option<&Result<String, TaskError>>) {}

    /// For [`Interest::Sound`]: whether this is news to the source at that path.
    fn wants(&self, _notice: &Notice, _own: &Path) -> bool {
        false
    }

    /// Takes a notice that it wants.
    fn notice(&mut self, _notice: &Notice, _own: &Path) {}

    /// Whether it still has something to send, so that to stop it is to cancel it.
    fn is_busy(&self) -> bool {
        false
    }

    /// It is leaving the scene, and may have last messages.
    fn stop(&mut self, _handler: &Handler, _now: &Moment) -> Vec<Message> {
        Vec::new()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Interest {
    Input,
    Frames,
    Work,
    Sound,
}

/// What a source can do as it starts or changes.
struct Origin<'a> {
    path: &'a Path,
    out: &'a mut Outputs,
}

fn start(kind: &SourceKind, now: &Moment, origin: &mut Origin) -> Box<dyn Running> {
    match kind {
        SourceKind::Metro(metro) => Box::new(timers::Metronome::start(metro, now)),
        SourceKind::After(after) => Box::new(timers::Delay::start(after, now)),
        SourceKind::Bracket(bracket) => Box::new(timers::Brackets::start(bracket, now)),
        SourceKind::OnRamp(ramp) => Box::new(timers::Slope::start(ramp, now)),
        SourceKind::Chain(chain) => Box::new(chains::Steps::start(chain, now)),
        SourceKind::Watcher(_) | SourceKind::Counter(_) => {
            Box::new(watchers::Watching::start(kind, now, origin))
        }
        SourceKind::Routine(routine) => Box::new(routines::Performing::start(routine, now)),
        SourceKind::Task(task) => Box::new(tasks::Working::start(task, now, origin)),
        SourceKind::Listener(listener) => Box::new(listeners::Ear::start(listener)),
        SourceKind::Target(target) => Box::new(targets::Answering::start(target)),
        SourceKind::OnEnd(end) => Box::new(Monitor::End(end.0.clone(), Default::default())),
        SourceKind::OnMeter(_) => Box::new(Monitor::Meter(None)),
        SourceKind::OnLoad(load) => Box::new(Monitor::load(&load.0)),
        SourceKind::Preload(_) => Box::new(Monitor::Preload),
        SourceKind::Quit(_) => Box::new(acts::quit(origin)),
    }
}

/// Where the messages of a round are gathered.
pub(crate) struct Round<'a> {
    pub out: &'a mut Outputs,
    pub person: &'a mut Person,
    pub messages: &'a mut Vec<Message>,
}

/// One source's chance to send messages.
struct Turn<'a, 'b> {
    round: &'a mut Round<'b>,
    handler: &'a Handler,
    route: &'a Route,
    path: &'a Path,
    now: &'a Moment,
}

impl Turn<'_, '_> {
    /// Sends the message that the newest closure in `slot` makes of `value`, if it makes one. With
    /// a `detail`, that is traced.
    fn send<T: 'static>(&mut self, slot: usize, value: T, detail: Option<Detail>) {
        let Some(message) = self.handler.call(slot, value).and_then(|own| self.route.carry(own))
        else {
            return;
        };
        self.round.messages.push(message);
        if let Some(detail) = detail {
            let (time, path) = (self.now.time, self.path.clone());
            self.round.out.trace.push(Entry { time, kind: Happened::Fired, path, detail });
        }
    }

    fn report(&mut self, problem: impl FnOnce(Path) -> Problem) {
        self.round.out.problems.push(problem(self.path.clone()));
    }
}
