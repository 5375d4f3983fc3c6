//! Each form's outline and the way that it faces.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use sonorama_dsl::*;

use crate::studio::*;

/// Every pixel that is well inside the outline is painted, and every one well outside is not.
#[track_caller]
fn assert_outline(part: impl Part<()>, inside: impl Fn(f32, f32) -> bool) {
    let mut painted = 0;
    for (x, y, pixel) in Picture::of(elevation().with(part)).points() {
        let around = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
        match around.map(|(right, up)| inside(x + right / METRE, y + up / METRE)) {
            [true, true, true, true] => {
                assert!(pixel[0] > 80, "a hole at {x}, {y}");
                painted += 1;
            }
            [false, false, false, false] if pixel != [0; 3] => {
                // A sharp corner can pass between the four.
                let near = |step: i32| (step as f32 - 4.0) / 4.0 / METRE;
                assert!((0..81).any(|at| inside(x + near(at % 9), y + near(at / 9))), "{x}, {y}");
            }
            _ => {}
        }
    }
    assert!(painted > 200);
}

fn on_end() -> Quat {
    Quat::from_rotation_x(FRAC_PI_2)
}

#[test]
fn a_cuboid_and_a_ground_are_rectangles_and_a_ground_has_two_sides() {
    let rectangle = |x: f32, y: f32| x.abs() < 1.5 && y.abs() < 0.5;
    assert_outline(cuboid(3.0, 1.0, 2.0), rectangle);
    assert_outline(cuboid(2.0, 1.0, 3.0).turn(FRAC_PI_2), rectangle);
    assert_outline(ground(3.0, 1.0).turn(on_end()), rectangle);
    assert_outline(ground(3.0, 1.0).turn(on_end().inverse()), rectangle);
}

#[test]
fn a_sphere_is_a_disc_whether_it_looks_large_or_small() {
    assert_outline(sphere(1.7), |x, y| x.hypot(y) < 1.7);
    assert_outline(sphere(0.5), |x, y| x.hypot(y) < 0.5);
}

#[test]
fn a_cylinder_is_a_rectangle_from_the_side_and_a_disc_from_each_end() {
    assert_outline(cylinder(0.7, 3.0), |x, y| x.abs() < 0.7 && y.abs() < 1.5);
    assert_outline(cylinder(1.5, 1.0).turn(on_end()), |x, y| x.hypot(y) < 1.5);
    assert_outline(cylinder(0.5, 1.0).turn(on_end().inverse()), |x, y| x.hypot(y) < 0.5);
}

#[test]
fn a_cone_goes_from_its_bottom_radius_to_its_top() {
    for (bottom, top) in [(1.5, 0.0), (1.5, 0.5), (0.25, 1.0)] {
        let radius = |y: f32| bottom + (top - bottom) * (y + 1.5) / 3.0;
        assert_outline(cone(bottom, top, 3.0), |x, y| y.abs() < 1.5 && x.abs() < radius(y));
    }
}

#[test]
fn a_roof_has_its_ridge_along_z() {
    assert_outline(roof(3.0, 2.0, 1.0), |x, y| y > -1.0 && x.abs() < 0.75 * (1.0 - y));
    assert_outline(roof(3.0, 2.0, 1.0).turn(FRAC_PI_2), |x, y| x.abs() < 0.5 && y.abs() < 1.0);
}

#[test]
fn a_line_is_a_round_rod_between_its_ends() {
    assert_outline(line([-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], 0.8), |x, y| {
        (x + y).abs() < 2.0 && (x - y).abs() < 0.4 * 2.0_f32.sqrt()
    });
    assert_outline(line([1.0, 0.0, 1.0], [1.0, 0.0, -1.0], 1.6), |x, y| (x - 1.0).hypot(y) < 0.8);
}

