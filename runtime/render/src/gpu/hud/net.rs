//! Triangles that share their vertices, as a tessellator makes them.
//!
//! Corners are numbered three to a triangle, and each also stands for the edge that leaves it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DVec2, Vec2, dvec2};
use lyon_tessellation::{GeometryBuilder, GeometryBuilderError, VertexId};

/// A tessellator is stopped at some number of vertices, and what it has made by then stays.
pub(super) struct Net<V> {
    /// Each place, with what else is known there.
    pub vertices: Vec<(Vec2, V)>,
    pub triangles: Vec<[usize; 3]>,
    most: usize,
}

impl<V> GeometryBuilder for Net<V> {
    fn add_triangle(&mut self, a: VertexId, b: VertexId, c: VertexId) {
        self.triangles.push([a, b, c].map(VertexId::to_usize));
    }
}

/// The corner at which an edge ends.
pub(super) fn next(corner: usize) -> usize {
    corner - corner % 3 + (corner + 1) % 3
}

impl<V: Copy> Net<V> {
    pub fn new(most: usize) -> Net<V> {
        Net { vertices: Vec::new(), triangles: Vec::new(), most }
    }

    pub fn push(&mut self, at: Vec2, value: V) -> Result<VertexId, GeometryBuilderError> {
        if self.is_cut_short() {
            return Err(GeometryBuilderError::TooManyVertices);
        }
        self.vertices.push((at, value));
        Ok(VertexId::from_usize(self.vertices.len() - 1))
    }

    pub fn is_cut_short(&self) -> bool {
        self.vertices.len() == self.most
    }

    /// Winds every triangle the same way.
    pub fn wind(&mut self) {
        for triangle in &mut self.triangles {
            let [a, b, c] = triangle.map(|id| self.vertices[id].0);
            if (b - a).perp_dot(c - a) < 0.0 {
                triangle.reverse();
            }
        }
    }

    /// The closed lines that are left when edges which run opposite ways cancel.
    pub fn rings(&self) -> Vec<Vec<(Vec2, V)>> {
        let ids = self.triangles.as_flattened();
        let mut rim = BTreeMap::new();
        for [from, to] in (0..ids.len()).map(|corner| [ids[corner], ids[next(corner)]]) {
            if !take(&mut rim, [to, from]) {
                *rim.entry([from, to]).or_default() += 1;
            }
        }
        let mut rings = Vec::new();
        while let Some(&[mut at, _]) = rim.keys().next() {
            let mut ring = Vec::new();
            while let Some((&edge, _)) = rim.range([at, 0]..[at + 1, 0]).next() {
                take(&mut rim, edge);
                ring.push(self.vertices[at]);
                at = edge[1];
            }
            rings.push(ring);
        }
        rings
    }

    /// For each edge, the same one in the triangle beyond it.
    pub fn twins(&self) -> Vec<Option<usize>> {
        let ids = self.triangles.as_flattened();
        let edge = |corner: usize| [ids[corner], ids[next(corner)]];
        let edges = HashMap::from_iter((0..ids.len()).map(|corner| (edge(corner), corner)));
        let twin = |corner: usize| {
            let [from, to] = edge(corner);
            edges.get(&[to, from]).copied().filter(|_| edges[&[from, to]] == corner)
        };
        (0..ids.len()).map(twin).collect()
    }

    /// Flips edges towards a Delaunay triangulation, which has the fewest slivers.
    pub fn fatten(&mut self, twins: &mut [Option<usize>]) {
        let (ids, vertices) = (self.triangles.as_flattened_mut(), &self.vertices);
        let mut doubtful = Vec::from_iter(0..ids.len());
        // The worst case takes the square of the corners, and few outlines come near it.
        for _ in 0..30 * ids.len() {
            let Some(near) = doubtful.pop() else { return };
            let Some(far) = twins[near] else { continue };
            let [near_tip, far_tip] = [near, far].map(|edge| next(next(edge)));
            let [a, b, c, d] =
                [near, far, near_tip, far_tip].map(|it| vertices[ids[it]].0.as_dvec2());
            // Each tip's angle as a complex number, so that their product holds their sum.
            let angle = |u: DVec2, v: DVec2| dvec2(u.dot(v), u.perp_dot(v).abs());
            let sum = angle(a - c, b - c).rotate(angle(a - d, b - d));
            if sum.y >= -1e-9 * sum.x.abs() {
                continue;
            }
            (ids[near], ids[far]) = (ids[far_tip], ids[near_tip]);
            let beyond = [twins[far_tip], twins[near_tip], Some(far_tip), Some(near_tip)];
            for (edge, twin) in [near, far, near_tip, far_tip].into_iter().zip(beyond) {
                twins[edge] = twin;
                twin.into_iter().for_each(|twin| twins[twin] = Some(edge));
            }
            doubtful.extend([near, far, next(near), next(far)]);
        }
    }
}

/// Counts one less of an edge, and says whether there was one.
fn take(edges: &mut BTreeMap<[usize; 2], u32>, edge: [usize; 2]) -> bool {
    let Some(count) = edges.remove(&edge) else { return false };
    edges.extend((count > 1).then_some((edge, count - 1)));
    true
}
