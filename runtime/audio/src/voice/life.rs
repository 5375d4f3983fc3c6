//! What happens to a voice: its commands, its times out of the mix, and its end.

use sonorama_core::BusId;
use sonorama_dsl::Time;

use super::routing::Routing;
use super::{Heads, Playing, Source};
use crate::block::BLOCK;
use crate::fade::{Fade, JOIN};
use crate::glide::Gliding;
use crate::lanes::Bank;
use crate::signals::Retuning;
use crate::space::World;

/// A new source for a voice. The mixer leaves an old one in its place.
pub struct Recasting {
    source: Source,
    /// Whether it goes on from where the old one is.
    continues: bool,
    wide: Box<[Gliding]>,
}

impl Recasting {
    pub fn new(source: Source, continues: bool) -> Recasting {
        Recasting { wide: Routing::widening(source.planes()), source, continues }
    }
}

/// What has become of a voice.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Plays,
    /// It has faded out of the mix, and can come back.
    Waits,
    Over,
}

impl Playing {
    /// Starts `now` a voice that was stamped `due`. It is not yet in the mix.
    pub fn begin(&mut self, due: Time, now: Time, world: &World) {
        let late = now.samples() - due.samples();
        if late > 0 && !self.struck && matches!(self.source, Source::Recording(_)) {
            self.source.skip(late, self.emitter.pitch);
            self.fade_in = self.fade_in.max(JOIN);
        }
        let now = now.samples();
        (self.fade, self.began, self.skipped) = (Fade::rise(now, self.fade_in), now, now);
        self.emitter.arrive(&world.listener);
    }

    fn has_begun(&self) -> bool {
        self.steered > 0
    }

    /// Whether none of it has gone by, heard or not.
    fn is_fresh(&self, now: u64) -> bool {
        self.gate.own(now) == self.began
    }

    /// Takes what it needs from `retuning`, and leaves there what is to be freed.
    pub fn retune(&mut self, retuning: &mut Retuning) {
        self.is_plain = false;
        self.layers.retune(retuning);
    }

    /// Crossfades to a new source, as soon as it can.
    pub fn recast(
        &mut self,
        now: u64,
        recasting: &mut Recasting,
        is_mixed: bool,
        banks: &mut Vec<Bank>,
    ) {
        let Recasting { source, continues, wide } = recasting;
        self.routing.widen(wide);
        self.gate.advance(now);
        let (own, pitch) = (self.gate.own(now), self.speed(self.emitter.pitch));
        self.understudies.cue(own, pitch, &self.source, source, *continues);
        (self.is_aimed, self.is_plain) = (false, false);
        self.change_source(now, is_mixed, banks);
    }

    /// Takes its next source, if it has one and may.
    pub(super) fn change_source(&mut self, now: u64, is_mixed: bool, banks: &mut Vec<Bank>) {
        let (own, pitch) = (self.gate.own(now), self.speed(self.emitter.pitch));
        let is_heard = is_mixed && self.has_begun() && !self.gate.is_still();
        if self.understudies.advance(own, pitch, &mut self.source, is_heard, banks) {
            self.has_ended &= self.source.is_over();
            if is_mixed {
                self.source.seat(banks);
                self.source.steer(banks, pitch);
            }
        }
    }

    pub fn route(&mut self, now: u64, bus: BusId, is_mixed: bool) {
        self.is_plain = false;
        self.outlet.route(now, bus, is_mixed && self.has_begun());
    }

    pub fn release(&mut self) {
        (self.is_plain, self.stopped) = (false, true);
        self.layers.release();
    }

    /// Fades out from this very sample. If it is paused, it is not heard again. Says whether it is
    /// over at once.
    pub fn stop(&mut self, now: u64, samples: u64) -> bool {
        (self.is_plain, self.stopped) = (false, true);
        self.gate.advance(now);
        if self.gate.is_paused() {
            self.gate.shut();
            return false;
        }
        self.fade = self.fade.fall(self.gate.own(now), samples);
        samples == 0
    }

    pub fn pause(&mut self, now: u64, paused: bool) {
        self.is_plain = false;
        self.gate.set(now, paused, !self.is_fresh(now));
    }

