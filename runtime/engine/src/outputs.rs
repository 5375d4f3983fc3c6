//! What reconciling produces.

use std::sync::Arc;

use sonorama_core::{Action, Command, Problem};
use sonorama_dsl::tree::Message;
use sonorama_dsl::{Path, Time};

use crate::Job;
use crate::trace::{Detail, Entry, Happened, Trace};

/// The present, and all that the families of node write to.
#[derive(Default)]
pub(crate) struct Outputs {
    pub now: Time,
    /// Not yet taken by the driver.
    pub commands: Vec<Command>,
    pub jobs: Vec<Arc<Job>>,
    pub trace: Trace,
    /// Found by sources, and not yet listed.
    pub problems: Vec<Problem>,
    // What the reconciling under way has made. Each list is sorted by name before it is used, so
    // that the order of a scene does not show.
    pub changes: Vec<Entry>,
    pub new_jobs: Vec<Arc<Job>>,
    pub farewells: Vec<(Path, Message)>,
    /// The scene holds a `quit`.
    pub quit: bool,
}

impl Outputs {
    pub fn command(&mut self, action: Action) {
        self.commands.push(Command { time: self.now, action });
    }

    /// Notes for the trace what the reconciling under way has done to a node.
    pub fn change(&mut self, kind: Happened, path: &Path, detail: Detail) {
        self.changes.push(Entry { time: self.now, kind, path: path.clone(), detail });
    }

    /// The last messages of the sources that have just been cancelled.
    pub fn take_farewells(&mut self) -> impl DoubleEndedIterator<Item = Message> {
        self.farewells.sort_by(|a, b| a.0.cmp(&b.0));
        self.farewells.drain(..).map(|(_, message)| message)
    }

    /// Ends a reconciling.
    pub fn settle(&mut self) {
        self.new_jobs.sort_by(|a, b| a.path.cmp(&b.path));
        self.jobs.append(&mut self.new_jobs);
        self.changes.sort_by(|a, b| a.order().cmp(&b.order()));
        self.changes.drain(..).for_each(|entry| self.trace.push(entry));
    }
}
