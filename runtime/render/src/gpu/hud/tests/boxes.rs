use std::f32::consts::{FRAC_PI_2, PI};

use sonorama_dsl::{Anchor, camera, circle, image, inset, polygon, rect, stroke, text};

use super::*;

fn corner(width: f32, height: f32) -> Shape {
    rect(width, height).pivot(Anchor::TopLeft).paint(RED)
}

fn pictured(shape: Shape, texture: &Arc<Texture>) -> Flat {
    Flat { texture: Some(texture.clone()), ..flat(shape) }
}

#[test]
fn nothing_is_made_for_no_shapes_and_nothing_is_drawn_for_those_off_the_window() {
    let mut easel = Easel::new();
    assert_eq!(easel.draw([]).calls, 0);
    assert!(easel.hud.studio.is_none());
    assert_eq!(easel.draw([circle(9.0)]).calls, 1);
    let line = stroke(points([[0.0, 0.0], [9.0, 9.0]]), 2.0);
    let unseen = [circle(9.0), text("far", 9.0), line].map(|shape| shape.at([-30.0, 9.0]));
    let empty = [rect(0.0, 9.0), circle(9.0).scale(0.0), circle(9.0).opacity(0.0)];
    assert_eq!(easel.draw(unseen.into_iter().chain(empty)).calls, 0);
}

#[test]
fn a_rect_fills_whole_pixels_from_its_anchor_at_any_scale() {
    let mut easel = Easel::new();
    for (scale, samples) in [(1.0, 1), (1.5, 4), (2.0, 1)] {
        (easel.scale, easel.samples) = (scale, samples);
        let picture =
            easel.draw([rect(10.0, 4.0).anchor(Anchor::BottomRight).at([-2.1, -2.0]).paint(RED)]);
        assert_eq!((picture.levels(), picture.area()), (vec![0, 255], 40.0 * scale * scale));
        assert_eq!(picture.centre(), 64.0 - vec2(7.0, 4.0) * scale);
    }
}

#[test]
fn rects_that_share_an_edge_neither_part_nor_overlap() {
    let mut easel = Easel::new();
    for (scale, side) in [(1.0, 3.3), (1.5, 7.0), (1.25, 2.0), (1.1, 5.0)] {
        easel.scale = scale;
        let tile = |n: u32| {
            let at = (vec2((n % 40) as f32, (n / 40) as f32) - 0.5) * side;
            rect(side, side).at(at).turn(n as f32 % 4.0 * FRAC_PI_2).paint(RED).opacity(0.2)
        };
        assert_eq!(easel.draw((0..1600).map(tile)).levels(), [51], "{scale}");
    }
}

#[test]
fn a_thin_rect_is_crisp_and_one_under_a_pixel_is_faint() {
    let mut easel = Easel::new();
    for y in [9.0, 9.25, 9.5] {
        let line = easel.draw([rect(1e9, 1.0).at([0.0, y]).paint(RED)]);
        assert_eq!((line.levels(), line.area()), (vec![0, 255], 64.0));
        assert_eq!(easel.draw([rect(99.0, 0.2).at([0.0, y]).paint(RED)]).levels(), [0, 51]);
    }
    assert_eq!(easel.draw([corner(1e9, 1e9).at([60.0, 61.0])]).area(), 12.0);
}

#[test]
fn round_turned_and_outlined_shapes_cover_their_areas() {
    let mut easel = Easel::new();
    for samples in [1, 4] {
        easel.samples = samples;
        for (shape, area) in [
            (circle(20.0), 400.0 * PI),
            (circle(10.0).scale([3.0, -0.5]).turn(1.0), 150.0 * PI),
            (circle(20.0).outline(0.5), 19.75 * PI),
            (rect(40.0, 20.0).round(5.0), 700.0 + 25.0 * PI),
            (rect(40.0, 20.0).turn(0.3), 800.0),
            (rect(50.0, 0.5).turn(0.3), 25.0),
            (rect(40.0, 20.0).round(5.0).outline(2.0), 160.0 + 16.0 * PI),
            (rect(40.0, 20.0).outline(99.0), 800.0),
        ] {
            let picture = easel.draw([shape.at([32.0, 32.0]).paint(RED)]);
            picture.covers(area, 0.01);
            assert!(picture.centre().abs_diff_eq(Vec2::splat(32.0), 0.01));
        }
    }
    easel.scale = 1.5;
    assert_eq!(easel.draw([corner(21.0, 9.0).at([3.0, 3.0]).outline(1.0)]).levels(), [0, 255]);
}

