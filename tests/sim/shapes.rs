//! Shapes that are misused, and flat ones at other scales.

use sonorama::prelude::*;

use crate::files::{GREEN, front, quarters};
use crate::support::*;

#[test]
fn each_misuse_of_a_shape_is_a_problem_that_names_it() {
    let three = || [Vec3::X, Vec3::Y, Vec3::Z];
    for (shape, words) in [
        (sphere(1.0).font("a.ttf"), "`font`. It must be on a text or a label"),
        (sphere(1.0).opacity(2.0), "opacity. It must be 0 to 1"),
        (torus(1.0, f32::NAN), "size"),
        (torus(1.0, 0.1).blocks(0.5), "`blocks`. It must be on one solid"),
        (text("a", 9.0).at([1.0, 2.0, 0.0]), "two numbers, in pixels"),
        (label("a", 9.0).at([1.0, 2.0]), "three numbers, in metres"),
        (sphere(1.0).pixelated(), "with a texture"),
        (rect(1.0, 1.0).metal(1.0), "on a shape in the world"),
        (text("a".repeat(100_001), 9.0), "100,000 bytes"),
        (instances(rect(1.0, 1.0), three()), "not of a flat one"),
        (instances(sphere(1.0), three()).paints([Color::WHITE]), "`paints`. It must be as long as"),
        (mesh(three(), [[0, 1, 3]]), "triangle. It must be three of its positions"),
        (path([Vec3::X, Vec3::NAN], 1.0), "position"),
        (model("a.glb").pose(clip(0, f64::NAN)), "time for `clip`"),
        (sphere(1.0).material(material("a.wgsl").set("x", f32::NAN)), "parameter"),
        (inset(camera().lens(9.0), 9.0, 9.0), "lens"),
    ] {
        let mut sim = steps(move |_| night().with(shape.clone().named("it")));
        let found = problems(&sim);
        assert!(
            found.len() == 1 && found[0].starts_with("it: ") && found[0].contains(words),
            "{found:?}"
        );
        assert_eq!(brightness(&mut sim), 0.0);
    }
    let sim = steps(|_| scene().with(group("car").at([0.0, 1.0, 0.0]).with(text("a", 9.0))));
    assert!(problems(&sim)[0].contains("or use a `label`"));
}

#[test]
fn a_bad_flat_shape_leaves_the_rest_in_order() {
    let tile = |paint| rect(2.0, 2.0).at([1.0, 1.0]).paint(Color::hex(paint));
    let mut sim = front(&ASSETS, move |_| {
        group("all")
            .with(rect(f32::NAN, 1.0))
            .with(group("panel").with(tile(0xff0000)))
            .with(tile(0x00ff00))
    });
    assert_eq!(quarters(&mut sim), [GREEN; 4]);
}

#[test]
fn flat_shapes_keep_their_place_and_are_sharp_at_any_scale_factor() {
    let mut sim = steps(|_| {
        night()
            .with(rect(10.0, 1.0).anchor(Anchor::BottomRight).at([-2.0, -2.0]).paint(Color::WHITE))
    });
    for scale in [1, 2, 3] {
        sim.resize_scaled(40, 30, scale as f32);
        sim.run(0.02);
        let picture = sim.picture(40 * scale, 30 * scale).unwrap();
        for (x, y) in (0..40 * scale).flat_map(|x| (0..30 * scale).map(move |y| (x, y))) {
            let is_in = (28..38).contains(&(x / scale)) && y / scale == 27;
            assert_eq!(picture.pixel(x, y)[0], if is_in { 255 } else { 0 });
        }
    }
}
