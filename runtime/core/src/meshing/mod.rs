//! Shapes as triangles, for drawing and for picking.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use sonorama_dsl::Shape;

/// A corner of a triangle, as the GPU takes it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Metres.
    pub position: Vec3,
    /// Of unit length, or zero where each triangle is to be shaded flat.
    pub normal: Vec3,
    /// Two places in a texture, from its top left.
    pub uvs: [Vec2; 2],
    /// sRGB, then opacity.
    pub paint: [u8; 4],
}

/// A mesh. It never changes.
#[derive(Debug)]
pub struct Triangles {
    /// Every position is finite.
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from the front.
    pub indices: Vec<[u32; 3]>,
    /// The low and the high corner of the box round it.
    pub bounds: [Vec3; 2],
}

impl Triangles {
    /// Each index must be that of a vertex.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<[u32; 3]>) -> Triangles {
        let points = vertices.iter().map(|vertex| [vertex.position; 2]);
        let bounds = points.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
        Triangles { vertices, indices, bounds: bounds.unwrap_or_default() }
    }

    /// The least `t` that is not negative at which `from + t * along` meets either side of a triangle,
    /// and that triangle's normal, which faces the line.
    pub fn hit(&self, _from: Vec3, _along: Vec3) -> Option<(f32, Vec3)> {
        todo!()
    }
}

/// Makes the triangles of capsules, tori, paths and meshes, and keeps those in use.
#[derive(Default)]
pub struct Mesher {}

impl Mesher {
    /// The triangles of a good shape of one of those forms, and the matrix from their space to the
    /// shape's own. Equal shapes give the very same triangles, and so do capsules and tori of nearly
    /// the same proportions.
    pub fn triangles(&mut self, _shape: &Shape) -> Option<(Arc<Triangles>, Affine3A)> {
        todo!()
    }

    /// Lets go of the triangles that have not been asked for since the last call, and that nothing
    /// else holds.
    pub fn sweep(&mut self) {}
}
