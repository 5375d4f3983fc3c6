//! Morphing and skinning. They are done here, and not on the GPU, so that picking sees them too.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3, Vec3A};

use crate::{Surface, Triangles, Vertex};

/// Triangles with one material, and what can move them.
pub struct Mesh {
    pub triangles: Arc<Triangles>,
    pub surface: Arc<Surface>,
    /// For each morph target, the vertices that it moves.
    pub targets: Vec<Vec<Shift>>,
    /// None, or the same number for each vertex in turn. The weights of a vertex add up to 1.
    pub pulls: Vec<Pull>,
    /// One more than the highest joint that pulls.
    pub joints: usize,
}

/// What a morph target adds to a vertex.
pub struct Shift {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

/// How much a joint of a skin counts for a vertex.
#[derive(Clone, Copy)]
pub struct Pull {
    pub joint: u32,
    pub weight: f32,
}

/// The node of each joint, and the matrix from a mesh's space to that node's.
pub struct Skin(pub Vec<(usize, Affine3A)>);

impl Skin {
    /// For each joint, the matrix from a mesh's space to the model's.
    pub fn palette(&self, places: &[Affine3A]) -> Vec<Mat4> {
        self.0.iter().map(|&(node, unbind)| (places[node] * unbind).into()).collect()
    }
}

impl Mesh {
    /// Its triangles, morphed and then skinned.
    pub fn deformed(&self, weights: &[f32], palette: Option<&[Mat4]>) -> Arc<Triangles> {
        let active = self.targets.iter().zip(weights);
        let mut active = active.filter(|(shifts, weight)| **weight != 0.0 && !shifts.is_empty());
        let first = active.next();
        if first.is_none() && palette.is_none() {
            return self.triangles.clone();
        }
        let mut vertices = self.triangles.vertices.clone();
        let mut indices = self.triangles.indices.clone();
        for (shifts, &weight) in first.into_iter().chain(active) {
            for shift in shifts {
                let vertex = &mut vertices[shift.vertex as usize];
                vertex.position += shift.position * weight;
                vertex.normal += shift.normal * weight;
            }
        }
        if let Some(palette) = palette {
            let mirrored = match self.pulls.len() / vertices.len() {
                4 => skin::<4>(&mut vertices, &self.pulls, palette),
                _ => skin::<8>(&mut vertices, &self.pulls, palette),
            };
            if mirrored {
                indices.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
        } else {
            vertices.iter_mut().for_each(|it| settle(it, it.position.into(), it.normal.into()));
        }
        Arc::new(Triangles::new(vertices, indices))
    }
}

/// Says whether most of the vertices were mirrored.
fn skin<const N: usize>(vertices: &mut [Vertex], pulls: &[Pull], palette: &[Mat4]) -> bool {
    let mut mirrored = 0;
    for (vertex, pulls) in vertices.iter_mut().zip(pulls.as_chunks::<N>().0) {
        let part = |pull: &Pull| palette[pull.joint as usize] * pull.weight;
        let matrix = pulls[1..].iter().fold(part(&pulls[0]), |sum, pull| sum + part(pull));
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3A::from_vec4);
        // The cofactors keep a normal square to its surface under any scale, but mirroring turns
        // them inside out.
        let (across, was) = (y.cross(z), vertex.normal);
        let normal = across * was.x + z.cross(x) * was.y + x.cross(y) * was.z;
        let mirrors = x.dot(across) < 0.0;
        mirrored += usize::from(mirrors);
        let position = matrix.transform_point3a(vertex.position.into());
        settle(vertex, position, if mirrors { -normal } else { normal });
    }
    2 * mirrored > vertices.len()
}

#[inline]
fn settle(vertex: &mut Vertex, position: Vec3A, normal: Vec3A) {
    vertex.position = if position.is_finite() { position.into() } else { Vec3::ZERO };
    vertex.normal = normal.normalize_or_zero().into();
}
