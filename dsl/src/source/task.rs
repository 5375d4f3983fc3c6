//! Work that is done once, away from the engine's thread.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::text::Line;
use crate::{Interval, Name};

/// The kind of a [`task`] or an [`action`]. Its closure takes an [`Outcome`].
#[derive(Clone)]
pub struct Task {
    #[doc(hidden)]
    pub work: Arc<dyn Fn() -> Outcome + Send + Sync>,
    #[doc(hidden)]
    pub effect: Effect,
    #[doc(hidden)]
    pub deadline: Option<f64>,
}

/// A computation's value, or an action's as a `String` of JSON.
pub type Outcome = Result<Box<dyn Any + Send>, TaskError>;

/// What a [`Task`] may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Pure,
    /// The outside world.
    Outside,
    /// Files. These run one at a time, in the order in which they arrived.
    Files,
}

/// Why a [`task`] or an [`action`] gave no value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskError {
    /// The action returned this error, or its value did not survive serde.
    Failed(String),
    /// It panicked with this message.
    Panicked(String),
    /// Its deadline passed.
    TimedOut,
    /// The action began during a replay, and its result is not on the tape.
    Interrupted,
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TaskError::Failed(cause) => f.write_str(cause),
            TaskError::Panicked(message) => write!(f, "it panicked: {message}"),
            TaskError::TimedOut => f.write_str("its deadline passed"),
            TaskError::Interrupted => f.write_str("the tape does not say how it ended"),
        }
    }
}

impl std::error::Error for TaskError {}

/// Runs a pure computation on a worker thread when its name arrives, and sends its result once. If
/// the name goes first, the result is dropped.
///
/// A replay runs it again, so its value needs no serde, and it must depend only on what it
/// captures. `view` makes the closure each time, so capture large data in an `Arc`.
pub fn task<T: Send + 'static, Msg: 'static>(
    name: impl Into<Name>,
    work: impl Fn() -> T + Send + Sync + 'static,
    message: impl Fn(Result<T, TaskError>) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Task> {
    let work = Arc::new(move || -> Outcome { Ok(Box::new(work())) });
    let handler = Handler::new(move |outcome: Outcome| {
        let changed = |_| TaskError::Failed("its type changed while it ran".into());
        Some(message(
            outcome.and_then(|value| value.downcast().map(|value| *value).map_err(changed)),
        ))
    });
    Source::new(Some(name.into()), Task { work, effect: Effect::Pure, deadline: None }, handler)
}

/// As [`task`], for work that touches the outside world. It is carried out even if its name goes or
/// the program quits first.
///
/// Its result goes on the tape, through JSON, and a replay never runs it.
pub fn action<T: Serialize + DeserializeOwned, E: fmt::Display, Msg: 'static>(
    name: impl Into<Name>,
    work: impl Fn() -> Result<T, E> + Send + Sync + 'static,
    message: impl Fn(Result<T, TaskError>) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Task> {
    fn failed(cause: impl fmt::Display) -> TaskError {
        TaskError::Failed(cause.to_string())
    }
    let work = Arc::new(move || -> Outcome {
        Ok(Box::new(serde_json::to_string(&work().map_err(failed)?).map_err(failed)?))
    });
    // A live run reads the JSON too, so that it cannot differ from its replay.
    let handler = Handler::new(move |outcome: Outcome| {
        let json = |value: Box<dyn Any + Send>| value.downcast::<String>().unwrap_or_default();
        Some(message(outcome.and_then(|value| serde_json::from_str(&json(value)).map_err(failed))))
    });
    Source::new(Some(name.into()), Task { work, effect: Effect::Outside, deadline: None }, handler)
}

impl<Msg> Source<Msg, Task> {
    /// Sends [`TaskError::TimedOut`] if there is no result this many seconds after its arrival. The
    /// work itself cannot be stopped, and its result is dropped.
    pub fn deadline(mut self, seconds: f64) -> Self {
        self.kind.deadline = Some(seconds);
        self
    }

    #[doc(hidden)]
    pub fn on_files(mut self) -> Self {
        self.kind.effect = Effect::Files;
        self
    }
}

/// The work is called only on arrival, so it is no value.
impl PartialEq for Task {
    fn eq(&self, other: &Task) -> bool {
        (self.effect, self.deadline) == (other.effect, other.deadline)
    }
}

impl Kind for Task {
    fn word(&self) -> &'static str {
        if self.effect == Effect::Pure { "task" } else { "action" }
    }

    fn describe(&self, line: &mut Line) {
        line.some("deadline", self.deadline);
    }

    fn fault(&self) -> Option<Fault> {
        Interval::from(self.deadline?).as_delay("deadline")
    }
}
