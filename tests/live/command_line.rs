//! `Program::main`: recording, replaying, resuming and rendering.

use std::path::Path;
use std::process::Command;

use sonorama::prelude::*;

use crate::desktop::Desktop;
use crate::programs::race;
use crate::running::{Running, program, wait_for};
use crate::speakers::{self, Speakers};

/// A test program with these arguments, run in `folder`.
fn with(name: &str, arguments: &str, folder: &Path) -> Command {
    let mut command = program(name);
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

/// Its exit status and stderr.
fn failure(command: &mut Command) -> (i32, String) {
    let mut running = Running::start(command);
    (running.wait().code().unwrap(), running.stderr())
}

pub fn a_recorded_race_replays_to_the_same_trace_and_state() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let _speakers = Speakers::<2>::start(folder.path());
    let mut command = with("race", "--record race.tape --trace", folder.path());
    let mut live = Running::start(speakers::connect(desktop.host(&mut command), folder.path()));
    desktop.focus("Race");
    wait_for("the start", || live.stdout().contains("chime:3").then_some(()));
    desktop
        .act("keydown Up sleep 1.5 keydown Left sleep 0.7 key space keyup Left sleep 1 key Escape");
    assert!(live.wait().success());
    desktop.act("keyup Up");

    let tape = Tape::load(folder.path().join("race.tape")).unwrap();
    let mut sim = race::program().replay(&tape).sim();
    sim.run(tape.seconds());
    assert!(sim.has_quit() && sim.problems().is_empty(), "{:?}", sim.problems());
    assert!(sim.state().cars[0].speed().abs() > 0.5 && sim.trace().only("on_key_down").len() == 4);
    assert_eq!(format!("{}{:?}\n", sim.trace(), sim.state().cars), live.stdout());

    let mut again = with("race", "--replay race.tape --from 4 --trace --strict", folder.path());
    let again = Running::complete(desktop.host(&mut again)).stdout();
    assert!(again.lines().count() > 3 && live.stdout().ends_with(&again), "{again}");
    Running::complete(&mut with(
        "race",
        "--replay race.tape --render race.wav --strict",
        folder.path(),
    ));
    let exported = Audio::load(folder.path().join("race.wav")).unwrap();
    assert!(exported == race::program().replay(&tape).sim().listen(tape.seconds()));
}

pub fn a_kill_loses_under_a_second_and_resume_goes_on_from_there() {
    let folder = tempfile::tempdir().unwrap();
    let (file, last_tick) = (folder.path().join("a.tape"), |running: &Running| {
        running.stdout().lines().rev().find_map(|line| line.parse::<f64>().ok())
    });
    let mut reached = 0.0;
    for _ in 0..2 {
        let mut running = Running::start(&mut with("endless", "--resume a.tape", folder.path()));
        wait_for("more ticks", || last_tick(&running).filter(|tick| *tick > reached + 1.2));
        running.kill();
        reached = Tape::load(&file).unwrap().seconds();
        assert!(reached > last_tick(&running).unwrap() - 1.0);
        assert!(!running.stderr().contains("differs"), "{}", running.stderr());
    }
    assert!(reached > 2.0);
    Running::complete(&mut with(
        "endless",
        "--replay a.tape --render a.wav --strict",
        folder.path(),
    ));
}

pub fn a_panic_is_on_the_tape_and_mended_code_resumes_past_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |name, arguments| failure(&mut with(name, arguments, folder.path()));
    assert_eq!(run("endless that panics", "--record a.tape").0, 101);
    let tape = std::fs::read(folder.path().join("a.tape")).unwrap();
    assert_eq!(run("endless that panics", "--replay a.tape --render a.wav").0, 101);
    assert_eq!(run("endless that panics", "--resume a.tape").0, 101);
    assert_eq!(std::fs::read(folder.path().join("a.tape")).unwrap(), tape);
    assert_eq!(run("endless", "--resume a.tape --seconds 0.2 --strict").0, 0);
    assert_eq!(Tape::load(folder.path().join("a.tape")).unwrap().seconds(), 24_001.0 / 48e3);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

