//! From a voice's samples to the rows of its bus.

use std::ops::Range;

use fearless_simd::{Level, Simd};
use glam::Vec3;
use sonorama_dsl::tree::Space;

use super::muffler::Muffler;
use crate::block::{BLOCK, Block, Vectors, load};
use crate::glide::Gliding;
use crate::hrtf::{Binaural, TAIL};
use crate::space::{Emitter, Gains, World};
use crate::sums::{SPARE, Sums};

/// The lanes that glide along with a voice's gains.
const PITCH: usize = SPARE;
const CUT: usize = SPARE + 1;
const POLE: usize = SPARE + 2;
/// The gain into its own pair of filters.
const OWN: usize = SPARE + 3;

/// The pairs of filters that the loudest voices have to themselves on headphones.
pub struct Heads {
    pairs: Box<[Binaural]>,
    /// A bit for each that a voice has.
    taken: u32,
}

impl Heads {
    /// How many voices have one. There are more, for those that are handing theirs on.
    pub const CLAIMS: usize = 8;

    pub fn new() -> Heads {
        Heads { pairs: (0..2 * Heads::CLAIMS).map(|_| Binaural::new()).collect(), taken: 0 }
    }

    pub fn any_taken(&self) -> bool {
        self.taken != 0
    }
}

/// A voice's hold on one of the [`Heads`].
struct Claim {
    index: usize,
    /// If not, it is moving to the sphere.
    wanted: bool,
    /// Samples for which it has been given silence, with only silence to come.
    idle: usize,
    direction: Vec3,
}

#[repr(C)]
pub struct Routing {
    /// The gains of each plane after the first.
    wide: Box<[Gliding]>,
    /// How many planes are heard in this block.
    planes: usize,
    claim: Option<Claim>,
    /// The version of the world that it last aimed for.
    version: u64,
    first: Gliding,
    muffler: Muffler,
}

impl Routing {
    pub fn new(planes: usize) -> Routing {
        let (first, muffler) = Default::default();
        Routing {
            wide: Routing::widening(planes),
            planes: 1,
            claim: None,
            version: 0,
            first,
            muffler,
        }
    }

    /// What it needs to play so many planes.
    pub fn widening(planes: usize) -> Box<[Gliding]> {
        (1..planes).map(|_| Gliding::default()).collect()
    }

    /// Takes a [`widening`](Self::widening) if it is wider, and leaves there what is to be freed.
    pub fn widen(&mut self, wider: &mut Box<[Gliding]>) {
        if wider.len() > self.wide.len() {
            wider[..self.wide.len()].swap_with_slice(&mut self.wide);
            std::mem::swap(&mut self.wide, wider);
        }
    }

    /// Makes its gains begin afresh at their next targets.
    pub fn restart(&mut self) {
        [&mut self.first].into_iter().chain(&mut self.wide).for_each(Gliding::restart);
    }

    #[inline(always)]
    pub fn aim(&mut self, emitter: &Emitter, world: &World) {
        if std::mem::replace(&mut self.version, world.version) < world.rewired {
            self.restart();
        }
        let (tone, speakers) = (&emitter.tone, &world.speakers);
        let (gain, toward) = (emitter.arrival.gain(), emitter.arrival.bearing.toward);
        let mut own = 0.0;
        if let Some(claim) = self.claim.as_mut().filter(|it| it.wanted && speakers.is_headphones())
        {
            (own, claim.direction) = (pointedness(toward), toward.normalize_or(claim.direction));
        }
        let mut gains = match (tone.space, tone.pan) {
            (Space::World | Space::Head, _) => speakers.pan(toward),
            (Space::Placeless, Some(side)) => speakers.balance(side),
            (Space::Placeless, None) => speakers.plane(0),
            (Space::Channel(channel), _) => speakers.channel(channel.into()),
        }
        .scaled(gain * (1.0 - own));
        let lanes = &mut gains.near.0;
        let audible = |gain: f32| if gain < 1e-10 { 0.0 } else { gain };
        emitter.sends(world).for_each(|(room, send)| lanes[room] = audible(send));
        (lanes[PITCH], lanes[OWN]) = (emitter.pitch, audible(gain * own));
        lanes[CUT] = Muffler::cut(emitter.clear);
        lanes[POLE] = Muffler::pole(tone.air * emitter.arrival.distance());
        self.first.aim(&gains);

        let is_wide = tone.space == Space::Placeless && tone.pan.is_none();
        for (gliding, plane) in self.wide.iter_mut().zip(1..) {
            if is_wide || gliding.lanes != [0; 2] {
                gliding.aim(&if is_wide {
                    speakers.plane(plane).scaled(gain)
                } else {
                    Gains::default()
                });
            }
        }
    }

