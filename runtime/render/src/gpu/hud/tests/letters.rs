use std::f32::consts::FRAC_PI_2;

use sonorama_dsl::{Anchor, text};

use super::*;

/// The height of the built-in font's capitals, in ems.
const CAPITAL: f32 = 2048.0 / 2816.0;

fn letter(height: f32) -> Shape {
    text("F", height).at([32.0, 32.0])
}

#[test]
fn text_is_drawn_at_its_physical_size() {
    let mut easel = Easel::new();
    let large = easel.draw([text("Hg", 30.0).at([30.0, 30.0])]);
    for scale in [1.5, 2.0] {
        easel.scale = scale;
        assert!(easel.draw([text("Hg", 30.0 / scale).at([30.0 / scale; 2])]) == large, "{scale}");
    }
}

#[test]
fn a_baseline_lies_between_two_rows_and_a_letter_moves_by_quarters_of_a_pixel() {
    let mut easel = Easel::new();
    let mut draw = |x: f32, y: f32| easel.draw([text("H", 22.0).at([32.0 + x, 32.0 + y])]);
    // Its capitals are 16 pixels tall, and their middle is the box's.
    let still = draw(0.0, 0.0);
    let rows = Vec::from_iter((0..64).map(|y| (0..64).map(|x| still.at(x, y)[0]).max().unwrap()));
    assert_eq!(rows, [[0; 24].as_slice(), &[255; 16], &[0; 24]].concat());
    assert!(draw(0.0, 0.3) == still);
    for x in [0.25, 0.5, 0.75] {
        assert!((draw(x, 0.0).centre() - still.centre()).abs_diff_eq(vec2(x, 0.0), 0.03));
    }
}

#[test]
fn turned_mirrored_and_scaled_text_keeps_its_ink_and_its_place() {
    let mut easel = Easel::new();
    let upright = easel.draw([letter(44.0)]);
    let off = upright.centre() - 32.0;
    for (shape, scale, centre) in [
        (letter(44.0).turn(FRAC_PI_2), 1.0, -off.perp()),
        (letter(44.0).turn(0.5), 1.0, Vec2::from_angle(-0.5).rotate(off)),
        (letter(44.0).scale([-1.0, 1.0]), 1.0, off * vec2(-1.0, 1.0)),
        (letter(44.0).scale([1.0, 0.2]), 0.2, off * vec2(1.0, 0.2)),
        (letter(4.0).scale(7.7), 0.49, off * 0.7),
    ] {
        let picture = easel.draw([shape]);
        picture.covers(upright.area() * scale, 0.02);
        assert!(
            (picture.centre() - 32.0).abs_diff_eq(centre, 0.3),
            "{} {centre}",
            picture.centre()
        );
    }
}

#[test]
fn a_huge_letter_has_a_sharp_edge_and_an_even_inside() {
    let mut easel = Easel::new();
    easel.side = 256;
    for letter in "Rg&S@ж".chars() {
        let shape = text(letter.to_string(), 250.0).at([128.3, 110.2]).opacity(0.4);
        assert_eq!(easel.draw([shape]).levels().pop(), Some(102), "{letter}");
    }
    easel.side = SIDE;
    for height in [200.0, 5000.0, 100_000.0] {
        // The top of the letter's bar runs across the middle of the picture.
        let picture = easel.draw([text("T", height).at([32.0, 32.0 + height * CAPITAL / 2.0])]);
        let column = [30, 31, 32, 33].map(|y| picture.at(9, y)[0]);
        assert!(column[0] == 0 && column[1] < 9 && column[2] > 246, "{height}: {column:?}");
    }
    easel.draw([text("■", 1e9).scale(1e9), text("■", 1e9), text("■", 1e-9), text("■", 0.0)]);
}

#[test]
fn a_picture_does_not_depend_on_what_was_drawn_before() {
    let words =
        || [text("Quick", 17.0).at([30.0, 15.0]), text("brown", 17.0).at([30.0, 40.0]).turn(0.3)];
    let mut easel = Easel::new();
    let first = easel.draw(words());
    let mut sides = Vec::new();
    for frame in 0..120 {
        let sizes = (0..4).map(|n| 120.0 + (4 * frame + n) as f32 / 16.0);
        easel.draw(sizes.map(|height| text("W", height).at([32.0, 32.0])));
        assert!(frame % 10 != 0 || easel.draw(words()) == first, "{frame}");
        sides.push(easel.hud.studio.as_ref().unwrap().atlas.view().texture().width());
    }
    assert_eq!([sides[0], sides[119]], [256, 2048]);
}

#[test]
fn more_letters_than_the_atlas_holds_are_all_drawn() {
    let mut easel = Easel::new();
    let last = || text("E", 40.0).anchor(Anchor::Centre).paint(RED);
    let alone = easel.draw([last()]);
    let crowd = (0..600).map(|n| text("W", 140.0 + n as f32 / 32.0).paint(Color::BLACK));
    easel.draw(crowd.chain([last()])).covers(alone.area(), 0.03);
    assert!(easel.draw([last()]) == alone);
}
