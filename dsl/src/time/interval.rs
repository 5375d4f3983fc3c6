//! A length of time, on any of the clocks.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::check::{Fault, lasts};
use crate::text::Value;

/// A length of time: an `f64` of seconds, or so many [`beats`], [`bars`], [`frames`] or
/// [`samples`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    #[doc(hidden)]
    pub unit: Unit,
    #[doc(hidden)]
    pub amount: f64,
}

/// What an [`Interval`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Unit {
    Seconds,
    Beats,
    Bars,
    Frames,
}

/// Beats of the nearest [`tempo`](crate::tempo).
pub const fn beats(count: f64) -> Interval {
    Interval { unit: Unit::Beats, amount: count }
}

/// Bars of the nearest [`tempo`](crate::tempo).
pub const fn bars(count: f64) -> Interval {
    Interval { unit: Unit::Bars, amount: count }
}

/// Frames of the picture, however long they take. One at the present instant does not count.
pub const fn frames(count: u32) -> Interval {
    Interval { unit: Unit::Frames, amount: count as f64 }
}

/// Samples, of which there are 48,000 in a second.
pub const fn samples(count: u64) -> Interval {
    Interval { unit: Unit::Seconds, amount: count as f64 / Time::RATE as f64 }
}

/// Seconds.
impl From<f64> for Interval {
    #[inline]
    fn from(seconds: f64) -> Interval {
        Interval { unit: Unit::Seconds, amount: seconds }
    }
}

impl std::ops::Mul<f64> for Interval {
    type Output = Interval;

    fn mul(self, times: f64) -> Interval {
        Interval { amount: self.amount * times, ..self }
    }
}

impl Interval {
    /// Its fault as something to wait for once.
    #[doc(hidden)]
    pub fn as_delay(self, attribute: &'static str) -> Option<Fault> {
        (!lasts(&self.amount)).then_some(Fault { attribute, need: "0 to 1e9, not NaN" })
    }

    /// Its fault as something that recurs. None is shorter than 0.25 ms, at any tempo.
    #[inline]
    pub(crate) fn as_period(self, attribute: &'static str) -> Option<Fault> {
        let (least, need) = match self.unit {
            Unit::Seconds => (0.000_25, "0.00025 to 1e9 seconds"),
            Unit::Beats | Unit::Bars => (1.0 / 240.0, "1/240 to 1e9 beats or bars"),
            Unit::Frames => (1.0, "1 frame or more"),
        };
        (!(self.amount >= least && lasts(&self.amount))).then_some(Fault { attribute, need })
    }
}

impl Value for Interval {
    fn text(&self) -> String {
        let unit = ["", "beats", "bars", "frames"][self.unit as usize];
        format!("{}{unit}", self.amount.text())
    }
}
