//! What stands on the plinths, from the front row to the back.

use std::f32::consts::TAU;

use sonorama::prelude::*;

/// Each with its title. They are about a metre wide, and centred on their origins.
pub fn all(seconds: f64) -> Vec<(&'static str, Shape)> {
    let (cube, ball) = (|| cuboid(1.1, 1.1, 1.1).at([0.0, -0.1, 0.0]), || sphere(0.65));
    let hue = |share: f32| Color::oklch(0.72, 0.16, share * TAU);
    let shares = |count: u32| (0..count).map(move |n| n as f32 / count as f32);
    let round = |turns: f32| vec3((turns * TAU).cos(), 0.0, (turns * TAU).sin());

    let coil: Column<Vec3> =
        shares(16).map(|it| 0.5 * round(3.0 * it).with_y(2.5 * it - 1.1)).collect();
    let coil = path(coil, 0.2).scales(Vec::from_iter(shares(16).map(|it| 1.0 - 0.7 * it)));
    // The golden angle spreads points evenly over a ball.
    let on_ball =
        |it: f32| 0.65 * (round(it * 152.786) * 2.0 * (it - it * it).sqrt()).with_y(2.0 * it - 1.0);
    let dots = points(Vec::from_iter(shares(400).map(on_ball)), 0.07);
    let stairs = Vec::from_iter(shares(18).map(|it| 0.45 * round(1.5 * it).with_y(2.7 * it - 1.3)));
    let stairs = instances(cuboid(0.7, 0.06, 0.25), stairs)
        .turns(Vec::from_iter(shares(18).map(|it| Quat::from_rotation_y(-1.5 * it * TAU))));
    let gem = Vec::from_iter(
        shares(6).map(|it| 0.65 * round(-it).with_y(0.3)).chain([Vec3::Y * 0.65, Vec3::Y * -0.65]),
    );
    let facets = (0..6).flat_map(|n| [[n, (n + 1) % 6, 6], [(n + 1) % 6, n, 7]]);
    let ripples =
        material("ripples.wgsl").set("seconds", seconds).set("tint", Color::hex(0x4fe0ff));

    vec![
        ("metal", ball().paint(Color::hex(0xffd27a)).metal(1.0).rough(0.15)),
        ("gloss", ball().paint(Color::hex(0xd8303f)).rough(0.25)),
        ("glass", ball().paint(Color::hex(0x9fdcff)).rough(0.1).opacity(0.45)),
        ("glow", ball().paint(Color::hex(0xff7a2f)).glow(1.2)),
        ("unlit", ball().paint(hue(0.45)).unlit()),
        ("material", ball().paint(Color::hex(0x1b2a55)).material(ripples)),
        ("texture", cube().texture("badge.png").crop([0.2, 0.2], [0.6, 0.6])),
        ("cuboid", cube().paint(hue(0.05))),
        ("sphere", ball().paint(hue(0.15))),
        ("cylinder", cylinder(0.5, 1.3).paint(hue(0.3))),
        ("cone", cone(0.65, 0.0, 1.3).paint(hue(0.45))),
        ("roof", roof(1.3, 1.0, 1.2).at([0.0, -0.15, 0.0]).paint(hue(0.6))),
        ("capsule", capsule(0.38, 1.3).paint(hue(0.75))),
        ("torus", torus(0.48, 0.2).turn(Quat::from_rotation_x(0.8)).paint(hue(0.9))),
        ("line", line([-0.5, -0.6, 0.0], [0.5, 0.6, 0.0], 0.14).paint(hue(0.1))),
        ("path", coil.paints(Vec::from_iter(shares(16).map(hue))).smooth()),
        ("points", dots.paints(Vec::from_iter(shares(400).map(hue)))),
        ("instances", stairs.paints(Vec::from_iter(shares(18).map(hue)))),
        ("mesh", mesh(gem, Vec::from_iter(facets)).paint(hue(0.8)).rough(0.4)),
        ("sprite", sprite("badge.png", 1.3, 1.3)),
        ("model", model("windmill.gltf").pose(clip("Turn", seconds)).at([0.0, -0.65, 0.0])),
        ("grass", cube().finish(Finish::Grass)),
        ("asphalt", cube().finish(Finish::Asphalt)),
        ("brick", cube().finish(Finish::Brick)),
        ("wood", cube().finish(Finish::Wood)),
        ("checker", cube().finish(Finish::Checker)),
        ("ground", ground(1.2, 1.2).paint(hue(0.35))),
        ("label", label("Añ Ωж", 0.6).paint(Color::hex(0xffe27a))),
    ]
}
