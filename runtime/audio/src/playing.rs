//! One voice in the mixer: a source of samples, and the gains and pitch that it is played with.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use sonorama_core::Start;
use sonorama_dsl::tree::Tone;
use sonorama_dsl::{Rng, Time, Voice};

use crate::block::{BLOCK, Ears, MidSide, Ramp, next_block, offset};
use crate::clip::{Clip, Player};
use crate::gate::Gate;
use crate::lanes::{Bank, Part, recipes};
use crate::ramps::{Fade, Glide};
use crate::samples;
use crate::signals::{Layers, Retuning};
use crate::space::{Emitter, Listener};
use crate::synth::{Chime, Impact, Music, Patch, Talk};

/// Seconds: the shortest fade into the middle of a loop, and the fade of a signal that has ended.
const JOIN: f64 = 0.02;

/// The most that a pitch and its Doppler shift come to.
const HIGHEST_PITCH: f32 = 32.0;

/// Where a voice's samples come from.
enum Source {
    /// Lanes of the kernel, which mixes them together with those of other voices.
    Lanes(Part),
    Patch(Box<Patch>),
    Recording(Player),
    /// The first of its layers.
    Signal,
}

impl Source {
    fn made(voice: Voice, seed: u64) -> Source {
        let mut rng = Rng::new(seed);
        match voice {
            Voice::Engine => Source::Lanes(Part::new([recipes::ENGINE], rng)),
            Voice::Tyres => Source::Lanes(Part::new([recipes::TYRES], rng)),
            Voice::Brakes => Source::Lanes(Part::new([recipes::BRAKES], rng)),
            Voice::Wind => Source::Lanes(Part::new([recipes::WIND], rng)),
            Voice::Crowd => Source::Lanes(Part::new(recipes::crowd(&mut rng), rng)),
            Voice::Music => Source::Patch(Patch::new(Music::new(rng))),
            Voice::Impact => Source::Patch(Patch::new(Impact::new(rng))),
            Voice::Chime => Source::Patch(Patch::new(Chime::new(rng))),
            Voice::Talk => Source::Patch(Patch::new(Talk::new(rng))),
            _ => Source::Signal,
        }
    }
}

/// A voice. The builder makes it, and all its other methods are safe on the audio thread.
pub struct Playing {
    source: Source,
    emitter: Emitter,
    /// Samples.
    fade_in: u64,
    /// It runs on the gate's clock, so a pause holds it.
    fade: Fade,
    gate: Gate,
    layers: Layers,
    /// The gains left, right and side, and the pitch. It is `None` until the first sample, so
    /// that a voice begins at the values it has by then.
    glide: Option<Glide>,
    /// The plan: those three gains and the pitch, until a time no later than the end of the block.
    gains: [Ramp; 3],
    pitch: f32,
    until: u64,
}

impl Playing {
    /// A voice that plays `clip`, or without one is made.
    pub fn new(start: &Start, clip: Option<Clip>, layers: Layers) -> Playing {
        let mut source = match clip {
            Some(clip) => Source::Recording(Player::new(clip, !start.voice.is_struck())),
            None => Source::made(start.voice, start.seed),
        };
        match &mut source {
            Source::Recording(player) => player.skip(start.played * f64::from(start.tone.pitch)),
            Source::Patch(patch) => patch.skip(start.played),
            Source::Lanes(_) | Source::Signal => {}
        }
        Playing {
            source,
            emitter: Emitter::new(start.tone, start.voice.is_placeless()),
            fade_in: samples(start.fade_in),
            fade: Fade::rise(0, 0),
            gate: Gate::OPEN,
            layers,
            glide: None,
            gains: Default::default(),
            pitch: start.tone.pitch,
            until: 0,
        }
    }

    /// Before it begins, moves a loop on by the seconds of it that should have been heard already.
    pub fn catch_up(&mut self, missed: f64) {
        if let Source::Recording(player) = &mut self.source
            && player.is_looped()
            && missed > 0.0
        {
            player.skip(missed);
            self.fade_in = self.fade_in.max(samples(JOIN));
        }
    }

    /// Starts `now` a voice that was stamped `due`.
    pub fn begin(&mut self, due: Time, now: Time, listener: &Listener, banks: &mut Vec<Bank>) {
        self.catch_up(now.since(due) * f64::from(self.pitch));
        self.fade = Fade::rise(now.samples(), self.fade_in);
        self.emitter.arrive(listener);
        if let Source::Lanes(part) = &mut self.source {
            part.seat(banks);
        }
    }

    /// Takes new values, which it starts to glide to at the next block.
    pub fn bend(&mut self, time: Time, tone: Tone) {
        self.emitter.bend(time, tone);
    }

