//! A routine plays a bar of four notes, and then a fill in which each gap is three quarters of the
//! one before. It waits in beats, so the tempo can change in mid-phrase.
//!
//! Up and Down change the tempo.

#![allow(missing_docs)]

use sonorama::prelude::*;

const CALL: [&str; 4] = ["D4", "A3", "C4", "G3"];
const FILL: [&str; 10] = ["D3", "F3", "G3", "A3", "C4", "D4", "F4", "G4", "A4", "C5"];

async fn phrase(conductor: Conductor<(), Msg>) {
    loop {
        conductor.send(Msg::Begin);
        for name in CALL {
            conductor.send(Msg::Note(conductor.tick(), note(name)));
            conductor.wait(beats(1.0)).await;
        }
        let mut gap = beats(1.0);
        for name in FILL {
            conductor.send(Msg::Note(conductor.tick(), note(name)));
            conductor.wait(gap).await;
            gap = gap * 0.75;
        }
        conductor.quantise(bars(1.0)).await;
    }
}

pub struct Player {
    bpm: f64,
    /// The notes of this phrase so far, in hertz.
    notes: Vec<(Tick, f64)>,
}

pub enum Msg {
    Begin,
    Note(Tick, f64),
    Faster(f64),
}

fn update(player: &mut Player, msg: Msg) {
    match msg {
        Msg::Begin => player.notes.clear(),
        Msg::Note(tick, hertz) => player.notes.push((tick, hertz)),
        Msg::Faster(by) => player.bpm = (player.bpm + by).clamp(60.0, 240.0),
    }
}

/// A pillar that stands at its beat, as high as its note.
fn pillar(&(tick, hertz): &(Tick, f64)) -> Group<Msg> {
    let octaves = (hertz / note("A2")).log2() as f32;
    let paint = Color::oklch(0.74, 0.14, 3.9 + 1.5 * octaves);
    let pluck = sine(hertz + 3.0 * hertz * decay(0.6) * sine(hertz)) * decay(0.9).attack(0.01);
    group(("note", tick.index))
        .at([1.5 * (tick.beat % 8.0) as f32 - 5.8, 0.0, 0.0])
        .with(cuboid(0.12, 2.0 * octaves, 0.5).at([0.0, octaves, 0.0]).paint(paint).named("pillar"))
        .with(sphere(0.2).at([0.0, 2.0 * octaves, 0.0]).paint(paint).named("head"))
        .with(sound("pluck", 0.35 * pluck).struck())
}

fn view(player: &Player) -> Scene<Msg> {
    let knob = sphere(0.18).at([(player.bpm as f32 - 150.0) / 30.0, 0.18, 2.0]);
    scene()
        .eye([0.0, 3.0, 8.0])
        .look_at([0.0, 1.7, 0.0])
        .background(sky(Color::hex(0x0f1f38), Color::hex(0x2f5470)))
        .fog(60.0)
        .tempo(tempo(player.bpm).glide(0.3))
        .with(routine("phrase", (), phrase))
        .with_all(player.notes.iter().map(pillar))
        .with(ground(200.0, 200.0).paint(Color::hex(0x1f3a52)))
        .with(line([-3.0, 0.05, 2.0], [3.0, 0.05, 2.0], 0.06).paint(Color::hex(0x6f93ad)))
        .with(knob.paint(Color::WHITE).named("tempo").glide(0.3))
        .with(on_key(Key::Up, |_| Msg::Faster(20.0)))
        .with(on_key(Key::Down, |_| Msg::Faster(-20.0)))
}

pub fn program() -> Program<Player, Msg> {
    Program::new(Player { bpm: 120.0, notes: Vec::new() }, update, view).title("Phrase")
}

fn main() {
    program().main()
}
