//! The hall: walls that block sound, a room that rings, and a gramophone that is aimed.

use std::f32::consts::{FRAC_PI_2, PI};

use sonorama::prelude::*;

use super::Msg;

/// The middle of the doorway is the world's origin, and the hall lies behind it.
const WIDTH: f32 = 12.0;
const HEIGHT: f32 = 6.0;
const DEPTH: f32 = 20.0;
const DOOR: Vec2 = vec2(2.4, 3.4);
const THICK: f32 = 0.4;
const GRAMOPHONE: Vec3 = vec3(0.0, 0.0, -14.0);

/// The share of sound that each stops.
const BRICK: f32 = 0.97;
const GLASS: f32 = 0.93;

const PLASTER: Color = Color::hex(0xffecd0);
const TILE: Color = Color::hex(0xb5573f);
const WOOD: Color = Color::hex(0x7c4526);
const BRASS: Color = Color::hex(0xffc94d);

/// Whether someone of this girth can stand here.
pub fn has_space(place: Vec3, girth: f32) -> bool {
    let within = |margin: f32| {
        place.x.abs() < WIDTH / 2.0 + margin && (place.z + DEPTH / 2.0).abs() < DEPTH / 2.0 + margin
    };
    let in_wall = within(THICK / 2.0 + girth) && !within(-THICK / 2.0 - girth);
    let in_doorway = place.x.abs() < DOOR.x / 2.0 - girth && place.z > -DEPTH / 2.0;
    (!in_wall || in_doorway) && place.distance(GRAMOPHONE) > 0.7 + girth
}

pub fn hall() -> Group<Msg> {
    let (x, door) = (WIDTH / 2.0 + THICK / 2.0, DOOR.x / 2.0);
    // The room gives the echoes and the walls give the muffling: neither implies the other.
    let room = room("reverb", [WIDTH, HEIGHT, DEPTH]).decay(2.4).damping(0.4).edge(1.5);
    let top = roof(WIDTH + 1.6, 3.0, DEPTH + 1.6).paint(TILE).blocks(BRICK);
    let ceiling = cuboid(WIDTH + 1.0, 0.3, DEPTH + 1.0).paint(PLASTER);
    let beam = |n: u8| cuboid(WIDTH, 0.4, 0.4).at([0.0, 5.5, -4.0 * f32::from(n)]).paint(WOOD);
    let flag = |n: u8| {
        let (column, row) = (n % 6, n / 6);
        let paint = Color::hex(if (column + row) % 2 == 0 { 0xfff0d6 } else { 0xa8654c });
        let place = [2.0 * f32::from(column) - 5.0, 0.03, -1.0 - 2.0 * f32::from(row)];
        ground(2.0, 2.0).at(place).paint(paint)
    };
    group("hall")
        .with(room.at([0.0, HEIGHT / 2.0, -DEPTH / 2.0]))
        .with(top.at([0.0, HEIGHT + 1.5, -DEPTH / 2.0]))
        .with(ceiling.at([0.0, HEIGHT - 0.16, -DEPTH / 2.0]))
        // A doorway is only a gap between walls.
        .with_all([wall([-x, 0.0], [-door, HEIGHT]), wall([door, 0.0], [x, HEIGHT])])
        .with(wall([-door, DOOR.y], [door, HEIGHT]))
        .with(group("back").at([0.0, 0.0, -DEPTH]).with(wall([-x, 0.0], [x, HEIGHT])))
        .with_all([-1, 1].map(side))
        .with_all(
            [-4.8, -2.2, 2.2, 4.8].map(|x| cuboid(0.5, 5.7, 0.2).at([x, 2.85, 0.3]).paint(TILE)),
        )
        .with(cuboid(10.6, 5.0, 0.1).at([0.0, 2.5, 0.3 - DEPTH]).paint(Color::hex(0x27406b)))
        .with_all((1..5).map(beam))
        .with_all((0..60).map(flag))
}