    /// How loud it would be, by all but its bus.
    pub fn loudness(&mut self, now: u64, world: &World) -> f32 {
        self.is_aimed &= !self.emitter.update(now, world);
        let own = self.gate.own(now);
        let fade = if self.fade.is_falling() { self.fade.level(own) } else { 1.0 };
        let is_silent = self.gate.is_paused() || self.source.is_over();
        // A strike mostly dies away, so a new one comes before an old.
        let left = if is_silent {
            0.0
        } else if self.struck {
            self.source.left()
        } else {
            1.0
        };
        // One that is silent for now may not stay so, and keeps its priority.
        let peak = self.source.peak(&self.layers).max(1e-4);
        peak * self.emitter.arrival.gain() * fade * left * self.layers.volume()
    }

    pub fn priority(&self) -> i16 {
        self.emitter.tone.priority
    }

    /// Whether it is in the mix, and not on its way out.
    fn is_present(&self) -> bool {
        !self.presence.is_falling()
    }

    /// Whether it is a sustained voice that is being heard, and is to stay so.
    pub fn is_settled(&self) -> bool {
        !self.struck && self.has_begun() && self.is_present()
    }

    /// Lets it into the mix, unless there are no lanes for it. One that is only now due to begin keeps
    /// its attack.
    pub fn admit(&mut self, now: u64, is_mixed: bool, banks: &mut Vec<Bank>) -> bool {
        if !is_mixed {
            if !self.source.seat(banks) {
                return false;
            }
            self.catch_up(now);
            self.presence = if self.is_fresh(now) { Fade::FULL } else { Fade::rise(now, JOIN) };
            self.routing.restart();
            self.fate = Fate::Plays;
            self.is_aimed = false;
            self.is_plain = false;
        } else if !self.is_present() {
            self.presence = self.presence.recover(now, JOIN);
        }
        true
    }

    /// Begins to take it out of the mix. Says whether it is out at once.
    pub fn withdraw(&mut self, now: u64) -> bool {
        if self.is_present() {
            self.presence = self.presence.fall(now, if self.has_begun() { JOIN } else { 0 });
            self.is_plain = false;
        }
        !self.has_begun()
    }

    /// Gives up what only a voice in the mix has.
    pub fn leave(&mut self, now: u64, banks: &mut Vec<Bank>, heads: &mut Heads) {
        self.gate.advance(now);
        self.source.leave(banks);
        self.change_source(now, false, banks);
        self.routing.release(heads);
        self.outlet.settle();
        self.skipped = self.gate.own(now);
    }

    /// Moves a voice that is out of the mix on to where it would be.
    pub fn catch_up(&mut self, now: u64) {
        self.gate.advance(now);
        let own = self.gate.own(now);
        let samples = own - std::mem::replace(&mut self.skipped, own);
        if samples > 0 {
            let multiple = self.layers.skip(samples, self.speed(self.emitter.pitch));
            self.source.skip(samples, self.speed(self.emitter.pitch * multiple));
            self.end_with_signals(own);
        }
    }

    /// The same, now and then, with word to its meter.
    pub fn tend(&mut self, now: u64) -> Fate {
        self.catch_up(now);
        if self.tap.is_some() {
            self.report(&[[0.0; BLOCK]], 0..BLOCK, now);
        }
        if self.is_spent(now) { Fate::Over } else { Fate::Waits }
    }

    fn is_spent(&mut self, now: u64) -> bool {
        self.gate.advance(now);
        let has_run_out = self.struck && self.source.is_over();
        has_run_out || self.gate.is_shut(now) || self.fade.is_over(self.gate.own(now))
    }

    /// Call it at the end of each block in which it was mixed.
    #[inline(always)]
    pub fn look_ahead(&mut self, now: u64, heads: &mut Heads) -> Fate {
        let fate = match self.is_plain && !self.source.is_over() {
            true => Fate::Plays,
            false if self.is_spent(now) => Fate::Over,
            false if self.presence.is_over(now) => Fate::Waits,
            false => Fate::Plays,
        };
        self.fate = if self.routing.rings(fate != Fate::Plays, heads) { Fate::Plays } else { fate };
        self.fate
    }

    /// Whether it has newly come to an end of its own.
    #[inline(always)]
    pub fn has_news(&self) -> bool {
        let is_over = self.source.is_over() || (!self.is_plain && self.layers.has_ended());
        is_over && !self.has_ended && !self.stopped
    }

    pub fn news_is_told(&mut self) {
        self.has_ended = true;
    }

    /// How much it would gain from a pair of filters of its own.
    pub fn need_of_head(&self) -> f32 {
        self.routing.need(&self.emitter)
    }

    pub fn claim_head(&mut self, wanted: bool, heads: &mut Heads) {
        if self.routing.claim(wanted, heads) {
            self.is_aimed = false;
        }
    }
}
