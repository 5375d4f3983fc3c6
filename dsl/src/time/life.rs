//! A node whose life is not simply that of its name.

use serde::{Deserialize, Serialize};

use super::interval::{Interval, Unit};
use crate::check::{FADE, Rule};
use crate::text::Line;

/// When a node begins and ends. With neither value, that is when its name arrives and goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Life {
    /// It begins on the next multiple of this.
    pub quantise: Option<Interval>,
    /// It ends this many seconds after it began.
    pub lasting: Option<f64>,
}

impl Life {
    /// Whether it has either value.
    #[inline]
    pub fn is_timed(&self) -> bool {
        self.quantise.is_some() || self.lasting.is_some()
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        line.some("quantise", self.quantise).some("lasting", self.lasting);
    }
}

pub(crate) const LIFE: Rule<Life> = Rule {
    holds: |life| {
        let is_grid = |grid: Interval| grid.unit != Unit::Frames && grid.as_period("").is_none();
        (FADE.holds)(&life.lasting) && life.quantise.is_none_or(is_grid)
    },
    need: "0 to 1e9 seconds for the first, and a period of seconds, beats or bars for the second",
};

/// The methods `lasting` and `quantise`, for a builder that keeps a [`Life`] at this field.
macro_rules! living {
    ($($field:ident).+) => {
        /// Makes it live for exactly this many seconds from its start, whether its name goes sooner
        /// or stays. Then it fades, or is cancelled, and costs nothing.
        pub fn lasting(mut self, seconds: f64) -> Self {
            self.$($field).+.lasting = Some(seconds);
            self
        }

        /// Makes it start on the next multiple of `grid` on its group's clock, such as
        /// `beats(1.0)` or `bars(1.0)`, or at once if that is now. If its name goes before then it
        /// never starts, unless it is struck or [`lasting`](Self::lasting).
        pub fn quantise(mut self, grid: impl Into<$crate::Interval>) -> Self {
            self.$($field).+.quantise = Some(grid.into());
            self
        }
    };
}

pub(crate) use living;
