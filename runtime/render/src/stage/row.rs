//! A shape as the GPU takes it: a mesh, and a row that places and paints it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, BVec4A, Mat3A, Vec3, Vec3A, Vec4, vec3};
use sonorama_dsl::Color;
use sonorama_dsl::tree::{Form, Look};

use super::kinds::KindId;

/// A solid that fills the unit cube about the origin. Each is its own mirror image in X, which lets
/// the vertex shader turn a mirrored instance the right way out.
///
/// They are drawn in this order. Grounds come last, since the rest mostly hide parts of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    /// The mesh of a form that has one, with its taper. `place` is made to fit it to the form.
    #[inline(always)]
    pub fn fitted(form: &Form, place: &mut Affine3A) -> Option<(Mesh, f32)> {
        let mut taper = 0.0;
        let (mesh, size) = match *form {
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
                *place *= between(from.into(), to.into());
                (Mesh::Rod, vec3(width, 1.0, width))
            }
            _ => return None,
        };
        place.matrix3.x_axis *= size.x;
        place.matrix3.y_axis *= size.y;
        place.matrix3.z_axis *= size.z;
        Some((mesh, taper))
    }
}

/// One of something for each mesh, at the index `mesh as usize`.
pub(crate) type PerMesh<T> = [T; Mesh::ALL.len()];

/// One instance of a mesh, as `rows.wgsl` reads it. Each vector has a word after it, so that it is
/// read and written whole.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Row {
    /// The mesh's axes and its origin, in the world.
    pub x: Vec3,
    /// sRGB, then opacity.
    pub paint: [u8; 4],
    pub y: Vec3,
    /// In [`Row::ONE`]ths: the share of its radius that a rod loses at its top, or if negative at its
    /// bottom, and the root of a hundredth of the glow.
    pub taper_and_glow: [i16; 2],
    pub z: Vec3,
    /// In the same units. A negative one is left to the material.
    pub metal_and_rough: [i16; 2],
    pub origin: Vec3,
    /// Which of some instances it is.
    pub index: u32,
}

/// The part of a quarter of a row that is not its word.
const VECTOR: BVec4A = BVec4A::new(true, true, true, false);

impl Row {
    pub const ONE: f32 = 16384.0;

    /// An opaque, matt one.
    #[inline(always)]
    pub fn new(place: &Affine3A, paint: Color, taper: f32) -> Row {
        let [r, g, b] = paint.bytes();
        let taper_and_glow = [(taper * Row::ONE) as i16, 0];
        let words =
            [bytemuck::cast([r, g, b, u8::MAX]), bytemuck::cast(taper_and_glow), u32::MAX, 0];
        Row::joined(place, words)
    }

    /// Made of whole vectors, since a CPU is slow to read back as one what it wrote in parts.
    #[inline(always)]
    fn joined(place: &Affine3A, [a, b, c, d]: [u32; 4]) -> Row {
        let join = |vector: Vec3A, word| {
            Vec4::select(VECTOR, vector.extend(0.0), Vec4::splat(f32::from_bits(word)))
        };
        bytemuck::cast([
            join(place.x_axis, a),
            join(place.y_axis, b),
            join(place.z_axis, c),
            join(place.translation, d),
        ])
    }

    pub fn with_look(mut self, look: &Look) -> Row {
        let rough = look.rough.or(look.metal.filter(|metal| *metal > 0.0).map(|_| 0.3));
        self.metal_and_rough =
            [look.metal, rough].map(|it| it.map_or(-1, |it| (it * Row::ONE) as i16));
        self.taper_and_glow[1] = ((look.glow / 100.0).sqrt() * Row::ONE) as i16;
        self.faded(look.opacity)
    }

    #[inline(always)]
    pub fn at(self, place: &Affine3A) -> Row {
        Row::joined(place, bytemuck::cast::<Row, [[u32; 4]; 4]>(self).map(|[.., word]| word))
    }

    #[inline(always)]
    pub fn place(&self) -> Affine3A {
        // Some CPUs are very slow to multiply what the words would be as numbers.
        let vector = |with_word| Vec3A::from_vec4(Vec4::select(VECTOR, with_word, Vec4::ZERO));
        let [x, y, z, origin] = bytemuck::cast::<Row, [Vec4; 4]>(*self).map(vector);
        Affine3A::from_cols(x, y, z, origin)
    }

    pub fn faded(mut self, opacity: f32) -> Row {
        self.paint[3] = (f32::from(self.paint[3]) * opacity + 0.5) as u8;
        self
    }
}

/// A row, and the kind of thing that it is one of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub kind: KindId,
    pub row: Row,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub centre: Vec3A,
    /// Half its size.
    pub half: Vec3A,
}

impl Bounds {
    pub const UNIT: Bounds = Bounds { centre: Vec3A::ZERO, half: Vec3A::splat(0.5) };

    pub fn between(low: Vec3A, high: Vec3A) -> Bounds {
        Bounds { centre: low.midpoint(high), half: (high - low) / 2.0 }
    }

    /// The box round it once it is placed.
    #[inline(always)]
    pub fn placed(&self, place: &Affine3A) -> Bounds {
        Bounds {
            centre: place.transform_point3a(self.centre),
            half: place.matrix3.abs() * self.half,
        }
    }

    pub fn join(self, other: Bounds) -> Bounds {
        let low = (self.centre - self.half).min(other.centre - other.half);
        Bounds::between(low, (self.centre + self.half).max(other.centre + other.half))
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
