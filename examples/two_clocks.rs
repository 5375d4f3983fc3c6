//! Two clocks draw one spiral: a metro lays even blue beads, and an impulse whose rate breathes lays
//! warm ones that bunch and spread.
//!
//! It takes no keys.

#![allow(missing_docs)]

use sonorama::prelude::*;

/// The seconds that a bead takes to drift from the centre to the rim.
const LIFE: f64 = 8.0;

pub struct Spiral {
    now: Time,
    ticks: Cues,
    /// Each with the impulse's hertz at that moment.
    breaths: Cues<f32>,
}

pub enum Msg {
    Tick(Tick),
    Breath(Pulse),
    Frame(Frame),
}

fn update(spiral: &mut Spiral, msg: Msg) {
    match msg {
        Msg::Tick(tick) => spiral.ticks.push(tick.time, ()),
        Msg::Breath(pulse) => spiral.breaths.push(pulse.time, pulse.frequency),
        Msg::Frame(frame) => spiral.now = frame.time,
    }
}

/// A bead on the spiral, which grows as it sets off and shrinks away at the rim.
fn bead(age: f64, radius: f32, z: f32) -> Shape {
    let way = (age / LIFE).clamp(0.0, 1.0) as f32;
    let place = Vec2::from_angle(18.0 * way.sqrt()) * 4.4 * way.sqrt();
    sphere(radius * (0.5 + way.sqrt()).min(12.0 * (1.0 - way))).at([place.x, place.y, z])
}

fn view(spiral: &Spiral) -> Scene<Msg> {
    let tick = |cue: &Cue| {
        let click = 0.1 * sine(note("A5")) * decay(0.07).attack(0.01);
        group(cue.name())
            .with(bead(cue.age(spiral.now), 0.08, 0.3).paint(Color::hex(0x7fd4ff)))
            .with(sound("click", click).struck().at([-1.0, 0.0, 6.0]))
    };
    let breath = |cue: &Cue<f32>| {
        // The faster the clock, the higher the overtone of A and the yellower the bead.
        let pluck = 0.2 * sine(note("A1") * f64::from(cue.item.round())) * decay(0.5).attack(0.015);
        let paint = Color::hex(0xff4f7b).mix(Color::hex(0xffd166), (cue.item - 2.0) / 10.0);
        group(cue.name())
            .with(bead(cue.age(spiral.now), 0.17, 0.0).paint(paint))
            .with(sound("pluck", pluck).struck().at([1.0, 0.0, 6.0]))
    };
    scene()
        .eye([0.0, 0.0, 8.5])
        .background(Color::hex(0x10142b))
        .sun(sun([-0.4, 0.6, 1.0]).shadows(false))
        .with(metro("steady", 0.125, Msg::Tick))
        .with(on_cycle("breathing", impulse(7.0 + 5.0 * sine(0.25)), Msg::Breath))
        .with(on_frame(Msg::Frame))
        .with_all(spiral.ticks.iter().map(tick))
        .with_all(spiral.breaths.iter().map(breath))
}

pub fn program() -> Program<Spiral, Msg> {
    let (ticks, breaths) = (Cues::new("tick", LIFE), Cues::new("breath", LIFE));
    Program::new(Spiral { now: Time::ZERO, ticks, breaths }, update, view).title("Two clocks")
}

fn main() {
    program().main()
}
