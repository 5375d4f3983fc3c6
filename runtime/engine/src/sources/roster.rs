//! Every source that is in the scene.

use std::collections::BTreeSet;

use sonorama_core::{Family, Id, Notice, Problems, Scope, Table};
use sonorama_dsl::tree::{Moment, Role, SourceKind, SourceNode};
use sonorama_dsl::{Frame, Input, Path, TaskError, Time};

use super::agenda::{Agenda, Held, NewMonitors};
use super::{Interest, Origin, Round, Running, Touch, Turn, start};
use crate::outputs::Outputs;
use crate::trace::{Detail, Happened};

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

    pub fn has_targets(&self) -> bool {
        self.agenda.targets > 0
    }

    pub fn targets(&self) -> impl Iterator<Item = (&Path, Id)> {
        let targets = self.named.iter().filter(|(id, ..)| self.target(*id).is_some());
        targets.map(|(id, _, held)| (&held.path, id))
    }

    /// The role of a source that is a target, and whether it is paused.
    pub fn target(&self, id: Id) -> Option<(Role, bool)> {
        let (SourceNode { kind: SourceKind::Target(it), .. }, held) = self.named.get(id)? else {
            return None;
        };
        Some((it.role, it.paused || held.now.clock.is_paused()))
    }

    /// A source of a group's last list, unless it was left out or mended.
    pub fn find(&self, scope: Id, source: &SourceNode) -> Option<Id> {
        let is_it = |id: &Id| self.named.get(*id).is_some_and(|(kept, _)| kept.kind == source.kind);
        self.named.find(scope, &source.name).filter(is_it)
    }

    pub fn touch(&mut self, target: Id, touch: Touch, round: &mut Round) {
        self.turns.push(target);
        self.take_turns(round, false, |running, turn| running.touch(touch, turn));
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
        let farewells = held.running.stop(&last.handler, &held.now).into_iter();
        let farewells = farewells.filter_map(|own| held.route.carry(own));
        self.out.farewells.extend(farewells.map(|message| (held.path.clone(), message)));
        self.agenda.targets -= usize::from(matches!(last.kind, SourceKind::Target(_)));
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
        match node.kind {
            SourceKind::Target(_) => self.agenda.targets += 1,
            SourceKind::Listener(_) | SourceKind::OnEnd(_) | SourceKind::OnMeter(_) => {}
            _ => self.trace(Happened::Started, &held, node),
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
