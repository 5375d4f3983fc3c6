//! One voice in the mixer: a source of samples, the level that it is played at, and its way out.

mod gate;
mod life;
mod muffler;
mod outlet;
mod routing;
mod source;
mod understudies;

use std::ops::Range;

use fearless_simd::{Level, Simd};
use sonorama_core::Start;

use self::gate::Gate;
pub use self::life::{Fate, Recasting};
use self::outlet::Outlet;
pub use self::routing::Heads;
use self::routing::Routing;
pub use self::source::Source;
use self::understudies::Understudies;
use crate::block::{Block, next_block, offset};
use crate::fade::{Fade, JOIN};
use crate::lanes::Bank;
use crate::meter::Tap;
use crate::recording::PLANES;
use crate::signals::Layers;
use crate::space::{Emitter, World};
use crate::sums::Sums;
use crate::{LOWEST_PITCH, RATE, samples};

/// The most that a pitch and its Doppler shift come to.
const HIGHEST_PITCH: f32 = 32.0;

/// What the voices share while they are mixed.
pub struct Desk<'a> {
    pub now: u64,
    /// From `now`, in its block.
    pub span: Range<usize>,
    pub world: &'a World,
    pub banks: &'a mut Vec<Bank>,
    pub heads: &'a mut Heads,
    pub sound: &'a mut [Block; PLANES],
}

/// A voice. The builder makes it, and all its other methods are safe on the audio thread.
///
/// What is read in every block comes first, so that it takes few lines of the cache.
#[repr(C)]
pub struct Playing {
    /// The end of the block that it has been steered for.
    pub steered: u64,
    /// Nothing changes its level: no fade, crossfade, pause or signal.
    is_plain: bool,
    /// Its gains are bound for what its emitter last worked out.
    is_aimed: bool,
    struck: bool,
    /// It has played to its own end, and has said so.
    has_ended: bool,
    /// As it was at the end of the last block.
    pub fate: Fate,
    pub outlet: Outlet,
    pub tap: Option<Box<Tap>>,
    source: Source,
    routing: Routing,
    pub emitter: Emitter,

    /// Samples.
    fade_in: u64,
    /// It runs on the gate's clock, so a pause holds it.
    fade: Fade,
    gate: Gate,
    /// It falls when the voice is left out of the mix, and rises when it is let in again.
    presence: Fade,
    layers: Layers,
    understudies: Understudies,
    /// Seconds of it that were left out.
    from: f64,
    /// On the gate's clock: its first sample, and how far an unheard voice has been moved on.
    began: u64,
    skipped: u64,
    /// It has been told to fade out.
    stopped: bool,
}

impl Playing {
    pub fn new(start: &Start, source: Source, layers: Layers) -> Playing {
        Playing {
            steered: 0,
            is_plain: false,
            is_aimed: false,
            struck: start.struck,
            has_ended: matches!(source, Source::Silence),
            fate: Fate::Plays,
            outlet: Outlet::new(start.bus),
            tap: None,
            routing: Routing::new(source.planes()),
            source,
            emitter: Emitter::new(start.tone, start.clear),
            fade_in: samples(start.fade_in),
            fade: Fade::FULL,
            gate: Gate::OPEN,
            presence: Fade::FULL,
            layers,
            understudies: Understudies::NONE,
            from: start.from,
            began: 0,
            skipped: 0,
            stopped: false,
        }
    }

    pub fn has_lanes(&self) -> bool {
        self.source.has_lanes() || self.understudies.have_lanes()
    }

    /// Works out its gains and its pitch, once in each block.
    #[inline(always)]
    pub fn steer<S: Simd>(&mut self, simd: S, desk: &mut Desk) {
        if desk.now < self.steered {
            return;
        }
        self.steered = next_block(desk.now);
        if self.emitter.update(desk.now, desk.world) | !std::mem::replace(&mut self.is_aimed, true)
        {
            self.routing.aim(&self.emitter, desk.world);
        }
        self.routing.step(simd);
        if !self.is_plain {
            self.steer_with_care(desk);
        } else if let Source::Lanes(part) = &self.source {
            part.steer(desk.banks, self.speed(self.routing.pitch()));
        }
    }

    #[inline(never)]
    fn steer_with_care(&mut self, desk: &mut Desk) {
        self.gate.advance(desk.now);
        // Asked before they are run, since signals that come to rest in this block still shape it.
        let (now, own, is_idle) = (desk.now, self.gate.own(desk.now), self.layers.is_idle());
        self.change_source(now, true, desk.banks);
        self.outlet.advance(now);
        if !self.gate.is_still() {
            self.end_with_signals(own);
            let (_, multiple) = self.layers.controls(now);
            self.source.steer(desk.banks, self.speed(self.routing.pitch() * multiple));
        }
        let is_alone = self.understudies.are_idle(own) && self.outlet.former.is_none();
        let is_steady =
            self.fade.is_full(own) && self.presence.is_full(now) && self.gate.is_open(now);
        self.is_plain = is_alone && is_steady && is_idle;
    }

