//! What reconciling produces.

use sonorama_core::{Action, Command};
use sonorama_dsl::Time;

use crate::trace::{Entry, Trace};

/// The present, and all that the families of node write to.
#[derive(Default)]
pub(crate) struct Outputs {
    pub now: Time,
    /// Not yet taken by the driver.
    pub commands: Vec<Command>,
    pub trace: Trace,
    /// Entries of the reconciling under way. They are sorted before they join the trace, so that
    /// the order of a scene does not show.
    pub changes: Vec<Entry>,
    /// The scene holds a `quit`.
    pub quit: bool,
}

impl Outputs {
    pub fn command(&mut self, action: Action) {
        self.commands.push(Command { time: self.now, action });
    }

    pub fn trace_changes(&mut self) {
        self.changes.sort_by(|a, b| a.order().cmp(&b.order()));
        self.changes.drain(..).for_each(|entry| self.trace.push(entry));
    }
}
