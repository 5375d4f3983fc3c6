//! Writing a tape as a run goes.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use sonorama_dsl::Time;
use sonorama_engine::{Engine, Line};

use super::Log;
use crate::Error;
use crate::draft::Draft;

/// Seconds between the lines that say how far the run has got.
const MARK: f64 = 0.5;

/// It has no buffer and no thread, so a kill or an abort loses nothing that it has been given.
pub(super) struct Recorder {
    /// Until a write fails.
    file: Result<File, Error>,
    path: PathBuf,
    marked: Time,
    log: Log,
}

impl Recorder {
    /// Writes all that the engine has recorded so far, and only then replaces any old tape.
    pub fn start(path: &Path, engine: &mut Engine, log: Log) -> Result<Recorder, Error> {
        let (draft, mut so_far) = (Draft::new(path)?, engine.recorded());
        so_far.push(Line::Until(engine.now()));
        let header = writeln!(draft.file(), "{}", Line::header());
        header.and_then(|()| write(draft.file(), &so_far)).map_err(|cause| draft.failed(cause))?;
        Ok(Recorder { file: Ok(draft.keep()?), path: path.to_owned(), marked: engine.now(), log })
    }

    pub fn keep_up(&mut self, engine: &mut Engine) {
        let mut lines = engine.recorded();
        if reached(engine) >= self.marked + MARK {
            self.marked = reached(engine);
            lines.push(Line::Until(self.marked));
        }
        self.add(&lines);
    }

    pub fn finish(mut self, engine: &mut Engine) -> Result<(), Error> {
        let mut lines = engine.recorded();
        lines.push(Line::Until(reached(engine)));
        lines.extend(std::thread::panicking().then(|| Line::Panic(engine.now())));
        self.add(&lines);
        self.file.map(drop)
    }

    fn add(&mut self, lines: &[Line]) {
        if let Ok(Err(cause)) = self.file.as_ref().map(|file| write(file, lines)) {
            let error = Error::file("write", &self.path, cause);
            (self.log)(&format!("{error}. The program goes on, and the tape ends here"));
            self.file = Err(error);
        }
    }
}

/// The time before which every instant has run. None runs after the end, though time goes on.
fn reached(engine: &Engine) -> Time {
    engine.ended_at().unwrap_or(engine.now())
}

fn write(mut file: &File, lines: &[Line]) -> std::io::Result<()> {
    file.write_all(lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())
}