    /// Fades out if its signals have fallen silent.
    fn end_with_signals(&mut self, own: u64) {
        if self.layers.has_ended() && !self.fade.is_falling() {
            self.fade = self.fade.fall(own, JOIN);
        }
    }

    /// What its source is played at for a pitch.
    #[inline(always)]
    fn speed(&self, pitch: f32) -> f32 {
        // A loop can stand still, but a strike has to reach its end.
        pitch.clamp(if self.struck { LOWEST_PITCH } else { 0.0 }, HIGHEST_PITCH)
    }

    /// Once it is steered, gets ready for [`mix_quickly`](Self::mix_quickly).
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S) {
        let speed = self.speed(self.routing.pitch());
        if let Source::Recording(player) = &mut self.source {
            player.steer(speed);
            player.warm(simd);
        }
    }

    /// Adds a span to a bus if it is a recording that needs nothing but panning, and says whether it is.
    #[inline(always)]
    pub fn mix_quickly<S: Simd>(&mut self, simd: S, span: &Range<usize>, sums: &mut Sums) -> bool {
        let is_simple = self.is_plain && self.tap.is_none() && self.routing.is_simple();
        let Source::Recording(player) = &mut self.source else { return false };
        if is_simple && let Some(sound) = player.read_quickly(simd, span) {
            self.routing.pan(simd, sound, sums);
            return true;
        }
        false
    }

    /// Once it is steered, adds the desk's span to a bus, whatever that takes.
    #[inline(always)]
    pub fn mix<S: Simd>(&mut self, simd: S, desk: &mut Desk, sums: &mut Sums) {
        let planes = self.routing.planes();
        self.read(simd.level(), desk);
        if self.tap.is_some() {
            self.report(
                &desk.sound[..planes],
                desk.span.clone(),
                desk.now + desk.span.len() as u64,
            );
        }
        self.routing.send(
            simd,
            &mut desk.sound[..planes],
            desk.span.clone(),
            desk.world,
            desk.heads,
            sums,
        );
    }

    /// Puts the span on the desk, at its level. A pause can begin or end within it.
    #[inline(never)]
    fn read(&mut self, simd: Level, desk: &mut Desk) {
        let (mut now, end) = (desk.now, desk.now + desk.span.len() as u64);
        let sound = &mut desk.sound[..self.routing.planes()];
        if self.is_plain {
            let speed = self.speed(self.routing.pitch());
            return self.source.read(
                simd,
                speed,
                desk.span.clone(),
                &mut self.layers,
                desk.banks,
                sound,
            );
        }
        while now < end {
            self.gate.advance(now);
            let length = (self.gate.turns_after(now).min(end) - now) as usize;
            let span = offset(now)..offset(now) + length;
            if self.gate.is_still() {
                sound.iter_mut().for_each(|plane| plane[span.clone()].fill(0.0));
            } else {
                self.play(simd, now, span, desk.banks, sound);
            }
            now += length as u64;
        }
    }

    /// Writes a span in which it is not still.
    fn play(
        &mut self,
        simd: Level,
        now: u64,
        span: Range<usize>,
        banks: &[Bank],
        sound: &mut [Block],
    ) {
        let ((volume, multiple), own) = (self.layers.controls(now), self.gate.own(now));
        let speed = self.speed(self.routing.pitch() * multiple);
        self.source.read(simd, speed, span.clone(), &mut self.layers, banks, sound);
        self.understudies.blend(own, now, span.clone(), sound, |former, out| {
            former.read(simd, speed, span.clone(), &mut self.layers, banks, out)
        });
        let mut levels = std::array::from_fn(|i| volume.at(i));
        self.fade.apply(own, now, &mut levels);
        self.gate.apply(now, &mut levels);
        self.presence.apply(now, now, &mut levels);
        for plane in sound {
            plane[span.clone()]
                .iter_mut()
                .zip(&levels[span.clone()])
                .for_each(|(x, level)| *x *= level);
        }
    }

    /// Tells its meter of a span that ends at `end`.
    #[inline(never)]
    fn report(&mut self, sound: &[Block], span: Range<usize>, end: u64) {
        let progress = match &self.source {
            Source::Recording(player) => player.progress(),
            _ => (0, self.from + (self.gate.own(end) - self.began) as f64 / f64::from(RATE), None),
        };
        let playing = !self.gate.is_paused() && !self.source.is_over();
        let volume = self.emitter.tone.volume;
        self.tap
            .iter_mut()
            .for_each(|tap| tap.hear_voice(sound, span.clone(), volume, progress, playing));
    }
}
