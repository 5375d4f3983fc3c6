//! Telling a person at a terminal what a run does.

use std::io::Write;

use sonorama_dsl::Time;
use sonorama_engine::Engine;

/// Logs each problem once, and can print the trace to stdout as it grows.
pub(crate) struct Report {
    problems: usize,
    entries: u64,
    /// The time from which the trace is printed, if it is.
    trace_from: Option<Time>,
}

impl Report {
    pub fn new(trace_from: Option<Time>) -> Report {
        Report { problems: 0, entries: 0, trace_from }
    }

    pub fn catch_up(&mut self, engine: &Engine, log: impl Fn(&str)) {
        for problem in &engine.problems()[self.problems..] {
            log(&problem.to_string());
            self.problems += 1;
        }
        if let Some(from) = self.trace_from {
            let new = engine.trace().since(&mut self.entries).filter(|entry| entry.time >= from);
            let lines: String = new.map(|entry| format!("{entry}\n")).collect();
            // A reader that has seen enough, such as `head`, is no reason to stop a program.
            let _ = std::io::stdout().write_all(lines.as_bytes());
        }
    }
}
