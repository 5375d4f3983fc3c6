//! The triangles of each mesh.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, UVec3, Vec2, Vec3, uvec3, vec2, vec3};

use crate::stage::Mesh;

/// A coarse mesh keeps one corner in this many along a curve.
const STRIDE: u32 = 3;
/// Edges along a quarter of a sphere's equator.
const SPHERE_STEPS: u32 = 4 * STRIDE;
const ROD_SIDES: u32 = 12 * STRIDE;

/// `solid.wgsl` reads this as `Vertex`, and describes it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    fine: Corner,
    coarse: Corner,
    curves_in_y: f32,
    uvs: [Vec2; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Corner {
    position: Vec3,
    normal: Vec3,
}

impl Corner {
    /// Its place in a texture that covers its flat face, upright from outside. On a level face the
    /// image's top is to −Z.
    fn face_uv(&self) -> Vec2 {
        let Corner { position: at, normal } = *self;
        match normal.with_y(0.0).try_normalize() {
            Some(out) => vec2(0.5 + at.dot(Vec3::Y.cross(out)), 0.5 - at.y),
            None => vec2(0.5 + at.x * normal.y, 0.5 + at.z),
        }
    }
}

/// How closely a round mesh follows its curve.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    /// The vertex shader folds this into the coarse one where an instance looks small.
    Fine,
    /// It lies inside the fine mesh, and so never shades that.
    Coarse,
}

/// The corners of a mesh's triangles, anticlockwise from outside.
pub(super) fn triangles(mesh: Mesh, detail: Detail) -> Vec<[Vertex; 3]> {
    let mut solid = Solid::default();
    match mesh {
        Mesh::Sphere => solid.sphere(),
        Mesh::Rod => solid.rod(),
        Mesh::Roof => solid.prism(&[(-0.5, -0.5), (0.5, -0.5), (0.0, 0.5)]),
        Mesh::Cuboid => solid.prism(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]),
        Mesh::Ground => {
            let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
            let corners = corners.map(|(x, z)| vec3(x, 0.0, z));
            solid.face(corners);
            solid.face(corners.into_iter().rev());
        }
    }
    if let Detail::Coarse = detail {
        solid.0.iter_mut().flatten().for_each(|it| (it.fine, it.uvs) = (it.coarse, [it.uvs[1]; 2]));
        solid.0.retain(|[a, b, c]| a.fine != b.fine && b.fine != c.fine && c.fine != a.fine);
    }
    solid.0
}

#[derive(Default)]
struct Solid(Vec<[Vertex; 3]>);

