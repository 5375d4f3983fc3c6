//! A shape as the GPU takes it: one of a few unit meshes, and a row that places and paints it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3, Vec3A, vec3};
use sonorama_dsl::Shape;
use sonorama_dsl::tree::Form;

/// A mesh that fills the unit cube about the origin. Each is its own mirror image in X, which lets
/// the vertex shader turn a mirrored instance the right way out.
///
/// They are drawn in this order. Grounds come last, since the rest mostly hide parts of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mesh {
    Sphere,
    /// Cylinders, cones and lines.
    Rod,
    Roof,
    Cuboid,
    Ground,
}

impl Mesh {
    pub const ALL: [Mesh; 5] = [Mesh::Sphere, Mesh::Rod, Mesh::Roof, Mesh::Cuboid, Mesh::Ground];
}

/// One of something for each mesh, at the index `mesh as usize`.
pub(crate) type PerMesh<T> = [T; Mesh::ALL.len()];

/// One instance of a mesh. `place.wgsl` reads it as `Row`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Row {
    /// The mesh's three axes and its origin, in the world.
    pub place: [f32; 12],
    /// sRGB, then opacity.
    pub paint: [u8; 4],
    /// The share of its radius that a rod loses at its top, or if negative at its bottom.
    pub taper: f32,
}

/// A row, and the mesh that it is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub mesh: Mesh,
    pub row: Row,
}

impl Piece {
    /// An opaque `shape` in a group whose transform is `world`.
    #[inline(always)]
    pub fn new(shape: &Shape, world: &Affine3A) -> Piece {
        let mut place = *world * shape.transform.affine();
        let mut taper = 0.0;
        let (mesh, size) = match shape.form {
            Form::Cuboid { size } => (Mesh::Cuboid, size),
            Form::Roof { size } => (Mesh::Roof, size),
            Form::Sphere { radius } => (Mesh::Sphere, Vec3::splat(2.0 * radius)),
            Form::Ground { width, depth } => (Mesh::Ground, vec3(width, 0.0, depth)),
            Form::Cylinder { radius, height } => (Mesh::Rod, upright(radius, height)),
            Form::Cone { bottom, top, height } => {
                let radius = bottom.max(top);
                taper = (bottom - top) / radius.max(f32::MIN_POSITIVE);
                (Mesh::Rod, upright(radius, height))
            }
            Form::Line { from, to, width } => {
                place *= between(from.into(), to.into());
                (Mesh::Rod, vec3(width, 1.0, width))
            }
            _ => (Mesh::Cuboid, Vec3::ZERO),
        };
        place.matrix3.x_axis *= size.x;
        place.matrix3.y_axis *= size.y;
        place.matrix3.z_axis *= size.z;
        let [r, g, b] = shape.paint.bytes();
        Piece { mesh, row: Row { place: place.to_cols_array(), paint: [r, g, b, u8::MAX], taper } }
    }
}

#[inline]
fn upright(radius: f32, height: f32) -> Vec3 {
    vec3(2.0 * radius, height, 2.0 * radius)
}

/// Lays a unit rod from one point to another. With no length it has no direction, and so no girth.
fn between(from: Vec3A, to: Vec3A) -> Affine3A {
    let along = to - from;
    let (x, z) = along.try_normalize().map_or_else(Default::default, Vec3A::any_orthonormal_pair);
    Affine3A { matrix3: Mat3A::from_cols(x, along, z), translation: from.midpoint(to) }
}
