use std::f32::consts::PI;

use sonorama_core::flat_contains;
use sonorama_dsl::{polygon, stroke};

use super::*;

fn zigzag() -> [Vec2; 5] {
    points([[8.0, 10.0], [30.0, 12.0], [52.0, 8.0], [50.0, 50.0], [14.0, 30.0]])
}

/// A seeded walk within the picture.
fn scribble(count: usize) -> Vec<Vec2> {
    let mut state = 1_u32;
    let mut next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 18) as f32
    };
    (0..count).map(|_| vec2(next(), next())).collect()
}

#[test]
fn polygons_and_strokes_cover_their_areas_with_smooth_edges() {
    let wedge = points([[-20.0, -20.0], [20.0, -10.0], [-20.0, 20.0]]);
    let glass = points([[-20.0, -20.0], [20.0, -20.0], [-20.0, 20.0], [20.0, 20.0]]);
    let square = points([[-15.0, -15.0], [15.0, -15.0], [15.0, 15.0], [-15.0, 15.0]]);
    let slant = points([[-20.0, -15.0], [20.0, 15.0]]);
    let mut easel = Easel::new();
    for samples in [1, 4] {
        easel.samples = samples;
        for (shape, area) in [
            (polygon(wedge), 800.0),
            (polygon(wedge.map(|at| at / 1000.0)).scale([-1000.0, 500.0]), 400.0),
            (polygon(glass).turn(0.1), 800.0),
            (stroke(slant, 6.0), 300.0 + 9.0 * PI),
            (stroke(slant, 0.5), 25.2),
            (stroke(slant, 6.0).scale([0.5, 1.0]), 150.0 + 4.5 * PI),
            (stroke(slant, 4.0).scales([0.0, 2.0]), 200.0 + 8.1 * PI),
            (stroke(square, 6.0).closed().turn(0.2), 684.0 + 9.0 * PI),
            (stroke([Vec2::ZERO], 20.0), 100.0 * PI),
        ] {
            let picture = easel.draw([shape.at([32.0, 32.0]).paint(RED)]);
            picture.covers(area, 0.025);
            assert!(picture.levels().len() > 4);
        }
        let upright = easel.draw([polygon(square).at([32.0, 32.0]).paint(RED)]);
        upright.covers(900.0, 0.001);
    }
}

#[test]
fn what_is_drawn_is_what_is_picked() {
    let mut easel = Easel::new();
    let widths = [1.0, 2.0, 0.5, 1.5, 1.0];
    for shape in [
        stroke(zigzag(), 8.0),
        stroke(zigzag(), 8.0).scales(widths).closed(),
        stroke(zigzag(), 8.0).scales(widths).smooth(),
        stroke(scribble(9), 5.0),
        stroke(scribble(30), 4.0).opacity(0.99),
        stroke(zigzag(), 4.0).scales([1.0, 1.0, 13.0, 0.5, 1.0]).closed(),
        polygon(zigzag()).smooth(),
        polygon(scribble(9)),
    ] {
        for (at, red) in easel.draw([shape.clone().paint(RED)]).reds() {
            let round =
                (0..27 * 27).map(|n| at + vec2((n % 27) as f32, (n / 27) as f32) / 10.0 - 1.3);
            let is_near = |hit| {
                [at].into_iter()
                    .chain(round.clone())
                    .any(|it| flat_contains(&shape, None, it) == hit)
            };
            assert!((red < 0.2 || is_near(true)) && (red > 0.95 || is_near(false)), "{at} {red}");
        }
    }
}

#[test]
fn a_stroke_that_is_half_clear_is_no_darker_at_its_joins() {
    let mut easel = Easel::new();
    let line = || stroke(zigzag(), 7.0).paint(RED).opacity(0.4);
    for shape in
        [line(), line().closed(), line().smooth(), line().scales([1.0, 2.0, 1.0, 1.5, 0.5])]
    {
        assert_eq!(easel.draw([shape]).levels().pop(), Some(102));
    }
    let wide = stroke(zigzag(), 20.0).smooth().paint(RED);
    let area = easel.draw([wide.clone()]).area();
    easel.draw([wide.opacity(0.4)]).covers(0.4 * area, 0.01);
}

#[test]
fn paints_run_from_point_to_point_and_are_tinted() {
    let mut easel = Easel::new();
    let ends = points([[0.5, 9.0], [60.5, 9.0]]);
    let line = easel.draw([stroke(ends, 6.0).paints([RED, BLUE])]);
    for (x, red) in [(0, 255), (12, 204), (62, 0)] {
        line.is_near(x, 9, [red, 0, 255 - red]);
    }
    let corners = points([[0.0, 0.0], [64.0, 0.0], [64.0, 64.0], [0.0, 64.0]]);
    let sky = polygon(corners).paints([RED, RED, BLUE, BLUE]).paint(Color::hex(0x80ffff));
    easel.draw([sky]).is_near(9, 32, [63, 0, 129]);
}

#[test]
fn lines_that_are_empty_vast_or_tangled_are_survived() {
    let mut easel = Easel::new();
    let (far, twice) = (points([[-1e9, -1e9], [1e9, 1e9], [-1e9, 1e9]]), [Vec2::ONE; 2]);
    let empty = [polygon(points([])), polygon(twice), stroke(points([]), 9.0), stroke(far, 0.0)];
    assert_eq!(easel.draw(empty).area(), 0.0);
    easel.draw([stroke(far, 1e9).scales([1e9, 0.0, 1.0]).scale(1e9), polygon(far).scale(1e-9)]);
    easel.draw([stroke(zigzag(), 1e9).paint(RED)]).covers(4096.0, 0.0);
    assert!(easel.draw([polygon(scribble(2000)), stroke(scribble(2000), 1.0)]).area() > 3000.0);
}
