//! What each source is waiting for.

use std::collections::BTreeSet;

use sonorama_core::{Id, Route};
use sonorama_dsl::tree::{Moment, SourceKind};
use sonorama_dsl::{Path, Time};

use super::{Interest, Running};

pub(super) struct Held {
    pub running: Box<dyn Running>,
    pub path: Path,
    pub route: Route,
    /// Its time is that of its last turn or change.
    pub now: Moment,
    /// When it last said that it was due, and its entry in the agenda, which may be later.
    pub due: Option<Time>,
    pub booked: Option<Time>,
    /// With the time at which it took that up.
    pub interest: Option<(Interest, Time)>,
}

/// Who wants what, so that an idle source costs nothing.
#[derive(Default)]
pub(super) struct Agenda {
    pub due: BTreeSet<(Time, Id)>,
    /// In name order, for each [`Interest`], with the time at which each took it up.
    pub interested: [BTreeSet<(Path, Time, Id)>; 4],
    pub new_monitors: NewMonitors,
    /// How many sources are targets.
    pub targets: usize,
}

/// Whether any source that waits on the audio side has come or gone, and any of those that load files.
#[derive(Default)]
pub(crate) struct NewMonitors {
    pub any: bool,
    pub loads: bool,
}

impl NewMonitors {
    pub(super) fn note(&mut self, kind: &SourceKind) {
        let loads = matches!(kind, SourceKind::Preload(_) | SourceKind::OnLoad(_));
        self.any |= loads || matches!(kind, SourceKind::OnEnd(_) | SourceKind::OnMeter(_));
        self.loads |= loads;
    }
}

impl Agenda {
    /// Asks a source what it wants now.
    pub(super) fn settle(&mut self, id: Id, held: &mut Held) {
        let paused = held.now.clock.is_paused();
        let due = if paused { None } else { held.running.due(&held.now) };
        if std::mem::replace(&mut held.due, due) != due {
            self.book(id, held, due);
        }
        let interest = held.running.interest().filter(|it| !(paused && *it == Interest::Frames));
        self.enrol(id, held, interest);
    }

    pub(super) fn book(&mut self, id: Id, held: &mut Held, due: Option<Time>) {
        if let Some(old) = std::mem::replace(&mut held.booked, due) {
            self.due.remove(&(old, id));
        }
        self.due.extend(due.map(|due| (due, id)));
    }

    pub(super) fn enrol(&mut self, id: Id, held: &mut Held, interest: Option<Interest>) {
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

    pub(super) fn interested(&self, interest: Interest) -> impl Iterator<Item = Id> {
        self.interested[interest as usize].iter().map(|(.., id)| *id)
    }
}
