//! What the race looks and sounds like.

use std::f32::consts::FRAC_PI_2;

use sonorama::prelude::*;

use super::car::{Car, TOP_SPEED};
use super::hud::hud;
use super::scenery::{GANTRY, STAND};
use super::{GO, Msg, Race};

const DARK: Color = Color::hex(0x1d2026);

pub fn view(race: &Race) -> Scene<Msg> {
    let player = &race.cars[0];
    let pace = player.speed().abs() / TOP_SPEED;
    let ahead = Quat::from_rotation_y(race.chase) * Vec3::NEG_Z;
    let eye = player.position - 7.5 * ahead + 3.3 * Vec3::Y;
    let lap = (player.along / race.track.length()) as u32;

    // Renaming this group restarts every timer and sound in it.
    let run = group(("run", race.run))
        .with_all((0..race.cars.len()).map(|number| car(race, number)))
        .with(countdown(race))
        .with((lap > 0).then(|| sound(("announcer", lap), Voice::Talk)));
    scene()
        .eye(eye)
        .look_at(player.position + 9.0 * ahead + Vec3::Y)
        .lens(0.95 + 0.2 * pace)
        .fog(900.0)
        .sun(sun([0.7, 0.75, 0.45]))
        .with(race.scenery.clone())
        .with(run)
        .with(hud(race))
        .with(sound("crowd", Voice::Crowd).at(STAND).range(22.0).volume(excitement(race)))
        .with(sound("wind", Voice::Wind).at(eye).volume(0.15 + 0.5 * pace).pitch(0.8 + pace))
        .with(sound("music", Voice::Music).volume(0.35).fade_in(2.0))
        .with(preload("horn.wav"))
        .with(on_frame(Msg::Frame))
        .with(on_key_down(Msg::Key))
        .with(race.leaving.then(quit))
}

/// The crowd grows loud as cars come by.
fn excitement(race: &Race) -> f32 {
    let near = |car: &Car| (1.0 - car.position.distance(STAND) / 70.0).max(0.0);
    0.6 + 0.01 * race.cars.iter().map(|car| near(car) * car.speed().abs()).sum::<f32>()
}

/// Three low chimes with red lights, and a high one with green.
fn countdown(race: &Race) -> Group<Msg> {
    let light = |n: u64| {
        let paint = match race.countdown {
            Some(GO..) => Color::hex(0x2bf05a),
            Some(count) if count >= n => Color::hex(0xff2a1f),
            _ => Color::hex(0x4a4d55),
        };
        sphere(0.48).at([1.4 * (n as f32 - 1.0), 0.0, 0.4]).paint(paint)
    };
    let chime =
        |count| sound(("chime", count), Voice::Chime).pitch(if count < GO { 0.75 } else { 1.5 });
    group("countdown")
        .at(GANTRY)
        .with(cuboid(4.6, 1.5, 0.9).paint(DARK))
        .with_all((0..GO).map(light))
        .with(race.countdown.map(|count| chime(count).range(40.0)))
        .with((!race.under_way()).then(|| metro("count", 1.0, Msg::Count)))
}

fn car(race: &Race, number: usize) -> Group<Msg> {
    let car = &race.cars[number];
    let pace = car.speed().abs() / TOP_SPEED;
    let lamp = Color::hex(if car.is_braking() { 0xff3b1f } else { 0x5e1410 });
    let engine = sound("engine", Voice::Engine)
        .pitch((0.9 + 0.03 * number as f32) * (1.0 + 2.2 * car.revs))
        .volume(0.6 + 0.4 * car.controls.pedal.max(0.0));
    let tyres = sound("tyres", Voice::Tyres)
        .pitch(if car.is_off_road() { 0.45 } else { 0.7 + 0.6 * pace })
        .volume(if car.is_off_road() { 2.0 } else { 0.6 } * pace);
    let brakes = sound("brakes", Voice::Brakes).volume(-0.7 * car.controls.pedal * pace.sqrt());
    let knocks = race.knocks.iter().filter(|knock| knock.item.0 == number);

    group(("car", number))
        .at(car.position)
        .turn(car.yaw)
        .with(race.bodies[number].clone())
        .with_all([-0.6, 0.6].map(|x| cuboid(0.45, 0.14, 0.06).at([x, 0.62, 2.1]).paint(lamp)))
        .with_all([-0.9, 0.9].map(|x| wheel([x, 0.38, -1.3], 0.45 * car.wheel)))
        .with_all([engine, tyres])
        .with(car.is_braking().then_some(brakes))
        .with_all(knocks.map(|knock| sound(knock.name(), Voice::Impact).volume(0.3 + knock.item.1)))
        .with((number == 0 && race.horn).then(|| sound("horn", Voice::Brakes).track("horn.wav")))
        .with((number == 0 && race.autopilot).then(autopilot_sign))
}

/// It hangs over the player's car while that drives itself.
fn autopilot_sign() -> Shape {
    cone(0.0, 0.22, 0.4)
        .named("autopilot")
        .fade(0.4)
        .at([0.0, 1.85, 0.3])
        .paint(Color::hex(0xff3df2))
}

fn wheel(at: [f32; 3], steer: f32) -> Shape {
    let turn = Quat::from_rotation_y(steer) * Quat::from_rotation_z(FRAC_PI_2);
    cylinder(0.38, 0.36).at(at).turn(turn).paint(DARK)
}

/// The parts of a car that never change.
pub fn body(paint: Color) -> Group<Msg> {
    let glass = Color::hex(0x27384d);
    let screen = |z| roof(1.7, 0.42, 1.4).at([0.0, 0.97, z]).turn(FRAC_PI_2).paint(glass);
    group("body")
        .with(cuboid(1.8, 0.46, 4.2).at([0.0, 0.53, 0.0]).paint(paint))
        .with(cuboid(1.84, 0.16, 4.26).at([0.0, 0.28, 0.0]).paint(DARK))
        .with(cuboid(0.36, 0.47, 4.21).at([0.0, 0.535, 0.0]).paint(paint.mix(Color::WHITE, 0.85)))
        .with(cuboid(1.42, 0.4, 1.0).at([0.0, 0.96, 0.2]).paint(glass))
        .with_all([-0.3, 0.7].map(screen))
        .with(cuboid(1.44, 0.06, 1.1).at([0.0, 1.18, 0.2]).paint(paint))
        .with(cuboid(1.9, 0.06, 0.42).at([0.0, 1.1, 1.95]).paint(paint))
        .with_all([-0.6, 0.6].map(|x| cuboid(0.07, 0.34, 0.2).at([x, 0.92, 1.95]).paint(DARK)))
        .with_all([-0.9, 0.9].map(|x| wheel([x, 0.38, 1.3], 0.0)))
}
