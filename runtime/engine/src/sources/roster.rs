//! Every source that is in the scene, and what each is waiting for.

use std::collections::BTreeSet;

use sonorama_core::{Family, Id, Notice, Problems, Route, Scope, Table};
use sonorama_dsl::tree::{Moment, SourceKind, SourceNode};
use sonorama_dsl::{Frame, Input, Path, TaskError, Time};

use super::{Interest, Origin, Round, Running, Turn, start};
use crate::outputs::Outputs;
use crate::trace::{Detail, Happened};

#[derive(Default)]
pub(crate) struct Sources {
    named: Table<SourceNode, Held>,
    agenda: Agenda,
    /// Those that are taking their turns, kept here for its capacity.
    turns: Vec<Id>,
}

struct Held {
    running: Box<dyn Running>,
    path: Path,
    route: Route,
    /// Its time is that of its last turn or change.
    now: Moment,
    /// When it last said that it was due, and its entry in the agenda, which may be later.
    due: Option<Time>,
    booked: Option<Time>,
    /// With the time at which it took that up.
    interest: Option<(Interest, Time)>,
}

/// Who wants what, so that an idle source costs nothing.
#[derive(Default)]
struct Agenda {
    due: BTreeSet<(Time, Id)>,
    /// In name order, for each [`Interest`], with the time at which each took it up.
    interested: [BTreeSet<(Path, Time, Id)>; 4],
    new_monitors: NewMonitors,
}

/// Whether any source that waits on the audio side has come or gone, and any of those that load files.
#[derive(Default)]
pub(crate) struct NewMonitors {
    pub any: bool,
    pub loads: bool,
}

impl NewMonitors {
    fn note(&mut self, kind: &SourceKind) {
        let loads = matches!(kind, SourceKind::Preload(_) | SourceKind::OnLoad(_));
        self.any |= loads || matches!(kind, SourceKind::OnEnd(_) | SourceKind::OnMeter(_));
        self.loads |= loads;
    }
}

impl Agenda {
    /// Asks a source what it wants now.
    fn settle(&mut self, id: Id, held: &mut Held) {
        let paused = held.now.clock.is_paused();
        let due = if paused { None } else { held.running.due(&held.now) };
        if std::mem::replace(&mut held.due, due) != due {
            self.book(id, held, due);
        }
        let interest = held.running.interest().filter(|it| !(paused && *it == Interest::Frames));
        self.enrol(id, held, interest);
    }

    fn book(&mut self, id: Id, held: &mut Held, due: Option<Time>) {
        if let Some(old) = std::mem::replace(&mut held.booked, due) {
            self.due.remove(&(old, id));
        }
        self.due.extend(due.map(|due| (due, id)));
    }

    fn enrol(&mut self, id: Id, held: &mut Held, interest: Option<Interest>) {
        let old = held.interest.map(|(old, _)| old);
        if old != interest {
            let new = interest.map(|new| (new, held.now.time));
            if let Some((old, since)) = std::mem::replace(&mut held.interest, new) {
                self.interested[old as usize].remove(&(held.path.clone(), since, id));
            }
            if let Some((new, since)) = new {
                self.interested[new as usize].insert((held.path.clone(), since, id));
            }
        }
    }

