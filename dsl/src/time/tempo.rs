//! How fast a group's beats go.

use crate::check::{Rule, lasts};
use crate::text::Line;

/// The pace of a group's beats and bars. Make one with [`tempo`], or from an `f64` of beats a
/// minute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tempo {
    pub(super) bpm: f64,
    pub(super) bar: u32,
    pub(super) glide: f64,
}

/// So many beats a minute (1 to 1,000), with four in a bar.
pub const fn tempo(bpm: f64) -> Tempo {
    Tempo { bpm, bar: 4, glide: 0.0 }
}

impl From<f64> for Tempo {
    fn from(bpm: f64) -> Tempo {
        tempo(bpm)
    }
}

impl Tempo {
    /// That of a scene that sets none.
    pub const DEFAULT: Tempo = tempo(120.0);

    /// Beats in a bar. A new number counts from the start of the present bar, which ends no sooner
    /// than the present beat.
    pub fn bar(self, beats: u32) -> Tempo {
        Tempo { bar: beats, ..self }
    }

    /// Takes this many seconds to ramp from the pace before to a new one. The default is 0.
    pub fn glide(self, seconds: f64) -> Tempo {
        Tempo { glide: seconds, ..self }
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        line.add("tempo", self.bpm).unless("bar", f64::from(self.bar), 4.0);
        line.unless("tempo.glide", self.glide, 0.0);
    }
}

pub(crate) const TEMPO: Rule<Option<Tempo>> = Rule {
    holds: |tempo| {
        tempo.is_none_or(|it| (1.0..=1000.0).contains(&it.bpm) && it.bar > 0 && lasts(&it.glide))
    },
    need: "1 to 1000 beats a minute, with 1 or more in a bar and a glide of 0 or more seconds",
};
