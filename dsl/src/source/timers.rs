//! Sources that fire on the clock.

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::text::Line;
use crate::time::ramp::Course;
use crate::{Blend, Interval, Name, Ramp, Tick};

/// The kind of a [`metro`] or a [`pattern`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metro {
    #[doc(hidden)]
    pub period: Interval,
    #[doc(hidden)]
    pub swing: f64,
    word: &'static str,
}

/// The kind of an [`after`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct After(#[doc(hidden)] pub Interval);

/// The kind of a [`bracket`]. Its start is slot 0, and its end slot 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bracket {
    #[doc(hidden)]
    pub duration: Interval,
    #[doc(hidden)]
    pub trigger: u64,
}

/// The kind of an [`on_ramp`]. Its closure takes the share of the way, as an `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnRamp(#[doc(hidden)] pub Course);

/// Sends a message on arrival, and then once a period: seconds (0.00025 or more), or
/// [`beats`](crate::beats), [`bars`](crate::bars) or [`frames`](crate::frames).
///
/// Each is on its exact sample, with no drift. A new period keeps the fraction of the cycle already
/// done.
#[inline]
pub fn metro<Msg: 'static>(
    name: impl Into<Name>,
    period: impl Into<Interval>,
    message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Metro> {
    let mut metro = pattern(name, period, move |tick| Some(message(tick)));
    metro.kind.word = "metro";
    metro
}

/// A [`metro`] that sends only where `step` gives a message. The tick's `index` is the number of
/// the step, and a silent one costs no `view`.
///
/// ```
/// # use sonorama_dsl::*;
/// let kick = pattern("kick", beats(0.25), |tick| euclid(5, 16).hits(tick.index).then_some(tick));
/// ```
#[inline]
pub fn pattern<Msg: 'static>(
    name: impl Into<Name>,
    period: impl Into<Interval>,
    step: impl Fn(Tick) -> Option<Msg> + Send + Sync + 'static,
) -> Source<Msg, Metro> {
    let kind = Metro { period: period.into(), swing: 0.0, word: "pattern" };
    Source::new(Some(name.into()), kind, Handler::new(step))
}

impl<Msg> Source<Msg, Metro> {
    /// Makes each odd tick late by this share of the period: 0 to 0.9, by default 0. A third gives
    /// a triplet feel.
    pub fn swing(mut self, share: f64) -> Self {
        self.kind.swing = share;
        self
    }
}

/// Sends one message, a delay after its arrival, and then stays silent for as long as it is named.
/// A new delay still counts from the arrival, and fires at once if that is past.
#[inline]
pub fn after<Msg: 'static>(
    name: impl Into<Name>,
    delay: impl Into<Interval>,
    message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg, After> {
    Source::new(
        Some(name.into()),
        After(delay.into()),
        Handler::new(move |tick| Some(message(tick))),
    )
}

/// Sends `start` on arrival, and `end` after a duration. A new `trigger` cancels an end that has
/// not come, and starts over. Each tick's `index` is the trigger.
pub fn bracket<Msg: 'static>(
    name: impl Into<Name>,
    trigger: u64,
    duration: impl Into<Interval>,
    start: impl Fn(Tick) -> Msg + Send + Sync + 'static,
    end: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Bracket> {
    let mut handler = Handler::default();
    handler.set(0, start);
    handler.set(1, end);
    Source::new(Some(name.into()), Bracket { duration: duration.into(), trigger }, handler)
}

/// Sets a ramp off on arrival, and sends its value then and at each frame. One that goes once also
/// sends its last value on its exact sample, and is then silent. A new length keeps the share that
/// is done.
pub fn on_ramp<T: Blend + Send + Sync + 'static, Msg: 'static>(
    name: impl Into<Name>,
    ramp: Ramp<T>,
    message: impl Fn(T) -> Msg + Send + Sync + 'static,
) -> Source<Msg, OnRamp> {
    let (from, to) = ramp.ends;
    let handler = Handler::new(move |share| Some(message(from.blend(to, share))));
    Source::new(Some(name.into()), OnRamp(ramp.course), handler)
}

impl Kind for Metro {
    fn word(&self) -> &'static str {
        self.word
    }

    fn describe(&self, line: &mut Line) {
        line.add("period", self.period).unless("swing", self.swing, 0.0);
    }

    fn fault(&self) -> Option<Fault> {
        let swing = Fault { attribute: "swing", need: "0 to 0.9" };
        self.period.as_period("period").or((!(0.0..=0.9).contains(&self.swing)).then_some(swing))
    }
}

impl Kind for After {
    fn word(&self) -> &'static str {
        "after"
    }

    fn describe(&self, line: &mut Line) {
        line.add("delay", self.0);
    }

    fn fault(&self) -> Option<Fault> {
        self.0.as_delay("delay")
    }
}

impl Kind for Bracket {
    fn word(&self) -> &'static str {
        "bracket"
    }

    fn describe(&self, line: &mut Line) {
        line.add("trigger", self.trigger).add("duration", self.duration);
    }

    fn fault(&self) -> Option<Fault> {
        self.duration.as_delay("duration")
    }
}

impl Kind for OnRamp {
    fn word(&self) -> &'static str {
        "on_ramp"
    }

    fn describe(&self, line: &mut Line) {
        self.0.describe(line);
    }

    fn fault(&self) -> Option<Fault> {
        let length = Interval::from(self.0.seconds);
        if self.0.ends() { length.as_delay("length") } else { length.as_period("length") }
    }
}
