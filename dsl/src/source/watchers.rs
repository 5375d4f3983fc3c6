//! Sources that run a signal, and send messages about it.
//!
//! Under the same name new numbers take effect at once, and phases are kept. A new structure starts
//! afresh.

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::text::Line;
use crate::{Interval, Name, Signal, Time};

/// The kind of the sources that watch one signal.
#[derive(Clone, Debug, PartialEq)]
pub struct Watcher {
    #[doc(hidden)]
    pub signal: Signal,
    #[doc(hidden)]
    pub watch: Watch,
    #[doc(hidden)]
    pub threshold: f64,
}

/// What a [`Watcher`] waits for, named after its constructor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Watch {
    Cycle,
    Trigger,
    Toggle,
    /// Messages a second.
    Gate(f64),
    Value,
    /// Samples in each.
    Block(u32),
}

/// The kind of a [`counter`]. Slot 0 is for each count, 1 for the wrap, and the rest for `marks`.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    #[doc(hidden)]
    pub signal: Signal,
    #[doc(hidden)]
    pub reset: Option<Box<Signal>>,
    #[doc(hidden)]
    pub modulo: u64,
    #[doc(hidden)]
    pub start: u64,
    #[doc(hidden)]
    pub marks: Box<[u64]>,
}

/// A signal at one sample.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pulse {
    /// How many its source has sent before it.
    pub index: u64,
    /// The exact sample.
    pub time: Time,
    /// The signal's value.
    pub value: f32,
    /// Whether that is above the threshold.
    pub on: bool,
    /// The share of a cycle that its outermost oscillator has done, or 0 if it has none.
    pub phase: f32,
    /// The hertz of that oscillator, with all modulation.
    pub frequency: f32,
}

/// A run of a signal's samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// When the first was.
    pub start: Time,
    /// One for each sample.
    pub samples: Vec<f32>,
}

/// A new value of a [`counter`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// From 0 up to, but not including, the modulo.
    pub value: u64,
    /// The exact sample.
    pub time: Time,
}

fn watch<T: 'static, Msg: 'static>(
    name: Name,
    signal: Signal,
    watch: Watch,
    message: impl Fn(T) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Watcher> {
    let handler = Handler::new(move |value| Some(message(value)));
    Source::new(Some(name), Watcher { signal, watch, threshold: 0.0 }, handler)
}

macro_rules! watchers {
    ($($(#[$doc:meta])* $name:ident($($more:ident: $type:ty)?) $watch:ident $value:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name<Msg: 'static>(
            name: impl Into<Name>,
            signal: Signal,
            $($more: $type,)?
            message: impl Fn($value) -> Msg + Send + Sync + 'static,
        ) -> Source<Msg, Watcher> {
            watch(name.into(), signal, Watch::$watch$(($more))?, message)
        }
    )*};
}

watchers! {
    /// Sends a message at the start of each cycle of the signal's outermost oscillator, which is
    /// wherever its phase is 0 or wraps. Unless it has a `phase`, that is also on arrival and at each
    /// reset.
    on_cycle() Cycle Pulse;
    /// Sends a message each time that the signal becomes true, also at its very first sample.
    trigger() Trigger Pulse;
    /// Sends a message each time that the signal becomes true or false. It starts from false.
    toggle() Toggle Pulse;
    /// Sends a message when the signal becomes true, and then `rate` times a second (up to 4,000)
    /// for as long as it stays so.
    gate(rate: f64) Gate Pulse;
    /// Sends the signal's value at each frame.
    on_value() Value Pulse;
    /// Sends all the signal's samples, in blocks of `length` (12 to 480,000), each just after its
    /// last.
    on_block(length: u32) Block Block;
}

impl<Msg> Source<Msg, Watcher> {
    /// The value above which the signal is true. The default is 0.
    pub fn threshold(mut self, value: f64) -> Self {
        self.kind.threshold = value;
        self
    }
}

/// Counts the times that a signal becomes true, from 0, and goes back to 0 in place of `modulo`. It
/// sends only the messages that you add.
///
/// ```
/// # use sonorama_dsl::*;
/// let bar = counter("bar", impulse(2.0), 4).on_count(|count| Some(count.value)).on_wrap(|_| None);
/// ```
pub fn counter<Msg>(name: impl Into<Name>, signal: Signal, modulo: u64) -> Source<Msg, Counter> {
    let kind = Counter { signal, reset: None, modulo, start: 0, marks: Box::default() };
    Source::new(Some(name.into()), kind, Handler::default())
}

/// At one sample their messages come in this order: count, wrap, reach.
impl<Msg: 'static> Source<Msg, Counter> {
    /// Its value before the first count. An `impulse` is true at once, so with `modulo - 1` here
    /// that counts as 0, in step with other signals.
    pub fn starting(mut self, value: u64) -> Self {
        self.kind.start = value;
        self
    }

    /// Sets it to 0 each time that `trigger` becomes true. That is no wrap, and it overrules a
    /// count at the same sample.
    pub fn reset(mut self, trigger: Signal) -> Self {
        self.kind.reset = Some(Box::new(trigger));
        self
    }

    /// Sends each new value, after a count or a reset.
    pub fn on_count(mut self, message: impl Fn(Count) -> Msg + Send + Sync + 'static) -> Self {
        self.handler.set(0, message);
        self
    }

    /// Sends a message when a count takes it back to 0.
    pub fn on_wrap(mut self, message: impl Fn(Count) -> Msg + Send + Sync + 'static) -> Self {
        self.handler.set(1, message);
        self
    }

    /// Sends a message when it takes this value. There can be several of these.
    pub fn on_reach(
        mut self,
        value: u64,
        message: impl Fn(Count) -> Msg + Send + Sync + 'static,
    ) -> Self {
        self.handler.set(2 + self.kind.marks.len(), message);
        self.kind.marks = self.kind.marks.iter().copied().chain([value]).collect();
        self
    }
}

