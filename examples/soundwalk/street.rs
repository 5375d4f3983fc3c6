//! The street, and its traffic: sounds that move, on a bus.

use std::f32::consts::{FRAC_PI_2, PI};

use sonorama::prelude::*;

use super::Msg;

/// The street runs along Z, this far to the right of the hall's door.
const MIDDLE: f32 = 14.0;
const LENGTH: f32 = 300.0;

/// Each car's metres a second towards −Z, how much of its first trip is done, and its paint.
const CARS: [(f32, f32, u32); 6] = [
    (14.0, 0.48, 0xe0362c),
    (14.0, 0.20, 0xf5c518),
    (14.0, 0.86, 0xf2f2f2),
    (-18.0, 0.18, 0x2563d9),
    (-18.0, 0.37, 0x17a673),
    (-18.0, 0.82, 0xf07c1e),
];

pub fn traffic(seconds: f32) -> Group<Msg> {
    // One bus sets the level of every car, and holds down the one that passes closest.
    group("traffic")
        .with(bus("cars").compress(-20.0, 3.0).volume(1.8))
        .with_all((0..CARS.len()).map(|number| car(number, seconds)))
}

fn car(number: usize, seconds: f32) -> Group<Msg> {
    let (speed, start, paint) = CARS[number];
    let trips = start + speed.abs() * seconds / LENGTH;
    let place = vec3(1.7, 0.0, LENGTH * (0.5 - trips.fract())) * speed.signum();

    // Nothing gives a velocity: the Doppler effect comes from moving the group. `air` dulls a far
    // car, and a steep rolloff makes each one stand out as it passes.
    let carry = |sound: Sound| {
        let sound = sound.at([0.0, 0.6, 0.0]).fade(1.0).bus("cars");
        sound.range(9.0).rolloff(Rolloff::Power(1.6)).air(2.0)
    };
    let engine = sound("engine", Voice::Engine).pitch(1.1 + 0.13 * number as f32);
    let tyres = sound("tyres", Voice::Tyres).volume(0.8);

    let wheel = |[x, z]: [f32; 2]| {
        let wheel = cylinder(0.36, 0.26).turn(Quat::from_rotation_z(FRAC_PI_2));
        wheel.at([x, 0.36, z]).paint(Color::hex(0x1d2026))
    };
    // Each trip has its own name, so a car fades out at one end while a new one fades in at the other.
    group(("car", number, trips as u32))
        .at(place + MIDDLE * Vec3::X)
        .turn(if speed > 0.0 { 0.0 } else { PI })
        .with_all([engine, tyres].map(carry))
        .with(cuboid(1.8, 0.6, 4.2).at([0.0, 0.65, 0.0]).paint(Color::hex(paint)))
        .with(cuboid(1.6, 0.5, 2.1).at([0.0, 1.2, 0.3]).paint(Color::hex(0x3b5068)))
        .with(cuboid(1.66, 0.08, 2.2).at([0.0, 1.49, 0.3]).paint(Color::hex(paint)))
        .with_all([[-0.82, -1.3], [0.82, -1.3], [-0.82, 1.3], [0.82, 1.3]].map(wheel))
}

pub fn street() -> Group<Msg> {
    let dash = |n: i8| ground(0.15, 3.0).at([0.0, 0.04, 8.0 * f32::from(n)]).paint(Color::WHITE);
    let house = |n: i8| {
        let height = 5.0 + 1.5 * f32::from(n.rem_euclid(3));
        let paint = Color::oklch(0.85, 0.06, 1.9 * f32::from(n + 8));
        let window = |z| cuboid(8.1, 1.5, 1.1).at([0.0, height - 2.0, z]);
        group(("house", n))
            .at([16.0, 0.0, 12.0 * f32::from(n)])
            .with(cuboid(8.0, height, 9.0).at([0.0, height / 2.0, 0.0]).paint(paint))
            .with(roof(9.0, 2.6, 9.6).at([0.0, height + 1.3, 0.0]).paint(Color::hex(0xb5573f)))
            .with_all([-2.8, 0.0, 2.8].map(|z| window(z).paint(Color::hex(0x4c6480))))
    };
    group("street")
        .at([MIDDLE, 0.0, 0.0])
        .with(ground(7.0, 1000.0).at([0.0, 0.02, 0.0]).paint(Color::hex(0x55585f)))
        .with_all((-25..=25).map(dash))
        .with_all((-8..=8).map(house))
}
