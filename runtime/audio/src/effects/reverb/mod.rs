//! The late tail of a room, from a feedback delay network.

mod absorber;
mod matrix;
mod network;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::activity::Activity;
use super::line::Line;
use super::smooth::{Fade, Smooth, blend};
use super::{FAINT, PER_METRE, SILENCE, peak};
use crate::RATE;
use crate::block::{BLOCK, Block};
use network::{Network, scatter};

/// The number of tails.
pub const LATE: usize = 8;

/// The number of paths that run side by side.
const WIDTH: usize = 16;
/// The latest that a tail begins, in samples: a free path of 100 m.
const LATEST: usize = (100.0 * PER_METRE) as usize + 1;
/// The least and the most samples over which a tail swells. The least fills the gaps between the
/// network's first arrivals.
const SWELL: [f32; 2] = [0.004 * RATE, 0.1 * RATE];
/// The longest delay of the input, in samples.
const REACH: usize = LATEST + SWELL[1] as usize;

/// A block of each path.
#[repr(align(64))]
struct Rows([Block; WIDTH]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    /// The seconds to fall 60 dB at 500 Hz to 1 kHz, from 0.05 to 60.
    pub decay: f32,
    /// From 0 to 1. At 5 kHz the tail dies `1 + 2 * damping` times as fast.
    pub damping: f32,
    /// The room's mean free path, from 0.5 to 100 m. The tail begins when sound has gone that far,
    /// and takes as long again to become dense.
    pub free_path: f32,
}

/// How sound enters the network, in samples. This is all that the free path changes, so a tail
/// that has begun is not disturbed by it.
#[derive(Clone, Copy, PartialEq)]
struct Onset {
    /// At least a block, so a block's tails are all known at its start.
    wait: usize,
    swell: usize,
}

impl Onset {
    fn of(values: Tail) -> Onset {
        let crossing = values.free_path * PER_METRE;
        // A swell that took more of the decay would lengthen it.
        let swell = crossing.min(values.decay * RATE / 15.0).clamp(SWELL[0], SWELL[1]);
        Onset { wait: (crossing as usize).clamp(BLOCK, LATEST), swell: swell as usize }
    }

    #[inline(always)]
    fn delay(self, share: f32) -> usize {
        self.wait + (share * self.swell as f32) as u32 as usize
    }
}

pub struct Reverb {
    input: Line,
    onset: Fade<Onset>,
    /// Where in the swell each path begins, from 0 to 1.
    shares: [f32; WIDTH],
    /// The logarithm of the decay.
    length: Smooth,
    damping: Smooth,
    network: Box<Network>,
    /// This block. The first rows are the tails.
    rows: Box<Rows>,
    activity: Activity,
}

impl Reverb {
    pub fn new() -> Reverb {
        Reverb {
            input: Line::new(REACH),
            onset: Fade::at(Onset { wait: BLOCK, swell: 0 }),
            shares: scatter(1),
            length: Smooth::at(0.0),
            damping: Smooth::at(0.0),
            network: Box::new(Network::new()),
            rows: Box::new(Rows([SILENCE; WIDTH])),
            activity: Activity::default(),
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.activity.is_quiet()
    }

    /// Overwrites `out` with tails that are not correlated. Their powers sum to the input's at any
    /// decay, but for the highs that damping takes.
    pub fn play(
        &mut self,
        simd: Level,
        values: Tail,
        span: Range<usize>,
        input: &Block,
        out: &mut [Block; LATE],
    ) {
        if span.start == 0 && !self.is_quiet() {
            self.begin_block(simd, values);
        }
        if self.activity.hear(&input[span.clone()]) {
            self.onset = Fade::at(Onset::of(values));
            self.length = Smooth::at(values.decay.ln());
            self.damping = Smooth::at(values.damping);
            self.network.start(values.decay, values.damping);
        }
        for (out, made) in out.iter_mut().zip(&self.rows.0) {
            out[span.clone()].copy_from_slice(&made[span.clone()]);
        }
        if !self.is_quiet() {
            self.input.write(span.clone(), input);
            if span.end == BLOCK {
                self.end_block();
            }
        }
    }

    fn begin_block(&mut self, simd: Level, values: Tail) {
        self.onset.follow(Onset::of(values));
        self.length.follow(values.decay.ln());
        self.damping.follow(values.damping);
        if !(self.length.is_still() && self.damping.is_still()) {
            self.network.tune(self.length.value().exp(), self.damping.value());
        }
        dispatch!(simd, simd => {
            self.gather();
            self.network.play(simd, &mut self.rows);
            if peak(self.rows.0[..LATE].as_flattened()) > FAINT {
                self.activity.stir();
            }
        });
    }

    /// Fills the rows with the input, each at its own delay.
    #[inline(always)]
    fn gather(&mut self) {
        let (onset, fade) = (self.onset, self.onset.share());
        for (row, &share) in self.rows.0.iter_mut().zip(&self.shares) {
            *row = *self.input.window(onset.to.delay(share));
            if onset.from != onset.to {
                let old: &Block = self.input.window(onset.from.delay(share));
                for i in 0..BLOCK {
                    row[i] = blend(old[i], row[i], fade.at(i));
                }
            }
        }
    }

    fn end_block(&mut self) {
        self.input.advance();
        if self.activity.falls_quiet(REACH + network::MEMORY) {
            self.input.forget();
            self.rows.0.fill(SILENCE);
        }
    }
}

impl Default for Reverb {
    fn default() -> Reverb {
        Reverb::new()
    }
}
