//! Things that are seen through.

use sonorama_dsl::*;

use crate::studio::*;

fn half(shape: Shape, paint: Color) -> Shape {
    shape.paint(paint).unlit().opacity(0.5)
}

/// Half red over half blue over black, and the other way round.
const RED_OVER_BLUE: [u8; 3] = [128, 0, 64];
const BLUE_OVER_RED: [u8; 3] = [64, 0, 128];

#[track_caller]
fn assert_seen(eye: [f32; 3], at: [f32; 3], shapes: [Shape; 2], wanted: [u8; 3]) {
    let view = || scene().background(Color::BLACK).eye(eye).look_at(at).lens(0.1);
    let picture = Picture::of(view().with_all(shapes.clone()));
    assert_near(picture.point(0.0, 0.0), wanted, 1);
    assert_eq!(picture.gap(&Picture::of(view().with_all(shapes.into_iter().rev()))), 0);
}

#[test]
fn the_nearer_is_blended_over_the_farther_from_either_side_in_any_order() {
    let pair = || [half(sphere(0.5), RED).at([0.0, 0.0, 1.0]), half(cuboid(1.0, 1.0, 0.2), BLUE)];
    assert_seen([0.0, 0.0, 5.0], [0.0; 3], pair(), RED_OVER_BLUE);
    assert_seen([0.0, 0.0, -5.0], [0.0; 3], pair(), BLUE_OVER_RED);
}

#[test]
fn a_case_is_over_what_is_in_it_and_a_pool_is_between_what_is_above_and_below() {
    for z in [-0.9, 0.0, 0.9] {
        for case in [cuboid(3.0, 3.0, 3.0), sphere(1.5)] {
            let pair = [half(case, RED), half(sphere(0.3), BLUE).at([0.0, 0.0, z])];
            assert_seen([0.0, 0.0, 5.0], [0.0; 3], pair, RED_OVER_BLUE);
        }
    }
    // The pool's centre is nearer than the balls at one end, and farther than those at the other.
    for z in [-20.0, 20.0] {
        for (y, wanted) in [(0.6, BLUE_OVER_RED), (-0.6, RED_OVER_BLUE)] {
            let pair = [half(ground(90.0, 90.0), RED), half(sphere(0.5), BLUE).at([0.0, y, z])];
            assert_seen([0.0, 9.0, 30.0], [0.0, y, z], pair, wanted);
        }
    }
}

#[test]
fn two_that_pass_through_each_other_do_not_change_places_as_the_camera_sways() {
    let pair =
        [half(cuboid(2.0, 2.0, 2.0), RED), half(cuboid(2.0, 2.0, 2.0), BLUE).at([0.3, 0.0, 0.0])];
    let seen = [-0.2, -0.01, 0.0, 0.01, 0.2, 0.4].map(|x| {
        let view = scene().background(Color::BLACK).eye([x, 0.0, 6.0]).look_at([0.0; 3]);
        Picture::of(view.with_all(pair.clone())).point(0.0, 0.0)
    });
    assert!(seen.iter().all(|pixel| *pixel == seen[0]), "{seen:?}");
}

#[test]
fn instances_are_sorted_one_by_one_and_among_other_things() {
    let places = [vec3(0.0, 0.0, 1.0), vec3(0.0, 0.0, -1.0)];
    let panes = instances(cuboid(1.0, 1.0, 0.0), places).paints([RED, BLUE]).unlit().opacity(0.5);
    let pair = || [panes.clone(), half(cuboid(1.0, 1.0, 0.0), GREEN)];
    assert_seen([0.0, 0.0, 5.0], [0.0; 3], pair(), [128, 64, 32]);
    assert_seen([0.0, 0.0, -5.0], [0.0; 3], pair(), [32, 64, 128]);
}

#[test]
fn it_is_hidden_by_what_is_opaque_lets_the_sky_through_and_fades_from_its_own_opacity() {
    let pane = half(cuboid(9.0, 9.0, 0.0), RED).named("pane").fade(1.0);
    let view = elevation().background(sky(BLUE, Color::hex(0x0000fe)));
    let view = view.with(sphere(0.5).at([1.0, 0.0, 1.0]).paint(GREEN).unlit());
    let stage = staged([view.clone(), view.with(pane)]);
    assert_eq!(Picture::at(&stage, 1.0).point(1.0, 0.0), [0, 255, 0]);
    assert_near(Picture::at(&stage, 1.0).point(-1.0, 1.0), [128, 0, 127], 1);
    assert_near(Picture::at(&stage, 0.5).point(-1.0, 1.0), [64, 0, 191], 1);
}

#[test]
fn its_shadow_is_as_dark_as_it_is_opaque() {
    let shade = |opacity| {
        let view = plan().sun(sun(Vec3::Y)).with(ground(9.0, 9.0).paint(Color::hex(0x909090)));
        light(
            Picture::of(view.with(ground(4.0, 4.0).at([0.0, 9.0, 0.0]).opacity(opacity)))
                .point(0.0, 0.0),
        )
    };
    let [lit, third, dark] = [0.0, 1.0 / 3.0, 1.0].map(shade);
    assert!(dark < 0.5 * lit && (third - (2.0 * lit + dark) / 3.0).abs() < 0.005);
}