    fn interested(&self, interest: Interest) -> impl Iterator<Item = Id> {
        self.interested[interest as usize].iter().map(|(.., id)| *id)
    }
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
        self.agenda.interested(Interest::Frames).next().is_some()
    }

    /// Fires those that are due, in name order, and says whether there were any.
    pub fn fire(&mut self, round: &mut Round) -> bool {
        self.line_up_due(round.out.now);
        let any = !self.turns.is_empty();
        self.take_turns(round, false, |running, turn| running.fire(turn));
        any
    }

    pub fn hear(&mut self, input: &Input, round: &mut Round) {
        self.turns.extend(self.agenda.interested(Interest::Input));
        self.take_turns(round, false, |running, turn| running.hear(input, turn));
    }

    pub fn frame(&mut self, frame: Frame, round: &mut Round) {
        self.turns.extend(self.agenda.interested(Interest::Frames));
        self.take_turns(round, true, |running, turn| {
            running.see(frame, turn);
            if running.due(turn.now).is_some_and(|due| due <= frame.time) {
                running.fire(turn);
            }
        });
    }

    /// Tells a task that its job is done. After a change of code it may have arrived at another
    /// time, or there may be none.
    pub fn finish(
        &mut self,
        path: &Path,
        arrived: Time,
        result: Option<&Result<String, TaskError>>,
        now: Time,
    ) {
        // The null id sorts after every other.
        let bound = |time| (path.clone(), time, Id::default());
        let waiting = &self.agenda.interested[Interest::Work as usize];
        let (earlier, later) =
            (waiting.range(..bound(arrived)).next_back(), waiting.range(bound(arrived)..).next());
        if let Some(&(.., id)) = earlier.into_iter().chain(later).find(|(at, ..)| at == path)
            && let Some((_, held)) = self.named.get_mut(id)
        {
            held.now.time = now;
            held.running.finish(result);
            self.agenda.settle(id, held);
        }
    }

    /// What has changed since this was last asked.
    pub fn take_new_monitors(&mut self) -> NewMonitors {
        std::mem::take(&mut self.agenda.new_monitors)
    }

    /// The sources that wait on the audio side, in order of path.
    pub fn monitors(&self) -> impl Iterator<Item = (&Path, &SourceKind)> {
        let all = self.agenda.interested(Interest::Sound).filter_map(|id| self.named.get(id));
        all.map(|(node, held)| (&held.path, &node.kind))
    }

    /// Those to which a notice is news.
    pub fn wanting(&self, notice: &Notice) -> impl Iterator<Item = Id> {
        let wants = |(_, held): (_, &Held)| held.running.wants(notice, &held.path);
        self.agenda
            .interested(Interest::Sound)
            .filter(move |id| self.named.get(*id).is_some_and(wants))
    }

    pub fn notice(&mut self, notice: &Notice, now: Time) {
        for id in self.wanting(notice).collect::<Vec<_>>() {
            let (_, held) = self.named.get_mut(id).expect("the agenda lists only what is named");
            held.now.time = now;
            held.running.notice(notice, &held.path);
            self.agenda.settle(id, held);
        }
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
        let Agenda { due, interested, .. } = &self.agenda;
        self.named.is_empty() && due.is_empty() && interested.iter().all(BTreeSet::is_empty)
    }

    fn line_up_due(&mut self, now: Time) {
        let due = self.agenda.due.iter().take_while(|(due, _)| *due <= now);
        self.turns.extend(due.map(|(_, id)| id));
        self.turns.sort_unstable_by_key(|id| self.named.get(*id).map(|(_, held)| &held.path));
    }

    fn take_turns(
        &mut self,
        round: &mut Round,
        frame: bool,
        act: impl Fn(&mut dyn Running, &mut Turn),
    ) {
        let time = round.out.now;
        for id in self.turns.drain(..) {
            let (node, held) = self.named.get_mut(id).expect("the agenda lists only what is named");
            held.now.time = time;
            held.now.frames +=
                u64::from(frame && held.interest.is_some_and(|(_, since)| since < time));
            let Held { running, route, path, now, .. } = held;
            act(&mut **running, &mut Turn { round, handler: &node.handler, route, path, now });
            self.agenda.settle(id, held);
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
        self.out.change(kind, &held.path, Detail::Source(node.kind.word()));
    }

    fn stop(&mut self, id: Id, held: &mut Held, last: &SourceNode) {
        if held.running.is_busy() {
            self.trace(Happened::Cancelled, held, last);
        }
        held.now.time = self.out.now;
        let farewell =
            held.running.stop(&last.handler, &held.now).and_then(|own| held.route.carry(own));
        self.out.farewells.extend(farewell.map(|message| (held.path.clone(), message)));
        self.agenda.book(id, held, None);
        self.agenda.enrol(id, held, None);
        self.agenda.new_monitors.note(&last.kind);
    }
}

impl Family<SourceNode> for Visit<'_> {
    type Held = Held;

    fn arrive(&mut self, id: Id, _: usize, node: &SourceNode) -> Held {
        let (path, route) = (self.scope.path.join(&node.name), self.scope.route.clone());
        let now = Moment { time: self.out.now, clock: self.scope.clock, frames: 0 };
        let running = start(&node.kind, &now, &mut Origin { path: &path, out: self.out });
        let mut held = Held { running, path, route, now, due: None, booked: None, interest: None };
        self.agenda.settle(id, &mut held);
        self.agenda.new_monitors.note(&node.kind);
        if !matches!(
            node.kind,
            SourceKind::Listener(_) | SourceKind::OnEnd(_) | SourceKind::OnMeter(_)
        ) {
            self.trace(Happened::Started, &held, node);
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
        let (changed, retimed) = (last.kind != node.kind, held.now.clock != self.scope.clock);
        if changed || retimed {
            (held.now.time, held.now.clock) = (self.out.now, self.scope.clock);
            let origin = &mut Origin { path: &held.path, out: self.out };
            if changed && !held.running.change(&node.kind, &held.now, origin) {
                self.stop(id, held, last);
                *held = self.arrive(id, index, node);
            }
            self.agenda.settle(id, held);
        }
        held.route.clone_from(&self.scope.route);
    }

    fn go(&mut self, id: Id, mut held: Held, last: SourceNode) {
        self.stop(id, &mut held, &last);
    }
}
