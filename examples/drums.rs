//! A kit made from signals plays Euclidean rhythms, with swing. Each rhythm is both a ring of pegs
//! and what its drum plays, and a ramp reveals the rings one peg at a time.
//!
//! Space pauses.

#![allow(missing_docs)]

use std::f32::consts::TAU;

use sonorama::prelude::*;

const STEPS: u64 = 16;

struct Drum {
    name: &'static str,
    rhythm: Euclid,
    paint: Color,
    voice: fn() -> Signal,
}

const KIT: [Drum; 3] = [
    Drum {
        name: "kick",
        rhythm: euclid(5, 16),
        paint: Color::hex(0xff6b57),
        voice: || 0.6 * sine(48.0 + 130.0 * decay(0.07)) * decay(0.45).attack(0.006),
    },
    Drum {
        name: "snare",
        rhythm: euclid(2, 16).rotate(4),
        paint: Color::hex(0xffc94d),
        voice: || {
            0.4 * noise().bandpass(2200.0, 0.7) * decay(0.25) + 0.2 * sine(185.0) * decay(0.14)
        },
    },
    Drum {
        name: "hat",
        rhythm: euclid(11, 16),
        paint: Color::hex(0x4fd8d0),
        voice: || 0.13 * noise().highpass(7500.0, 0.9) * decay(0.08),
    },
];

pub struct Drums {
    /// How many pegs there are so far, counted through all the rings.
    revealed: f32,
    /// The step on which each drum was last hit.
    hits: [Option<u64>; 3],
    paused: bool,
}

pub enum Msg {
    Reveal(f32),
    Hit(usize, Tick),
    Pause,
}

fn update(drums: &mut Drums, msg: Msg) {
    match msg {
        Msg::Reveal(pegs) => drums.revealed = pegs,
        Msg::Hit(drum, tick) => drums.hits[drum] = Some(tick.index),
        Msg::Pause => drums.paused = !drums.paused,
    }
}

fn ring(drums: &Drums, n: usize) -> Group<Msg> {
    let Drum { name, rhythm, paint, voice } = KIT[n];
    let pegs = (drums.revealed as u64).saturating_sub(STEPS * n as u64).min(STEPS);
    let peg = |step: u64| {
        let (x, z) = (TAU * step as f32 / STEPS as f32).sin_cos();
        let (height, paint) = match drums.hits[n] {
            Some(hit) if hit % STEPS == step => (1.0, paint.mix(Color::WHITE, 0.7)),
            _ if rhythm.hits(step) => (0.4, paint),
            _ => (0.05, paint.mix(Color::hex(0x232842), 0.7)),
        };
        let place = vec3(x, 0.0, -z) * (1.6 + n as f32) + Vec3::Y * height / 2.0;
        let peg = cylinder(0.26, 1.0).scale([1.0, height, 1.0]).at(place).paint(paint);
        peg.named(("peg", step)).glide(0.1)
    };
    let play = move |tick: Tick| {
        (tick.index % STEPS < pegs && rhythm.hits(tick.index)).then_some(Msg::Hit(n, tick))
    };
    group(name)
        .with_all((0..pegs).map(peg))
        .with(pattern("rhythm", beats(0.25), play).swing(0.2))
        .with(drums.hits[n].map(|step| sound(("hit", step), voice()).struck().range(10.0)))
}

fn view(drums: &Drums) -> Scene<Msg> {
    let kit = group("kit")
        .tempo(100.0)
        .paused(drums.paused)
        .with(on_ramp("reveal", ramp(1.0, 48.0, 4.0), Msg::Reveal))
        .with_all((0..KIT.len()).map(|n| ring(drums, n)));
    scene()
        .eye([0.0, 6.0, 5.4])
        .look_at([0.0, 0.0, 0.5])
        .with(ground(100.0, 100.0).paint(Color::hex(0x232842)))
        .with(kit)
        .with(on_key(Key::Space, |_| Msg::Pause))
}

pub fn program() -> Program<Drums, Msg> {
    // The first step comes in the same round as the ramp's first value, so it needs its peg already.
    let drums = Drums { revealed: 1.0, hits: [None; 3], paused: false };
    Program::new(drums, update, view).title("Drums")
}

fn main() {
    program().main()
}
