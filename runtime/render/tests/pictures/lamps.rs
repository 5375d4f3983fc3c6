//! Point and spot lights.

use sonorama_dsl::*;

use crate::studio::*;

/// A white floor with no other light on it.
fn dark(floor: Shape) -> Scene<()> {
    plan().ambient(0.0).sun(sun(Vec3::Y).strength(0.0)).with(floor.paint(Color::WHITE))
}

fn floors() -> [Shape; 2] {
    [ground(9.0, 9.0), ground(9.0, 9.0).rough(1.0)]
}

#[test]
fn a_point_light_falls_with_the_square_of_distance_and_the_slope_and_ends_at_its_range() {
    for floor in floors() {
        let lamp = point_light(0.8).at([0.0, 1.0, 0.0]);
        let picture = Picture::of(dark(floor.clone()).with(lamp.clone()));
        for (x, y, pixel) in picture.points() {
            assert!((light(pixel) - 0.8 / (1.0 + x * x + y * y).powf(1.5)).abs() < 0.01, "{x} {y}");
        }
        let short = Picture::of(dark(floor).with(lamp.range(1.5).paint(RED)));
        assert!(short.point(0.0, 0.0)[0] > 150 && short.point(0.0, 0.0)[1] == 0);
        assert_eq!(short.point(1.2, 0.0), [0; 3]);
    }
}

#[test]
fn a_spot_light_keeps_to_its_cone_and_is_carried_by_its_group() {
    let spot = spot_light(2.0, 2.0 * 0.5_f32.atan()).along([0.0, -1.0, 0.0]).at([0.0, 2.0, -1.0]);
    let picture = Picture::of(
        dark(ground(9.0, 9.0)).with(group("rig").turn(std::f32::consts::FRAC_PI_2).with(spot)),
    );
    assert!((light(picture.point(-1.0, 0.0)) - 0.5).abs() < 0.01);
    assert!(picture.points().all(|(x, y, [red, ..])| match (x + 1.0).hypot(y) {
        ..0.7 => red > 160,
        1.02.. => red == 0,
        _ => true,
    }));
}

#[test]
fn a_named_light_fades_and_does_not_clash_with_a_shape_of_its_name() {
    let view = dark(ground(9.0, 9.0).named("lamp"));
    let lit = view.clone().with(point_light(0.8).at([0.0, 1.0, 0.0]).named("lamp").fade(1.0));
    let (arriving, leaving) = (staged([view.clone(), lit.clone()]), staged([lit, view]));
    assert!((light(Picture::at(&arriving, 0.25).point(0.0, 0.0)) - 0.2).abs() < 0.01);
    assert!((light(Picture::at(&leaving, 0.25).point(0.0, 0.0)) - 0.6).abs() < 0.01);
}

#[test]
fn of_too_many_lights_those_out_of_sight_and_the_faintest_are_left_out() {
    let lamp = |strength: f32, x: f32| point_light(strength).at([x, 1.0, 0.0]).range(30.0);
    let view = dark(ground(9.0, 9.0)).with_all((0..99).map(|_| lamp(1e6, 500.0)));
    let view =
        view.with_all((0..99).map(|_| lamp(0.001, 0.0))).with_all((0..64).map(|_| lamp(0.01, 0.0)));
    assert!((light(Picture::of(view).point(0.0, 0.0)) - 0.64).abs() < 0.01);
}
