//! What is out of sight is not drawn, and nothing else is lost.

use sonorama_dsl::*;

use crate::studio::*;

/// Shapes scattered in no order over 400 m each way.
fn field() -> Group<()> {
    let mut rng = Rng::new(5);
    let mut place = || vec3(rng.range(-200.0..200.0), 0.0, rng.range(-200.0..200.0));
    group("field").with_all((0..20_000).map(|_| cuboid(0.8, 1.0, 0.8).at(place())))
}

#[test]
fn of_a_wide_field_little_more_is_drawn_than_is_seen_whether_or_not_it_is_frozen() {
    // This takes in 40 m each way, and so 200 of them.
    let view =
        scene().eye([50.0, 30.0, 0.0]).look_at([50.0, 0.0, 0.0]).sun(sun(Vec3::Y).shadows(false));
    for view in [view.clone().orthographic(40.0), view.lens(2.0 * (2.0_f32 / 3.0).atan())] {
        let [loose, frozen] =
            [field(), field().freeze()].map(|field| staged([view.clone().with(field)]));
        assert!((170..260).contains(&work(&loose).instances), "{:?}", work(&loose));
        assert!(
            work(&frozen).instances < 1000 && work(&frozen).draw_calls < 16,
            "{:?}",
            work(&frozen)
        );
        assert_eq!(Picture::at(&loose, 0.0).gap(&Picture::at(&frozen, 0.0)), 0);
    }
}

#[test]
fn culling_changes_no_pixel_of_a_picture_with_shadows() {
    // Instances are never culled.
    let mut rng = Rng::new(6);
    let places = Vec::from_iter(
        (0..600).map(|_| Vec3::from([(); 3].map(|()| rng.range(-30.0..30.0)).map(f32::round))),
    );
    for (yaw, pitch) in [(0.0, 0.0), (2.0, -0.6), (-1.0, 1.2)] {
        let view = scene().aim(yaw, pitch).with(ground(900.0, 900.0).at([0.0, -9.25, 0.0]));
        let shape = cuboid(6.0, 0.5, 1.0).paint(RED);
        let each = group("each").with_all(places.iter().map(|at| shape.clone().at(*at)));
        let whole = Picture::of(view.clone().with(instances(shape.clone(), &*places)));
        for each in [each.clone(), each.freeze()] {
            assert!(Picture::of(view.clone().with(each)).gap(&whole) <= 1);
        }
    }
}

#[test]
fn what_is_behind_the_camera_costs_no_draw_call() {
    let behind = [sphere(1.0), torus(1.0, 0.2), label("behind", 1.0), sphere(1.0).opacity(0.5)];
    let view =
        scene().background(Color::BLACK).with_all(behind.map(|shape| shape.at([0.0, 0.0, 9.0])));
    assert_eq!(work(&staged([view.with(rect(9.0, 9.0).at([-99.0, 0.0]))])).draw_calls, 0);
}
