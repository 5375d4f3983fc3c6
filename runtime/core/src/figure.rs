//! The geometry of flat shapes in their own pixels, on which drawing and picking agree.
//!
//! A text needs its paragraph, and without one is empty. So is a shape that is not flat.

use glam::{FloatExt, Vec2, Vec3Swizzles, vec2};
use sonorama_dsl::Shape;
use sonorama_dsl::tree::{Content, Form};

use crate::Paragraph;
use crate::curve::{Station, trace};

/// The top left and the bottom right of a shape's box, with its pivot applied.
#[inline]
pub fn flat_box(shape: &Shape, paragraph: Option<&Paragraph>) -> [Vec2; 2] {
    let size = match shape.form {
        Form::Rect { size } | Form::Image { size } | Form::Inset { size } => size,
        Form::Circle { radius } => Vec2::splat(2.0 * radius),
        Form::Text { height } => paragraph.map_or(Vec2::ZERO, |it| it.size * height),
        _ => return bounds(&flat_line(shape), radius(shape)),
    };
    let pivot = shape.extras.as_ref().map_or(Vec2::splat(0.5), |it| it.sheet.pivot().share());
    [-pivot * size, (1.0 - pivot) * size]
}

/// The radius of the corners of a shape's box, which is of this size.
#[inline]
pub fn flat_round(shape: &Shape, size: Vec2) -> f32 {
    match shape.form {
        Form::Circle { radius } => radius,
        _ => shape.extras.as_ref().map_or(0.0, |it| it.sheet.round.min(size.min_element() / 2.0)),
    }
}

/// The line of a stroke, or the one round a polygon.
pub fn flat_line(shape: &Shape) -> Vec<Station> {
    match (shape.form, &shape.extras().content) {
        (Form::Polygon | Form::Stroke { .. }, Content::Knots(knots)) => {
            trace(knots, is_closed(shape))
        }
        _ => Vec::new(),
    }
}

/// Whether a point is on a shape. An outlined shape counts as filled, and a text as its box.
pub fn flat_contains(shape: &Shape, paragraph: Option<&Paragraph>, point: Vec2) -> bool {
    match shape.form {
        Form::Polygon => {
            let line = flat_line(shape);
            let before = crossings(&line, point.y).filter(|(x, _)| *x <= point.x);
            before.map(|(_, winding)| winding).sum::<i32>() != 0
        }
        Form::Stroke { .. } => steps(&flat_line(shape), is_closed(shape)).any(|[from, to]| {
            let radii = [from, to].map(|station| radius(shape) * station.scale);
            is_swept(point - from.at.xy(), (to.at - from.at).xy(), radii)
        }),
        _ => {
            let [low, high] = flat_box(shape, paragraph);
            let round = flat_round(shape, high - low);
            let beyond = (low + round - point).max(point - high + round).max(Vec2::ZERO);
            point.cmpge(low).all() && point.cmplt(high).all() && beyond.length() <= round
        }
    }
}

/// A point that is well on a shape, if any is.
pub fn flat_middle(shape: &Shape, paragraph: Option<&Paragraph>) -> Vec2 {
    let [low, high] = flat_box(shape, paragraph);
    let line = flat_line(shape);
    let best = if shape.form == Form::Polygon {
        // Sixteenths of its height, the nearest to a half first.
        let shares = (0..15).map(|n| 0.5 + [1.0, -1.0][n % 2] * n.div_ceil(2) as f32 / 16.0);
        roomiest(shares.flat_map(|share| {
            let y = low.y.lerp(high.y, share);
            let room = 2.0 * (y - low.y).min(high.y - y);
            let span =
                move |[from, to]: [f32; 2]| (vec2(from.midpoint(to), y), room.min(to - from));
            spans(&line, y).into_iter().map(span)
        }))
    } else {
        let steps = Vec::from_iter(steps(&line, false));
        let (early, late) = steps.split_at(steps.len() / 2);
        let middle = |[a, b]: &[&Station; 2]| (a.at.midpoint(b.at).xy(), a.scale + b.scale);
        roomiest(late.iter().chain(early).map(middle))
    };
    best.unwrap_or(low.midpoint(high))
}