impl Solid {
    /// A convex polygon.
    fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let corners = Vec::from_iter(corners);
        self.0.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }

    /// A flat, convex polygon that is the same at any detail.
    fn face(&mut self, corners: impl IntoIterator<Item = Vec3>) {
        let at = Vec::from_iter(corners);
        let normal = (at[1] - at[0]).cross(at[2] - at[0]).normalize();
        let corners = at.into_iter().map(|position| Corner { position, normal });
        self.fan(corners.map(|fine| Vertex {
            fine,
            coarse: fine,
            curves_in_y: 0.0,
            uvs: [fine.face_uv(); 2],
        }));
    }

    /// An outline in X and Y, drawn out along Z.
    fn prism(&mut self, outline: &[(f32, f32)]) {
        let front = |&(x, y): &(f32, f32)| vec3(x, y, 0.5);
        let back = |&(x, y): &(f32, f32)| vec3(x, y, -0.5);
        self.face(outline.iter().map(front));
        self.face(outline.iter().rev().map(back));
        for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.face([front(a), back(a), back(b), front(b)]);
        }
    }

    /// A cylinder. The vertex shader knows its side, which it tapers, by the level normals.
    fn rod(&mut self) {
        let rim = |side: u32, y: f32, cap: Option<Vec3>| {
            let sides = [side, (side + STRIDE / 2) / STRIDE * STRIDE];
            let [(fine, fine_uv), (coarse, coarse_uv)] = sides.map(|side| {
                // The seam is at the back.
                let (x, z) = ((side % ROD_SIDES) as f32 / ROD_SIDES as f32 * TAU - PI).sin_cos();
                let normal = cap.unwrap_or(vec3(x, 0.0, z));
                let corner = Corner { position: vec3(x / 2.0, y, z / 2.0), normal };
                (
                    corner,
                    cap.map_or(vec2(side as f32 / ROD_SIDES as f32, 0.5 - y), |_| corner.face_uv()),
                )
            });
            Vertex { fine, coarse, curves_in_y: 0.0, uvs: [fine_uv, coarse_uv] }
        };
        for at in 0..ROD_SIDES {
            let corners = [(at, -0.5), (at + 1, -0.5), (at + 1, 0.5), (at, 0.5)];
            self.fan(corners.map(|(side, y)| rim(side, y, None)));
        }
        self.fan((0..ROD_SIDES).map(|side| rim(side, 0.5, Some(Vec3::Y))));
        self.fan((0..ROD_SIDES).rev().map(|side| rim(side, -0.5, Some(Vec3::NEG_Y))));
    }

    /// An octahedron whose faces are cut into grids, pushed out to the sphere.
    fn sphere(&mut self) {
        for octant in 0..8 {
            let flips = BVec3::new(octant & 1 > 0, octant & 2 > 0, octant & 4 > 0);
            let signs = Vec3::select(flips, Vec3::NEG_ONE, Vec3::ONE);
            let vertex = |(x, y): (u32, u32)| {
                let steps = uvec3(x, y, SPHERE_STEPS - x - y);
                let [fine, coarse] = [steps, nearest_coarse(steps)].map(|steps| {
                    // The sines space the corners at even angles.
                    let angles = steps.as_vec3() / SPHERE_STEPS as f32 * FRAC_PI_2;
                    // Adding zero turns -0 into 0, so that the octants share their edges' bytes.
                    let normal = angles.map(f32::sin).normalize() * signs + 0.0;
                    Corner { position: normal / 2.0, normal }
                });
                let uvs = [fine, coarse].map(|Corner { normal, .. }| {
                    // A pole takes the middle of its octant.
                    let level = if normal.y.abs() < 1.0 { normal } else { signs };
                    vec2(0.5 + signs.x * level.x.abs().atan2(level.z) / TAU, normal.y.acos() / PI)
                });
                Vertex { fine, coarse, curves_in_y: 1.0, uvs }
            };
            let mut add = |mut corners: [(u32, u32); 3]| {
                if signs.element_product() < 0.0 {
                    corners.reverse();
                }
                self.fan(corners.map(vertex));
            };
            for x in 0..SPHERE_STEPS {
                for y in 0..SPHERE_STEPS - x {
                    add([(x, y), (x + 1, y), (x, y + 1)]);
                    if x + y + 1 < SPHERE_STEPS {
                        add([(x + 1, y), (x + 1, y + 1), (x, y + 1)]);
                    }
                }
            }
        }
    }
}

/// Rounds a point of a face's grid to multiples of [`STRIDE`] that keep their sum.
fn nearest_coarse(steps: UVec3) -> UVec3 {
    let (mut nearest, mut left) = (steps / STRIDE * STRIDE, steps % STRIDE);
    for _ in 0..left.element_sum() / STRIDE {
        let axis = left.max_position();
        (nearest[axis], left[axis]) = (nearest[axis] + STRIDE, 0);
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mesh_faces_outwards_and_holds_nearly_its_true_volume() {
        for (mesh, volume) in Mesh::ALL.into_iter().zip([PI / 6.0, PI / 4.0, 0.5, 1.0, 0.0]) {
            for (detail, least) in [(Detail::Fine, 0.985), (Detail::Coarse, 0.9)] {
                let (mut held, mut area) = (0.0, Vec3::ZERO);
                for [a, b, c] in triangles(mesh, detail).iter().map(|it| it.map(|v| v.fine)) {
                    let out = (b.position - a.position).cross(c.position - a.position);
                    assert!([a, b, c].iter().all(|v| v.normal.dot(out) > 0.0), "{mesh:?}");
                    held += a.position.dot(out) / 6.0;
                    area += out;
                }
                assert!(area.length() < 1e-4, "{mesh:?} has a hole");
                assert!((least * volume..=1.0001 * volume).contains(&held), "{mesh:?} {held}");
            }
        }
    }
}
