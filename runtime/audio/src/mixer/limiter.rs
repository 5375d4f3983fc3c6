//! The master limiter. It has no look-ahead, which fundsp's needs, so it delays nothing.

use std::ops::Range;

use crate::RATE;
use crate::block::Block;

/// −1 dBFS. Below it, samples pass untouched.
const THRESHOLD: f32 = 0.891_251;
/// Samples for which a peak is held: longer than half a cycle at 20 Hz, so that a steady tone gets
/// a steady gain and is not distorted.
const HOLD: u32 = (0.03 * RATE) as u32;
/// What remains of a peak after each sample once it is let go: a time constant of 100 ms.
const RELEASE: f32 = 1.0 - 1.0 / (0.1 * RATE);

#[derive(Default)]
pub struct Limiter {
    peak: f32,
    hold: u32,
}

impl Limiter {
    /// Gives all channels one gain, so that the pan stays. `peak` is the most that any sample has.
    pub fn limit(&mut self, channels: &mut [Block], span: Range<usize>, peak: f32) {
        if peak.max(self.peak) <= THRESHOLD {
            return;
        }
        for i in span {
            let gain = self.gain(channels.iter().fold(0.0, |size, row| row[i].abs().max(size)));
            channels.iter_mut().for_each(|row| row[i] = (row[i] * gain).clamp(-1.0, 1.0));
        }
    }

    fn gain(&mut self, size: f32) -> f32 {
        if size.max(self.peak) <= THRESHOLD {
            return 1.0;
        }
        // The crests of a sampled tone differ a little, and each should renew the hold.
        self.hold = if size >= 0.98 * self.peak { HOLD } else { self.hold.saturating_sub(1) };
        self.peak = size.max(if self.hold == 0 { self.peak * RELEASE } else { self.peak });

        // The curve leaves the straight line with no corner, and only tends to full scale.
        let (over, headroom) = ((self.peak - THRESHOLD).max(0.0), 1.0 - THRESHOLD);
        let allowed = THRESHOLD + headroom * over / (over + headroom);
        (allowed / self.peak).min(1.0)
    }
}
