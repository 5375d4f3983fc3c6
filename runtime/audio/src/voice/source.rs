//! Where a voice's samples come from.

use std::ops::Range;

use fearless_simd::Level;
use sonorama_dsl::{Rng, Voice};

use crate::block::{BLOCK, Block};
use crate::lanes::{Bank, Part, recipes};
use crate::recording::Player;
use crate::signals::Layers;
use crate::synth::{Chime, Impact, Music, Patch, Talk};

pub enum Source {
    Recording(Player),
    /// Lanes of the kernel, which plays them together with those of other voices.
    Lanes(Part),
    Patch(Box<Patch>),
    /// The first of its layers.
    Signal,
    /// An empty queue.
    Silence,
}

impl Source {
    pub fn made(voice: Voice, seed: u64) -> Source {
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

    /// How many of the [planes](crate::recording::PLANES) it can have.
    pub fn planes(&self) -> usize {
        match self {
            Source::Recording(player) => player.planes(),
            Source::Patch(patch) if patch.is_endless() => 2,
            _ => 1,
        }
    }

    /// Writes a span of each of the first planes. What comes before the span is left alone.
    pub fn read(
        &mut self,
        simd: Level,
        pitch: f32,
        span: Range<usize>,
        layers: &mut Layers,
        banks: &[Bank],
        out: &mut [Block],
    ) {
        if !matches!(self, Source::Recording(_)) {
            out[1..].iter_mut().for_each(|block| block[span.start..].fill(0.0));
        }
        match self {
            Source::Recording(player) => player.read(simd, pitch, span, out),
            Source::Lanes(part) => part.read(banks, span, &mut out[0]),
            Source::Patch(patch) => patch.read(pitch, span, out),
            Source::Signal => layers.read(pitch, &mut out[0][span]),
            Source::Silence => out[0][span.start..BLOCK].fill(0.0),
        }
    }

    /// Moves on unheard.
    pub fn skip(&mut self, samples: u64, pitch: f32) {
        match self {
            Source::Recording(player) => player.skip(samples, pitch),
            Source::Patch(patch) => patch.skip(samples),
            Source::Lanes(_) | Source::Signal | Source::Silence => {}
        }
    }

    /// Whether it has come to an end of its own.
    #[inline]
    pub fn is_over(&self) -> bool {
        match self {
            Source::Recording(player) => player.is_over(),
            Source::Patch(patch) => patch.is_over(),
            Source::Silence => true,
            Source::Lanes(_) | Source::Signal => false,
        }
    }

    /// About how large its samples get.
    pub fn peak(&self, layers: &Layers) -> f32 {
        match self {
            Source::Recording(player) => player.peak,
            Source::Lanes(_) | Source::Patch(_) => 0.25,
            Source::Signal => layers.peak,
            Source::Silence => 0.0,
        }
    }

    /// The share of it that is still to come, or 1 if there is no telling.
    pub fn left(&self) -> f32 {
        match self {
            Source::Recording(player) => match player.progress() {
                (_, seconds, Some(length)) => (1.0 - seconds / length).max(0.0) as f32,
                _ => 1.0,
            },
            Source::Patch(patch) => patch.left(),
            Source::Lanes(_) | Source::Signal | Source::Silence => 1.0,
        }
    }

    pub fn has_lanes(&self) -> bool {
        matches!(self, Source::Lanes(_))
    }

    /// Takes lanes if it needs them, and says whether it has all that it needs.
    pub fn seat(&mut self, banks: &mut Vec<Bank>) -> bool {
        if let Source::Lanes(part) = self { part.seat(banks) } else { true }
    }

    #[inline(always)]
    pub fn steer(&self, banks: &mut [Bank], pitch: f32) {
        if let Source::Lanes(part) = self {
            part.steer(banks, pitch);
        }
    }

    pub fn leave(&mut self, banks: &mut [Bank]) {
        if let Source::Lanes(part) = self {
            part.leave(banks);
        }
    }
}
