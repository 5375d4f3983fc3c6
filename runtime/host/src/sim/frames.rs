//! When the frames of an offline run fall.

use sonorama_dsl::Time;

/// Evenly spaced frames, each rounded to its own sample so that they never drift.
pub(crate) struct FrameGrid {
    origin: Time,
    rate: f64,
    /// The most that the scene allows.
    cap: Option<f64>,
    /// The frames since the origin.
    passed: u64,
    last: Option<Time>,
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
        FrameGrid { origin, rate, cap: None, passed: 0, last: None }
    }

    /// The rate with no cap, as a monitor has one.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    fn capped_rate(&self) -> f64 {
        self.cap.unwrap_or(self.rate).min(self.rate)
    }

    /// Whether the cap makes frames fewer.
    pub fn is_capped(&self) -> bool {
        self.capped_rate() < self.rate
    }

    pub fn next(&self) -> Time {
        self.origin + self.passed as f64 / self.capped_rate()
    }

    pub fn pass(&mut self) {
        self.last = Some(self.next());
        self.passed += 1;
    }

    /// Changes the spacing after the next frame.
    pub fn set_rate(&mut self, rate: f64) {
        (self.origin, self.rate, self.passed) = (self.next(), rate, 0);
    }

    /// Changes the spacing from the last frame on. A frame that this makes overdue is at `now`.
    pub fn set_cap(&mut self, cap: Option<f64>, now: Time) {
        let before = self.capped_rate();
        self.cap = cap;
        if let Some(last) = self.last.filter(|_| self.capped_rate() != before) {
            (self.origin, self.passed) = (now.max(last + 1.0 / self.capped_rate()), 0);
        }
    }
}