/// A piece of wall in the XY plane, from its lower left corner to its upper right.
fn wall(from: [f32; 2], to: [f32; 2]) -> Shape {
    let (from, to) = (Vec2::from(from), Vec2::from(to));
    let size = to - from;
    cuboid(size.x, size.y, THICK).at(from.midpoint(to).extend(0.0)).paint(PLASTER).blocks(BRICK)
}

/// A long wall with five windows. A `hidden` pane lets the sun in and keeps the traffic out.
fn side(sign: i8) -> Group<Msg> {
    let bay = |n: u8| {
        let x = 4.0 * f32::from(n);
        [
            wall([x, 0.0], [x + 4.0, 0.9]),
            wall([x, 4.8], [x + 4.0, HEIGHT]),
            wall([x, 0.9], [x + 1.1, 4.8]),
            wall([x + 2.9, 0.9], [x + 4.0, 4.8]),
            wall([x + 1.1, 0.9], [x + 2.9, 4.8]).blocks(GLASS).hidden(),
            cuboid(0.07, 3.9, 0.07).at([x + 2.0, 2.85, 0.0]).paint(WOOD),
            cuboid(1.8, 0.07, 0.07).at([x + 2.0, 3.5, 0.0]).paint(WOOD),
        ]
    };
    group(("side", sign))
        .at([f32::from(sign) * WIDTH / 2.0, 0.0, 0.0])
        .turn(FRAC_PI_2)
        .with_all((0..5).flat_map(bay))
}

pub fn gramophone(seconds: f32, bands: &[f32]) -> Group<Msg> {
    // Music is placeless unless it is `placed`. Its cone points along −Z, as the horn does, so behind
    // the horn you hear more of the room than of the record.
    let music = sound("music", Voice::Music)
        .placed()
        .at([0.0, 1.7, 0.0])
        .cone(1.0, 3.6, 0.25)
        .range(3.0)
        .pitch(1.0 + 0.004 * sine(1.3))
        .bus("horn");

    let tilt = Quat::from_rotation_x(0.35 - FRAC_PI_2);
    let along = |metres: f32| vec3(0.0, 1.45, 0.3) + tilt * Vec3::Y * metres;
    let label = Quat::from_rotation_y(-8.2 * seconds) * vec3(0.15, 1.13, 0.0);
    // The record's spectrum stands along the back wall.
    let pipe = |(n, band): (usize, &f32)| {
        let height = 0.3 + (17.0 * band.sqrt()).min(4.4);
        let pipe = cylinder(0.24, 1.0).scale([1.0, height, 1.0]).named(("pipe", n)).glide(0.15);
        let paint = Color::oklch(0.85, 0.15, 0.5 + 0.3 * n as f32);
        pipe.at([4.5 - 0.6 * n as f32, height / 2.0, 5.4]).paint(paint)
    };
    group("gramophone")
        .at(GRAMOPHONE)
        .turn(PI)
        .with(music)
        // A horn has neither bass nor treble.
        .with(bus("horn").highpass(220.0).lowpass(4500.0).volume(3.0))
        .with(on_bus_meter("horn", Msg::Record).spectrum(16))
        .with_all(bands.iter().enumerate().map(pipe))
        .with(cone(0.45, 0.3, 0.85).at([0.0, 0.425, 0.0]).paint(PLASTER))
        .with(cuboid(0.8, 0.25, 0.8).at([0.0, 0.975, 0.0]).paint(WOOD))
        .with(cylinder(0.3, 0.03).at([0.0, 1.115, 0.0]).paint(Color::hex(0x1d2026)))
        .with(sphere(0.02).at(label).paint(Color::WHITE))
        .with(line([0.0, 1.1, 0.35], along(0.03), 0.08).paint(BRASS))
        .with(cone(0.04, 0.16, 0.5).turn(tilt).at(along(0.25)).paint(BRASS))
        .with(cone(0.16, 0.45, 0.3).turn(tilt).at(along(0.65)).paint(BRASS))
        .with(cylinder(0.38, 0.01).turn(tilt).at(along(0.8)).paint(BRASS.mix(WOOD, 0.45)))
        .with(cylinder(0.14, 0.02).turn(tilt).at(along(0.8)).paint(WOOD))
}