    /// Takes what it needs from `retuning`, and leaves there what is to be freed.
    pub fn retune(&mut self, retuning: &mut Retuning) {
        self.layers.retune(retuning);
    }

    pub fn release(&mut self) {
        self.layers.release();
    }

    /// Fades out from this very sample, over at least one. If it is paused, it is not heard again.
    pub fn stop(&mut self, now: u64, samples: u64) {
        if self.gate.is_paused() {
            self.gate.shut();
        } else {
            self.fade = self.fade.fall(self.gate.own(now), samples);
        }
        self.until = now;
    }

    pub fn pause(&mut self, now: u64, paused: bool) {
        self.gate.set(now, paused, self.glide.is_some());
        self.until = now;
    }

    pub fn is_paused(&self) -> bool {
        self.gate.is_paused()
    }

    /// Makes a new plan if the last has run out. Returns the end of the plan, which is after `now`.
    pub fn plan(&mut self, now: u64, listener: &Listener, banks: &mut [Bank]) -> u64 {
        if self.until > now {
            return self.until;
        }
        let first = offset(now);
        self.gate.advance(now);
        self.until = next_block(now).min(self.gate.corner_after(now));
        if self.gate.is_still() {
            if let Source::Lanes(part) = &self.source {
                part.steer(banks, self.pitch, Default::default());
            }
            return self.until;
        }
        let own = self.gate.own(now);
        if first == 0 && self.layers.has_ended() && !self.fade.is_falling() {
            self.fade = self.fade.fall(own, samples(JOIN));
        }
        let glide = match &mut self.glide {
            None => self.glide.insert(Glide::new(self.emitter.heard(now, listener))),
            Some(glide) => {
                if first == 0 {
                    glide.step(self.emitter.heard(now, listener));
                }
                glide
            }
        };
        self.until = now + (self.until - now).min(self.fade.corner_after(own) - own);
        let length = (self.until - now) as usize;
        let (volume, pitch) = self.layers.controls(now);
        let level = |ahead: usize| {
            let faded = self.fade.level(own + ahead as u64) * self.gate.level(now + ahead as u64);
            glide.at(first + ahead) * (faded * volume.at(first + ahead))
        };
        let (from, to) = (level(0), level(length));
        let slope = (to - from) * (length as f32).recip();
        let base = from - slope * first as f32;
        let ramp = |gain: usize| Ramp { base: base[gain], slope: slope[gain] };
        self.gains = [ramp(0), ramp(1), ramp(2)];
        self.pitch = (glide.at(BLOCK / 2).w * pitch).min(HIGHEST_PITCH);
        if let Source::Lanes(part) = &self.source {
            part.steer(banks, self.pitch, [ramp(0), ramp(1)]);
        }
        self.until
    }

    /// Adds a span of the block to `ears`. Outside the span it may add anything.
    #[inline]
    pub fn mix(&mut self, simd: Level, span: Range<usize>, ears: &mut Ears) {
        if matches!(self.source, Source::Lanes(_)) || self.gate.is_still() {
            return;
        }
        let [left, right, width] = self.gains;
        let mut sound: MidSide = [[0.0; BLOCK]; 2];
        let channels = if width.base == 0.0 && width.slope == 0.0 { 1 } else { 2 };
        let wanted = &mut sound[..channels];
        match &mut self.source {
            Source::Lanes(_) => {}
            Source::Signal => self.layers.read(self.pitch, &mut wanted[0][..span.len()]),
            Source::Patch(patch) => patch.read(self.pitch, span.len(), wanted),
            Source::Recording(player) => player.read(simd, self.pitch, span.len(), wanted),
        }
        if span.start > 0 {
            wanted.iter_mut().for_each(|block| block.copy_within(..span.len(), span.start));
        }
        let ([mid, side], [left_ear, right_ear]) = (&sound, ears);
        dispatch!(simd, _ => {
            left.add(mid, left_ear);
            right.add(mid, right_ear);
            if channels == 2 {
                width.add(side, left_ear);
                Ramp { base: -width.base, slope: -width.slope }.add(side, right_ear);
            }
        });
    }

    /// Whether it can sound no more. That changes only where a plan ends.
    pub fn is_over(&self, now: u64) -> bool {
        let has_run_out = || match &self.source {
            Source::Lanes(_) | Source::Signal => false,
            Source::Patch(patch) => patch.is_over(),
            Source::Recording(player) => player.is_over(),
        };
        self.until == now
            && (self.gate.is_shut(now) || self.fade.is_over(self.gate.own(now)) || has_run_out())
    }

    /// Gives up its lanes.
    pub fn end(&self, banks: &mut [Bank]) {
        if let Source::Lanes(part) = &self.source {
            part.leave(banks);
        }
    }
}
