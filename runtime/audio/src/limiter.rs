//! The master limiter. It has no look-ahead, which fundsp's needs, so it delays nothing.

use crate::RATE;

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
    /// Gives both channels one gain, so that the pan stays.
    #[inline]
    pub fn limit(&mut self, frame: [f32; 2]) -> [f32; 2] {
        let size = frame[0].abs().max(frame[1].abs());
        if size.max(self.peak) <= THRESHOLD {
            return frame;
        }
        // The crests of a sampled tone differ a little, and each should renew the hold.
        self.hold = if size >= 0.98 * self.peak { HOLD } else { self.hold.saturating_sub(1) };
        self.peak = size.max(if self.hold == 0 { self.peak * RELEASE } else { self.peak });

        // The curve leaves the straight line with no corner, and only tends to full scale.
        let (over, headroom) = ((self.peak - THRESHOLD).max(0.0), 1.0 - THRESHOLD);
        let allowed = THRESHOLD + headroom * over / (over + headroom);
        let gain = (allowed / self.peak).min(1.0);
        frame.map(|sample| (sample * gain).clamp(-1.0, 1.0))
    }
}
