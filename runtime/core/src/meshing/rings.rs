//! A skin over a row of rings, which is what capsules, tori and paths all are.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Triangles, Vertex};

/// Gives a vertex for each ring and each direction round it, with that direction's share of a turn.
/// The seam has two vertices in one place, with shares of 0 and 1.
///
/// The outside is that on which the turn runs to the right and the rings run upwards. Where a ring
/// is a point, the triangles with no area are left out.
pub(super) fn skin<R>(
    rings: &[R],
    sides: usize,
    vertex: impl Fn(&R, Vec2, f32) -> Vertex,
) -> Triangles {
    let share = |side: usize| side as f32 / sides as f32;
    let turn = (0..=sides).map(|side| (Vec2::from_angle(TAU * share(side % sides)), share(side)));
    let turn = Vec::from_iter(turn);
    let mut vertices = Vec::with_capacity(rings.len() * turn.len());
    for ring in rings {
        vertices.extend(turn.iter().map(|&(direction, share)| vertex(ring, direction, share)));
    }
    let mut indices = Vec::with_capacity(rings.len() * sides * 2);
    for ring in 1..rings.len() {
        for high in (ring * turn.len()..).take(sides) {
            let low = high - turn.len();
            for (edge, apex) in [([low, low + 1], high), ([high + 1, high], low + 1)] {
                if vertices[edge[0]].position != vertices[edge[1]].position {
                    indices.push([edge[0], edge[1], apex].map(|index| index as u32));
                }
            }
        }
    }
    Triangles::new(vertices, indices)
}
