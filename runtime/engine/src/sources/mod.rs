//! The source family: all that sends messages or acts outside the scene.

mod acts;
mod listeners;
mod timers;

use std::collections::{BTreeMap, BTreeSet};

use sonorama_core::{Family, Id, Problems, Scope, Table};
use sonorama_dsl::tree::{Handler, Message, SourceKind, SourceNode};
use sonorama_dsl::{Frame, Input, Path, Time};

use crate::outputs::Outputs;
use crate::person::Person;
use crate::trace::{Detail, Entry, Happened};

/// A source that is in the scene. To add a kind, implement this and list it in [`start`].
trait Running: Send {
    /// Takes new values, or returns false if they are of another kind, to be started afresh.
    fn change(&mut self, _kind: &SourceKind, _now: Time) -> bool {
        false
    }

    /// When it next wants to be fired.
    fn due(&self) -> Option<Time> {
        None
    }

    /// Its time has come.
    fn fire(&mut self, _turn: &mut Turn) {}

    /// What it is offered, for as long as it runs.
    fn interest(&self) -> Option<Interest> {
        None
    }

    /// The person did something, and its interest is [`Interest::Input`].
    fn hear(&mut self, _input: &Input, _turn: &mut Turn) {}
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Input,
    Frames,
}

fn start(kind: &SourceKind, path: &Path, out: &mut Outputs) -> Box<dyn Running> {
    match kind {
        SourceKind::Metro(metro) => Box::new(timers::Metronome::start(metro, out.now)),
        SourceKind::After(after) => Box::new(timers::Delay::start(after, out.now)),
        SourceKind::Listener(listener) => Box::new(listeners::Ear::start(listener, out.now)),
        SourceKind::Preload(preload) => Box::new(acts::preload(preload, path, out)),
        SourceKind::Quit(_) => Box::new(acts::quit(out)),
    }
}

/// Where the messages of a round are gathered.
pub(crate) struct Round<'a> {
    pub out: &'a mut Outputs,
    pub person: &'a mut Person,
    /// Each with the group that made it.
    pub messages: &'a mut Vec<(Option<Id>, Message)>,
}

/// One source's chance to send messages.
struct Turn<'a, 'b> {
    round: &'a mut Round<'b>,
    handler: &'a Handler,
    scope: Id,
    path: &'a Path,
}

impl Turn<'_, '_> {
    fn now(&self) -> Time {
        self.round.out.now
    }

    /// Sends the message that the newest closure makes of `value`, if it makes one. With a
    /// `detail`, that is traced.
    fn send<T: 'static>(&mut self, value: T, detail: impl FnOnce() -> Option<Detail>) {
        let Some(message) = self.handler.call(value) else { return };
        self.round.messages.push((Some(self.scope), message));
        if let Some(detail) = detail() {
            let (time, path) = (self.now(), self.path.clone());
            self.round.out.trace.push(Entry { time, kind: Happened::Fired, path, detail });
        }
    }
}

struct Held {
    running: Box<dyn Running>,
    scope: Id,
    path: Path,
    /// Its entry in the agenda.
    booked: Option<Time>,
}

/// Who wants what, so that an idle source costs nothing.
#[derive(Default)]
struct Agenda {
    due: BTreeSet<(Time, Id)>,
    /// In name order, for each [`Interest`].
    interested: [BTreeMap<Path, Id>; 2],
}

impl Agenda {
    fn book(&mut self, id: Id, held: &mut Held, due: Option<Time>) {
        if let Some(old) = std::mem::replace(&mut held.booked, due) {
            self.due.remove(&(old, id));
        }
        self.due.extend(due.map(|due| (due, id)));
    }
}

/// Every source that is in the scene.
#[derive(Default)]
pub(crate) struct Sources {
    named: Table<SourceNode, Held>,
    agenda: Agenda,
    /// Those that are taking their turns, kept here for its capacity.
    turns: Vec<Id>,
}

impl Sources {
    pub fn visit(
        &mut self,
        scope: &Scope,
        now: &[SourceNode],
        out: &mut Outputs,
        log: &mut Problems,
    ) {
        let mut visit = Visit { scope, agenda: &mut self.agenda, out };
        self.named.reconcile(scope, now, &mut visit, log);
    }

    pub fn next_due(&self) -> Option<Time> {
        self.agenda.due.first().map(|(due, _)| *due)
    }

