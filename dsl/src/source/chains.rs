//! Steps, one after another.

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::text::{Line, Value};
use crate::{Interval, Name, Tick, Time};

/// The kind of a [`chain`] or a [`sequence`]. Its end is slot 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    #[doc(hidden)]
    pub steps: Vec<Step>,
    #[doc(hidden)]
    pub times: u64,
    word: &'static str,
}

/// One step of a [`Chain`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// From the step before.
    pub delay: Interval,
    /// That of its closure, unless it only waits.
    pub slot: Option<usize>,
    /// How many times it is taken again.
    pub repeats: u32,
}

/// The end of a [`chain`] or a [`sequence`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    /// Its exact sample.
    pub time: Time,
    /// Whether it left the scene before its last step.
    pub cancelled: bool,
}

/// Steps that each come a delay after the one before, starting from its arrival. It has none until
/// you add them. Each tick's `index` counts the messages before it.
///
/// Under the same name it keeps its place, and takes the new steps from there.
///
/// ```
/// # use sonorama_dsl::*;
/// let call = chain("call")
///     .then(0.0, |_| "ring")
///     .then(0.4, |_| "ring")
///     .wait(2.0)
///     .times(3)
///     .on_end(|end| if end.cancelled { "answered" } else { "missed" });
/// ```
pub fn chain<Msg>(name: impl Into<Name>) -> Source<Msg, Chain> {
    let kind = Chain { steps: Vec::new(), times: 1, word: "chain" };
    Source::new(Some(name.into()), kind, Handler::default())
}

/// A [`chain`] with a step for each delay, and one closure for them all.
pub fn sequence<Msg: 'static>(
    name: impl Into<Name>,
    delays: impl IntoIterator<Item = impl Into<Interval>>,
    message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Chain> {
    let mut chain = chain(name);
    let step = |delay: Interval| Step { delay, slot: Some(1), repeats: 0 };
    chain.kind.steps.extend(delays.into_iter().map(Into::into).map(step));
    chain.kind.word = "sequence";
    chain.handler.set(1, message);
    chain
}

impl<Msg: 'static> Source<Msg, Chain> {
    /// Adds a step that sends a message after a delay.
    pub fn then(
        mut self,
        delay: impl Into<Interval>,
        message: impl Fn(Tick) -> Msg + Send + Sync + 'static,
    ) -> Self {
        let slot = self.kind.steps.len() + 1;
        self.handler.set(slot, message);
        self.kind.steps.push(Step { delay: delay.into(), slot: Some(slot), repeats: 0 });
        self
    }

    /// Adds a step that only waits.
    pub fn wait(mut self, delay: impl Into<Interval>) -> Self {
        self.kind.steps.push(Step { delay: delay.into(), slot: None, repeats: 0 });
        self
    }

    /// Takes the last step so far this many more times.
    pub fn repeat(mut self, more: u32) -> Self {
        if let Some(last) = self.kind.steps.last_mut() {
            last.repeats = last.repeats.saturating_add(more);
        }
        self
    }

    /// Takes the whole this many times in all: by default 1, and with `u64::MAX` for ever.
    pub fn times(mut self, times: u64) -> Self {
        self.kind.times = times;
        self
    }

    /// Sends a message exactly once: after the last step, or when it leaves the scene before that.
    pub fn on_end(mut self, message: impl Fn(End) -> Msg + Send + Sync + 'static) -> Self {
        self.handler.set(0, message);
        self
    }
}

impl Kind for Chain {
    fn word(&self) -> &'static str {
        self.word
    }

    fn describe(&self, line: &mut Line) {
        for Step { delay, slot, repeats } in &self.steps {
            let wait = if slot.is_none() { "wait:" } else { "" };
            let times =
                if *repeats > 0 { format!("x{}", u64::from(*repeats) + 1) } else { String::new() };
            line.word(format_args!("{wait}{}{times}", delay.text()));
        }
        line.unless("times", self.times, 1);
    }

    fn fault(&self) -> Option<Fault> {
        self.steps.iter().find_map(|step| step.delay.as_delay("delay"))
    }
}
