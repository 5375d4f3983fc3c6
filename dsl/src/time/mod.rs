//! The one clock, and the values that measure time on it.

pub(crate) mod clock;
pub(crate) mod euclid;
pub(crate) mod interval;
pub(crate) mod life;
pub(crate) mod ramp;
pub(crate) mod tempo;

use std::fmt;
use std::ops::Add;

use serde::{Deserialize, Serialize};

/// A moment of a run, counted in samples at 48 kHz from its start.
///
/// ```
/// # use sonorama_dsl::Time;
/// let later = Time::ZERO + 0.5;
/// assert_eq!((later.samples(), later.since(Time::ZERO)), (24_000, 0.5));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Time(u64);

impl Time {
    /// Samples in a second, on every machine.
    pub const RATE: u32 = 48_000;
    /// The start of a run.
    pub const ZERO: Time = Time(0);

    /// The moment this many samples after the start.
    pub const fn from_samples(samples: u64) -> Time {
        Time(samples)
    }

    /// The sample nearest to this many seconds after the start. Less than zero is the start.
    pub fn from_seconds(seconds: f64) -> Time {
        Time::ZERO + seconds
    }

    /// Samples since the start.
    pub const fn samples(self) -> u64 {
        self.0
    }

    /// The sample after this one.
    #[must_use]
    pub const fn next(self) -> Time {
        Time(self.0.saturating_add(1))
    }

    /// Seconds since the start.
    pub fn seconds(self) -> f64 {
        self.since(Time::ZERO)
    }

    /// Seconds from `earlier` to this moment: negative if `earlier` is in fact later.
    pub fn since(self, earlier: Time) -> f64 {
        (i128::from(self.0) - i128::from(earlier.0)) as f64 / f64::from(Time::RATE)
    }
}

fn nearest_samples(seconds: f64) -> i64 {
    (seconds * f64::from(Time::RATE)).round() as i64
}

/// Moves by some seconds, to the nearest sample, stopping at the ends of the clock.
impl Add<f64> for Time {
    type Output = Time;

    fn add(self, seconds: f64) -> Time {
        Time(self.0.saturating_add_signed(nearest_samples(seconds)))
    }
}

/// Seconds, with the five decimals that tell one sample from the next.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{:.5}", self.seconds()))
    }
}
