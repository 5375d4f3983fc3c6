//! A line as triangles.
//!
//! They cover a margin more than the line, and each corner says how far it is from the line's
//! middle. So the shader finds the true edge, and round ends are round at any size. They overlap
//! at tight bends, which shows only in a line that is partly clear: that is [`united`] instead.

use glam::{Vec2, Vec3Swizzles, vec2};
use lyon_tessellation::math::point;
use lyon_tessellation::path::builder::{Build, PathBuilder};
use lyon_tessellation::{
    GeometryBuilderError, LineCap, LineJoin, StrokeGeometryBuilder, StrokeOptions,
    StrokeTessellator, StrokeVertex, VertexId,
};
use sonorama_core::curve::Station;
use sonorama_dsl::Color;

use super::fill;
use super::meshes::Corner;
use super::net::Net;

const MOST_VERTICES: usize = 1 << 20;
/// The pixels beyond the edge that hold the fade, and the samples of the pixels that it reaches.
const MARGIN: f32 = 1.1;
/// The pixels in the least detail of a united line, and the most times that its sides may cross.
const FINEST: f32 = 0.4;
const MOST_CROSSINGS: usize = 10_000;

/// Its measures are in about pixels, and the scale of each station is its radius.
pub(super) struct Stroke {
    line: Vec<Station>,
    closed: bool,
    /// The greatest radius.
    widest: f32,
}

#[derive(Clone, Copy)]
struct Vertex {
    at: Vec2,
    /// The point of the line that it belongs to.
    middle: Vec2,
    /// The radius there, with the margin.
    reach: f32,
    paint: Color,
}

impl StrokeGeometryBuilder for Net<Vertex> {
    fn add_stroke_vertex(
        &mut self,
        mut vertex: StrokeVertex,
    ) -> Result<VertexId, GeometryBuilderError> {
        let [at, middle] =
            [vertex.position(), vertex.position_on_path()].map(|it| it.to_array().into());
        let &[width, r, g, b] = vertex.interpolated_attributes() else {
            return Err(GeometryBuilderError::InvalidVertex);
        };
        self.push(at, Vertex { at, middle, reach: width / 2.0, paint: Color { r, g, b } })
    }
}

impl Stroke {
    pub fn new(mut line: Vec<Station>, width: f32, closed: bool) -> Stroke {
        line.iter_mut().for_each(|it| it.scale = (it.scale * width / 2.0).min(1e9));
        let widest = line.iter().map(|it| it.scale).fold(0.0, f32::max);
        Stroke { closed: closed && line.len() > 2, line, widest }
    }

    pub fn triangles(&self) -> Vec<[Corner; 3]> {
        let tolerance = f32::max(0.25, 2e-3 * self.widest);
        let margin = MARGIN + tolerance;
        let net = self.net(margin, tolerance);
        let mut triangles = Vec::with_capacity(2 * net.triangles.len());
        for ids in &net.triangles {
            let vertices @ [a, b, c] = ids.map(|id| net.vertices[id].1);
            match [b, c].iter().find(|other| other.middle != a.middle) {
                Some(other) => triangles.push(beside(vertices, other.middle - a.middle, margin)),
                None => about(vertices, margin, &mut triangles),
            }
        }
        triangles
    }

    /// The inside of its outline, which covers nothing twice. Gives `None` for a line too thin to
    /// have an inside, or so long or tangled that finding it would hold up the frame.
    pub fn united(&self) -> Option<Vec<[Corner; 3]>> {
        if self.widest < 1.5 || self.line.len() > 5000 {
            return None;
        }
        let mut line = self.line.clone();
        // The sides of a tight bend cross by the square of its stations.
        line.dedup_by(|a, b| a.at.distance(b.at) + (a.scale - b.scale).abs() < FINEST);
        let plain = Stroke { closed: self.closed && line.len() > 2, line, ..*self };
        let mut net = plain.net(0.0, f32::max(0.05, 1e-5 * self.widest));
        net.wind();
        let painted =
            |ring: Vec<(Vec2, Vertex)>| ring.iter().map(|(at, it)| (*at, it.paint)).collect();
        let tangle =
            fill::rings(&Vec::from_iter(net.rings().into_iter().map(painted)), MOST_CROSSINGS);
        if tangle.is_cut_short() {
            return None;
        }
        // Crossings just within the edge, and specks of it, would spoil its fringe.
        let mut outline = tangle.rings();
        for ring in &mut outline {
            ring.dedup_by(|a, b| a.0.distance(b.0) < FINEST);
            while matches!(&ring[..], [first, .., last] if first.0.distance(last.0) < FINEST) {
                ring.pop();
            }
        }
        outline.retain(|ring| {
            let sides = ring.windows(2).map(|side| [0, 1].map(|end| side[end].0 - ring[0].0));
            let sums: Vec2 = sides.map(|[a, b]| vec2(a.perp_dot(b), a.distance(b))).sum();
            // Twice an area, over the way round it, is about a width.
            sums.x.abs() > FINEST * sums.y
        });
        Some(fill::fringed(fill::rings(&outline, MOST_CROSSINGS)))
    }

