//! The voices that are made of fundsp's oscillators and filters, one at a time.

mod chime;
mod impact;
mod modes;
mod music;
mod talk;

pub use chime::Chime;
pub use impact::Impact;
pub use music::Music;
pub use talk::Talk;

use std::ops::Range;

use fundsp::prelude32::{An, AudioNode};

use crate::block::{BLOCK, Block, MidSide};
use crate::{LOWEST_PITCH, RATE};

/// Seconds in a block.
const TICK: f32 = BLOCK as f32 / RATE;

/// The blocks over which a struck voice's last trace fades to nothing: 40 ms.
const TAIL: u64 = 30;

/// A maker of sound. It is built on the logic thread and played on the audio thread, where it must
/// not allocate, free, lock or panic.
pub trait Synth: Send {
    /// Its length, or `None` if it is sustained.
    fn seconds(&self) -> Option<f32>;

    /// Adds block number `index`, counted from its own start, to `out`.
    fn play(&mut self, index: u64, pitch: f32, out: &mut MidSide);

    /// Some blocks are left out. It needs to do nothing about what follows from a block's number.
    fn skip(&mut self, _blocks: u64) {}
}

/// Plays a [`Synth`] on a grid that begins with the voice, and hands its samples out in any
/// amounts. So the sound is the same wherever in the mixer's block it starts.
pub struct Patch {
    synth: Box<dyn Synth>,
    /// How many blocks there are in all, and how many have been made.
    length: u64,
    made: u64,
    block: MidSide,
    /// How much of `block` has been handed out.
    used: usize,
}

impl Patch {
    pub fn new(synth: impl Synth + 'static) -> Box<Patch> {
        let length = synth.seconds().map_or(u64::MAX, |seconds| (seconds / TICK).round() as u64);
        let block = [[0.0; BLOCK]; 2];
        Box::new(Patch { synth: Box::new(synth), length, made: 0, block, used: BLOCK })
    }

    /// Moves on unheard. The block that it comes to is silent.
    pub fn skip(&mut self, samples: u64) {
        let reached = self.used as u64 + samples;
        let blocks = reached.saturating_sub(1) / BLOCK as u64;
        self.used = (reached - blocks * BLOCK as u64) as usize;
        if blocks > 0 {
            (self.made, self.block) = (self.made + blocks, [[0.0; BLOCK]; 2]);
            self.synth.skip(blocks);
        }
    }

    pub fn is_endless(&self) -> bool {
        self.length == u64::MAX
    }

    /// The share of it that is still to come.
    pub fn left(&self) -> f32 {
        self.length.saturating_sub(self.made) as f32 / self.length as f32
    }

    pub fn is_over(&self) -> bool {
        self.made > self.length
    }

    /// Writes a span of a block for mid and, if there are two, of one for side.
    pub fn read(&mut self, pitch: f32, span: Range<usize>, out: &mut [Block]) {
        let mut done = span.start;
        while done < span.end {
            if self.used == BLOCK {
                self.make(pitch.max(LOWEST_PITCH));
            }
            let count = (span.end - done).min(BLOCK - self.used);
            for (out, block) in out.iter_mut().zip(&self.block) {
                out[done..][..count].copy_from_slice(&block[self.used..][..count]);
            }
            done += count;
            self.used += count;
        }
    }

    fn make(&mut self, pitch: f32) {
        self.block = [[0.0; BLOCK]; 2];
        let left = self.length.saturating_sub(self.made);
        if left > 0 {
            self.synth.play(self.made, pitch, &mut self.block);
        }
        if left <= TAIL {
            for (i, sample) in self.block.iter_mut().flat_map(|block| block.iter_mut().enumerate())
            {
                *sample *= (left as f32 - i as f32 / BLOCK as f32) / TAIL as f32;
            }
        }
        self.made += 1;
        self.used = 0;
    }
}

/// A fundsp node at the engine's rate.
fn at_rate<X: AudioNode>(An(mut node): An<X>) -> X {
    node.set_sample_rate(RATE.into());
    node
}
