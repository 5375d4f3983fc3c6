//! One voice in the mixer: a source of samples, and the gains and pitch that it is played with.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use sonorama_core::Start;
use sonorama_dsl::tree::Tone;
use sonorama_dsl::{Rng, Time, Voice};

use crate::block::{BLOCK, Ears, MidSide, Ramp, next_block, offset};
use crate::clip::{Clip, Player};
use crate::lanes::{Bank, Part, recipes};
use crate::ramps::{Fade, Glide};
use crate::samples;
use crate::space::{Emitter, Listener};
use crate::synth::{Chime, Impact, Music, Patch, Talk};

/// Seconds: the shortest fade into the middle of a loop.
const JOIN: f64 = 0.02;

/// Where a voice's samples come from.
enum Source {
    /// Lanes of the kernel, which mixes them together with those of other voices.
    Lanes(Part),
    Patch(Box<Patch>),
    Recording(Player),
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
        }
    }
}

/// A voice. The builder makes it, and all its other methods are safe on the audio thread.
pub struct Playing {
    source: Source,
    emitter: Emitter,
    /// Samples.
    fade_in: u64,
    fade: Fade,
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
    pub fn new(start: &Start, clip: Option<Clip>) -> Playing {
        let mut source = match clip {
            Some(clip) => Source::Recording(Player::new(clip, !start.voice.is_struck())),
            None => Source::made(start.voice, start.seed),
        };
        match &mut source {
            Source::Recording(player) => player.skip(start.played * f64::from(start.tone.pitch)),
            Source::Patch(patch) => patch.skip(start.played),
            Source::Lanes(_) => {}
        }
        Playing {
            source,
            emitter: Emitter::new(start.tone, start.voice.is_placeless()),
            fade_in: samples(start.fade_in),
            fade: Fade::rise(0, 0),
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

    /// Fades out from this very sample, over at least one.
    pub fn stop(&mut self, now: u64, samples: u64) {
        self.fade = self.fade.fall(now, samples);
        self.until = now;
    }

    /// Makes a new plan if the last has run out. Returns the end of the plan, which is after `now`.
    pub fn plan(&mut self, now: u64, listener: &Listener, banks: &mut [Bank]) -> u64 {
        if self.until > now {
            return self.until;
        }
        let first = offset(now);
        let glide = match &mut self.glide {
            None => self.glide.insert(Glide::new(self.emitter.heard(now, listener))),
            Some(glide) => {
                if first == 0 {
                    glide.step(self.emitter.heard(now, listener));
                }
                glide
            }
        };
        self.until = next_block(now).min(self.fade.corner_after(now));
        let length = (self.until - now) as usize;
        let from = glide.at(first) * self.fade.level(now);
        let to = glide.at(first + length) * self.fade.level(self.until);
        let slope = (to - from) * (length as f32).recip();
        let base = from - slope * first as f32;
        let ramp = |gain: usize| Ramp { base: base[gain], slope: slope[gain] };
        self.gains = [ramp(0), ramp(1), ramp(2)];
        self.pitch = glide.at(BLOCK / 2).w;
        if let Source::Lanes(part) = &self.source {
            part.steer(banks, self.pitch, [ramp(0), ramp(1)]);
        }
        self.until
    }

    /// Adds a span of the block to `ears`. Outside the span it may add anything.
    #[inline]
    pub fn mix(&mut self, simd: Level, span: Range<usize>, ears: &mut Ears) {
        if let Source::Lanes(_) = self.source {
            return;
        }
        let [left, right, width] = self.gains;
        let mut sound: MidSide = [[0.0; BLOCK]; 2];
        let channels = if width.base == 0.0 && width.slope == 0.0 { 1 } else { 2 };
        let wanted = &mut sound[..channels];
        match &mut self.source {
            Source::Lanes(_) => {}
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
            Source::Lanes(_) => false,
            Source::Patch(patch) => patch.is_over(),
            Source::Recording(player) => player.is_over(),
        };
        self.until == now && (self.fade.is_over(now) || has_run_out())
    }

    /// Gives up its lanes.
    pub fn end(&self, banks: &mut [Bank]) {
        if let Source::Lanes(part) = &self.source {
            part.leave(banks);
        }
    }
}
