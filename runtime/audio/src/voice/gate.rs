//! Pausing a voice without a click, and without losing its place.
//!
//! A voice plays on for a moment while it is turned down, and so it also stands for that moment
//! after it is resumed. It is then exactly where its group's timers are.

use crate::block::Block;
use crate::fade::Fade;

/// Samples in which a voice is turned down or up: 10 ms.
const TURN: u64 = 480;

pub struct Gate {
    fade: Fade,
    /// From a pause until the voice is turned up again.
    rest: Option<Rest>,
    /// Samples for which it stood still in earlier rests.
    stood: u64,
    still: bool,
}

#[derive(Clone, Copy)]
struct Rest {
    /// When it comes to stand still.
    from: u64,
    /// For how long it must, by the pauses that are over.
    owed: u64,
    /// When the pause that is not over began.
    paused: Option<u64>,
    /// Samples in which it is to be turned up.
    turn: u64,
    /// It is never to be.
    shut: bool,
}

impl Rest {
    fn until(&self) -> u64 {
        if self.paused.is_some() || self.shut { u64::MAX } else { self.from + self.owed }
    }
}

impl Gate {
    pub const OPEN: Gate = Gate { fade: Fade::FULL, rest: None, stood: 0, still: false };

    /// A voice that has not yet `begun` needs no turning, and keeps its attack.
    pub fn set(&mut self, now: u64, paused: bool, begun: bool) {
        self.advance(now);
        match &mut self.rest {
            Some(rest) if paused => rest.paused = rest.paused.or(Some(now)),
            Some(rest) => rest.owed += rest.paused.take().map_or(0, |since| now - since),
            None if paused => {
                let turn = if begun { TURN } else { 0 };
                self.fade = self.fade.fall(now, TURN);
                self.rest =
                    Some(Rest { from: now + turn, owed: 0, paused: Some(now), turn, shut: false });
            }
            None => {}
        }
    }

    /// Ends a paused voice, as soon as it has been turned down.
    pub fn shut(&mut self) {
        self.rest.iter_mut().for_each(|rest| rest.shut = true);
    }

    /// Call it at each turn, if the voice is being heard.
    #[inline]
    pub fn advance(&mut self, now: u64) {
        if let Some(rest) = self.rest.take_if(|rest| now >= rest.until()) {
            (self.stood, self.fade) = (self.stood + rest.owed, Fade::rise(rest.until(), rest.turn));
        }
        self.still = self.rest.is_some_and(|rest| now >= rest.from);
    }

    /// The next sample at which it stops or goes on.
    pub fn turns_after(&self, now: u64) -> u64 {
        self.rest.map_or(u64::MAX, |rest| if now < rest.from { rest.from } else { rest.until() })
    }

    /// Multiplies the block that holds `now` by its level.
    pub fn apply(&self, now: u64, block: &mut Block) {
        self.fade.apply(now, now, block);
    }

    /// Whether it changes nothing from now on.
    pub fn is_open(&self, now: u64) -> bool {
        self.rest.is_none() && self.fade.is_full(now)
    }

    /// The voice's own clock, which leaves out the time that it stood still.
    #[inline]
    pub fn own(&self, now: u64) -> u64 {
        self.rest.map_or(now, |rest| now.min(rest.from)) - self.stood
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.still
    }

    pub fn is_paused(&self) -> bool {
        self.rest.is_some_and(|rest| rest.paused.is_some())
    }

    #[inline]
    pub fn is_shut(&self, now: u64) -> bool {
        self.rest.is_some_and(|rest| rest.shut && now >= rest.from)
    }
}
