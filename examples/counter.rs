//! A counter goes round twelve lamps, and their colour and chord change at given counts. A gate is
//! open for the last third of each cycle, and sparks fly while it is.
//!
//! It takes no keys.

#![allow(missing_docs)]

use std::f32::consts::TAU;

use sonorama::prelude::*;

/// The colour and the chord of each phase.
const PHASES: [(Color, [&str; 4]); 3] = [
    (Color::hex(0x3ddbc0), ["A3", "C4", "E4", "A4"]),
    (Color::hex(0xffc145), ["F3", "A3", "C4", "F4"]),
    (Color::hex(0xff5d8f), ["G3", "B3", "D4", "G4"]),
];

#[derive(Default)]
pub struct Dial {
    count: u64,
    phase: usize,
    sparks: u64,
}

pub enum Msg {
    Count(Count),
    Phase(usize),
    Spark(Pulse),
}

fn update(dial: &mut Dial, msg: Msg) {
    match msg {
        Msg::Count(count) => dial.count = count.value,
        Msg::Phase(phase) => dial.phase = phase,
        Msg::Spark(pulse) => dial.sparks = pulse.index + 1,
    }
}

fn lamp(dial: &Dial, n: u64) -> Shape {
    let (x, y) = (TAU * n as f32 / 12.0).sin_cos();
    let paint = if n <= dial.count { PHASES[dial.phase].0 } else { Color::hex(0x39405e) };
    let size = if n == dial.count { 1.5 } else { 1.0 };
    sphere(0.4).at([3.0 * x, 3.0 * y, 0.0]).scale(size).paint(paint).named(("lamp", n)).glide(0.2)
}

/// Sixteen of these fill the dial, as seeds do a sunflower.
fn spark(n: u64) -> Group<Msg> {
    let seed = (n % 16) as f32;
    let place = Vec2::from_angle(2.4 * seed) * 0.45 * (seed + 0.5).sqrt();
    let pitch = note(["G5", "B5", "D6"][n as usize % 3]);
    group(("spark", n))
        .at([place.x, place.y, 0.0])
        .with(sphere(0.2).paint(Color::hex(0xfff3d6)).named("glint"))
        .with(sound("ping", 0.1 * sine(pitch) * decay(0.2).attack(0.002)).struck())
        .lasting(1.0)
}

fn view(dial: &Dial) -> Scene<Msg> {
    // An impulse fires at its very first sample, which would make the count start from 1.
    let steps = impulse(4.0) & elapsed().above(0.0);
    let count = counter("count", steps, 12)
        .on_count(Msg::Count)
        .on_wrap(|_| Msg::Phase(0))
        .on_reach(4, |_| Msg::Phase(1))
        .on_reach(8, |_| Msg::Phase(2));
    let pitch = note(PHASES[dial.phase].1[dial.count as usize % 4]);
    let pluck = 0.5 * triangle(pitch) * decay(0.7).attack(0.004);
    scene()
        .eye([0.0, 0.0, 7.0])
        .background(Color::hex(0x151a30))
        .sun(sun([-0.4, 0.6, 1.0]).shadows(false))
        .with(count)
        .with(gate("gate", !phasor(1.0 / 3.0).below(2.0 / 3.0), 16.0, Msg::Spark))
        .with_all((0..12).map(|n| lamp(dial, n)))
        .with(sound(("note", dial.count), pluck).struck())
        .with(dial.sparks.checked_sub(1).map(spark))
}

pub fn program() -> Program<Dial, Msg> {
    Program::new(Dial::default(), update, view).title("Counter")
}

fn main() {
    program().main()
}
