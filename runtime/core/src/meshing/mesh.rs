//! The triangles of a user's own mesh.

use glam::{Vec2, Vec3, Vec3A};
use sonorama_dsl::tree::Knots;

use super::{Triangles, Vertex};

pub(super) fn mesh(knots: &Knots) -> Triangles {
    let Knots { positions, triangles, normals, uvs, paints, smooth, .. } = knots;
    let (normals, uvs, paints) = (normals.as_deref(), uvs.as_deref(), paints.as_deref());
    let areas = (*smooth && normals.is_none()).then(|| areas(positions, triangles));
    let vertices = positions.iter().enumerate().map(|(index, &position)| {
        let normal = match (normals, &areas) {
            (Some(normals), _) => normals[index].normalize_or_zero(),
            (_, Some(areas)) => areas[index].normalize_or_zero().into(),
            _ => Vec3::ZERO,
        };
        let uvs = [uvs.map_or(Vec2::ZERO, |uvs| uvs[index]); 2];
        let paint = paints.map_or(Vertex::WHITE, |paints| Vertex::opaque(paints[index]));
        Vertex { position, normal, uvs, paint }
    });
    Triangles::new(vertices.collect(), triangles.to_vec())
}

/// For each position, the sum of the normals of its triangles, each as long as twice its area.
fn areas(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3A> {
    let mut sums = vec![Vec3A::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| Vec3A::from(positions[index as usize]));
        let area = (b - a).cross(c - a);
        triangle.iter().for_each(|index| sums[*index as usize] += area);
    }
    sums
}
