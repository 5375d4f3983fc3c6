//! Nodes that are `lasting` or `quantise`d. Each lives as a guest, apart from its name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sonorama_core::{Family, Guest, Id, Keyed, Problems, Scope, Scopes, Table};
use sonorama_dsl::tree::{Clock, Fittings, Life, Lists, Moment, Node, SourceNode};
use sonorama_dsl::{Shape, Sound, Time};

/// Seconds for which a group still carries a guest that has ended, if no fade says.
const FADE: f64 = 0.1;
/// The same, for a strike that rings out.
const RING: f64 = 2.5;

#[derive(Default)]
pub(crate) struct Lifetimes {
    /// Each name keeps the number of its stay, which may be over.
    shapes: Table<Shape, u64>,
    sounds: Table<Sound, u64>,
    sources: Table<SourceNode, u64>,
    groups: Table<Node, u64>,
    stays: Stays,
}

#[derive(Default)]
struct Stays {
    by_number: BTreeMap<u64, Stay>,
    issued: u64,
    /// When each next begins, ends or is let go.
    agenda: BTreeSet<(Time, u64)>,
}

/// What a stay needs in this walk.
pub(crate) enum Turn {
    /// It has not begun, or is only for the renderer.
    Nothing,
    Lives(Box<Guest>),
    Leaves,
}

struct Stay {
    guest: Guest,
    terms: Terms,
    /// Its group, until that goes.
    home: Option<Id>,
    named: bool,
    /// Whether the renderer, and the engine, have anything to find in it.
    drawn: bool,
    hosted: bool,
    arrived: Moment,
    /// Its entry in the agenda.
    due: Option<Time>,
    /// It stands still with its group's, and also while it is itself paused.
    clock: Clock,
    /// By that clock.
    began: Option<Time>,
    ended: Option<Time>,
}

#[derive(Clone, Copy)]
struct Terms {
    life: Life,
    fade: Option<f64>,
    /// It fires once, and needs no name to do that.
    rings: bool,
    paused: bool,
}

/// A family whose nodes can have a life of their own.
trait Timed: Keyed {
    fn terms(&self) -> Terms;

    /// Lists that hold it and nothing else.
    fn alone(&self) -> Lists;
}

impl Timed for Shape {
    fn terms(&self) -> Terms {
        let life = Life { lasting: self.extras().lasting.map(f64::from), quantise: None };
        Terms { life, fade: self.own_fade().map(f64::from), rings: false, paused: false }
    }

    fn alone(&self) -> Lists {
        let mut lists = Lists::default();
        lists.add_shape(self.clone());
        lists
    }
}

impl Timed for Sound {
    fn terms(&self) -> Terms {
        let rings = self.is_struck() && !self.cut && self.life.lasting.is_none();
        Terms { life: self.life, fade: self.fade, rings, paused: self.paused }
    }

    fn alone(&self) -> Lists {
        let sound = Sound { cut: self.cut || self.life.lasting.is_some(), ..self.clone() };
        Lists { sounds: vec![sound], ..Lists::default() }
    }
}

impl Timed for SourceNode {
    fn terms(&self) -> Terms {
        Terms { life: self.life, fade: Some(0.0), rings: false, paused: false }
    }

    fn alone(&self) -> Lists {
        Lists { sources: vec![self.clone()], ..Lists::default() }
    }
}

impl Timed for Node {
    fn terms(&self) -> Terms {
        // What is in it stays where it was when it goes, as for any group.
        Terms { life: self.head.life, fade: Some(0.0), rings: false, paused: self.head.paused }
    }

    fn alone(&self) -> Lists {
        Lists { groups: vec![self.clone()], ..Lists::default() }
    }
}

impl Lifetimes {
    pub fn visit(&mut self, scope: &Scope, timed: Option<&Lists>, now: Time, log: &mut Problems) {
        let none = Lists::default();
        let (lists, visit) =
            (timed.unwrap_or(&none), &mut Visit { scope, now, stays: &mut self.stays });
        self.shapes.reconcile(scope, &lists.shapes, visit, log);
        self.sounds.reconcile(scope, &lists.sounds, visit, log);
        self.sources.reconcile(scope, &lists.sources, visit, log);
        self.groups.reconcile(scope, &lists.groups, visit, log);
    }

    /// The first stay whose number is not below `from`.
    pub fn first_from(&self, from: u64) -> Option<u64> {
        self.stays.by_number.range(from..).next().map(|(number, _)| *number)
    }

    /// The stays that begin or end by `now`, unless one is a group, which can have guests of its own.
    pub fn lone_due(&self, now: Time) -> Option<Vec<u64>> {
        let due = self.stays.agenda.iter().take_while(|(due, _)| *due <= now);
        due.map(|(_, number)| {
            self.stays.by_number[number].guest.lists.groups.is_empty().then_some(*number)
        })
        .collect()
    }

