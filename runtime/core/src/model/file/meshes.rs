//! The triangles of a glTF file, with their morph targets and their joints.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::data::Data;
use super::materials::Materials;
use super::{damaged, known};
use crate::model::deform::{Mesh, Pull, Shift};
use crate::surface::srgb::SRGB;
use crate::{Triangles, Unusable, Vertex};

/// The vertices that a primitive uses. Its accessors may also hold those of many others.
struct Vertices<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    used: Range<usize>,
}

/// One attribute of those vertices.
struct Column {
    floats: Arc<[f32]>,
    width: usize,
    first: usize,
}

/// A primitive, unless it has no triangles.
pub fn read(
    data: &Data,
    primitive: &Primitive,
    materials: &mut Materials,
) -> Result<Option<Mesh>, Unusable> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
        return Ok(None);
    };
    let mut indices = triangles(data, primitive, data.floats(positions, 3)?.len() / 3)?;
    let corners = indices.as_flattened_mut();
    let (Some(&low), Some(&high)) = (corners.iter().min(), corners.iter().max()) else {
        return Ok(None);
    };
    corners.iter_mut().for_each(|corner| *corner -= low);
    let vertices = Vertices { data, primitive, used: low as usize..high as usize + 1 };
    let triangles = Arc::new(Triangles::new(vertices.plain(positions)?, indices));
    let targets = primitive.targets.iter().flatten().map(|target| vertices.shifts(target));
    let (targets, pulls) = (targets.collect::<Result<_, _>>()?, vertices.pulls()?);
    let joints =
        pulls.iter().map(|pull| (pull.joint as usize).saturating_add(1)).max().unwrap_or(0);
    let surface = materials.surface(primitive.material)?;
    Ok(Some(Mesh { triangles, surface, targets, pulls, joints }))
}

fn triangles(data: &Data, primitive: &Primitive, count: usize) -> Result<Vec<[u32; 3]>, Unusable> {
    let listed = primitive.indices.map(|indices| data.indices(indices)).transpose()?;
    if listed.iter().flatten().any(|&index| index as usize >= count) {
        return Err(damaged("a triangle uses a vertex that its mesh lacks"));
    }
    let corners = listed.as_ref().map_or(count, Vec::len);
    let (count, triangle): (_, fn(usize) -> [usize; 3]) = match known(primitive.mode, "mode")? {
        Mode::Triangles => (corners / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
        Mode::TriangleStrip => (corners.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
        Mode::TriangleFan => (corners.saturating_sub(2), |n| [n + 1, n + 2, 0]),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => {
            let remedy = "Export it again with no loose points or edges";
            data.flaw("has points or lines, which are left out", remedy);
            return Ok(Vec::new());
        }
    };
    data.budget.spend(count, size_of::<[u32; 3]>())?;
    let vertex = |corner: usize| listed.as_ref().map_or(corner as u32, |listed| listed[corner]);
    Ok((0..count).map(|n| triangle(n).map(vertex)).collect())
}

impl Vertices<'_> {
    fn plain(&self, positions: Index<Accessor>) -> Result<Vec<Vertex>, Unusable> {
        self.data.budget.spend(self.used.len(), size_of::<Vertex>())?;
        let (positions, normals) = (self.column(positions, 3)?, self.named(Semantic::Normals, 3)?);
        let uvs = [self.named(Semantic::TexCoords(0), 2)?, self.named(Semantic::TexCoords(1), 2)?];
        let colors = self.primitive.attributes.get(&Valid(Semantic::Colors(0)));
        let colors =
            colors.map(|&it| self.column(it, self.data.width(it)?.clamp(3, 4))).transpose()?;
        let paint = |row: &[f32]| {
            let color = Vec3::from_slice(row).extend(*row.get(3).unwrap_or(&1.0));
            SRGB.pixel(color.clamp(Vec4::ZERO, Vec4::ONE))
        };
        let vertex = |n| Vertex {
            position: Vec3::from_slice(positions.row(n)),
            normal: vector(&normals, n).normalize_or_zero(),
            uvs: uvs
                .each_ref()
                .map(|it| it.as_ref().map_or(Vec2::ZERO, |it| Vec2::from_slice(it.row(n)))),
            paint: colors.as_ref().map_or([255; 4], |colors| paint(colors.row(n))),
        };
        Ok((0..self.used.len()).map(vertex).collect())
    }

    fn shifts(&self, target: &MorphTarget) -> Result<Vec<Shift>, Unusable> {
        // Even a target that moves nothing takes time to look through.
        self.data.budget.spend(self.used.len(), 1)?;
        let is_smooth = self.primitive.attributes.contains_key(&Valid(Semantic::Normals));
        let column = |index: Option<_>| index.map(|index| self.column(index, 3)).transpose();
        let positions = column(target.positions)?;
        let normals = column(target.normals.filter(|_| is_smooth))?;
        let shifts = (0..self.used.len())
            .map(|n| (n as u32, vector(&positions, n), vector(&normals, n)))
            .filter(|&(_, position, normal)| position != Vec3::ZERO || normal != Vec3::ZERO)
            .map(|(vertex, position, normal)| Shift { vertex, position, normal });
        self.data.budget.spend(shifts.clone().count(), size_of::<Shift>())?;
        Ok(shifts.collect())
    }

    fn pulls(&self) -> Result<Vec<Pull>, Unusable> {
        let mut sets = Vec::new();
        for set in 0..2 {
            let joints = self.named(Semantic::Joints(set), 4)?;
            sets.extend(joints.zip(self.named(Semantic::Weights(set), 4)?));
        }
        if sets.is_empty() {
            return Ok(Vec::new());
        }
        let each = 4 * sets.len();
        self.data.budget.spend(self.used.len(), each * size_of::<Pull>())?;
        let mut pulls = vec![Pull { joint: 0, weight: 0.0 }; self.used.len() * each];
        for (n, pulls) in pulls.chunks_exact_mut(each).enumerate() {
            let given =
                sets.iter().flat_map(|(joints, weights)| joints.row(n).iter().zip(weights.row(n)));
            // A joint with no weight is often not one of the skin's.
            let given = given.filter(|(_, weight)| **weight > 0.0);
            let total: f32 = given.clone().map(|(_, weight)| weight).sum();
            // A vertex that nothing pulls follows the first joint.
            pulls[0].weight = 1.0;
            for (pull, (&joint, weight)) in pulls.iter_mut().zip(given) {
                *pull = Pull { joint: joint as u32, weight: weight / total };
            }
        }
        Ok(pulls)
    }

    fn named(&self, name: Semantic, width: usize) -> Result<Option<Column>, Unusable> {
        self.primitive.attributes.get(&Valid(name)).map(|&it| self.column(it, width)).transpose()
    }

    fn column(&self, index: Index<Accessor>, width: usize) -> Result<Column, Unusable> {
        let floats = self.data.floats(index, width)?;
        match floats.len() / width >= self.used.end {
            true => Ok(Column { floats, width, first: self.used.start }),
            false => Err(damaged(format!("accessor {index} has too few vertices"))),
        }
    }
}

impl Column {
    fn row(&self, n: usize) -> &[f32] {
        &self.floats[(self.first + n) * self.width..][..self.width]
    }
}

fn vector(column: &Option<Column>, n: usize) -> Vec3 {
    column.as_ref().map_or(Vec3::ZERO, |column| Vec3::from_slice(column.row(n)))
}