/// Whether a disc passes over a point as it goes from zero to `step`, and from one radius to another.
fn is_swept(point: Vec2, step: Vec2, [first, last]: [f32; 2]) -> bool {
    let (way, length) = step.normalize_and_length();
    let taper = (last - first) / length;
    // The disc that reaches furthest is the nearest one only if there is no taper. With a taper
    // past 1 there is no such number, and it is one of the ends.
    let along = way.dot(point) + way.perp_dot(point).abs() * taper / (1.0 - taper * taper).sqrt();
    let shares = [0.0, (along / length).clamp(0.0, 1.0), 1.0];
    shares.into_iter().any(|share| point.distance(step * share) < first.lerp(last, share))
}

/// The first of the points that have the most room round them.
fn roomiest(points: impl Iterator<Item = (Vec2, f32)>) -> Option<Vec2> {
    points.min_by(|(_, a), (_, b)| b.total_cmp(a)).map(|(point, _)| point)
}

fn is_closed(shape: &Shape) -> bool {
    shape.form == Form::Polygon
        || matches!(&shape.extras().content, Content::Knots(it) if it.closed)
}

/// Half of a stroke's width.
fn radius(shape: &Shape) -> f32 {
    if let Form::Stroke { width } = shape.form { width / 2.0 } else { 0.0 }
}

fn bounds(line: &[Station], radius: f32) -> [Vec2; 2] {
    let boxes = line.iter().map(|it| [-radius, radius].map(|side| it.at.xy() + side * it.scale));
    boxes.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]).unwrap_or_default()
}

/// Each station with the next. A lone one is paired with itself, and so is a dot.
fn steps(line: &[Station], closed: bool) -> impl Iterator<Item = [&Station; 2]> {
    let back = line.first().filter(|_| closed || line.len() == 1);
    line.iter().zip(line.iter().skip(1).chain(back)).map(Into::into)
}

/// Where a closed line crosses the height `y`: 1 going down, and −1 going up.
fn crossings(line: &[Station], y: f32) -> impl Iterator<Item = (f32, i32)> {
    steps(line, true).filter_map(move |[from, to]| {
        let (from, to) = (from.at, to.at);
        let winding = i32::from(to.y > y) - i32::from(from.y > y);
        (winding != 0).then(|| (from.x.lerp(to.x, (y - from.y) / (to.y - from.y)), winding))
    })
}

/// The stretches of the height `y` that are inside a closed line.
fn spans(line: &[Station], y: f32) -> Vec<[f32; 2]> {
    let mut crossings = Vec::from_iter(crossings(line, y));
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut winding = 0;
    let inside = crossings.windows(2).filter(|pair| {
        winding += pair[0].1;
        winding != 0
    });
    inside.map(|pair| [pair[0].0, pair[1].0]).collect()
}

#[cfg(test)]
mod tests {
    use sonorama_dsl::{Anchor, Path, circle, polygon, rect, stroke, text};

    use super::*;
    use crate::{Library, Problems, Typesetter};

    fn points<const N: usize>(pixels: [[f32; 2]; N]) -> [Vec2; N] {
        pixels.map(Vec2::from)
    }

    fn hits<const N: usize>(shape: &Shape, pixels: [[f32; 2]; N]) -> [bool; N] {
        points(pixels).map(|point| flat_contains(shape, None, point))
    }

