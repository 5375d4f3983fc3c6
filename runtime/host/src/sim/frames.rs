//! When the frames of an offline run fall.

use sonorama_dsl::Time;

/// Evenly spaced frames, each rounded to its own sample so that they never drift.
pub(crate) struct FrameGrid {
    origin: Time,
    rate: f64,
    passed: u64,
}

impl Default for FrameGrid {
    fn default() -> FrameGrid {
        FrameGrid::new(Time::ZERO, 60.0)
    }
}

impl FrameGrid {
    /// Frames a second.
    pub const RATES: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

    /// Frames at `rate` a second, of which the first is at `origin`.
    pub fn new(origin: Time, rate: f64) -> FrameGrid {
        FrameGrid { origin, rate, passed: 0 }
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn next(&self) -> Time {
        self.origin + self.passed as f64 / self.rate
    }

    pub fn pass(&mut self) {
        self.passed += 1;
    }

    /// Changes the spacing after the next frame.
    pub fn set_rate(&mut self, rate: f64) {
        *self = FrameGrid::new(self.next(), rate);
    }
}