    /// Brings a stay up to date.
    pub fn advance(&mut self, number: u64, scopes: &Scopes, now: Time) -> Turn {
        let Stays { by_number, agenda, .. } = &mut self.stays;
        let stay = by_number.get_mut(&number).expect("the number is that of a stay");
        let remains = stay.advance(scopes, now);
        let due = stay.due(now).filter(|_| remains);
        if stay.due != due {
            std::mem::replace(&mut stay.due, due).map(|old| agenda.remove(&(old, number)));
            agenda.extend(due.map(|due| (due, number)));
        }
        if !remains {
            by_number.remove(&number);
            Turn::Leaves
        } else if stay.began.is_some() && stay.hosted {
            Turn::Lives(stay.guest.clone().into())
        } else {
            Turn::Nothing
        }
    }

    /// The guests that the renderer has to know of, in order of number.
    pub fn drawn(&self) -> impl Iterator<Item = &Guest> {
        let stays = self.stays.by_number.values();
        stays.filter(|stay| stay.drawn && stay.began.is_some()).map(|stay| &stay.guest)
    }

    /// The guests that have begun, in order of number.
    pub fn living(&self) -> impl Iterator<Item = &Guest> {
        self.stays.by_number.values().filter(|stay| stay.began.is_some()).map(|stay| &stay.guest)
    }

    /// When one next begins or ends.
    pub fn next_due(&self) -> Option<Time> {
        self.stays.agenda.first().map(|(due, _)| *due)
    }

    pub fn has_stays(&self) -> bool {
        !self.stays.by_number.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        let Lifetimes { shapes, sounds, sources, groups, .. } = self;
        shapes.is_empty()
            && sounds.is_empty()
            && sources.is_empty()
            && groups.is_empty()
            && !self.has_stays()
    }
}

impl Stay {
    fn find_audience(&mut self) {
        let Lists { shapes, groups, fittings, .. } = &*self.guest.lists;
        let fitted = |any: fn(&Fittings) -> bool| fittings.as_deref().is_some_and(any);
        let is_shape =
            !shapes.is_empty() || fitted(|it| !(it.flats.is_empty() && it.lights.is_empty()));
        self.drawn |= is_shape || !groups.is_empty();
        self.hosted |= !is_shape || fitted(|it| !it.solids.is_empty());
    }

    fn due(&self, time: Time) -> Option<Time> {
        match (self.began, self.ended, self.terms.life) {
            (None, _, Life { quantise: Some(grid), .. }) => {
                let now = Moment { time, clock: self.guest.home.clock, frames: 0 };
                now.due(self.arrived.next_multiple(grid, true))
            }
            (None, ..) => Some(time),
            (Some(began), None, Life { lasting, .. }) => self.clock.when(began + lasting?),
            (Some(_), Some(ended), _) => self.clock.when(ended + self.carried()),
        }
    }

    /// The seconds for which its group still carries it after its end.
    fn carried(&self) -> f64 {
        if self.terms.rings {
            RING
        } else {
            self.terms.fade.or(self.guest.home.fade).unwrap_or(FADE)
        }
    }

    /// Returns false when there is nothing left of it.
    fn advance(&mut self, scopes: &Scopes, now: Time) -> bool {
        match self.home.and_then(|home| scopes.get(home)) {
            Some(home) => self.guest.home.clone_from(home),
            // Nothing could end the pause.
            None if self.guest.home.clock.is_paused() => return false,
            None => self.home = None,
        }
        let Terms { life, rings, paused, .. } = self.terms;
        if paused && !self.named {
            return false;
        }
        self.clock.set(now, paused || self.guest.home.clock.is_paused(), self.clock.tempo());
        let (local, wanted) = (self.clock.local(now), self.named || life.lasting.is_some());
        let is_due = |stay: &Stay| stay.due(now).is_some_and(|due| due <= now);
        if self.began.is_none() {
            self.began = is_due(self).then_some(local);
            if !wanted {
                return rings;
            }
        }
        if self.began.is_some() && self.ended.is_none() && (!wanted || is_due(self)) {
            (self.ended, self.guest.lists) = (Some(local), Arc::default());
        }
        self.ended.is_none_or(|ended| local < ended + self.carried())
    }
}

/// The reconciling of one group's timed nodes.
struct Visit<'a> {
    scope: &'a Scope,
    now: Time,
    stays: &'a mut Stays,
}

impl<N: Timed> Family<N> for Visit<'_> {
    type Held = u64;

    fn arrive(&mut self, _: Id, _: usize, node: &N) -> u64 {
        let (number, lists) = (self.stays.issued, Arc::new(node.alone()));
        self.stays.issued += 1;
        let mut stay = Stay {
            drawn: false,
            hosted: false,
            guest: Guest { number, home: self.scope.clone(), lists },
            terms: node.terms(),
            home: Some(self.scope.id),
            named: true,
            arrived: Moment { time: self.now, clock: self.scope.clock, frames: 0 },
            due: None,
            clock: self.scope.clock,
            began: None,
            ended: None,
        };
        stay.find_audience();
        self.stays.by_number.insert(number, stay);
        number
    }

    fn stay(&mut self, _: Id, _: usize, number: &mut u64, _: &N, node: &N) {
        if let Some(stay) = self.stays.by_number.get_mut(number).filter(|stay| stay.ended.is_none())
        {
            (stay.guest.lists, stay.terms) = (Arc::new(node.alone()), node.terms());
            stay.find_audience();
        }
    }

    fn go(&mut self, _: Id, number: u64, _: N) {
        self.stays.by_number.entry(number).and_modify(|stay| stay.named = false);
    }
}
