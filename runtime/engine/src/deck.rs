//! Playing a tape into a run, and recording one from it.

use sonorama_core::{Problem, Problems};
use sonorama_dsl::{Path, Time};

use crate::tape::{Line, Tape};
use crate::{Outside, Trace};

#[derive(Default)]
pub(crate) struct Deck {
    /// What is left of the tape that is playing.
    pub playing: Tape,
    /// Lines that the driver has still to take, if it is recording.
    pub recorded: Option<Vec<Line>>,
    /// How many entries of the trace have been recorded and compared.
    followed: u64,
    diverged: bool,
}

impl Deck {
    pub fn next_event(&self) -> Option<Time> {
        self.playing.events.front().map(|(time, ..)| *time)
    }

    /// An event of the tape that is due, with the time that was being heard.
    pub fn take_event(&mut self, now: Time) -> Option<(Outside, Time)> {
        let due = self.playing.events.pop_front_if(|(time, ..)| *time <= now);
        due.map(|(_, heard, outside)| (outside, heard))
    }

    pub fn record(&mut self, line: impl FnOnce() -> Line) {
        if let Some(lines) = &mut self.recorded {
            lines.push(line());
        }
    }

    /// Records the trace's new entries, and holds them against the tape's. The trace is whole
    /// before `reached`.
    pub fn follow(&mut self, trace: &Trace, reached: Time, problems: &mut Problems) {
        for entry in trace.since(&mut self.followed) {
            self.record(|| Line::Trace(entry.time, entry.words()));
            if !self.diverged && entry.time < self.playing.traced {
                let found = (entry.time, entry.words());
                if self.playing.trace.pop_front_if(|expected| *expected == found).is_none() {
                    self.diverge(Some(found), problems);
                }
            }
        }
        let reached = reached.min(self.playing.traced);
        if !self.diverged && self.playing.trace.front().is_some_and(|(time, _)| *time < reached) {
            self.diverge(None, problems);
        }
    }

    fn diverge(&mut self, found: Option<(Time, String)>, problems: &mut Problems) {
        self.diverged = true;
        let cause = match (self.playing.trace.front(), found) {
            (Some((time, was)), Some((now, is))) if *time == now => {
                format!("at {time} s the tape has `{was}`, and this run has `{is}`")
            }
            (Some((time, was)), found) if found.as_ref().is_none_or(|(now, _)| time < now) => {
                format!("at {time} s the tape has `{was}`, and this run has not")
            }
            (_, Some((now, is))) => format!("at {now} s this run has `{is}`, and the tape has not"),
            (_, None) => return,
        };
        let remedy = "That is to be expected if the program has changed. If it has not, look for a \
                      wall clock, a `HashMap`'s order or unseeded randomness in it";
        let cause = format!("the replay first differs from its tape here: {cause}");
        problems.report(Problem::new(Path::default(), cause, remedy));
    }
}
