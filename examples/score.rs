//! One routine keeps time by both clocks. Its chords fall on the bar, its wipe turns one slat every
//! second frame, and its bell waits for both. At any frame rate no slat is skipped.
//!
//! It takes no keys.

#![allow(missing_docs)]

use sonorama::prelude::*;

const SLATS: usize = 16;
/// Each chord, its bell, and the hue that it wipes across the slats.
const CHORDS: [([&str; 4], &str, f32); 4] = [
    (["F3", "A3", "C4", "E4"], "A5", 0.9),
    (["E3", "G3", "B3", "D4"], "G5", 5.6),
    (["D3", "F3", "A3", "C4"], "F5", 4.2),
    (["C3", "G3", "B3", "E4"], "E5", 2.8),
];

async fn score(conductor: Conductor<(), Msg>) {
    for chord in (0..CHORDS.len()).cycle() {
        conductor.quantise(bars(1.0)).await;
        conductor.send(Msg::Chord(chord));
        for slat in 0..SLATS {
            conductor.wait(frames(2)).await;
            conductor.send(Msg::Turn(slat));
        }
        // Time enough for the ear, and frames enough for the eye.
        conductor.wait_both(0.25, frames(10)).await;
        conductor.quantise(beats(1.0)).await;
        conductor.send(Msg::Bell(true));
        conductor.wait(beats(1.0)).await;
        conductor.send(Msg::Bell(false));
    }
}

#[derive(Default)]
pub struct Stage {
    chord: usize,
    /// The chord that last turned each slat.
    slats: [Option<usize>; SLATS],
    bell: bool,
}

pub enum Msg {
    Chord(usize),
    Turn(usize),
    Bell(bool),
}

fn update(stage: &mut Stage, msg: Msg) {
    match msg {
        Msg::Chord(chord) => stage.chord = chord,
        Msg::Turn(slat) => stage.slats[slat] = Some(stage.chord),
        Msg::Bell(ringing) => stage.bell = ringing,
    }
}

fn slat(n: usize, chord: Option<usize>) -> Shape {
    let paint = |chord: usize| Color::oklch(0.72, 0.13, CHORDS[chord].2 + 0.04 * n as f32);
    cuboid(0.55, 3.0, 0.06)
        .at([0.65 * (n as f32 - 7.5), 1.5, 0.0])
        .turn(chord.map_or(0.0, |chord| [0.6, -0.6][chord % 2]))
        .paint(chord.map_or(Color::hex(0x55506b), paint))
        .named(("slat", n))
        .glide(0.25)
}

fn view(stage: &Stage) -> Scene<Msg> {
    let (notes, bell, _) = CHORDS[stage.chord];
    let pad: Signal = notes.into_iter().map(|name| triangle(note(name))).sum();
    let chime = 0.2 * sine(note(bell)) + 0.06 * sine(3.0 * note(bell)) * decay(0.8);
    let bell = group("bell")
        .at([0.0, 4.0, 0.0])
        .with(sphere(0.5).paint(Color::hex(0xffedc2)).named("moon"))
        .with(sound("chime", chime * decay(2.5).attack(0.01)).struck());
    scene()
        .eye([0.0, 2.4, 7.5])
        .look_at([0.0, 1.9, 0.0])
        .background(sky(Color::hex(0x17142e), Color::hex(0x4a3558)))
        .sun(sun([-0.3, 0.8, 1.0]))
        .fog(60.0)
        .with(routine("score", (), score))
        .with(ground(200.0, 200.0).paint(Color::hex(0x2c2542)))
        .with_all(stage.slats.iter().enumerate().map(|(n, chord)| slat(n, *chord)))
        .with(sound(("pad", stage.chord), 0.15 * pad * adsr(0.08, 1.5, 0.6, 0.6)))
        .with(stage.bell.then_some(bell))
}

pub fn program() -> Program<Stage, Msg> {
    Program::new(Stage::default(), update, view).title("Score")
}

fn main() {
    program().main()
}
