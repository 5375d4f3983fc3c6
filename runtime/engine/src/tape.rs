//! The format of a tape: a header, and then one JSON value a line, so that it can be written as a
//! run goes and read up to wherever it was cut off.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};
use sonorama_dsl::Time;

use crate::Outside;

const MAGIC: &str = "sonorama tape";
const VERSION: u32 = 1;
/// The latest time on a tape, in seconds: a year.
const LONGEST: f64 = 366.0 * 86_400.0;

/// One line of a tape. Times are in samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    /// An outside event: its time, the time that was being heard, and what it was.
    Event(Time, Time, Outside),
    /// An entry of the trace, by which a replay finds where it first differs.
    Trace(Time, String),
    /// The run reached this time, and all before it is on the tape.
    Until(Time),
    /// The program quit at this time.
    Quit(Time),
    /// The program panicked in the instant at this time.
    Panic(Time),
}

impl Line {
    /// The first line of every tape.
    pub fn header() -> String {
        format!("{MAGIC} {VERSION}")
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// The outside events of a run, and the trace that they led to.
#[derive(Clone, Default)]
pub struct Tape {
    /// Each with its time and the time that was being heard.
    pub(crate) events: VecDeque<(Time, Time, Outside)>,
    pub(crate) trace: VecDeque<(Time, String)>,
    /// The trace is whole up to this time.
    pub(crate) traced: Time,
    end: Time,
    quit: Option<Time>,
}

impl Tape {
    /// Reads one, or says which line is wrong and how. A last line that was cut short is left out.
    pub fn parse(bytes: &[u8]) -> Result<Tape, String> {
        let lines = bytes.split_inclusive(|byte| *byte == b'\n').zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.trim_ascii().is_empty());
        // Whatever an editor has put before the magic words, such as a byte order mark, is ignored.
        let header =
            lines.next().and_then(|(line, _)| str::from_utf8(line).ok()?.split_once(MAGIC));
        match header.map(|(_, version)| version.trim().parse::<u32>()) {
            Some(Ok(VERSION)) => {}
            Some(Ok(other)) => {
                return Err(format!(
                    "it is a tape of version {other}, and this release reads {VERSION}"
                ));
            }
            _ => {
                return Err(format!(
                    "it is no tape: those begin with `{}`, in UTF-8",
                    Line::header()
                ));
            }
        }

        let mut tape = Tape::default();
        for (line, number) in lines {
            match serde_json::from_slice(line) {
                Ok(line) => tape.add(line).map_err(|cause| format!("line {number}: {cause}"))?,
                Err(_) if !line.ends_with(b"\n") => break,
                Err(cause) => {
                    // Each line is parsed by itself, so serde's own place is always in line 1.
                    let cause = cause.to_string();
                    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
                    return Err(format!("line {number}: {cause}"));
                }
            }
        }
        Ok(tape)
    }

    /// Every instant on the tape is before this time.
    pub fn end(&self) -> Time {
        self.end
    }

    /// Ends it just before the instant in which the program quit, if it did.
    pub fn unquit(&mut self) {
        if let Some(quit) = self.quit.take() {
            self.events.retain(|(time, ..)| *time < quit);
            (self.end, self.traced) = (quit, self.traced.min(quit));
        }
    }

    fn add(&mut self, line: Line) -> Result<(), &'static str> {
        let reached = match line {
            Line::Event(time, heard, outside) => {
                if self.events.back().is_some_and(|(last, ..)| time < *last) {
                    return Err("this event is earlier than the one before it");
                }
                self.events.push_back((time, heard, outside));
                time.next()
            }
            Line::Trace(time, text) => {
                self.trace.push_back((time, text));
                time.next()
            }
            Line::Until(time) => {
                self.traced = self.traced.max(time);
                time
            }
            Line::Quit(time) => self.quit.insert(time).next(),
            Line::Panic(time) => time.next(),
        };
        self.end = self.end.max(reached);
        if self.end.seconds() > LONGEST { Err("a tape is at most a year long") } else { Ok(()) }
    }
}
