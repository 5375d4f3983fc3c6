//! Metal, gloss, glow, finishes and tone mapping.

use sonorama_dsl::*;

use crate::studio::*;

fn wall() -> Shape {
    cuboid(9.0, 9.0, 1.0)
}

fn middle(view: Scene<()>) -> [u8; 3] {
    Picture::of(view).point(0.0, 0.0)
}

#[test]
fn a_look_that_changes_nothing_is_the_plain_one() {
    let view = |shape| Picture::of(plan().with(ground(9.0, 9.0)).with(shape));
    for shape in
        [sphere(1.0), cone(1.0, 0.3, 1.0), cuboid(1.0, 2.0, 1.0).turn(0.4).scale([-1.0, 1.0, 1.0])]
    {
        assert!(view(shape.clone().rough(1.0).metal(0.0)).gap(&view(shape)) <= 1);
    }
}

#[test]
fn an_unlit_shape_is_exactly_its_paint_in_any_light_and_casts_no_shadow() {
    let paint = Color::hex(0x4080f0);
    let view = plan().exposure(3.0).tone_map(ToneMap::Filmic).with(ground(9.0, 9.0));
    let picture =
        Picture::of(view.clone().with(sphere(0.5).at([0.0, 1.0, 0.0]).paint(paint).unlit()));
    let floor = middle(view);
    assert_eq!(picture.point(0.0, 0.0), paint.bytes());
    assert!(picture.points().all(|(x, y, pixel)| x.hypot(y) < 0.8 || pixel == floor));
}

#[test]
fn glow_adds_a_multiple_of_the_paint_in_the_dark() {
    let dark = || elevation().ambient(0.0).sun(sun(Vec3::Z).strength(0.0));
    let [none, quarter, whole] =
        [0.0, 0.25, 1.0].map(|glow| middle(dark().with(wall().paint(RED).glow(glow))));
    assert_eq!([none, whole], [[0; 3], [255, 0, 0]]);
    assert!((light(quarter) - 0.25).abs() < 0.005);
}

#[test]
fn a_highlight_is_white_on_paint_and_coloured_on_metal_and_widens_with_roughness() {
    let ball = |shape: Shape| {
        Picture::of(elevation().ambient(0.0).tone_map(ToneMap::Clip).with(shape.paint(RED)))
    };
    let lit = |picture: Picture| picture.points().filter(|(.., pixel)| pixel[0] > 128).count();
    assert!(ball(sphere(1.8).rough(0.2)).point(0.0, 0.0)[1] > 200);
    assert_eq!(ball(sphere(1.8).metal(1.0)).point(0.0, 0.0), [255, 0, 0]);
    let [narrow, wide] = [0.2, 0.6].map(|rough| lit(ball(sphere(1.8).metal(1.0).rough(rough))));
    assert!(narrow > 10 && wide > 3 * narrow, "{narrow} {wide}");
}

#[test]
fn a_polished_metal_mirrors_the_sky_above_and_not_below() {
    let ball = sphere(1.8).paint(Color::WHITE).metal(1.0).rough(0.0);
    let picture =
        Picture::of(elevation().background(BLUE).sun(sun(Vec3::Z).strength(0.0)).with(ball));
    let [above, below] = [1.0, -1.0].map(|up| picture.point(0.0, up));
    assert!(above[2] > above[0] + 80 && below[2] < below[0] + 20, "{above:?} {below:?}");
}

#[test]
fn light_above_white_pales_or_keeps_its_detail_and_exposure_scales_it() {
    let shown = |tone_map, glow: f32, exposure| {
        let view = elevation().ambient(0.0).sun(sun(Vec3::Z).strength(0.0)).exposure(exposure);
        middle(view.tone_map(tone_map).with(wall().paint(Color::rgb(1.0, 0.5, 0.0)).glow(glow)))
    };
    assert_eq!(shown(ToneMap::Clip, 8.0, 1.0), [255, 255, 0]);
    assert_near(shown(ToneMap::Faithful, 8.0, 0.125), [255, 128, 0], 1);
    let faithful = [1.0, 2.0, 4.0, 8.0, 16.0].map(|glow| shown(ToneMap::Faithful, glow, 1.0));
    assert!(
        (0..3).all(|channel| faithful.is_sorted_by_key(|pixel| pixel[channel])),
        "{faithful:?}"
    );
    assert!(
        faithful[0][2] == 0 && faithful[2][2] > 100 && (200..255).contains(&faithful[4][2]),
        "{faithful:?}"
    );
    let reds = [0.5, 1.0, 2.0, 4.0, 8.0].map(|glow| shown(ToneMap::Filmic, glow, 1.0)[0]);
    assert!(reds.is_sorted_by(|a, b| a + 3 < *b) && reds[4] < 255, "{reds:?}");
}

#[test]
fn a_finish_is_a_pattern_in_metres_that_moves_with_its_shape_and_evens_out_far_off() {
    use Finish::*;
    let checks = Picture::of(elevation().with(wall().finish(Checker)));
    let [a, b, c] = [(0.5, 0.5), (1.5, 0.5), (1.5, 1.5)].map(|(x, y)| checks.point(x, y));
    assert!(a == c && a[0].abs_diff(b[0]) > 50);
    for finish in [Grass, Asphalt, Brick, Wood, Checker] {
        let seen = |metres: f32, at: Vec3| {
            let wall = cuboid(9e3, 9e3, 1.0).finish(finish).at(at);
            Picture::of(elevation().eye(at + 500.0 * Vec3::Z).orthographic(metres).with(wall))
        };
        let spread = |picture: &Picture| {
            let greens = || picture.points().map(|(.., pixel)| pixel[1]);
            greens().max().unwrap() - greens().min().unwrap()
        };
        let near = seen(0.5, Vec3::ZERO);
        assert!(spread(&near) > 12 && spread(&seen(4000.0, Vec3::ZERO)) <= 4, "{finish:?}");
        assert!(near.gap(&seen(0.5, vec3(3.25, 0.5, 0.0))) <= 2, "{finish:?}");
    }
}

#[test]
fn an_orthographic_camera_shows_the_same_size_at_any_distance_and_in_order() {
    let square =
        |far: f32, x: f32, paint| cuboid(1.0, 1.0, 0.0).at([x, 0.0, -far]).paint(paint).unlit();
    let squares =
        [square(1.0, -1.0, RED), square(900.0, 1.0, GREEN), square(900.01, 1.0, Color::WHITE)];
    let picture = Picture::of(scene().orthographic(4.0).background(Color::BLACK).with_all(squares));
    for paint in [RED, GREEN] {
        assert_eq!(picture.points().filter(|(.., pixel)| *pixel == paint.bytes()).count(), 24 * 24);
    }
}

#[test]
fn without_antialiasing_a_pixel_is_in_or_out_and_a_fade_still_takes_its_share() {
    let view = elevation().antialias(false);
    let ball = sphere(1.9).paint(RED).unlit().named("ball").fade(1.0);
    let stage = staged([view.clone(), view.with(ball)]);
    let [half, whole] = [0.5, 1.0].map(|at| {
        let picture = Picture::at(&stage, at);
        assert!(picture.points().all(|(.., [red, ..])| red == 0 || red == 255));
        picture.points().filter(|(.., [red, ..])| *red == 255).count() as f32
    });
    assert!((half / whole - 0.5).abs() < 0.01);
}
