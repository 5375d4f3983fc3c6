//! Convolution with a recorded impulse response, with no latency.
//!
//! The first block of the response is convolved sample by sample. The rest is left to
//! [stages](stage) whose partitions are larger the later they come.

mod response;
mod spectrum;
mod stage;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

pub use response::{LONGEST, Response};
use stage::Stage;

use super::SILENCE;
use super::activity::Activity;
use crate::block::{BLOCK, Block};
use crate::fir;

pub struct Convolver {
    response: Arc<Response>,
    /// The block before, and this one.
    input: [Block; 2],
    /// One for each section of the response.
    stages: Box<[Stage]>,
    /// What the stages give in this block.
    later: [Block; 2],
    activity: Activity,
}

impl Convolver {
    /// It holds 384 kB for each second of the response, and 250 kB more.
    pub fn new(response: Arc<Response>) -> Convolver {
        Convolver {
            input: [SILENCE; 2],
            stages: response.sections.iter().map(Stage::new).collect(),
            later: [SILENCE; 2],
            activity: Activity::default(),
            response,
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.activity.is_quiet()
    }

    /// Overwrites `out` with the input through each channel of the response.
    pub fn play(&mut self, simd: Level, span: Range<usize>, input: &Block, out: &mut [Block; 2]) {
        self.activity.hear(&input[span.clone()]);
        if self.is_quiet() {
            out.iter_mut().for_each(|out| out[span.clone()].fill(0.0));
            return;
        }
        span.clone().for_each(|i| self.input[1][i] = super::flush(input[i]));
        let (heads, mut sums) = (&self.response.heads, self.later);
        dispatch!(simd, simd => for (head, sum) in heads.iter().zip(&mut sums) {
            fir::add(simd, self.input.as_flattened(), head, sum);
        });
        for (channel, out) in out.iter_mut().enumerate() {
            out[span.clone()].copy_from_slice(&sums[channel.min(heads.len() - 1)][span.clone()]);
        }
        if span.end == BLOCK {
            self.end_block(simd);
        }
    }

    fn end_block(&mut self, simd: Level) {
        self.later = [SILENCE; 2];
        if self.activity.falls_quiet(self.response.length) {
            self.input = [SILENCE; 2];
            self.stages.iter_mut().for_each(Stage::forget);
            return;
        }
        for (stage, section) in self.stages.iter_mut().zip(&self.response.sections) {
            stage.step(simd, section, &self.input[1], &mut self.later);
        }
        self.input = [self.input[1], SILENCE];
    }
}
