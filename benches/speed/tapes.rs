//! Ten minutes of `race` through its command line, timed from the start of the process to its end.

#[path = "../../examples/race/game/mod.rs"]
mod game;

use std::ffi::OsStr;
use std::fmt::Write;
use std::process::{Command, Stdio};

use crate::{best_of, row};

const AS_RACE: &str = "SONORAMA_BENCH_RACE";
const SECONDS: u64 = 600;

pub fn be_the_race_if_asked() {
    if std::env::var_os(AS_RACE).is_some() {
        game::program().sound_only().main();
    }
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let (tape, wav) = (folder.path().join("race.tape"), folder.path().join("race.wav"));
    let mut frames = String::from("sonorama tape 1\n");
    for time in (0..SECONDS * 48_000).step_by(800) {
        writeln!(frames, r#"{{"event":[{time},{time},"Frame"]}}"#).unwrap();
    }
    std::fs::write(&tape, frames).unwrap();

    // Each run writes the tape again with its trace, which the next one checks.
    let resuming = best_of(|| race("--resume", tape.as_ref(), 0));
    assert!(sonorama::Tape::load(&tape).unwrap().seconds() > SECONDS as f64 - 0.1);
    row("resuming after ten minutes of race", resuming, "s");
    let exporting = best_of(|| race("--render", wav.as_ref(), SECONDS));
    assert!(wav.metadata().unwrap().len() > SECONDS * 48_000 * 8);
    row("exporting its sound", SECONDS as f64 / exporting, "times real time");
}

fn race(option: &str, file: &OsStr, seconds: u64) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(option).arg(file).args(["--strict", "--seconds", &seconds.to_string()]);
    assert!(command.env(AS_RACE, "").stderr(Stdio::null()).status().unwrap().success());
}