#[test]
fn a_shape_is_scaled_then_turned_then_moved_and_then_carried_by_its_group() {
    let quarter = Quat::from_rotation_z(FRAC_PI_2);
    let bar = cuboid(1.0, 1.0, 1.0).at([0.5, 0.25, 0.0]).turn(quarter).scale([2.0, 0.5, 1.0]);
    assert_outline(group("cart").at([-2.0, 0.0, 0.0]).scale([2.0, 1.0, 1.0]).with(bar), |x, y| {
        (x + 1.0).abs() < 0.5 && (y - 0.25).abs() < 1.0
    });
}

#[test]
fn nothing_with_no_area_shows_and_a_flattened_solid_is_lit_as_a_sheet() {
    let nothing = [
        sphere(0.0),
        cone(0.0, 0.0, 1.0),
        line([1.0; 3], [1.0; 3], 1.0),
        line([0.0; 3], [1.0; 3], 0.0),
        ground(0.0, 1.0),
        roof(1.0, 1.0, 1.0).scale(0.0),
    ];
    let floor = || plan().with(ground(9.0, 9.0).at([0.0, -0.5, 0.0]));
    assert_eq!(Picture::of(floor().with_all(nothing)).gap(&Picture::of(floor())), 0);
    let middle = |shape| Picture::of(plan().with(shape)).point(0.3, 0.2);
    for flat in [cuboid(2.0, 0.0, 2.0), cylinder(1.0, 0.0), sphere(1.0).scale([1.0, 0.0, 1.0])] {
        assert_near(middle(flat), middle(ground(2.0, 2.0)), 1);
    }
}

#[test]
fn a_mirrored_shape_is_not_inside_out() {
    let lit = || elevation().sun(sun([1.0, 2.0, 1.0]).shadows(false));
    for shape in [sphere(1.5), cuboid(2.0, 2.0, 2.0), cylinder(1.0, 2.0)] {
        let shape = shape.turn(Quat::from_xyzw(0.3, 0.2, 0.1, 1.0));
        let plain = Picture::of(lit().with(shape.clone()));
        for mirror in [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, -1.0, -1.0], [-1.0; 3]] {
            let mirrored = Picture::of(lit().with(shape.clone().scale(mirror)));
            for (x, y) in [(0.5, 0.4), (-0.6, 0.1), (0.1, -0.7)] {
                assert_near(mirrored.point(x, y), plain.point(x, y), 1);
            }
        }
    }
}

/// The cosine between the sun and the surface at a point of the picture, from the light that the
/// sun adds there.
fn facing(part: impl Part<()> + Clone, to_sun: Vec3, x: f32, y: f32) -> f32 {
    fn added(part: impl Part<()> + Clone, to_sun: Vec3, x: f32, y: f32) -> f32 {
        let [off, on] = [0.0, 0.6].map(|strength| {
            let sun = sun(to_sun).strength(strength).shadows(false);
            light(Picture::of(elevation().sun(sun).with(part.clone())).point(x, y))
        });
        on - off
    }
    added(part, to_sun, x, y) / added(cuboid(4.0, 4.0, 1.0), Vec3::Z, x, y)
}

#[test]
fn a_cones_side_leans_by_its_slope_right_up_to_its_point() {
    for y in [-0.5, 0.9] {
        assert!(
            (facing(cone(2.0, 0.0, 3.0), Vec3::Y, 0.0, y) - 2.0 / 13.0_f32.sqrt()).abs() < 0.02
        );
    }
    assert!((facing(cone(0.5, 2.0, 2.0), Vec3::NEG_Y, 0.0, 0.0) - 0.6).abs() < 0.02);
}

#[test]
fn a_sheared_face_is_lit_by_the_way_it_really_faces() {
    // Stretching a diamond to twice its width turns a face from (1, 0, 1) to (1, 0, 2).
    let diamond = cuboid(1.0, 2.0, 1.0).turn(FRAC_PI_4);
    let sheared = group("wide").scale([2.0, 1.0, 1.0]).with(diamond);
    assert!((facing(sheared, Vec3::X, 0.7, 0.0) - 1.0 / 5.0_f32.sqrt()).abs() < 0.02);
}