impl Kind for Watcher {
    fn word(&self) -> &'static str {
        match self.watch {
            Watch::Cycle => "on_cycle",
            Watch::Trigger => "trigger",
            Watch::Toggle => "toggle",
            Watch::Gate(_) => "gate",
            Watch::Value => "on_value",
            Watch::Block(_) => "on_block",
        }
    }

    fn describe(&self, line: &mut Line) {
        line.word(&self.signal).unless("threshold", self.threshold, 0.0);
        match self.watch {
            Watch::Gate(rate) => line.add("rate", rate),
            Watch::Block(length) => line.add("length", u64::from(length)),
            _ => line,
        };
    }

    fn fault(&self) -> Option<Fault> {
        let fault = |attribute, need| Some(Fault { attribute, need });
        self.signal.fault("signal").or_else(|| match self.watch {
            _ if self.threshold.is_nan() => fault("threshold", "a number"),
            Watch::Cycle if self.signal.lead().is_none() => {
                fault("signal", "one with an oscillator")
            }
            Watch::Gate(rate) if Interval::from(rate.recip()).as_period("").is_some() => {
                fault("rate", "above 0, and at most 4000")
            }
            Watch::Block(..12 | 480_001..) => fault("length", "12 to 480000 samples"),
            _ => None,
        })
    }
}

impl Counter {
    /// 1 at a count, 2 at a reset and 3 at both.
    #[doc(hidden)]
    pub fn edges(&self) -> Signal {
        let reset = self.reset.as_deref().map_or_else(|| 0.0.into(), Signal::clone);
        self.signal.clone().rises() + 2.0 * reset.rises()
    }
}

impl Kind for Counter {
    fn word(&self) -> &'static str {
        "counter"
    }

    fn describe(&self, line: &mut Line) {
        line.word(&self.signal).add("modulo", self.modulo).some("reset", self.reset.as_deref());
        line.unless("starting", self.start, 0);
    }

    fn fault(&self) -> Option<Fault> {
        let modulo = Fault { attribute: "modulo", need: "1 or more" };
        self.edges().fault("signal").or((self.modulo == 0).then_some(modulo))
    }
}
