//! The shared Ambisonic bus to two ears: a softer image, at one cost for any number of voices.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::Hrtf;
use super::history::History;
use crate::block::{BLOCK, Block, Ears, Ramp};
use crate::fir;
use crate::harmonics::HARMONICS;

/// Blocks over which one set gives way to another: 21 ms.
const FADE: u32 = 16;

/// Plays the bus. It holds a clone of each set that it is playing, so whoever made the set must
/// keep one for longer, or it would be freed on the audio thread.
pub struct Decoder {
    histories: [History; HARMONICS],
    /// None after a reset.
    set: Option<Arc<Hrtf>>,
    /// The set that is fading out, and for how many whole blocks it has been.
    leaving: Option<(Arc<Hrtf>, u32)>,
}

impl Default for Decoder {
    fn default() -> Decoder {
        Decoder::new()
    }
}

impl Decoder {
    pub fn new() -> Decoder {
        Decoder { histories: [History::SILENT; HARMONICS], set: None, leaving: None }
    }

    /// Forgets the sound so far, and lets go of its sets.
    pub fn reset(&mut self) {
        *self = Decoder::new();
    }

    /// Adds a span of `input`, which is AmbiX in head space, to `ears`, and something finite to
    /// the rest of them. Any span costs as much as a whole block.
    ///
    /// `hrtf` is read in a block's first span only. A change crossfades at twice the cost, once
    /// any crossfade before it is over.
    pub fn play(
        &mut self,
        simd: Level,
        hrtf: &Arc<Hrtf>,
        span: Range<usize>,
        input: &[Block; HARMONICS],
        ears: &mut Ears,
    ) {
        if span.is_empty() {
            return;
        }
        let set = self.set.get_or_insert_with(|| hrtf.clone());
        if span.start == 0 && self.leaving.is_none() && set.id != hrtf.id {
            self.leaving = Some((std::mem::replace(set, hrtf.clone()), 0));
        }
        dispatch!(simd, _ => for (history, input) in self.histories.iter_mut().zip(input) {
            history.write(span.clone(), input);
        });
        let mut add = |set: &Hrtf, from: f32, to: f32| {
            decode(simd, set, &self.histories, Ramp::across(from, to), ears);
        };
        match &self.leaving {
            None => add(set, 1.0, 1.0),
            Some((leaving, blocks)) => {
                let [from, to] = [0, 1].map(|end| (blocks + end) as f32 / FADE as f32);
                add(leaving, 1.0 - from, 1.0 - to);
                add(set, from, to);
            }
        }
        if span.end == BLOCK {
            dispatch!(simd, _ => for history in &mut self.histories {
                history.advance();
            });
            self.leaving.take_if(|(_, blocks)| {
                *blocks += 1;
                *blocks == FADE
            });
        }
    }
}

fn decode(simd: Level, set: &Hrtf, histories: &[History], gain: Ramp, ears: &mut Ears) {
    dispatch!(simd, simd => {
        let mut sums = [[0.0; BLOCK]; 2];
        for (history, [left, right]) in histories.iter().zip(set.bus.iter()) {
            fir::add_two(simd, history.delayed(0), [left, right], &mut sums);
        }
        gain.add(&sums[0], &mut ears[0]);
        gain.add(&sums[1], &mut ears[1]);
    });
}
