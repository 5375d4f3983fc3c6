//! The order in which things that are seen through are drawn: from the back to the front.
//!
//! Sorting by depth alone fails for a large thing, such as a pane, a pool or a case, whose centre says
//! little of what it covers. So the largest are taken first, and each parts the rest into those that
//! it hides and those that it does not. No ray from the eye leaves the first region once it is in it,
//! so that order is right from any side.

use glam::{Vec3, Vec3A};
use sonorama_dsl::Camera;
use sonorama_dsl::tree::Lens;

use crate::stage::{Geometry, Mesh, Piece, Row, Rows};

/// How many of the largest part the rest.
const PARTERS: usize = 48;

struct Item {
    piece: Piece,
    centre: Vec3A,
    /// From the eye, along the way that it looks.
    depth: f32,
    size: f32,
}

/// The order depends on the pieces and the camera alone, but that of two alike in all else the later in
/// the scene is on top.
pub(super) fn back_to_front(pieces: Vec<Piece>, rows: &Rows, camera: &Camera) -> Vec<Piece> {
    let (eye, ahead) = (Vec3A::from(camera.eye), Vec3A::from(camera.pose().turn * Vec3::NEG_Z));
    let item = |piece: Piece| {
        let kind = &rows.kinds[piece.kind];
        let (bounds, place) = (kind.bounds(), piece.row.place());
        let (centre, size) = match kind.style.faces {
            // It is square to the view, so its depth says all.
            true => (place.translation, 0.0),
            false => {
                let lengths = [place.x_axis, place.y_axis, place.z_axis].map(Vec3A::length);
                (
                    place.transform_point3a(bounds.centre),
                    (Vec3A::from(lengths) * bounds.half).length(),
                )
            }
        };
        Item { piece, centre, depth: (centre - eye).dot(ahead), size }
    };
    let mut items = Vec::from_iter(pieces.into_iter().map(item));
    items.sort_unstable_by(|a, b| {
        let bytes = |it: &Item| {
            (bytemuck::cast::<Row, [u32; 16]>(it.piece.row), rows.kinds.turn(it.piece.kind))
        };
        b.depth.total_cmp(&a.depth).then_with(|| bytes(a).cmp(&bytes(b)))
    });

    // Among many of one size, such as particles, none is worth more than its depth.
    let mut sizes = Vec::from_iter(items.iter().map(|it| it.size));
    let least = match sizes.len() > PARTERS {
        true => 1.01 * *sizes.select_nth_unstable_by(PARTERS, |a, b| b.total_cmp(a)).1,
        false => 0.0,
    };
    let is_parallel = matches!(camera.lens, Lens::Parallel(_));
    let from = if is_parallel { eye - 1e5 * ahead } else { eye };
    let mut sorted = Vec::with_capacity(items.len());
    part(items, least, rows, from, &mut sorted);
    sorted
}

fn part(mut items: Vec<Item>, least: f32, rows: &Rows, eye: Vec3A, sorted: &mut Vec<Piece>) {
    let large = items.iter().enumerate().filter(|(_, it)| it.size > least);
    // Between two of about one size, neither the camera nor rounding decides, or they would flicker.
    let rank = |it: &Item| {
        (
            (1.0007 * it.size).to_bits() >> 15,
            it.piece.row.paint,
            it.centre.to_array().map(f32::to_bits),
        )
    };
    let Some((at, _)) = large.max_by_key(|(_, it)| rank(it)) else {
        return sorted.extend(items.into_iter().map(|it| it.piece));
    };
    let parter = items.remove(at);
    let hides = shadow(&parter, rows, eye);
    let (behind, before) = items.into_iter().partition(|it| hides(it.centre));
    part(behind, least, rows, eye, sorted);
    sorted.push(parter.piece);
    part(before, least, rows, eye, sorted);
}

/// What says whether a point is inside a thing, or behind each of its faces that the eye sees.
fn shadow(item: &Item, rows: &Rows, eye: Vec3A) -> impl Fn(Vec3A) -> bool + use<> {
    let (kind, centre) = (&rows.kinds[item.piece.kind], item.centre);
    let (mut axes, mut half) = (item.piece.row.place().matrix3, kind.bounds().half);
    // A flat thing is lent an axis, so that there is an inverse.
    for axis in 0..3 {
        if axes.col(axis) == Vec3A::ZERO {
            *axes.col_mut(axis) =
                axes.col((axis + 1) % 3).cross(axes.col((axis + 2) % 3)).normalize_or_zero();
            half[axis] = 0.0;
        }
    }
    let inverse = axes.inverse_or_zero();
    let (eye, is_ball) = (inverse * (eye - centre), kind.geometry == Geometry::Solid(Mesh::Sphere));
    move |point| {
        let point = inverse * (point - centre);
        match is_ball {
            true => point.length().min(eye.length()) < 0.5 || point.dot(eye) < 0.25,
            false => (eye.abs().cmple(half) | (point * eye.signum()).cmple(half)).all(),
        }
    }
}
