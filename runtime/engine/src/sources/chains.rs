//! `chain` and `sequence`.

use sonorama_dsl::kinds::Chain;
use sonorama_dsl::tree::{Deadline, Handler, Mark, Message, Moment, SourceKind, Step};
use sonorama_dsl::{End, Time};

use super::timers::{by_deadline, interest_of, tick};
use super::{Interest, Origin, Running, Turn};
use crate::trace::Detail;

pub(super) struct Steps {
    chain: Chain,
    /// Where the last step was taken.
    mark: Mark,
    /// How many times the whole, and the next step, have been taken.
    passes: u64,
    step: usize,
    taken: u64,
    sent: u64,
    ended: bool,
}

impl Steps {
    pub fn start(chain: &Chain, now: &Moment) -> Steps {
        let (chain, mark) = (chain.clone(), now.mark());
        Steps { chain, mark, passes: 0, step: 0, taken: 0, sent: 0, ended: false }
    }

    fn next(&self) -> Option<&Step> {
        self.chain.steps.get(self.step).filter(|_| self.passes < self.chain.times)
    }

    /// Its end comes with no delay, in a round of its own.
    fn deadline(&self) -> Option<Deadline> {
        (!self.ended).then(|| self.mark.after(self.next().map_or(0.0.into(), |step| step.delay)))
    }

    /// Moves past what has been taken often enough, or is no longer there.
    fn move_on(&mut self) {
        if self.chain.steps.get(self.step).is_some_and(|step| self.taken > step.repeats.into()) {
            (self.step, self.taken) = (self.step + 1, 0);
        }
        if self.step > 0 && self.step >= self.chain.steps.len() {
            (self.passes, self.step, self.taken) = (self.passes + 1, 0, 0);
        }
    }
}

impl Running for Steps {
    by_deadline!();

    fn is_busy(&self) -> bool {
        !self.ended && self.next().is_some()
    }

    fn change(&mut self, kind: &SourceKind, _: &Moment, _: &mut Origin) -> bool {
        let SourceKind::Chain(chain) = kind else { return false };
        self.chain.clone_from(chain);
        self.move_on();
        true
    }

    fn fire(&mut self, turn: &mut Turn) {
        let (Some(deadline), Some(&Step { slot, .. })) = (self.deadline(), self.next()) else {
            self.ended = true;
            let end = End { time: turn.now.time, cancelled: false };
            return turn.send(0, end, Some(Detail::Word("end")));
        };
        self.mark = match slot {
            Some(slot) => tick(slot, self.sent, deadline, turn),
            None => turn.now.reach(deadline),
        };
        self.sent += u64::from(slot.is_some());
        self.taken += 1;
        self.move_on();
    }

    /// One that is taken away because of its last step has still finished.
    fn stop(&mut self, handler: &Handler, now: &Moment) -> Vec<Message> {
        let end = End { time: now.time, cancelled: self.next().is_some() };
        Vec::from_iter(if self.ended { None } else { handler.call(0, end) })
    }
}