    fn net(&self, margin: f32, tolerance: f32) -> Net<Vertex> {
        let options = StrokeOptions::tolerance(tolerance).with_variable_line_width(0);
        let options = options.with_line_cap(LineCap::Round).with_line_join(LineJoin::Round);
        let mut net = Net::new(MOST_VERTICES);
        let mut tessellator = StrokeTessellator::new();
        let mut path = tessellator.builder_with_attributes(4, &options, &mut net);
        let knot = |Station { at, scale, paint }: &Station| {
            (point(at.x, at.y), [2.0 * (scale + margin), paint.r, paint.g, paint.b])
        };
        let (runs, closed) = self.runs(margin);
        for run in runs {
            let (first, values) = knot(&run[0]);
            path.begin(first, &values);
            // The first step has no length, which is what makes a dot of a lone station.
            run.iter().map(knot).for_each(|(at, values)| _ = path.line_to(at, &values));
            path.end(closed);
        }
        _ = path.build();
        net
    }

    /// The line in parts that each have two round ends, and whether it is instead one closed part.
    /// It is cut wherever the tessellator would leave a notch.
    fn runs(&self, margin: f32) -> (Vec<Vec<Station>>, bool) {
        let line = &self.line;
        // With one of two discs inside the other, nothing lies between them.
        let is_nested = |a: &Station, b: &Station| (a.scale - b.scale).abs() >= a.at.distance(b.at);
        // The inner corner of a sharp turn would lie beyond the end of a step.
        let folds = |a: &Station, b: &Station, c: &Station| {
            let (before, after) = ((b.at - a.at).xy(), (c.at - b.at).xy());
            let turn = before.perp_dot(after).abs().atan2(before.dot(after));
            let inset = (b.scale + margin) * (turn / 2.0).tan().abs();
            turn > 1.0 && inset > before.length().min(after.length())
        };
        let mut runs: Vec<Vec<Station>> = Vec::new();
        for station in line.iter().chain(line.first().filter(|_| self.closed)) {
            match runs.last().map(Vec::as_slice) {
                Some([.., last]) if is_nested(last, station) => runs.push(Vec::new()),
                Some([.., a, b]) if folds(a, b, station) => runs.push(vec![*b]),
                Some(_) => {}
                None => runs.push(Vec::new()),
            }
            runs.last_mut().into_iter().for_each(|run| run.push(*station));
        }
        let is_ring =
            self.closed && runs.len() == 1 && !folds(&line[line.len() - 1], &line[0], &line[1]);
        if is_ring {
            runs[0].pop();
        }
        (runs, is_ring)
    }
}

impl Vertex {
    fn corner(self, offset: Vec2, radius: f32) -> Corner {
        Corner {
            at: self.at,
            nudge: Vec2::ZERO,
            value: offset.extend(radius),
            paint: self.paint.bytes(),
        }
    }
}

/// A triangle between two stations, where only the distance across the line counts.
fn beside(vertices: [Vertex; 3], step: Vec2, margin: f32) -> [Corner; 3] {
    let across = step.perp().normalize_or_zero();
    vertices.map(|vertex| {
        let away = across.dot(vertex.at - vertex.middle);
        vertex.corner(across * away, away.abs() - margin)
    })
}

/// A triangle of an end or a join, where the distance from the station counts.
fn about(mut vertices: [Vertex; 3], margin: f32, triangles: &mut Vec<[Corner; 3]>) {
    let Vertex { middle, reach, .. } = vertices[0];
    let radius = reach - margin;
    let round = |vertex: Vertex| vertex.corner(vertex.at - middle, radius);
    vertices
        .sort_by(|a, b| b.at.distance_squared(middle).total_cmp(&a.at.distance_squared(middle)));
    let [furthest, left, right] = vertices;
    if furthest.at.distance(middle) < reach + 0.1 {
        return triangles.push(vertices.map(round));
    }
    // That is the inner corner of a join. On each side of it is the last of a straight stretch.
    let centre = round(Vertex { at: middle, ..furthest });
    triangles.push([round(left), round(right), centre]);
    for outer in [left, right].map(round) {
        triangles.push([outer, furthest.corner(-outer.value.xy(), radius), centre]);
    }
}