    pub fn wants_frames(&self) -> bool {
        !self.agenda.interested[Interest::Frames as usize].is_empty()
    }

    /// Fires those that are due, in name order.
    pub fn fire(&mut self, round: &mut Round) {
        self.line_up_due(round.out.now);
        self.take_turns(round, |running, turn| running.fire(turn));
    }

    pub fn hear(&mut self, input: &Input, round: &mut Round) {
        self.turns.extend(self.agenda.interested[Interest::Input as usize].values());
        self.take_turns(round, |running, turn| running.hear(input, turn));
    }

    pub fn frame(&mut self, frame: Frame, round: &mut Round) {
        self.turns.extend(self.agenda.interested[Interest::Frames as usize].values());
        self.take_turns(round, |_, turn| turn.send(frame, || None));
    }

    /// Moves those that are due to a later time, and names the first of them.
    pub fn postpone(&mut self, now: Time, until: Time) -> Option<Path> {
        self.line_up_due(now);
        let mut first = None;
        for id in self.turns.drain(..) {
            let (_, held) = self.named.get_mut(id).expect("the agenda lists only what is named");
            self.agenda.book(id, held, Some(until));
            first.get_or_insert_with(|| held.path.clone());
        }
        first
    }

    pub fn is_empty(&self) -> bool {
        let Agenda { due, interested } = &self.agenda;
        self.named.is_empty() && due.is_empty() && interested.iter().all(BTreeMap::is_empty)
    }

    fn line_up_due(&mut self, now: Time) {
        let due = self.agenda.due.iter().take_while(|(due, _)| *due <= now);
        self.turns.extend(due.map(|(_, id)| id));
        self.turns.sort_unstable_by_key(|id| self.named.get(*id).map(|(_, held)| &held.path));
    }

    fn take_turns(&mut self, round: &mut Round, act: impl Fn(&mut dyn Running, &mut Turn)) {
        for id in self.turns.drain(..) {
            let (node, held) = self.named.get_mut(id).expect("the agenda lists only what is named");
            let (handler, before) = (&node.handler, held.running.due());
            let mut turn = Turn { round, handler, scope: held.scope, path: &held.path };
            act(&mut *held.running, &mut turn);
            let due = held.running.due();
            if due != before {
                self.agenda.book(id, held, due);
            }
        }
    }
}

/// The reconciling of one group's sources.
struct Visit<'a> {
    scope: &'a Scope,
    agenda: &'a mut Agenda,
    out: &'a mut Outputs,
}

impl Visit<'_> {
    fn trace(&mut self, kind: Happened, held: &Held, node: &SourceNode) {
        let (path, detail) = (held.path.clone(), Detail::Source(node.kind.word()));
        self.out.changes.push(Entry { time: self.out.now, kind, path, detail });
    }

    fn stop(&mut self, id: Id, held: &mut Held, last: &SourceNode) {
        match held.running.interest() {
            Some(interest) => drop(self.agenda.interested[interest as usize].remove(&held.path)),
            None if held.booked.is_some() => self.trace(Happened::Cancelled, held, last),
            None => {}
        }
        self.agenda.book(id, held, None);
    }
}

impl Family<SourceNode> for Visit<'_> {
    type Held = Held;

    fn arrive(&mut self, id: Id, _: usize, node: &SourceNode) -> Held {
        let path = self.scope.path.join(&node.name);
        let running = start(&node.kind, &path, self.out);
        let (due, interest) = (running.due(), running.interest());
        let mut held = Held { running, scope: self.scope.id, path, booked: None };
        self.agenda.book(id, &mut held, due);
        match interest {
            Some(interest) => {
                self.agenda.interested[interest as usize].insert(held.path.clone(), id);
            }
            None => self.trace(Happened::Started, &held, node),
        }
        held
    }

    fn stay(
        &mut self,
        id: Id,
        index: usize,
        held: &mut Held,
        last: &SourceNode,
        node: &SourceNode,
    ) {
        if last.kind == node.kind {
            return;
        }
        if held.running.change(&node.kind, self.out.now) {
            let due = held.running.due();
            self.agenda.book(id, held, due);
        } else {
            self.stop(id, held, last);
            *held = self.arrive(id, index, node);
        }
    }

    fn go(&mut self, id: Id, mut held: Held, last: SourceNode) {
        self.stop(id, &mut held, &last);
    }
}
