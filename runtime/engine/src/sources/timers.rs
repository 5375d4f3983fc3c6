//! `metro`, `pattern`, `after`, `bracket` and `on_ramp`.

use sonorama_dsl::kinds::{After, Bracket, Metro, OnRamp};
use sonorama_dsl::tree::{Course, Deadline, Mark, Moment, SourceKind, Unit};
use sonorama_dsl::{Frame, Interval, Time};

use super::{Interest, Origin, Running, Turn};
use crate::trace::Detail;

/// Sends the tick for a deadline that has come, and gives its exact position.
pub(super) fn tick(slot: usize, index: u64, deadline: Deadline, turn: &mut Turn) -> Mark {
    let mark = turn.now.reach(deadline);
    turn.send(slot, turn.now.tick(index, mark), Some(Detail::Tick(index)));
    mark
}

/// What it takes to reach a deadline.
pub(super) fn interest_of(deadline: Option<Deadline>) -> Option<Interest> {
    deadline.filter(Deadline::counts_frames).map(|_| Interest::Frames)
}

/// The parts of [`Running`] that follow from `fn deadline(&self) -> Option<Deadline>`.
macro_rules! by_deadline {
    () => {
        fn due(&self, now: &Moment) -> Option<Time> {
            now.due(self.deadline()?)
        }

        fn interest(&self) -> Option<Interest> {
            interest_of(self.deadline())
        }
    };
}

pub(super) use by_deadline;

/// Each tick is computed from the origin and rounded once, so no error builds up.
pub(super) struct Metronome {
    metro: Metro,
    /// Where it arrived, or its period last changed.
    origin: Mark,
    /// Periods from the origin to the tick numbered `first`, without swing.
    lead: f64,
    first: u64,
    next: u64,
}

impl Metronome {
    pub fn start(metro: &Metro, now: &Moment) -> Metronome {
        Metronome { metro: *metro, origin: now.mark(), lead: 0.0, first: 0, next: 0 }
    }

    /// Periods from the origin to the next tick, without swing.
    fn cycles(&self) -> f64 {
        self.lead + (self.next - self.first) as f64
    }

    fn deadline(&self) -> Option<Deadline> {
        let swing = self.metro.swing * (self.next % 2) as f64;
        Some(self.origin.after(self.metro.period * (self.cycles() + swing)))
    }
}

impl Running for Metronome {
    by_deadline!();

    fn is_busy(&self) -> bool {
        self.deadline().is_some()
    }

    fn change(&mut self, kind: &SourceKind, now: &Moment, _: &mut Origin) -> bool {
        let SourceKind::Metro(metro) = *kind else { return false };
        if metro.period != self.metro.period {
            let mark = now.mark();
            self.lead = (self.cycles() - mark.since(&self.origin, self.metro.period)).max(-1.0);
            (self.origin, self.first) = (mark, self.next);
        }
        self.metro = metro;
        true
    }

    fn fire(&mut self, turn: &mut Turn) {
        let Some(deadline) = self.deadline() else { return };
        let mark = tick(0, self.next, deadline, turn);
        if self.next == 0 {
            // If its first tick was put off, no backlog follows.
            (self.origin, self.lead) = (mark, 0.0);
        }
        self.next += 1;
    }
}

pub(super) struct Delay {
    arrived: Mark,
    /// `None` once it has fired.
    delay: Option<Interval>,
}

impl Delay {
    pub fn start(After(delay): &After, now: &Moment) -> Delay {
        Delay { arrived: now.mark(), delay: Some(*delay) }
    }

    fn deadline(&self) -> Option<Deadline> {
        self.delay.map(|delay| self.arrived.after(delay))
    }
}

impl Running for Delay {
    by_deadline!();

    fn is_busy(&self) -> bool {
        self.deadline().is_some()
    }

    fn change(&mut self, kind: &SourceKind, _: &Moment, _: &mut Origin) -> bool {
        let SourceKind::After(After(delay)) = *kind else { return false };
        self.delay = self.delay.and(Some(delay));
        true
    }

    fn fire(&mut self, turn: &mut Turn) {
        self.deadline().map(|deadline| tick(0, 0, deadline, turn));
        self.delay = None;
    }
}

pub(super) struct Brackets {
    bracket: Bracket,
    arrived: Mark,
    /// The slot of its next message: 0 to start, 1 to end, and then none.
    slot: usize,
}

impl Brackets {
    pub fn start(bracket: &Bracket, now: &Moment) -> Brackets {
        Brackets { bracket: *bracket, arrived: now.mark(), slot: 0 }
    }

    fn deadline(&self) -> Option<Deadline> {
        [0.0.into(), self.bracket.duration].get(self.slot).map(|wait| self.arrived.after(*wait))
    }
}

impl Running for Brackets {
    by_deadline!();

    fn is_busy(&self) -> bool {
        self.deadline().is_some()
    }

    fn change(&mut self, kind: &SourceKind, _: &Moment, _: &mut Origin) -> bool {
        let SourceKind::Bracket(bracket) = *kind else { return false };
        let same = bracket.trigger == self.bracket.trigger;
        self.bracket.duration = bracket.duration;
        same
    }

    fn fire(&mut self, turn: &mut Turn) {
        self.deadline().map(|deadline| tick(self.slot, self.bracket.trigger, deadline, turn));
        self.slot += 1;
    }
}

pub(super) struct Slope {
    course: Course,
    /// Where it arrived or its length last changed, and the ways that it had gone by then.
    origin: Mark,
    ways: f64,
    /// When it last sent a value.
    sent: Option<Time>,
    over: bool,
}

impl Slope {
    pub fn start(OnRamp(course): &OnRamp, now: &Moment) -> Slope {
        Slope { course: *course, origin: now.mark(), ways: 0.0, sent: None, over: false }
    }

    fn length(&self) -> Interval {
        Interval { unit: Unit::Seconds, amount: self.course.seconds }
    }

    fn ways(&self, now: &Moment) -> f64 {
        self.ways + now.mark().since(&self.origin, self.length())
    }

    fn end(&self) -> Option<Deadline> {
        (self.course.ends() && !self.over)
            .then(|| self.origin.after(self.length() * (1.0 - self.ways)))
    }
}

impl Running for Slope {
    fn change(&mut self, kind: &SourceKind, now: &Moment, _: &mut Origin) -> bool {
        let SourceKind::OnRamp(OnRamp(course)) = *kind else { return false };
        let ways = if self.over { 1.0 } else { self.ways(now) };
        self.over &= course.ends();
        (self.course, self.origin, self.ways) =
            (course, now.mark(), if ways.is_finite() { ways } else { 1.0 });
        true
    }

    fn due(&self, now: &Moment) -> Option<Time> {
        if self.sent.is_none() { Some(now.time) } else { now.due(self.end()?) }
    }

    fn fire(&mut self, turn: &mut Turn) {
        self.over = self.end().is_some_and(|end| turn.now.has_reached(end));
        let ways = if self.over { 1.0 } else { self.ways(turn.now) };
        turn.send(0, self.course.share(ways), self.over.then_some(Detail::Word("end")));
        self.sent = Some(turn.now.time);
    }

    fn interest(&self) -> Option<Interest> {
        (!self.over).then_some(Interest::Frames)
    }

    fn see(&mut self, frame: Frame, turn: &mut Turn) {
        if self.sent != Some(frame.time) {
            self.fire(turn);
        }
    }

    fn is_busy(&self) -> bool {
        !self.over
    }
}
