//! The panel at the foot of the view: which output is on, and a meter of the whole mix.

use std::f32::consts::{FRAC_PI_2, PI};

use sonorama::prelude::*;

use super::Msg;
use super::walker::Walker;

const BACK: Color = Color::hex(0x20242e);
const UNLIT: Color = Color::hex(0x474d5c);

/// It is tiny and 10 cm from the eye, so that nothing comes in front of it and it casts no shadow.
pub fn panel(walker: &Walker, headphones: bool, level: f32) -> Group<Msg> {
    // A lamp for each 3 dB, from −48 dB.
    let lamp = |n: u8| {
        let n = f32::from(n);
        let lit = Color::oklch(0.85, 0.2, 2.6 - 0.15 * n);
        let paint = if level > 3.0 * n - 48.0 { lit } else { UNLIT };
        cuboid(0.4, 1.1, 0.0).at([0.6 * n - 2.8, 0.0, 0.0]).paint(paint)
    };
    let turn = Quat::from_rotation_y(walker.yaw);
    group("panel")
        .at(walker.eye() + turn * vec3(0.0, -0.049, -0.1))
        .turn(turn)
        .scale(0.004)
        .with(cuboid(12.4, 2.4, 0.0).at([0.0, 0.0, -0.1]).paint(BACK))
        .with_all((0..15).map(lamp))
        .with(if headphones { headband() } else { speakers() }.at([-4.7, 0.0, 0.0]))
}

fn headband() -> Group<Msg> {
    let arc = |n: u8| Quat::from_rotation_z(PI * f32::from(n) / 8.0) * vec3(0.7, 0.0, 0.0);
    let cup = |x| cuboid(0.4, 0.75, 0.0).at([x, -0.35, 0.0]).paint(Color::WHITE);
    group("headphones")
        .with_all((0..8).map(|n| line(arc(n), arc(n + 1), 0.16).paint(Color::WHITE)))
        .with_all([-0.65, 0.65].map(cup))
}

fn speakers() -> Group<Msg> {
    let disc = |radius| cylinder(radius, 0.04).turn(Quat::from_rotation_x(FRAC_PI_2)).paint(BACK);
    let speaker = |x| {
        let case = cuboid(0.9, 1.5, 0.0).at([x, 0.0, 0.0]).paint(Color::WHITE);
        [case, disc(0.3).at([x, -0.25, 0.0]), disc(0.15).at([x, 0.42, 0.0])]
    };
    group("speakers").with_all([-0.58, 0.58].into_iter().flat_map(speaker))
}
