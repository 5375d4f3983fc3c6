//! The triangles of each mesh.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, Vec3, vec3};

use crate::stage::Mesh;

/// `place.wgsl` reads this as `Vertex`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: Vec3,
    normal: Vec3,
}

/// How closely a round mesh follows its curve.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    Fine,
    /// For the far shadow maps. It lies inside the fine mesh, and so never shades that.
    Coarse,
}

/// The corners of a mesh's triangles, anticlockwise from outside.
pub(super) fn triangles(mesh: Mesh, detail: Detail) -> Vec<[Vertex; 3]> {
    let mut solid = Solid::default();
    match (mesh, detail) {
        (Mesh::Sphere, Detail::Fine) => solid.sphere(8),
        (Mesh::Sphere, Detail::Coarse) => solid.sphere(3),
        (Mesh::Rod, Detail::Fine) => solid.rod(24),
        (Mesh::Rod, Detail::Coarse) => solid.rod(8),
        (Mesh::Roof, _) => solid.prism(&[(-0.5, -0.5), (0.5, -0.5), (0.0, 0.5)]),
        (Mesh::Cuboid, _) => solid.prism(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]),
        (Mesh::Ground, _) => {
            let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
            let corners = corners.map(|(x, z)| vec3(x, 0.0, z));
            solid.face(corners);
            solid.face(corners.into_iter().rev());
        }
    }
    solid.0
}

#[derive(Default)]
struct Solid(Vec<[Vertex; 3]>);

impl Solid {
    /// A convex polygon.
    fn fan(&mut self, corners: &[Vertex]) {
        self.0.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }

    /// A flat, convex polygon.
    fn face(&mut self, corners: impl IntoIterator<Item = Vec3>) {
        let at: Vec<Vec3> = corners.into_iter().collect();
        let normal = (at[1] - at[0]).cross(at[2] - at[0]).normalize();
        self.fan(&at.iter().map(|&position| Vertex { position, normal }).collect::<Vec<_>>());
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
    fn rod(&mut self, sides: u32) {
        let rim = |side: u32, y: f32| {
            let (x, z) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
            Vertex { position: vec3(x / 2.0, y, z / 2.0), normal: vec3(x, 0.0, z) }
        };
        for at in 0..sides {
            self.fan(&[rim(at, -0.5), rim(at + 1, -0.5), rim(at + 1, 0.5), rim(at, 0.5)]);
        }
        self.face((0..sides).map(|at| rim(at, 0.5).position));
        self.face((0..sides).rev().map(|at| rim(at, -0.5).position));
    }

    /// An octahedron with each edge cut into `steps`, pushed out to the sphere.
    fn sphere(&mut self, steps: u32) {
        for octant in 0..8 {
            let flips = BVec3::new(octant & 1 > 0, octant & 2 > 0, octant & 4 > 0);
            let signs = Vec3::select(flips, Vec3::NEG_ONE, Vec3::ONE);
            let corner = |(x, y): (u32, u32)| {
                // The sines space the corners at even angles.
                let shares = vec3(x as f32, y as f32, (steps - x - y) as f32) / steps as f32;
                let normal = (shares * FRAC_PI_2).map(f32::sin).normalize() * signs;
                Vertex { position: normal / 2.0, normal }
            };
            let mut add = |mut corners: [(u32, u32); 3]| {
                if signs.element_product() < 0.0 {
                    corners.reverse();
                }
                self.0.push(corners.map(corner));
            };
            for (x, y) in (0..steps).flat_map(|x| (0..steps - x).map(move |y| (x, y))) {
                add([(x, y), (x + 1, y), (x, y + 1)]);
                if x + y + 1 < steps {
                    add([(x + 1, y), (x + 1, y + 1), (x, y + 1)]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn each_mesh_faces_outwards_and_holds_nearly_its_true_volume() {
        for (mesh, volume) in Mesh::ALL.into_iter().zip([PI / 6.0, PI / 4.0, 0.5, 1.0, 0.0]) {
            for (detail, least) in [(Detail::Fine, 0.97), (Detail::Coarse, 0.8)] {
                let mut held = 0.0;
                for [a, b, c] in triangles(mesh, detail) {
                    let out = (b.position - a.position).cross(c.position - a.position);
                    assert!([a, b, c].iter().all(|v| v.normal.dot(out) > 0.0), "{mesh:?}");
                    held += a.position.dot(out) / 6.0;
                }
                assert!((least * volume..=1.0001 * volume).contains(&held), "{mesh:?} {held}");
            }
        }
    }
}
