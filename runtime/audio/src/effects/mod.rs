//! What buses and rooms do to sound.
//!
//! Every effect keeps one contract:
//!
//! - It is given a `span` of the current block. Spans come in order and are not empty, and the
//!   first may begin in mid-block. Only the span of an input counts, and only the span of an output
//!   is written.
//! - It takes new values at block starts and glides to them in about 100 ms, so how blocks are
//!   divided into spans leaves no trace.
//! - It has no look-ahead. Only constructors allocate.
//! - Its tail ends in exact zeros, and it is then quiet. Time stands still for a quiet effect, so
//!   spans of silence may be skipped. It wakes at the values that come with the next sound.

mod activity;
mod compressor;
mod convolver;
mod delay;
mod ducker;
mod filter;
mod line;
mod reflections;
mod reverb;
mod smooth;
#[cfg(test)]
mod tests;

pub use compressor::Compressor;
pub use convolver::{Convolver, LONGEST, Response};
pub use delay::Delay;
pub use ducker::Ducker;
pub use filter::Filter;
pub use reflections::Reflections;
pub use reverb::{LATE, Reverb, Tail};

use crate::RATE;
use crate::block::{BLOCK, Block};

const SILENCE: Block = [0.0; BLOCK];
/// The seconds that a block lasts.
const BLOCK_TIME: f32 = BLOCK as f32 / RATE;
/// The samples that sound takes to go a metre.
const PER_METRE: f32 = RATE / 343.0;
/// −120 dBFS, where tails are cut.
const FAINT: f32 = 1e-6;
/// −200 dBFS. What feeds back is made zero below this, far above the slow denormal numbers.
const NEGLIGIBLE: f32 = 1e-10;

#[inline(always)]
fn flush(sample: f32) -> f32 {
    if sample.abs() < NEGLIGIBLE { 0.0 } else { sample }
}

/// The size of the largest sample.
#[inline(always)]
fn peak(samples: &[f32]) -> f32 {
    // Sizes are in the order of their bits, and a maximum of integers is vectorised.
    let bits = samples.iter().fold(0, |most, sample| most.max(sample.abs().to_bits() as i32));
    f32::from_bits(bits as u32)
}
