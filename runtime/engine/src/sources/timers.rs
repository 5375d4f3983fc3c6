//! `metro` and `after`.

use sonorama_dsl::tree::{After, Metro, SourceKind};
use sonorama_dsl::{Tick, Time};

use super::{Running, Turn};
use crate::trace::Detail;

fn tick(index: u64, turn: &mut Turn) {
    turn.send(Tick { index, time: turn.now() }, || Some(Detail::Tick(index)));
}

/// Each tick is computed from the origin and rounded once, so no error builds up.
pub(super) struct Metronome {
    period: f64,
    /// When it arrived, or its period last changed.
    origin: Time,
    /// Periods from the origin to the tick numbered `first`.
    lead: f64,
    first: u64,
    next: u64,
}

impl Metronome {
    pub fn start(metro: &Metro, now: Time) -> Metronome {
        Metronome { period: metro.period, origin: now, lead: 0.0, first: 0, next: 0 }
    }

    /// Periods from the origin to the next tick.
    fn cycles(&self) -> f64 {
        self.lead + (self.next - self.first) as f64
    }
}

impl Running for Metronome {
    fn change(&mut self, kind: &SourceKind, now: Time) -> bool {
        let SourceKind::Metro(Metro { period }) = *kind else { return false };
        let lead = (self.cycles() - now.since(self.origin) / self.period).max(0.0);
        *self = Metronome { period, origin: now, lead, first: self.next, next: self.next };
        true
    }

    fn due(&self) -> Option<Time> {
        Some(self.origin + self.cycles() * self.period)
    }

    fn fire(&mut self, turn: &mut Turn) {
        if self.next == 0 {
            // If its first tick was put off, no backlog follows.
            self.origin = turn.now();
        }
        tick(self.next, turn);
        self.next += 1;
    }
}

pub(super) struct Delay {
    arrived: Time,
    /// `None` once it has fired.
    delay: Option<f64>,
}

impl Delay {
    pub fn start(after: &After, now: Time) -> Delay {
        Delay { arrived: now, delay: Some(after.delay) }
    }
}

impl Running for Delay {
    fn change(&mut self, kind: &SourceKind, _: Time) -> bool {
        let SourceKind::After(After { delay }) = *kind else { return false };
        self.delay = self.delay.and(Some(delay));
        true
    }

    fn due(&self) -> Option<Time> {
        self.delay.map(|delay| self.arrived + delay)
    }

    fn fire(&mut self, turn: &mut Turn) {
        self.delay = None;
        tick(0, turn);
    }
}
