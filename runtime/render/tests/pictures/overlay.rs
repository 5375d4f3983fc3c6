//! Flat shapes in a scene: their order, their fades and insets.

use sonorama_dsl::*;

use crate::studio::*;

/// One of its pixels is one of the picture's.
fn sheet() -> Scene<()> {
    elevation().canvas(96.0, 96.0)
}

fn tile(paint: Color) -> Shape {
    rect(40.0, 40.0).at([48.0, 48.0]).paint(paint)
}

#[test]
fn they_are_drawn_as_they_were_added_through_groups_frozen_or_not_and_over_the_world() {
    let frozen = group("frozen").with(group("inner").with(tile(GREEN))).freeze();
    let (own, world) = (group("own").with(tile(BLUE).named("tile")), || sheet().with(sphere(9.0)));
    let mut stage = staged([]);
    for (view, top) in [
        (world().with(tile(RED)).with(frozen.clone()).with(own.clone()), BLUE),
        (world().with(tile(RED)).with(own.clone()).with(frozen.clone()), GREEN),
        (world().with(own.clone()).with(frozen.clone()).with(tile(RED)), RED),
        (world().with(own).with(tile(RED)).with(frozen), GREEN),
    ] {
        update(&mut stage, 0.0, view);
        assert_eq!(Picture::at(&stage, 0.0).pixel(48, 48), top.bytes());
    }
}

#[test]
fn a_named_one_fades_in_its_place_in_the_order() {
    let view = |middle: Option<Shape>| sheet().with(middle).with(tile(BLUE).scale(0.5));
    let with = || view(Some(tile(RED).named("tile").fade(1.0)));
    for (stage, red) in [(staged([view(None), with()]), 64), (staged([with(), view(None)]), 191)] {
        let picture = Picture::at(&stage, 0.25);
        assert_near(picture.pixel(32, 32), [red, 0, 0], 1);
        assert_eq!(picture.pixel(48, 48), BLUE.bytes());
    }
}

#[test]
fn anchors_hold_to_the_edges_and_a_group_turns_and_moves_them_in_pixels() {
    let corner = rect(10.0, 6.0).anchor(Anchor::BottomRight).at([-2.0, -4.0]).paint(RED);
    let arm = group("arm").anchor(Anchor::Left).at([20.0, 0.0]).turn(std::f32::consts::FRAC_PI_2);
    let picture = Picture::of(
        sheet().with(corner).with(arm.with(rect(8.0, 2.0).at([30.0, 0.0]).paint(GREEN))),
    );
    for (x, y) in (0..SIDE * SIDE).map(|n| (n % SIDE, n / SIDE)) {
        let wanted = match (x, y) {
            (84..94, 86..92) => RED,
            (19..21, 14..22) => GREEN,
            _ => Color::BLACK,
        };
        assert_near(picture.pixel(x, y), wanted.bytes(), 1);
    }
}

#[test]
fn an_inset_shows_what_its_camera_would_and_can_be_a_mirror() {
    let world = || {
        sheet()
            .sun(sun([1.0, 1.0, 0.0]))
            .with(ground(9.0, 9.0))
            .with(cone(0.5, 0.0, 2.0).at([1.0, 1.0, 0.0]))
    };
    let above = camera().eye([0.0, 6.0, 1.0]).look_at([0.0; 3]);
    let (own, view) =
        (Picture::of(world().camera(above)), || inset(above, 96.0, 96.0).at([48.0, 48.0]));
    assert!(Picture::of(world().with(view())).gap(&own) <= 1);
    let mirror = Picture::of(world().with(view().scale([-1.0, 1.0])));
    (0..SIDE * SIDE).for_each(|n| {
        assert_near(mirror.pixel(n % SIDE, n / SIDE), own.pixel(95 - n % SIDE, n / SIDE), 1)
    });
    let small = Picture::of(world().with(inset(above, 20.0, 20.0).anchor(Anchor::TopLeft)));
    assert!(small.pixel(10, 10) != [0; 3] && small.pixel(30, 10) == [0; 3]);
}

#[test]
fn one_that_is_leaving_stays_between_its_neighbours_whatever_comes_and_goes() {
    let leaving = |name| tile(RED).named(name).fade(1.0);
    let (floor, lid, speck) = (|| tile(GREEN), || tile(BLUE).scale(0.5), || circle(1.0));
    let before = sheet()
        .with_all([speck(), speck(), floor(), leaving("a"), leaving("b")])
        .with(group("hud").with(lid()));
    for specks in [0, 5] {
        let after = sheet()
            .with_all((0..specks).map(|_| speck()))
            .with(floor())
            .with(group("hud").with(lid()));
        let picture =
            Picture::at(&staged([before.clone(), after.clone(), after.with(speck())]), 0.0);
        assert_eq!([picture.pixel(32, 32), picture.pixel(48, 48)], [RED.bytes(), BLUE.bytes()]);
    }
}
