//! The camera, the background and fog.

use std::f32::consts::{FRAC_PI_2, PI};

use sonorama_dsl::*;

use crate::studio::*;

#[test]
fn left_is_left_and_up_is_up_and_a_positive_yaw_turns_left() {
    let balls = [(RED, [-1.0, 0.0, -2.0]), (GREEN, [0.0, 1.0, -2.0]), (BLUE, [-2.0, 0.0, 0.0])];
    let balls = balls.map(|(paint, at)| sphere(0.3).paint(paint).at(at));
    let view = scene().lens(FRAC_PI_2).background(Color::BLACK).with_all(balls);
    let lit = |pixel: [u8; 3]| pixel.map(|channel| channel > 0);
    let ahead = Picture::of(view.clone());
    assert_eq!(lit(ahead.pixel(24, 48)), [true, false, false]);
    assert_eq!(lit(ahead.pixel(48, 24)), [false, true, false]);
    assert_eq!([ahead.pixel(72, 48), ahead.pixel(48, 72)], [[0; 3]; 2]);
    assert_eq!(lit(Picture::of(view.aim(FRAC_PI_2, 0.0)).pixel(48, 48)), [false, false, true]);
}

#[test]
fn the_lens_is_the_vertical_angle_and_pixels_are_square() {
    let mut offscreen = open();
    // A quarter turn takes in 8 m at 4 m away, and so a metre is an eighth of the height.
    let square = cuboid(2.0, 2.0, 0.0).at([0.0, 0.0, -4.0]);
    let stage = staged([scene().lens(FRAC_PI_2).background(Color::BLACK).with(square)]);
    for (width, height) in [(150, 40), (70, 120)] {
        let bytes = offscreen.picture(&stage, Time::ZERO, width, height).unwrap();
        let painted = |x: u32, y: u32| bytes[4 * (y * width + x) as usize] > 0;
        assert_eq!((0..width).filter(|x| painted(*x, height / 2)).count() as u32, height / 4);
        assert_eq!((0..height).filter(|y| painted(width / 2, *y)).count() as u32, height / 4);
    }
}

#[test]
fn things_show_from_five_centimetres_to_a_hundred_kilometres() {
    for distance in [0.05, 1e5] {
        let ball = sphere(distance / 5.0).at([0.0, 0.0, -distance]).paint(RED);
        assert_eq!(Picture::of(scene().with(ball)).pixel(48, 48)[2], 0);
    }
}

#[test]
fn a_road_a_centimetre_over_the_grass_hides_it_all_at_a_grazing_angle() {
    let grass = ground(1000.0, 1000.0).paint(GREEN);
    let roads = [
        ground(1000.0, 1000.0).turn(0.3).at([0.0, 0.01, 0.0]),
        cuboid(1000.0, 0.02, 1000.0).turn(0.3),
    ];
    for road in roads {
        let view = scene().eye([7.0, 2.5, 30.0]).background(Color::BLACK);
        let view = view.with(grass.clone()).with(road.paint(RED));
        // Between them they see the road from 2 m to over 300 m away.
        for (lens, pitch) in [(1.0, -0.51), (0.1, -0.0575)] {
            let picture = Picture::of(view.clone().lens(lens).aim(0.2, pitch));
            let mut below = picture.points().filter(|(_, up, _)| lens < 1.0 || *up < 1.9);
            assert!(below.all(|(.., [red, green, _])| red > 240 && green == 0));
        }
    }
}

#[test]
fn a_flat_background_is_exactly_its_colour() {
    for color in [Color::hex(0x010203), Color::hex(0x80fe7f), Color::rgb(0.5, 0.1, 0.3)] {
        let picture = Picture::of(scene().background(color));
        assert!(picture.points().all(|(.., pixel)| pixel == color.bytes()), "{color}");
    }
}

#[test]
fn a_sky_goes_through_oklab_from_the_horizon_to_the_zenith_however_the_camera_is_aimed() {
    let (zenith, horizon) = (Color::hex(0x2030a0), Color::hex(0xf0c060));
    let line = Vec::from_iter((0..=500).map(|at| horizon.mix(zenith, at as f32 / 500.0).bytes()));
    let share = |pixel: [u8; 3]| {
        let gap = |at: &usize| (0..3).map(|c| line[*at][c].abs_diff(pixel[c])).max();
        let nearest = (0..line.len()).min_by_key(gap).unwrap();
        assert_near(pixel, line[nearest], 1);
        nearest
    };
    for pitch in [0.0, 0.4, -0.4, FRAC_PI_2, -FRAC_PI_2, PI - 0.2] {
        let view = scene().background(sky(zenith, horizon)).lens(FRAC_PI_2).aim(1.0, pitch);
        for (x, y, pixel) in Picture::of(view).points().step_by(5) {
            let ray = Quat::from_rotation_x(pitch) * vec3(x, y, -2.0).normalize();
            match ray.y {
                ..=0.0 => assert_eq!(pixel, horizon.bytes()),
                0.05..0.2 => assert!((20..240).contains(&share(pixel))),
                0.3..0.6 => assert!((270..480).contains(&share(pixel))),
                0.95.. => assert_near(pixel, zenith.bytes(), 1),
                _ => {}
            }
        }
    }
}

#[test]
fn a_sky_of_one_step_has_no_band() {
    let picture = Picture::of(scene().background(sky(Color::hex(0x414141), Color::hex(0x404040))));
    let block =
        |top: u32| (0..16).filter(|at| picture.pixel(48 + at % 4, top + at / 4)[0] == 0x41).count();
    let blocks = Vec::from_iter((0..13).map(|at| block(4 * at)));
    assert!(blocks[0] >= 12 && blocks[12] == 0, "{blocks:?}");
    assert!(blocks.windows(2).all(|pair| (0..=3).contains(&(pair[0] - pair[1]))), "{blocks:?}");
}

#[test]
fn fog_thickens_with_distance_and_at_its_own_leaves_just_the_background() {
    let wall = |distance: f32| cuboid(900.0, 900.0, 0.0).at([0.0, 0.0, -distance]).paint(RED);
    let red = |view: Scene<()>| Picture::of(view.background(Color::BLACK)).pixel(48, 48)[0];
    let clear = red(scene().with(wall(50.0)));
    let [near, half, far] = [2.0, 50.0, 85.0].map(|at| red(scene().fog(100.0).with(wall(at))));
    assert!(clear - near <= 1 && half.abs_diff(clear / 2) < 8 && (1..20).contains(&far));

    let flat = (0..=255).step_by(15).map(|grey| Color::hex(grey * 0x010101).into());
    for (background, within) in flat.map(|flat| (flat, 0)).chain([(sky(BLUE, Color::WHITE), 1)]) {
        let view = scene().background(background).fog(100.0);
        assert!(Picture::of(view.clone().with(wall(100.0))).gap(&Picture::of(view)) <= within);
    }
}
