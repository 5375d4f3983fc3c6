//! The square, and its fountain: a sound with a size.

use std::f32::consts::TAU;

use sonorama::prelude::*;

use super::Msg;

const FOUNTAIN: Vec3 = vec3(-3.0, 0.0, 8.0);
const BASIN: f32 = 2.4;
/// The corners of the paving, which the walker keeps to.
const CORNERS: [Vec3; 2] = [vec3(-10.0, 0.0, -22.0), vec3(9.0, 0.0, 22.0)];

const STONE: Color = Color::hex(0xe9dfcc);
const WATER: Color = Color::hex(0x4aa9cf);

/// Whether someone of this girth can stand here.
pub fn has_space(place: Vec3, girth: f32) -> bool {
    place == place.clamp(CORNERS[0], CORNERS[1]) && place.distance(FOUNTAIN) > BASIN + girth
}

pub fn fountain(seconds: f32) -> Group<Msg> {
    // Noise that wavers: a bright splash over a low gurgle.
    let waver = |seed, hertz| seeded_noise(seed).lowpass(hertz, 0.7);
    let splash = seeded_noise(1).bandpass(3200.0, 0.6) * (0.11 + 1.5 * waver(2, 30.0));
    let gurgle = seeded_noise(3).bandpass(700.0 + 12_000.0 * waver(4, 14.0), 5.0);

    // With a size it is a point from afar, and grows wide as you come to its rim.
    let water = sound("water", splash + 0.3 * gurgle)
        .at([0.0, 1.0, 0.0])
        .size([2.0 * BASIN, 2.0, 2.0 * BASIN])
        .range(2.0)
        .volume(1.3)
        .fade_in(0.5);

    let drop = |n: u16| {
        let (jet, along) = (f32::from(n % 12), f32::from(n / 12));
        let flown = (along / 16.0 + 0.37 * jet + 0.6 * seconds).fract();
        let out = Quat::from_rotation_y(TAU * jet / 12.0) * Vec3::X * 1.9 * flown;
        let height = 2.0 + 4.6 * flown - 6.2 * flown * flown;
        sphere(0.045).at(out + height * Vec3::Y).paint(WATER.mix(Color::WHITE, 0.7))
    };
    group("fountain")
        .at(FOUNTAIN)
        .with(water)
        .with(cylinder(BASIN, 0.45).at([0.0, 0.225, 0.0]).paint(STONE))
        .with(cylinder(BASIN - 0.25, 0.02).at([0.0, 0.46, 0.0]).paint(WATER))
        .with(cone(0.4, 0.1, 1.6).at([0.0, 1.2, 0.0]).paint(STONE))
        .with(cone(0.2, 0.9, 0.3).at([0.0, 1.3, 0.0]).paint(STONE))
        .with_all((0..192).map(drop))
}

pub fn square() -> Group<Msg> {
    let [near, far] = CORNERS;
    let paving = ground(far.x - near.x + 1.0, far.z - near.z + 1.0);
    let slab = |n: u8| ground(2.2, 1.3).at([0.0, 0.02, 1.0 + 1.5 * f32::from(n)]);
    let tree = |n: u8| {
        let leaves = Color::oklch(0.6 + 0.03 * f32::from(n % 3), 0.13, 2.4);
        group(("tree", n))
            .at([-12.5 - f32::from(n % 2), 0.0, 22.0 - 5.5 * f32::from(n)])
            .scale(1.0 + 0.15 * f32::from(n % 3))
            .with(cylinder(0.2, 2.6).at([0.0, 1.3, 0.0]).paint(Color::hex(0x7a5638)))
            .with(sphere(1.9).at([0.0, 4.0, 0.0]).paint(leaves))
    };
    group("square")
        // Sound bends round edges, so it would pass under the walls if the ground did not block it.
        .with(ground(1000.0, 1000.0).paint(Color::hex(0x86b35c)).blocks(1.0))
        .with(paving.at(near.midpoint(far) + 0.01 * Vec3::Y).paint(Color::hex(0xcdb898)))
        .with_all((0..14).map(|n| slab(n).paint(Color::hex(0xdfd0b6))))
        .with_all((0..10).map(tree))
}
