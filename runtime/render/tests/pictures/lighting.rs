//! The sun, its shadows and the light from all around.

use sonorama_dsl::*;

use crate::studio::*;

fn floor() -> Shape {
    ground(2000.0, 2000.0).paint(Color::hex(0xc0c0c0))
}

#[test]
fn a_sunlit_top_face_shows_its_paint() {
    for paint in [0xffffff, 0x808080, 0xe8a04c, 0x2060c0, 0x081008].map(Color::hex) {
        let picture = Picture::of(plan().with(cuboid(2.0, 1.0, 2.0).paint(paint)));
        assert_near(picture.point(0.0, 0.0), paint.bytes(), 3);
    }
}

#[test]
fn with_no_sun_and_a_black_background_a_cubes_faces_are_still_told_apart() {
    let cube = cuboid(2.0, 2.0, 2.0).paint(Color::WHITE);
    let view = scene().eye([3.0; 3]).look_at([0.0; 3]).background(Color::BLACK).with(cube);
    let picture = Picture::of(view.sun(sun([-0.5, 0.8, 0.45]).strength(0.0)));
    let [top, left, right] = [(48, 36), (38, 54), (58, 54)].map(|(x, y)| picture.pixel(x, y)[1]);
    assert!(top.min(left).min(right) > 100);
    assert!(
        [top.abs_diff(left), top.abs_diff(right), left.abs_diff(right)].iter().all(|gap| *gap >= 5),
        "{top} {left} {right}"
    );
}

#[test]
fn the_sun_adds_light_of_its_own_paint() {
    let [dark, blue] = [Color::BLACK, BLUE].map(|paint| {
        Picture::of(plan().sun(sun(Vec3::Y).paint(paint)).with(floor())).point(0.0, 0.0)
    });
    assert!(blue[..2] == dark[..2] && blue[2] > dark[2] + 50);
}

#[test]
fn a_shadow_falls_away_from_the_sun_with_a_soft_edge_unless_shadows_are_off() {
    // The sheet is out of sight. Its shadow is 1 m square, 1 m right of and 0.5 m above the middle.
    let sheet = ground(1.0, 1.0).at([-9.0, 10.0, 4.5]);
    let sun = sun([-1.0, 1.0, 0.5]);
    let view = plan().with(floor()).with(sheet);
    let picture = Picture::of(view.clone().sun(sun));
    let lit = Picture::of(view.clone().sun(sun.shadows(false))).point(1.0, 0.5);
    let dark = Picture::of(view.sun(sun.strength(0.0))).point(1.0, 0.5);
    assert!(lit[0] > dark[0] + 50);
    let mut soft = 0;
    for (x, y, pixel) in picture.points() {
        match (x - 1.0).abs().max((y - 0.5).abs()) {
            ..0.4 => assert_near(pixel, dark, 1),
            0.6.. => assert_near(pixel, lit, 1),
            _ => soft += u32::from((dark[0] + 5..lit[0] - 5).contains(&pixel[0])),
        }
    }
    assert!(soft > 80, "{soft}");
}

#[test]
fn a_shadow_starts_at_the_foot_of_what_casts_it() {
    let wall = cuboid(0.1, 0.5, 2.0).at([-0.05, 0.25, 0.0]);
    let picture = Picture::of(plan().sun(sun([-1.0, 1.0, 0.0])).with(floor()).with(wall));
    assert_near(picture.point(0.02, 0.0), picture.point(0.25, 0.0), 1);
    assert!(picture.point(0.25, 0.0)[0] + 50 < picture.point(1.0, 0.0)[0]);
}

#[test]
fn no_surface_shades_itself_at_any_distance_or_slope() {
    let ball = |radius: f32, far: f32| sphere(radius).at([0.0, 3.0, -far]);
    for shape in [floor(), ball(0.5, 3.0), ball(2.0, 5.0), ball(20.0, 40.0), ball(20.0, 150.0)] {
        for to_sun in [[0.0, 1.0, 0.0], [-0.5, 0.8, 0.45], [1.0, 0.15, 0.4], [0.1, 0.05, -1.0]] {
            let view = |sun| Picture::of(scene().eye([0.0, 3.0, 0.0]).sun(sun).with(shape.clone()));
            let gap = view(sun(to_sun)).gap(&view(sun(to_sun).shadows(false)));
            assert!(gap <= 3, "{gap} for {shape:?} under {to_sun:?}");
        }
    }
}

#[test]
fn shadows_reach_two_hundred_metres_ahead() {
    for far in [10.0, 40.0, 100.0, 200.0] {
        let view = scene().eye([0.0, 20.0, 0.0]).look_at([0.0, 0.0, -far]).lens(0.05);
        let view = view.sun(sun([1.0, 1.0, 0.0])).with(floor());
        let cloud = sphere(4.0).at([50.0, 50.0, -far]);
        let [lit, shaded] = [None, Some(cloud)].map(|it| Picture::of(view.clone().with(it)));
        assert!(shaded.pixel(48, 48)[0] + 50 < lit.pixel(48, 48)[0], "at {far} m");
    }
}

#[test]
fn a_shadow_holds_still_as_the_camera_moves() {
    for origin in [Vec3::ZERO, vec3(3000.0, 0.0, -2000.0)] {
        let caster = cuboid(1.0, 1.0, 1.0).turn(0.4).at(origin + vec3(-5.0, 8.0, 4.5));
        // From half the usual height a pixel is 1/64 m, which is near to a texel but not one.
        let from = |pixels: u32| {
            let eye = origin + vec3(pixels as f32 / 64.0, 1.5, 0.0);
            let view = plan().eye(eye).look_at(eye - Vec3::Y);
            Picture::of(view.with(floor().at(origin)).with(caster.clone()))
        };
        let first = from(0);
        assert!(first.points().any(|(.., pixel)| (150..170).contains(&pixel[0])));
        for shift in [1, 2, 7] {
            let moved = from(shift);
            for (x, y) in (0..SIDE - shift).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
                assert_near(moved.pixel(x, y), first.pixel(x + shift, y), 1);
            }
        }
    }
}