#[test]
fn paint_is_blended_in_order_with_its_fade_and_its_light() {
    let [under, over] = [corner(9.0, 9.0), corner(9.0, 9.0).paint(BLUE).opacity(0.5)].map(flat);
    let mut easel = Easel::new();
    let faded = Layer { opacity: 0.4, ..layer(&over) };
    easel.layers(&[layer(&under), faded]).is_near(4, 4, [204, 0, 51]);
    easel.layers(&[Layer { light: 0.2, ..layer(&under) }]).is_near(4, 4, [255, 51, 51]);
    easel.layers(&[Layer { light: -0.2, ..layer(&under) }]).is_near(4, 4, [204, 0, 0]);
}

#[test]
fn an_image_is_cropped_repeated_mirrored_and_tinted() {
    let (mut easel, texture) = (Easel::new(), quarters());
    let whole = || image("quarters.png", 64.0, 64.0).at([32.0, 32.0]);
    let mut draw = |shape| easel.flats(&[pictured(shape, &texture)]);
    let corners =
        |picture: Picture| [(0, 0), (63, 0), (0, 63), (63, 63)].map(|(x, y)| picture.at(x, y));
    let [red, green, blue, grey] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [64; 3]];
    assert_eq!(corners(draw(whole())), [red, green, blue, grey]);
    assert_eq!(corners(draw(whole().scale([-1.0, 1.0]))), [green, red, grey, blue]);
    assert_eq!(corners(draw(whole().turn(FRAC_PI_2))), [green, grey, red, blue]);
    assert_eq!(draw(whole().paint(Color::hex(0x808080))).at(0, 0), [128, 0, 0]);
    assert_eq!(draw(whole().crop([0.0, 0.0], [0.5, 0.5])).levels(), [255]);
    assert_eq!(draw(whole().pixelated()).levels(), [0, 64, 255]);
    assert!(draw(whole()).levels().len() > 30);
    let tiled = draw(whole().crop([0.0, 0.0], [4.0, 1.0]).pixelated());
    assert_eq!([7, 8, 16, 56].map(|x| tiled.at(x, 0)), [red, green, red, green]);
    let disc = draw(circle(32.0).at([32.0, 32.0]).texture("quarters.png").pixelated());
    assert_eq!([disc.at(5, 5), disc.at(15, 15)], [[0; 3], red]);
}

#[test]
fn an_inset_shows_its_picture_as_it_is() {
    let mut easel = Easel::new();
    let seen = Level { size: [1, 1], pixels: vec![[10, 128, 200, 0]] };
    let seen = Arc::new(Texture::new(seen, false));
    let mirror = flat(inset(camera(), 20.0, 20.0));
    let inset = Some(easel.textures.view(&easel.gpu, &seen));
    assert_eq!(easel.layers(&[Layer { inset, ..layer(&mirror) }]).at(5, 5), [10, 128, 200]);
    assert_eq!(easel.layers(&[layer(&mirror)]).calls, 0);
}

#[test]
fn only_a_change_of_image_takes_another_draw_call() {
    let wedge = points([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]]);
    let plain = [rect(9.0, 9.0), text("A", 9.0), polygon(wedge), stroke(wedge, 1.0)].map(flat);
    let [first, second] = [quarters(), quarters()].map(|it| [pictured(image("a", 9.0, 9.0), &it)]);
    let mut easel = Easel::new();
    assert_eq!(easel.flats(&[&plain[..], &first, &plain, &first].concat()).calls, 1);
    assert_eq!(easel.flats(&[&first[..], &plain, &second, &second, &first].concat()).calls, 3);
}