    #[test]
    fn a_box_lies_with_its_pivot_on_the_origin() {
        assert_eq!(flat_box(&rect(40.0, 20.0), None), points([[-20.0, -10.0], [20.0, 10.0]]));
        let corner = circle(5.0).anchor(Anchor::TopRight);
        assert_eq!(flat_box(&corner, None), points([[-10.0, 0.0], [0.0, 10.0]]));
        let line = stroke(points([[0.0, 0.0], [10.0, 0.0]]), 4.0).scales([1.0, 2.0]);
        assert_eq!(flat_box(&line, None), points([[-2.0, -4.0], [14.0, 4.0]]));

        let words = text("Play", 20.0).pivot(Anchor::BottomLeft);
        let (library, problems) = (Library::default(), &mut Problems::default());
        let set = Typesetter::default().set(&words, &library, &Path::default, problems).unwrap();
        let size = set.size * 20.0;
        assert_eq!(flat_box(&words, Some(&set)), points([[0.0, -size.y], [size.x, 0.0]]));
        assert!(flat_contains(&words, Some(&set), vec2(1.0, -1.0)));
        assert!(!flat_contains(&words, None, Vec2::ZERO));
    }

    #[test]
    fn round_corners_are_cut_off_and_an_outline_is_filled() {
        let button = rect(40.0, 20.0).round(100.0).outline(1.0);
        let probes = [[0.0, 0.0], [17.0, 7.0], [17.2, 7.2], [-19.9, 0.0], [0.0, 10.1]];
        assert_eq!(hits(&button, probes), [true, true, false, true, false]);
        assert_eq!(hits(&circle(5.0), [[2.9, -4.0], [3.1, -4.0]]), [true, false]);
        assert_eq!(hits(&rect(2.0, 2.0), [[-1.0, -1.0], [1.0, 0.0]]), [true, false]);
    }

    #[test]
    fn a_polygon_holds_all_that_it_winds_round() {
        let tips = [0.0, 2.0, 4.0, 1.0, 3.0].map(|n| 10.0 * Vec2::from_angle(n * 1.256_637));
        let probes = [[0.0, 0.0], [9.0, 0.0], [-3.7, 0.0], [-3.9, 0.0]];
        assert_eq!(hits(&polygon(tips), probes), [true, true, true, false]);
    }

    #[test]
    fn a_stroke_reaches_half_its_width_from_its_line() {
        let bend = stroke(points([[0.0, 0.0], [20.0, 0.0], [20.0, 20.0]]), 4.0);
        let probes = [[-1.9, 0.0], [21.5, -1.5], [10.0, 2.9], [10.0, 10.0]];
        assert_eq!(hits(&bend, probes), [true, false, false, false]);
        assert_eq!(hits(&bend.clone().scales([1.0, 2.0, 1.0]), probes), [true, true, true, false]);
        assert_eq!(hits(&bend.closed(), probes), [true, false, false, true]);
        // Its sides leave its tip at 30° to its line.
        let cone = stroke(points([[0.0, 0.0], [20.0, 0.0]]), 20.0).scales([0.0, 1.0]);
        assert_eq!(hits(&cone, [[10.0, 5.7], [10.0, -5.8]]), [true, false]);
        assert_eq!(hits(&stroke([Vec2::ONE], 4.0), [[2.9, 1.0], [3.1, 1.0]]), [true, false]);
    }

    #[test]
    fn the_middle_is_on_the_shape_where_the_centre_of_its_box_is_not() {
        let cup = points([[0., 0.], [2., 0.], [2., 8.], [8., 8.], [8., 0.], [10., 0.], [10., 10.]]);
        let glass = points([[0.0, 0.0], [10.0, 0.0], [0.0, 10.0], [10.0, 10.0]]);
        let tail = stroke(cup, 1.0).scales([1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let lines = [stroke(cup, 1.0).smooth(), stroke([Vec2::ONE], 1.0), tail];
        for shape in [polygon(cup), polygon(glass), circle(1.0)].into_iter().chain(lines) {
            assert!(flat_contains(&shape, None, flat_middle(&shape, None)), "{shape:?}");
        }
        let square = polygon(points([[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]]));
        assert_eq!(flat_middle(&square, None), vec2(2.0, 2.0));
        assert_eq!(flat_middle(&polygon(points([])), None), Vec2::ZERO);
    }
}