    /// Moves on to the next block.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S) {
        self.first.step(simd);
        self.planes = 1;
        for (gliding, planes) in self.wide.iter_mut().zip(2..) {
            gliding.step(simd);
            self.planes = if gliding.lanes == [0; 2] { self.planes } else { planes };
        }
    }

    /// In this block.
    #[inline(always)]
    pub fn pitch(&self) -> f32 {
        let [from, to] = self.first.ends(0, PITCH);
        0.5 * (from + to)
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Adds the planes of a sound to a bus, in a span of the block.
    #[inline(always)]
    pub fn send<S: Simd>(
        &mut self,
        simd: S,
        sound: &mut [Block],
        span: Range<usize>,
        world: &World,
        heads: &mut Heads,
        sums: &mut Sums,
    ) {
        let Some((first, rest)) = sound.split_first_mut() else { return };
        if self.is_muffled() {
            self.muffler.play(self.first.ramp(CUT), self.first.ramp(POLE), span.clone(), first);
        }
        self.pan(simd, load(simd, first), sums);
        for (sound, gains) in rest.iter().zip(&self.wide) {
            sums.add(simd, load(simd, sound), gains);
        }
        if self.claim.is_some() {
            self.play_own(simd.level(), first, span, world, heads, sums);
        }
    }

    #[inline(never)]
    fn play_own(
        &self,
        simd: Level,
        sound: &Block,
        span: Range<usize>,
        world: &World,
        heads: &mut Heads,
        sums: &mut Sums,
    ) {
        if let (Some(claim), Some(hrtf)) = (&self.claim, &world.speakers.hrtf) {
            let mut input = [0.0; BLOCK];
            self.first.ramp(OWN).add(sound, &mut input);
            heads.pairs[claim.index].play(simd, hrtf, claim.direction, span, &input, sums.ears());
        }
    }

    /// Whether [`pan`](Self::pan) is all that [`send`](Self::send) would do in this block.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        self.planes == 1 && self.claim.is_none() && !self.is_muffled()
    }

    #[inline(always)]
    fn is_muffled(&self) -> bool {
        self.first.lanes[0] & (1 << CUT | 1 << POLE) != 0
    }

    #[inline(always)]
    pub fn pan<S: Simd>(&self, simd: S, sound: Vectors<S>, sums: &mut Sums) {
        sums.add(simd, sound, &self.first);
    }

    /// How much it would gain from a pair of filters of its own.
    pub fn need(&self, emitter: &Emitter) -> f32 {
        // One that has a pair keeps it until another is clearly louder.
        let loyalty = if self.claim.as_ref().is_some_and(|claim| claim.wanted) { 1.5 } else { 1.0 };
        loyalty * pointedness(emitter.arrival.bearing.toward)
    }

    /// Takes a pair if there is one, or begins to give its own up. Says whether that is a change.
    pub fn claim(&mut self, wanted: bool, heads: &mut Heads) -> bool {
        let index = heads.taken.trailing_ones() as usize;
        match (&mut self.claim, heads.pairs.get_mut(index)) {
            (Some(claim), _) if claim.wanted != wanted => {
                (claim.wanted, claim.idle) = (wanted, 0);
                true
            }
            (None, Some(pair)) if wanted => {
                pair.reset();
                heads.taken |= 1 << index;
                self.claim = Some(Claim { index, wanted, idle: 0, direction: Vec3::NEG_Z });
                true
            }
            _ => false,
        }
    }

    /// Call it at the end of each block. Says whether a pair of filters is still ringing with it.
    #[inline(always)]
    pub fn rings(&mut self, is_silent: bool, heads: &mut Heads) -> bool {
        let Some(claim) = &mut self.claim else { return false };
        if claim.idle >= TAIL + BLOCK {
            self.release(heads);
            return false;
        }
        let is_idle = is_silent || (!claim.wanted && self.first.lanes[0] & 1 << OWN == 0);
        claim.idle = if is_idle { claim.idle + BLOCK } else { 0 };
        true
    }

    pub fn release(&mut self, heads: &mut Heads) {
        self.claim.take().into_iter().for_each(|claim| heads.taken &= !(1 << claim.index));
    }
}

/// 1 for a point, and 0 for a sound too wide or too near for one pair of filters to stand for it.
fn pointedness(toward: Vec3) -> f32 {
    (10.0 * toward.length() - 8.99).clamp(0.0, 1.0)
}
