//! Where a ray meets a mesh.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{Mat3A, Vec3, Vec3A};

use super::Triangles;
use crate::geometry::{Bounds, Hierarchy};

/// So few triangles are always tried one by one.
const FEW: usize = 32;
/// A hierarchy costs about as much to build as this many tries of every triangle. So a mesh that is
/// new at each frame never pays for one.
const PATIENCE: u32 = 32;

/// What a mesh learns from being hit. It changes the cost of a hit, and never the result.
#[derive(Debug, Default)]
pub(super) struct Search {
    rays: AtomicU32,
    hierarchy: OnceLock<Hierarchy>,
}

impl Triangles {
    /// The least `t` that is not negative at which `from + t * along` meets either side of a triangle,
    /// and that triangle's normal, which faces the line.
    ///
    /// No ray passes between two triangles that share an edge.
    pub fn hit(&self, from: Vec3, along: Vec3) -> Option<(f32, Vec3)> {
        self.hit_sides(from, along, true)
    }

    /// As [`hit`](Self::hit), but it passes through the backs of triangles unless it is `two_sided`.
    pub fn hit_sides(&self, from: Vec3, along: Vec3, two_sided: bool) -> Option<(f32, Vec3)> {
        let is_seen =
            |[a, b, c]: [Vec3A; 3]| two_sided || (b - a).cross(c - a).dot(along.into()) < 0.0;
        let ray = Ray::new(from, along)?;
        let [low, high] = self.bounds;
        // Boxes grow by more than rounding can move a corner.
        let margin = (from.abs() + low.abs().max(high.abs())).max_element() * 1e-6 + 1e-30;
        if !meets_box(from, along, [low - margin, high + margin]) {
            return None;
        }
        // Of two at the same distance the first wins, in whatever order they are tried.
        let mut best = (f32::MAX, usize::MAX);
        let mut attempt = |index: usize| {
            let corners = self.corners(index);
            if let Some(t) = ray.meets(corners).filter(|t| (*t, index) < best && is_seen(corners)) {
                best = (t, index);
            }
            best.0
        };
        match self.hierarchy() {
            Some(hierarchy) => hierarchy.along(from, along, f32::MAX, margin, attempt),
            None => (0..self.indices.len()).for_each(|index| _ = attempt(index)),
        }
        let (t, index) = Some(best).filter(|(_, index)| *index < self.indices.len())?;
        let ([a, b, c], along) = (self.corners(index).map(|it| it.as_dvec3()), along.as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or(along.normalize());
        Some((t, if normal.dot(along) > 0.0 { -normal } else { normal }.as_vec3()))
    }

    #[inline]
    fn corners(&self, triangle: usize) -> [Vec3A; 3] {
        self.indices[triangle].map(|index| self.vertices[index as usize].position.into())
    }

    fn hierarchy(&self) -> Option<&Hierarchy> {
        let Search { rays, hierarchy } = &self.search;
        let build = || {
            let corners = (0..self.indices.len()).map(|index| self.corners(index));
            let boxes =
                corners.map(|[a, b, c]| Bounds { low: a.min(b).min(c), high: a.max(b).max(c) });
            Hierarchy::new(&Vec::from_iter(boxes), |a, b| a.cmp(&b))
        };
        let is_due = || self.indices.len() > FEW && rays.fetch_add(1, Relaxed) >= PATIENCE;
        hierarchy.get().or_else(|| is_due().then(|| hierarchy.get_or_init(build)))
    }
}

fn meets_box(from: Vec3, along: Vec3, bounds: [Vec3; 2]) -> bool {
    let [a, b] = bounds.map(|side| (side - from) / along);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element() * 1.000_001
}

/// A space in which a ray is the Z axis, and Z is its `t`.
struct Ray {
    from: Vec3A,
    shear: Mat3A,
}

impl Ray {
    fn new(from: Vec3, along: Vec3) -> Option<Ray> {
        let z = along.abs().max_position();
        let across = |axis: usize| Vec3A::AXES[axis] - Vec3A::AXES[z] * (along[axis] / along[z]);
        let rows = [across((z + 1) % 3), across((z + 2) % 3), Vec3A::AXES[z] / along[z]];
        let shear = Mat3A::from_cols(rows[0], rows[1], rows[2]).transpose();
        let is_good = from.is_finite() && along.is_finite() && shear.is_finite();
        is_good.then_some(Ray { from: from.into(), shear })
    }

    /// A corner is rounded alike in every triangle that has it, and a product of two `f32` is exact
    /// in `f64`. So two triangles always agree on which side of their edge the ray is.
    #[inline]
    fn meets(&self, corners: [Vec3A; 3]) -> Option<f32> {
        let [a, b, c] = corners.map(|at| (self.shear * (at - self.from)).as_dvec3());
        let [u, v, w] = [(b, c), (c, a), (a, b)].map(|(p, q)| p.x * q.y - p.y * q.x);
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0)) {
            return None;
        }
        // This is NaN for a triangle that is seen edge on.
        let t = (u * a.z + v * b.z + w * c.z) / (u + v + w);
        (t >= 0.0).then_some(t.abs() as f32)
    }
}
