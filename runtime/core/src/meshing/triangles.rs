//! A mesh, as drawing and picking take it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3A};
use sonorama_dsl::Color;

use super::hit::Search;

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

impl Vertex {
    pub(super) const WHITE: [u8; 4] = [u8::MAX; 4];

    #[inline]
    pub(super) fn opaque(paint: Color) -> [u8; 4] {
        let [r, g, b] = paint.bytes();
        [r, g, b, u8::MAX]
    }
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
    pub(super) search: Search,
}

impl Triangles {
    /// Each index must be that of a vertex.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<[u32; 3]>) -> Triangles {
        let points = vertices.iter().map(|vertex| [Vec3A::from(vertex.position); 2]);
        let bounds = points.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
        let bounds = bounds.unwrap_or_default().map(Vec3::from);
        Triangles { vertices, indices, bounds, search: Search::default() }
    }
}
