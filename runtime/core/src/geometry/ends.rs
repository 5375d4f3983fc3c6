//! What a wall means to a listener or a source that is on it, in it or over it.

use glam::Vec3;

use super::hull::Face;

/// An end that is within this many metres of a surface lies on it.
pub(super) const SKIN: f32 = 0.02;
/// How many metres clear of the surface such an end is put.
pub(super) const CLEAR: f32 = 1e-3;
/// How many metres inside its edges both ends must be for a floor to close the way under it.
const LEDGE: f32 = 0.25;

/// How many metres each end is outside a hull. Inside, it is negative.
fn heights(hull: &[Face]) -> [f32; 2] {
    [0, 1].map(|end| hull.iter().map(|face| face.heights[end]).fold(f32::MIN, f32::max))
}

/// Whether one end is well inside a wall, and the other is inside it or on it.
pub(super) fn are_both_inside(hull: &[Face]) -> bool {
    let [a, b] = heights(hull);
    a.min(b) < -SKIN && a.max(b) <= SKIN
}

/// An end that lies on a wall, and the step that takes it clear on the near side. `last` is the
/// latest step of each end, which is not undone, or an end in a seam would go from piece to piece.
pub(super) fn step_clear(hull: &[Face], last: [Vec3; 2]) -> Option<(usize, Vec3)> {
    let heights = heights(hull);
    (0..2).filter(|&end| heights[end].abs() <= SKIN).find_map(|end| {
        // A face that looks at the other end comes first. Then comes one that looks up, or two
        // ends on the ground might pass under what stands on it. Then comes the nearest.
        let merit = |face: &Face| {
            let other = face.heights[1 - end].clamp(-5.0 * SKIN, 5.0 * SKIN);
            let undoing = face.normal.dot(last[end].normalize_or_zero()).min(0.0);
            other + 2.0 * SKIN * face.normal.y + face.heights[end] + undoing
        };
        let near = hull.iter().filter(|face| face.heights[end] >= -SKIN);
        let face = near.max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        (face.heights[end] < CLEAR / 2.0).then(|| (end, face.normal * (CLEAR - face.heights[end])))
    })
}

/// How fully, from 0 to 1, both ends are over one face of a wall that is not between them, as
/// they are over a floor. A detour into such a wall would have to tunnel along it.
pub(super) fn overhang(hull: &[Face]) -> f32 {
    let height = |face: &Face| face.heights[0].max(face.heights[1]);
    let mut seen = hull.iter().filter(|face| height(face) > 0.0);
    let (Some(top), None) = (seen.next(), seen.next()) else { return 0.0 };
    let edges = hull.iter().filter(|face| face.normal.dot(top.normal).abs() < 0.99);
    edges.map(|face| -height(face) / LEDGE).fold(1.0, f32::min)
}