pub fn a_resumed_race_sounds_at_once_and_does_not_quit_again() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let speakers = Speakers::<2>::start(folder.path());
    let tape = r#"sonorama tape 1
{"event":[28800000,0,{"Input":{"KeyDown":"Space"}}]}
{"event":[28800001,0,"Frame"]}
{"event":[28800002,0,{"Input":{"KeyDown":"Escape"}}]}
{"quit":28800002}
"#;
    std::fs::write(folder.path().join("a.tape"), tape).unwrap();
    let mut command = with("race", "--resume a.tape --trace", folder.path());
    let race = Running::start(speakers::connect(desktop.host(&mut command), folder.path()));
    speakers.wait_for_sound();
    // The key that the tape held is let go.
    wait_for("the horn", || {
        race.stdout().starts_with("600.00004 faded     run:0/car:0/horn").then_some(())
    });
    assert!(speakers.listen(0.5).level() > -40.0);
}

pub fn tasks_run_on_workers_and_a_replay_repeats_no_action() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, tape] = ["saved.txt", "chores.tape"].map(|name| folder.path().join(name));
    let live = Running::complete(&mut with("chores", "--trace", folder.path())).stdout();
    assert!(std::fs::read_to_string(&saved).unwrap().ends_with(", 42]"));
    assert!(live.split_once("sum done").unwrap().0.matches("beat #").count() >= 4, "{live}");

    std::fs::remove_file(&saved).unwrap();
    let recorded = std::fs::read(&tape).unwrap();
    let sorted =
        |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    for how in ["--replay chores.tape --trace --strict", "--replay chores.tape --trace --seconds 9"]
    {
        assert_eq!(
            sorted(&Running::complete(&mut with("chores", how, folder.path())).stdout()),
            sorted(&live)
        );
    }
    assert!(!saved.exists() && std::fs::read(&tape).unwrap() == recorded);
}

pub fn the_event_that_aborts_a_program_is_on_its_tape() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["--record a.tape", "--replay a.tape --render a.wav"] {
        assert_eq!(failure(&mut with("aborts", arguments, folder.path())).0, 70);
    }
}

pub fn the_race_renders_to_a_video_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "--render -race.mp4 --from 3 --seconds 2 --size 160x90 --fps 10 --strict";
    Running::complete(&mut with("race", arguments, folder.path()));
    let ask = "-v error -count_frames -show_entries stream=codec_name,width,duration,nb_read_frames \
               -of csv=p=0 ./-race.mp4";
    let probe = Running::complete(
        Command::new("ffprobe").args(ask.split_whitespace()).current_dir(&folder),
    );
    assert!(probe.stdout().starts_with("h264,160,2.000000,20\naac,2.0"), "{}", probe.stdout());
    assert_eq!(probe.stderr(), "");
}

pub fn a_trace_with_seconds_needs_no_window() {
    let printed =
        Running::complete(&mut with("race", "--trace --from 1 --seconds 1.5", Path::new("/")));
    let expected = "\
1.00000 fired     run:0/countdown/count #1
1.00000 struck    run:0/countdown/chime:1 Chime
2.00000 fired     run:0/countdown/count #2
2.00000 struck    run:0/countdown/chime:2 Chime
[Car";
    assert!(printed.stdout().starts_with(expected), "{}", printed.stdout());
}

pub fn each_failure_has_its_status_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let command = |name, arguments| with(name, arguments, folder.path());
    for name in ["good.mp4", "good.tape"] {
        std::fs::write(folder.path().join(name), "good").unwrap();
    }
    let video = "--render good.mp4 --seconds 1 --size 32x32";
    for (command, status, words) in [
        (&mut command("race", "--rendr a.wav"), 2, "invalid option '--rendr'. Try --help"),
        (&mut command("race", "--replay none.tape"), 1, "cannot read none.tape"),
        (&mut command("race", "--resume good.tape"), 1, "it is no tape"),
        (&mut command("race", "--record good.tape"), 1, "cannot open a window"),
        (command("race", video).env("PATH", "/nowhere"), 1, "a video needs ffmpeg"),
        (command("race", video).env("WGPU_BACKEND", "metal"), 1, "mesa-vulkan-drivers"),
        (&mut command("mistaken", "--trace --seconds 1"), 0, "missing.ogg"),
        (&mut command("mistaken", "--trace --seconds 1 --strict"), 1, "missing.ogg"),
        (&mut command("mistaken", "--seconds 0.1 --strict"), 1, "missing.ogg"),
    ] {
        let (found, said) = failure(command);
        assert!(found == status && said.contains(words), "{command:?}: {found}, {said}");
    }
    let contents =
        folder.path().read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    assert_eq!(contents.collect::<Vec<_>>(), [b"good", b"good"]);
    assert!(Running::complete(&mut command("race", "--help")).stdout().contains("--resume FILE"));
    // `run` does not read the arguments.
    assert_eq!(Running::complete(&mut command("ticks", "--help")).stdout().lines().count(), 10);
}
