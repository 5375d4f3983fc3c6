//! Reading tapes, and playing them in a `Sim`.

use sonorama::prelude::*;

use crate::support::*;

/// A tape of version 1 with every kind of line and event. It must open in every later release.
const TAPE: &str = include_str!("tapes/version-1.tape");

fn load(text: impl AsRef<[u8]>) -> Result<Tape, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let prefix = format!("cannot read {}: ", file.path().display());
    Tape::load(&file).map_err(|error| error.to_string().strip_prefix(&prefix).unwrap().to_owned())
}

/// The program that made [`TAPE`], if `key` is Space and `delay` is 0.5.
fn replay(tape: &Tape, key: Key, delay: f64) -> Sim<Vec<String>, String> {
    let view = move |_: &Vec<String>| {
        scene()
            .with(on_frame(|frame| {
                format!("frame {} {} {:?}", frame.time, frame.heard, frame.keys)
            }))
            .with(on_key(key, |input| format!("key {}", input.time)))
            .with(after("bell", delay, |_| "bell".to_owned()))
    };
    let mut sim = Program::new(Vec::new(), Vec::push, view).replay(tape).sim();
    sim.run(tape.seconds());
    sim
}

const STORY: [&str; 5] = [
    "frame 0.00000 0.00000 {}",
    "key 0.25000",
    "frame 0.25625 0.22500 {Space}",
    "bell",
    "frame 0.75000 0.72500 {}",
];

#[test]
fn a_tape_gives_the_frames_and_the_input_and_then_the_sim_goes_on() {
    let mut sim = replay(&load(TAPE).unwrap(), Key::Space, 0.5);
    assert_eq!(*sim.state(), STORY);
    assert_eq!(problems(&sim), [""; 0]);
    sim.press(Key::Space);
    sim.run(0.01);
    assert_eq!(sim.state()[5..], ["key 1.00000", "frame 1.00000 1.00000 {Space}"]);
}

#[test]
fn every_kind_of_event_is_read_whole() {
    let tape = load(TAPE).unwrap();
    let view = |_: &Vec<String>| scene().with(on_input(|input| input.event.to_string()));
    let mut sim = Program::new(Vec::new(), Vec::push, view).replay(&tape).sim();
    sim.press(Key::Z);
    sim.run(1.0);
    let expected = [
        "size 400,300",
        "Space down",
        "\"é\\\"\"",
        "Space up",
        "pointer 10.5,20",
        "Left button down",
        "Left button up",
        "wheel 0,-1",
        "focus lost",
    ];
    assert_eq!(*sim.state(), expected);
}

#[test]
fn after_a_change_of_code_the_first_divergence_is_one_problem() {
    let divergence = |key, delay| {
        let sim = replay(&load(TAPE).unwrap(), key, delay);
        let [problem] = sim.problems() else { panic!("{:?}", sim.problems()) };
        problem.cause().split_once("here: ").unwrap().1.to_owned()
    };
    let dropped = "at 0.25000 s the tape has `fired on_key Space down`, and this run has not";
    assert_eq!(divergence(Key::A, 0.7), dropped);
    let early = "at 0.40000 s this run has `fired bell #0`, and the tape has not";
    assert_eq!(divergence(Key::Space, 0.4), early);
    let never = "at 0.50000 s the tape has `fired bell #0`, and this run has not";
    assert_eq!(divergence(Key::Space, 9.0), never);
}

#[test]
fn a_tape_that_is_cut_off_anywhere_plays_as_far_as_it_goes() {
    for length in "sonorama tape 1".len()..TAPE.len() {
        let sim = replay(&load(&TAPE.as_bytes()[..length]).unwrap(), Key::Space, 0.5);
        assert_eq!(*sim.state(), STORY[..sim.state().len()], "cut at {length}");
        assert_eq!(problems(&sim), [""; 0], "cut at {length}");
    }
}

#[test]
fn a_tape_that_an_editor_has_saved_is_the_same() {
    let saved = format!("\u{feff}{}\r\n", TAPE.replace('\n', " \r\n\r\n"));
    assert_eq!(*replay(&load(saved).unwrap(), Key::Space, 0.5).state(), STORY);
}

#[test]
fn a_bad_tape_is_refused_with_its_line_and_the_cause() {
    for (text, expected) in [
        ("", "it is no tape"),
        ("RIFF\0\0", "it is no tape"),
        ("sonorama tape 2\n", "it is a tape of version 2, and this release reads 1"),
        (
            "sonorama tape 1\n\n{\"until\":-4}\n",
            "line 3: invalid value: integer `-4`, expected u64",
        ),
        (
            "sonorama tape 1\n{\"until\":9000000000000000}\n",
            "line 2: a tape is at most a year long",
        ),
        (&TAPE.replace("[36000,", "[3600,"), "this event is earlier than the one before it"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
