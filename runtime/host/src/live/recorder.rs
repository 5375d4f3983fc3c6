//! Writing a tape as a run goes, without making the run wait for the disk.

use std::fs::File;
use std::io::Write;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use sonorama_dsl::Time;
use sonorama_engine::{Engine, Line};

use super::Log;
use crate::Error;
use crate::draft::Draft;

/// Seconds between the lines that say how far the run has got.
const MARK: f64 = 0.5;

pub(super) struct Recorder {
    lines: Sender<Vec<Line>>,
    writer: JoinHandle<Result<(), Error>>,
    marked: Time,
}

impl Recorder {
    /// Writes all that the engine has recorded so far, and only then replaces any old tape.
    pub fn start(draft: Draft, engine: &mut Engine, log: Log) -> Result<Recorder, Error> {
        let mut so_far = engine.recorded();
        so_far.push(Line::Until(engine.now()));
        let header = writeln!(draft.file(), "{}", Line::header());
        header.and_then(|()| write(draft.file(), &so_far)).map_err(|cause| draft.failed(cause))?;

        let target = draft.target().to_owned();
        let file = draft.keep()?;
        let (lines, batches) = mpsc::channel::<Vec<Line>>();
        let writer = std::thread::spawn(move || {
            let written = batches.iter().try_for_each(|batch| write(&file, &batch));
            written.map_err(|cause| Error::file("write", &target, cause)).inspect_err(|error| {
                log(&format!("{error}. The program goes on, and the tape ends here"));
            })
        });
        Ok(Recorder { lines, writer, marked: engine.now() })
    }

    pub fn keep_up(&mut self, engine: &mut Engine) {
        let mut lines = engine.recorded();
        if reached(engine) >= self.marked + MARK {
            self.marked = reached(engine);
            lines.push(Line::Until(self.marked));
        }
        if !lines.is_empty() {
            // A writer that has failed has said so.
            let _ = self.lines.send(lines);
        }
    }

    /// Writes the rest, and waits for that.
    pub fn finish(self, engine: &mut Engine) -> Result<(), Error> {
        let mut lines = engine.recorded();
        lines.push(Line::Until(reached(engine)));
        lines.extend(std::thread::panicking().then(|| Line::Panic(engine.now())));
        let _ = self.lines.send(lines);
        drop(self.lines);
        self.writer.join().unwrap_or_else(|_| Err(Error::new("the tape's writer panicked")))
    }
}

/// The time before which every instant has run. None runs after the end, though time goes on.
fn reached(engine: &Engine) -> Time {
    engine.ended_at().unwrap_or(engine.now())
}

/// One write with no buffer, so that a kill loses nothing that came before it.
fn write(mut file: &File, lines: &[Line]) -> std::io::Result<()> {
    file.write_all(lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())
}
