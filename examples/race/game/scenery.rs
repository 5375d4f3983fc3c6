//! All that stands still. It is built once and frozen, so it costs nothing from frame to frame.

use std::f32::consts::TAU;

use sonorama::prelude::*;

use super::Msg;
use super::track::{BARRIER, HALF_WIDTH, Track};

/// The middle of the grandstand, and of the beam over the start line.
pub const STAND: Vec3 = vec3(-19.0, 2.5, -14.0);
pub const GANTRY: Vec3 = vec3(0.0, 7.0, 0.0);

/// The middle of the circuit.
pub const INFIELD: Vec3 = vec3(90.0, 0.0, -15.0);
const WHITE: Color = Color::hex(0xf4f4f0);
const RED: Color = Color::hex(0xd8352a);
const STEEL: Color = Color::hex(0xb4bcc6);
const ASPHALT: Color = Color::hex(0x4b4f57);

pub fn scenery(track: &Track) -> Group<Msg> {
    let mut rng = Rng::new(11);
    let pieces = (track.length() / 4.0) as u32;
    group("scenery")
        .with(ground(3000.0, 3000.0).finish(Finish::Grass))
        .with_all((0..pieces).flat_map(|n| road(track, n, track.length() / pieces as f32)))
        .with(start_line())
        .with(stand(&mut rng))
        .with_all((0..14).map(|n| house(track, n, &mut rng)))
        .with_all((0..420).flat_map(|_| tree(track, &mut rng)))
        .with_all((0..26).map(|n| hill(n as f32 / 26.0, &mut rng)))
}

/// Piece `n` of the road, with its markings and barriers.
fn road(track: &Track, n: u32, length: f32) -> Vec<Shape> {
    let along = n as f32 * length;
    // A strip that spans the piece, however the bend stretches it at that side.
    let strip = |right: f32, width: f32, height: f32| {
        let [from, to] = [along, along + length].map(|end| track.place(end, right));
        let at = from.midpoint(to).with_y(height);
        ground(width, from.distance(to) + 0.08).at(at).turn(track.yaw(along + 0.5 * length))
    };
    let mut shapes = vec![strip(0.0, 2.0 * HALF_WIDTH, 0.02).scale([1.0, 1.0, 1.4]).paint(ASPHALT)];
    if n % 3 == 1 {
        shapes.push(strip(0.0, 0.22, 0.04).paint(WHITE));
    }
    for side in [-1.0, 1.0] {
        shapes.push(match track.curvature(along) > 0.008 {
            true => strip(side * HALF_WIDTH, 1.3, 0.04).paint([RED, WHITE][n as usize % 2]),
            false => strip(side * (HALF_WIDTH - 0.4), 0.22, 0.04).paint(WHITE),
        });
        let [from, to] = [along, along + length].map(|end| track.place(end, side * BARRIER));
        let paint = if n % 8 < 2 { Color::hex(0x2f6fd0) } else { WHITE };
        let wall = cuboid(0.35, 0.85, from.distance(to)).at(from.midpoint(to).with_y(0.425));
        shapes.push(wall.turn(track.yaw(along + 0.5 * length)).paint(paint));
    }
    shapes
}

fn start_line() -> Group<Msg> {
    let square = |n: u32| {
        let (across, row) = (n % 13, n / 13);
        let paint = if (across + row) % 2 == 0 { WHITE } else { Color::hex(0x15171a) };
        ground(1.0, 1.0).at([across as f32 - 6.0, 0.06, row as f32 - 1.0]).paint(paint)
    };
    let post = |x| cuboid(0.6, GANTRY.y, 0.6).at([x, 0.5 * GANTRY.y, 0.0]).paint(STEEL);
    group("start")
        .with_all((0..39).map(square))
        .with_all([-BARRIER, BARRIER].map(post))
        .with(cuboid(2.0 * BARRIER + 1.0, 1.1, 0.7).at(GANTRY).paint(RED))
}

