//! Sonorama's engine: it orders messages into instants, calls `update` and `view`, and turns each
//! scene into stamped commands for the mixer.
//!
//! It has no thread, device or clock of its own. A driver gives it outside events and tells it how
//! far to run, so a window and a test run the same code.

mod deck;
mod engine;
mod job;
mod lifetimes;
mod outputs;
mod person;
mod picking;
mod pointer;
mod reconciler;
mod sound;
mod sources;
mod tape;
mod trace;

pub use engine::{App, Engine, Outside, Shot};
pub use job::Job;
pub use picking::Miss;
pub use tape::{Line, Tape};
pub use trace::{Entry, Happened, Trace};
