//! A compressor with one gain for all of a bus's rows.

use std::f32::consts::LN_10;
use std::ops::Range;

use super::smooth::Smooth;
use super::{BLOCK_TIME, FAINT, flush, peak};
use crate::block::{Block, Ramp};

/// The width of the knee, in dB, centred on the threshold.
const KNEE: f32 = 6.0;
/// The share of its way that the reduction goes in a block. With the block that it takes to hear
/// a peak, the time constant of the attack is 5 ms.
const ATTACK: f32 = 0.3;
const RELEASE: f32 = BLOCK_TIME / 0.15;
/// Blocks for which a peak is held: longer than half a cycle at 20 Hz, so that a steady tone gets
/// a steady gain and is not distorted.
const HOLD: usize = 20;

pub struct Compressor {
    /// In dBFS.
    threshold: Smooth,
    /// The dB taken off for each dB over the threshold. At 0 the compressor is out.
    slope: Smooth,
    /// The peaks of the last blocks, and which is this block's.
    peaks: [f32; HOLD],
    newest: usize,
    /// The dB over the threshold, after the knee, the attack and the release.
    over: f32,
    /// The gains at the start and the end of this block.
    gains: [f32; 2],
    /// Whether the next values are taken with no glide.
    at_once: bool,
}

impl Compressor {
    pub fn new(at_once: bool) -> Compressor {
        Compressor {
            threshold: Smooth::at(0.0),
            slope: Smooth::at(0.0),
            peaks: [0.0; HOLD],
            newest: 0,
            over: 0.0,
            gains: [1.0; 2],
            at_once,
        }
    }

    /// Multiplies `gain` by what `rows` call for. `values` are the threshold, in dBFS of the peaks,
    /// and the ratio.
    pub fn play(
        &mut self,
        values: Option<[f32; 2]>,
        span: Range<usize>,
        rows: &[Block],
        gain: &mut Block,
    ) {
        let [threshold, ratio] = values.unwrap_or([self.threshold.value(), 1.0]);
        let slope = 1.0 - 1.0 / ratio;
        if std::mem::take(&mut self.at_once) {
            (self.threshold, self.slope) = (Smooth::at(threshold), Smooth::at(slope));
        }
        if span.start == 0 {
            self.begin_block(threshold, slope);
        }
        if self.slope.rests_at(0.0) {
            return;
        }
        let newest = &mut self.peaks[self.newest];
        *newest = rows.iter().fold(*newest, |most, row| most.max(peak(&row[span.clone()])));
        let ramp = Ramp::across(self.gains[0], self.gains[1]);
        span.for_each(|i| gain[i] *= ramp.at(i));
    }

    fn begin_block(&mut self, threshold: f32, slope: f32) {
        if self.slope.rests_at(0.0) {
            if slope == 0.0 {
                return;
            }
            *self = Compressor { threshold: Smooth::at(threshold), ..Compressor::new(false) };
        }
        let before = self.threshold.value();
        self.threshold.follow(threshold);
        self.slope.follow(slope);

        let level = 20.0 * peak(&self.peaks).max(FAINT).log10();
        let wanted = knee(level - self.threshold.value());
        self.over = flush(if wanted > self.over {
            self.over + ATTACK * (wanted - self.over)
        } else {
            // A threshold that is raised does not wait for the release.
            let raised = (self.threshold.value() - before).max(0.0);
            (self.over + RELEASE * (wanted - self.over) - raised).max(wanted)
        });
        self.gains = [self.gains[1], (self.over * self.slope.value() * (-LN_10 / 20.0)).exp()];
        self.newest = (self.newest + 1) % HOLD;
        self.peaks[self.newest] = 0.0;
    }
}

/// The greater of `over` and 0, with the corner rounded.
fn knee(over: f32) -> f32 {
    let within = (over + KNEE / 2.0).clamp(0.0, KNEE);
    over.max(within * within / (2.0 * KNEE))
}