fn stand(rng: &mut Rng) -> Group<Msg> {
    let seat = |row: u32| vec3(3.6 - 1.5 * row as f32, 1.0 + 0.8 * row as f32, 0.0);
    let tier =
        |row| cuboid(1.5, seat(row).y, 44.0).at(seat(row) * vec3(1.0, 0.5, 1.0)).paint(STEEL);
    let fan = |n: u32| {
        let at = seat(n % 6) + Vec3::Z * ((n / 6) as f32 * 1.4 - 21.0 + rng.range(0.0..0.6));
        let shirt = Color::oklch(rng.range(0.6..0.85), 0.17, rng.range(0.0..TAU));
        let skin = Color::hex(0xf2c9a0).mix(Color::hex(0x6b4226), rng.unit());
        [
            cuboid(0.4, 0.7, 0.6).at(at + 0.35 * Vec3::Y).paint(shirt),
            cuboid(0.32, 0.34, 0.32).at(at + 0.9 * Vec3::Y).paint(skin),
        ]
    };
    group("stand")
        .at(STAND.with_y(0.0))
        .with_all((0..6).map(tier))
        .with_all((0..180).flat_map(fan))
        .with_all(
            [-21.5, -7.0, 7.0, 21.5]
                .map(|z| line([-4.5, 0.0, z], [-4.5, 9.0, z], 0.4).paint(WHITE)),
        )
        .with(cuboid(0.2, 6.6, 44.0).at([-4.8, 3.3, 0.0]).paint(WHITE))
        .with(roof(7.0, 1.4, 46.0).at([-2.6, 9.6, 0.0]).paint(RED))
}

fn house(track: &Track, n: u32, rng: &mut Rng) -> Group<Msg> {
    let along = 22.0 + 57.0 * n as f32;
    let right = if n % 3 == 2 { -24.0 } else { 24.0 };
    let (height, depth) = (rng.range(3.5..6.0), rng.range(9.0..13.0));
    let walls = Color::oklch(0.9, 0.05, rng.range(0.6..2.2));
    let window = |z| cuboid(7.1, 1.2, 1.3).at([0.0, 0.55 * height, z]).paint(Color::hex(0x35506e));
    group(("house", n))
        .at(track.place(along, right))
        .turn(track.yaw(along))
        .with(cuboid(7.0, height, depth).at([0.0, 0.5 * height, 0.0]).paint(walls))
        .with(roof(8.2, 2.8, depth + 1.0).at([0.0, height + 1.4, 0.0]).paint(Color::hex(0xb5523a)))
        .with_all([-2.8, 0.0, 2.8].map(window))
}

/// A fir or a broad tree, or nothing if its place is too near the road.
fn tree(track: &Track, rng: &mut Rng) -> Vec<Shape> {
    let place = INFIELD + vec3(rng.range(-170.0..170.0), 0.0, rng.range(-200.0..200.0));
    if !(32.0..80.0).contains(&track.distance(place)) {
        return Vec::new();
    }
    let size = rng.range(1.0..1.9);
    let leaves = Color::hex(0x2b7040).mix(Color::hex(0x76a838), rng.unit());
    let part = |shape: Shape, y: f32| shape.at(place.with_y(y * size)).scale(size);
    let trunk = part(cuboid(0.5, 3.0, 0.5), 1.5).paint(Color::hex(0x6b4a2f));
    match rng.chance(0.75) {
        true => {
            let [low, high] = [part(cone(2.4, 0.8, 3.2), 3.2), part(cone(1.7, 0.0, 3.8), 6.4)];
            vec![trunk, low.paint(leaves), high.paint(leaves)]
        }
        false => vec![trunk, part(sphere(2.5), 4.6).paint(leaves)],
    }
}

/// A hill that is a share of the way round the horizon.
fn hill(share: f32, rng: &mut Rng) -> Shape {
    let place = INFIELD + Quat::from_rotation_y(share * TAU) * Vec3::X * rng.range(430.0..520.0);
    let height = rng.range(45.0..115.0);
    let paint = Color::hex(0x4f8a4a).mix(Color::hex(0x5f8590), rng.unit());
    cone(rng.range(120.0..180.0), 6.0, height).at(place.with_y(0.5 * height)).paint(paint)
}
