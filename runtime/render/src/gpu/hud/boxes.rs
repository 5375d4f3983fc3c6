//! Rects, circles, images and insets.

use glam::{Mat2, Vec2, Vec2Swizzles, Vec4Swizzles};
use sonorama_core::{flat_box, flat_round};
use sonorama_dsl::Shape;
use sonorama_dsl::tree::{Form, Look};

use super::piece::{Brush, Kind, Piece, Pieces, snap};

/// Adds a shape's one piece, unless it would not be seen.
#[inline]
pub(super) fn add(shape: &Shape, kind: Kind, brush: &Brush, pieces: &mut Pieces) {
    let [low, high] = flat_box(shape, None);
    let (size, bounds) = (high - low, brush.bounds([low, high]));
    let extras = shape.extras.as_deref();
    let outline = extras.and_then(|it| it.sheet.outline);
    if size.min_element() <= 0.0 || outline == Some(0.0) || !pieces.shows(bounds) {
        return;
    }
    let (mut centre, mut axes, mut paint) = (bounds.0, brush.place.matrix2, brush.paint);
    let round = flat_round(shape, size);
    let mut rim = Vec2::splat(outline.unwrap_or(-1.0));
    // A circle has no edge to keep sharp, and moves more smoothly between the pixels.
    if let Some(is_on_side) =
        squareness(axes).filter(|_| !matches!(shape.form, Form::Circle { .. }))
    {
        let own = |it: Vec2| if is_on_side { it.yx() } else { it };
        let is_bare = kind == Kind::Plain && round == 0.0 && outline.is_none();
        let [a, b] = [low, high].map(|corner| brush.place.transform_point2(corner));
        let (mut first, mut last) = (a.min(b), a.max(b));
        // What is thinner than a pixel takes a whole one, and is that much fainter.
        let thinness = (last - first).min(Vec2::ONE).element_product();
        if is_bare {
            // An edge is only as exact as the centre, which must therefore be near.
            (first, last) = (first.max(Vec2::splat(-2.0)), last.min(pieces.window() + 2.0));
        }
        let first = snap(first);
        let pixels = (snap(last) - first).max(Vec2::ONE);
        let scale = own(pixels) / size;
        let unit = |axis: Vec2, along: Vec2| own(along) * axis.signum();
        axes = Mat2::from_cols(
            unit(axes.x_axis, Vec2::X) * scale.x,
            unit(axes.y_axis, Vec2::Y) * scale.y,
        );
        centre = first + pixels / 2.0;
        paint[3] = (f32::from(paint[3]) * thinness + 0.5) as u8;
        if let Some(width) = outline {
            let wanted = width * brush.scale();
            rim = Vec2::select(wanted.cmplt(Vec2::ONE), wanted, snap(wanted)) / scale;
        }
    }
    let crop = extras.map_or(Look::WHOLE, |it| it.look.crop);
    pieces.push(Piece {
        places: [centre, axes.x_axis, axes.y_axis],
        values: [(size / 2.0).extend(round), crop.xy().extend(rim.x), crop.zw().extend(rim.y)],
        paints: [paint; 3],
        kind: kind as u32,
    });
}

/// If both axes lie along the window's, whether each lies along the other one.
#[inline]
fn squareness(axes: Mat2) -> Option<bool> {
    let (x, y) = (axes.x_axis.abs(), axes.y_axis.abs());
    let lie_along = |x: Vec2, y: Vec2| x.y <= 1e-5 * x.x && y.x <= 1e-5 * y.y;
    if lie_along(x, y) { Some(false) } else { lie_along(y, x).then_some(true) }
}
