//! Sources that fire on the clock.

use super::{Handler, Kind, Source, SourceKind};
use crate::check::{Fault, lasts};
use crate::text::Line;
use crate::{Name, Tick};

/// The values of a [`metro`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metro {
    /// Seconds.
    pub period: f64,
}

/// The values of an [`after`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct After {
    /// Seconds.
    pub delay: f64,
}

/// Sends a message on arrival, and then every `period` seconds (0.00025 or more), each on its
/// exact sample and with no drift. A new period keeps the fraction of the cycle already done.
#[inline]
pub fn metro<Msg: 'static>(
    name: impl Into<Name>,
    period: f64,
    message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg> {
    timer(name.into(), SourceKind::Metro(Metro { period }), message)
}

/// Sends one message, `delay` seconds after its arrival, and then stays silent for as long as it
/// is named. A new delay still counts from the arrival, and fires at once if that is past.
#[inline]
pub fn after<Msg: 'static>(
    name: impl Into<Name>,
    delay: f64,
    message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg> {
    timer(name.into(), SourceKind::After(After { delay }), message)
}

#[inline]
fn timer<Msg: 'static>(
    name: Name,
    kind: SourceKind,
    message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg> {
    Source::new(Some(name), kind, Handler::new(move |tick| Some(message(tick))))
}

impl Kind for Metro {
    fn word(&self) -> &'static str {
        "metro"
    }

    fn describe(&self, line: &mut Line) {
        line.add("period", self.period);
    }

    fn fault(&self) -> Option<Fault> {
        let good = self.period >= 0.000_25 && lasts(&self.period);
        (!good).then_some(Fault { attribute: "period", need: "0.00025 to 1e9 seconds" })
    }
}

impl Kind for After {
    fn word(&self) -> &'static str {
        "after"
    }

    fn describe(&self, line: &mut Line) {
        line.add("delay", self.delay);
    }

    fn fault(&self) -> Option<Fault> {
        (!lasts(&self.delay)).then_some(Fault { attribute: "delay", need: "0 to 1e9 seconds" })
    }
}
