//! Seven sines collapse to unison for the length of a bracket, and open out again. Each collapse
//! rings a bell, whose partials last different times.
//!
//! Space collapses it now, or starts the bracket over.

#![allow(missing_docs)]

use sonorama::prelude::*;

const CHORD: [&str; 7] = ["D3", "A3", "E4", "F#4", "A4", "C#5", "E5"];
const UNISON: &str = "D4";
/// The seconds that a voice, and its ball, take to reach a new note.
const GLIDE: f64 = 0.8;

#[derive(Default)]
pub struct Chord {
    collapses: u64,
    collapsed: bool,
}

pub enum Msg {
    Collapse,
    Collapsed(bool),
}

fn update(chord: &mut Chord, msg: Msg) {
    match msg {
        Msg::Collapse => chord.collapses += 1,
        Msg::Collapsed(collapsed) => chord.collapsed = collapsed,
    }
}

/// A ball on a rod, as high as its note.
fn voice(n: usize, collapsed: bool) -> Group<Msg> {
    let hertz = note(if collapsed { UNISON } else { CHORD[n] });
    let (x, y) = (1.3 * (n as f32 - 3.0), 1.8 * (hertz / note("A2")).log2() as f32);
    let paint = Color::oklch(0.75, 0.14, if collapsed { 1.3 } else { 0.4 + 0.75 * n as f32 });
    group(("voice", n))
        .at([x, 0.0, 0.0])
        .with(line([0.0, 0.0, 0.0], [0.0, 5.4, 0.0], 0.05).paint(Color::hex(0x8a86b0)))
        .with(sphere(0.42).at([0.0, y, 0.0]).paint(paint).named("ball").glide(GLIDE))
        .with(sound("sine", 0.09 * sine(hertz)).fade_in(0.3).glide(GLIDE))
}

/// The bell's `n`th partial, and a bar that stays as long. The higher it is, the sooner it goes.
fn partial(collapse: u64, n: u32) -> Group<Msg> {
    let share = 1.0 / f64::from(n);
    let tone = 0.12 * share * sine(note("D5") * f64::from(n));
    let bar = cuboid(8.0 * share as f32, 0.1, 0.3).paint(Color::hex(0xffe9b8));
    group(("partial", collapse, n))
        .at([0.0, 0.05, 0.6 * n as f32])
        .with(bar.named("bar").fade(0.1))
        .with(sound("tone", tone).fade_in(0.005))
        .fade(0.4)
        .lasting(2.0 * share)
}

fn view(chord: &Chord) -> Scene<Msg> {
    let collapse = (chord.collapses > 0).then(|| {
        let (start, end) = (|_| Msg::Collapsed(true), |_| Msg::Collapsed(false));
        group("collapse")
            .with(bracket("unison", chord.collapses, 2.5, start, end))
            .with_all((1..=5).map(|n| partial(chord.collapses, n)))
    });
    scene()
        .eye([0.0, 3.2, 8.5])
        .look_at([0.0, 2.0, 0.0])
        .background(sky(Color::hex(0x141233), Color::hex(0x4b3a6e)))
        .fog(60.0)
        .with(ground(200.0, 200.0).paint(Color::hex(0x2b2750)))
        .with_all((0..7).map(|n| voice(n, chord.collapsed)))
        .with(collapse)
        .with(chain("now and then").then(2.0, |_| Msg::Collapse).wait(4.0).times(u64::MAX))
        .with(on_key(Key::Space, |_| Msg::Collapse))
}

pub fn program() -> Program<Chord, Msg> {
    Program::new(Chord::default(), update, view).title("Chord")
}

fn main() {
    program().main()
}
