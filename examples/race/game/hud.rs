//! What is drawn on the window: the standings, the speed, a map and a mirror.

use std::f32::consts::PI;

use sonorama::prelude::*;

use super::car::TOP_SPEED;
use super::track::Track;
use super::{GO, Msg, PAINTS, Race};

const SHADE: Color = Color::hex(0x10131a);

pub fn hud(race: &Race) -> Group<Msg> {
    let player = &race.cars[0];
    let place = 1 + race.cars.iter().filter(|car| car.along > player.along).count();
    let lap = 1 + (player.along / race.track.length()) as u32;
    let standing = (group("standing").anchor(Anchor::TopLeft).at([95.0, 66.0]))
        .with(panel(150.0, 92.0))
        .with(text(format!("{place} / {}", race.cars.len()), 42.0).at([0.0, -13.0]))
        .with(text(format!("Lap {lap}"), 18.0).at([0.0, 25.0]).opacity(0.8));
    let dot = |(car, paint): (&super::Car, u32)| {
        circle(5.0).at(on_map(car.position)).paint(Color::hex(paint))
    };
    let map = (group("map").anchor(Anchor::BottomLeft).at([110.0, -110.0]))
        .with(panel(180.0, 180.0))
        .with(stroke(&race.outline, 5.0).closed().opacity(0.45).paint(Color::WHITE))
        .with_all(race.cars.iter().zip(PAINTS).rev().map(dot));
    let count = race.countdown.filter(|count| *count < GO).map(|count| {
        text((GO - count).to_string(), 130.0).anchor(Anchor::Centre).named(("count", count))
    });
    let hint =
        text("Autopilot. Press an arrow to drive.", 18.0).anchor(Anchor::Bottom).at([0.0, -22.0]);
    (group("hud").with_all([standing, map, mirror(race), speedometer(player.speed().abs())]))
        .with(count)
        .with(race.autopilot.then(|| hint.named("hint").fade(0.4)))
}

fn panel(width: f32, height: f32) -> Shape {
    rect(width, height).round(14.0).paint(SHADE).opacity(0.6)
}

fn mirror(race: &Race) -> Group<Msg> {
    let car = &race.cars[0];
    let boot = car.position + Quat::from_rotation_y(car.yaw) * vec3(0.0, 1.5, 2.3);
    let behind = camera().eye(boot).aim(car.yaw + PI, -0.04).lens(0.4);
    (group("mirror").anchor(Anchor::Top).at([0.0, 72.0]))
        .with(rect(368.0, 104.0).round(18.0).paint(SHADE))
        .with(inset(behind, 360.0, 96.0).round(14.0).scale([-1.0, 1.0]))
}

fn speedometer(speed: f32) -> Group<Msg> {
    let arc = |share: f32| {
        let point = |n: u32| 68.0 * Vec2::from_angle(PI * (0.75 + 1.5 * share * n as f32 / 40.0));
        stroke(Vec::from_iter((0..=40).map(point)), 9.0)
    };
    (group("speed").anchor(Anchor::BottomRight).at([-110.0, -110.0]))
        .with(circle(90.0).paint(SHADE).opacity(0.6))
        .with(arc(1.0).paint(Color::WHITE).opacity(0.25))
        .with(arc((speed / TOP_SPEED).min(1.0)).paint(Color::hex(0xffb02e)))
        .with(text(format!("{:.0}", 3.6 * speed), 46.0).at([0.0, -2.0]))
        .with(text("km/h", 16.0).at([0.0, 36.0]).opacity(0.8))
}

/// The middle of the road, on the map.
pub fn outline(track: &Track) -> Column<Vec2> {
    (0..120).map(|n| on_map(track.place(track.length() * n as f32 / 120.0, 0.0))).collect()
}

fn on_map(place: Vec3) -> Vec2 {
    let Vec3 { x, z, .. } = place - super::scenery::INFIELD;
    0.55 * vec2(x, z)
}
