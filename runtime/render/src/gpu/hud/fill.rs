//! The inside of an outline as triangles, with a smooth edge.
//!
//! The edge is drawn in by half a pixel, and a fringe fades out from there.

use glam::{Vec2, vec3};
use lyon_tessellation::math::point;
use lyon_tessellation::path::Path;
use lyon_tessellation::{
    FillGeometryBuilder, FillOptions, FillTessellator, FillVertex, GeometryBuilderError, VertexId,
};
use sonorama_core::PenStep;
use sonorama_dsl::Color;

use super::meshes::Corner;
use super::net::{Net, next};

/// The most vertices in a glyph.
const MOST_VERTICES: usize = 50_000;
/// How far a sharp corner may move, as a multiple of how far its edges do.
const MITRE: f32 = 4.0;
/// Pixels from the true edge to the inner and the outer side of the fringe. It fades in the first
/// pixel, and the rest holds the samples of the pixels that it reaches.
const FRINGE: [f32; 2] = [-0.5, 1.1];

impl FillGeometryBuilder for Net<Color> {
    fn add_fill_vertex(
        &mut self,
        mut vertex: FillVertex,
    ) -> Result<VertexId, GeometryBuilderError> {
        let paint = match *vertex.interpolated_attributes() {
            [r, g, b] => Color { r, g, b },
            _ => Color::WHITE,
        };
        self.push(vertex.position().to_array().into(), paint)
    }
}

/// The inside of some closed lines, which may cross at most this many times.
pub(super) fn rings(rings: &[Vec<(Vec2, Color)>], crossings: usize) -> Net<Color> {
    let mut path = Path::builder_with_attributes(3);
    for ring in rings {
        let mut points = ring.iter().map(|(at, it)| (point(at.x, at.y), [it.r, it.g, it.b]));
        let Some((first, paint)) = points.next() else { continue };
        path.begin(first, &paint);
        points.for_each(|(at, paint)| _ = path.line_to(at, &paint));
        path.end(true);
    }
    filled(&path.build(), rings.iter().map(Vec::len).sum::<usize>() + crossings)
}

pub(super) fn glyph(outline: &[PenStep], scale: f32) -> Net<Color> {
    let mut path = Path::builder().with_svg();
    let scaled = |x: f32, y: f32| point(x * scale, y * scale);
    for step in outline {
        match *step {
            PenStep::MoveTo(a) => _ = path.move_to(scaled(a.x, a.y)),
            PenStep::LineTo(a) => _ = path.line_to(scaled(a.x, a.y)),
            PenStep::QuadTo(a, b) => {
                _ = path.quadratic_bezier_to(scaled(a.x, a.y), scaled(b.x, b.y))
            }
            PenStep::CurveTo(a, b, c) => {
                path.cubic_bezier_to(scaled(a.x, a.y), scaled(b.x, b.y), scaled(c.x, c.y));
            }
            PenStep::Close => path.close(),
        }
    }
    filled(&path.build(), MOST_VERTICES)
}

fn filled(path: &Path, most_vertices: usize) -> Net<Color> {
    let mut net = Net::new(most_vertices);
    let options = FillOptions::non_zero().with_tolerance(0.05);
    _ = FillTessellator::new().tessellate_path(path, &options, &mut net);
    net
}

/// The triangles of an inside, and those of its fringe.
pub(super) fn fringed(mut net: Net<Color>) -> Vec<[Corner; 3]> {
    let mut twins = net.twins();
    // A sliver would turn over when the edge is drawn in.
    net.fatten(&mut twins);
    let ids = net.triangles.as_flattened();
    let at = |corner: usize| net.vertices[ids[corner]].0;
    // The tessellator winds every triangle the same way.
    let outward = |corner: usize| (at(next(corner)) - at(corner)).perp().normalize_or_zero();
    let rim = Vec::from_iter((0..ids.len()).filter(|corner| twins[*corner].is_none()));

    // An outline may pass twice through one vertex, so each fan of corners moves by itself.
    let mut mitres = vec![Vec2::ZERO; ids.len()];
    for &edge in &rim {
        let fan = std::iter::successors(Some(next(edge)), |corner| twins[*corner].map(next));
        let fan = Vec::from_iter(fan.take(ids.len()));
        let middle = outward(edge).midpoint(outward(fan[fan.len() - 1]));
        let mitre = middle.normalize_or_zero() / middle.length().max(1.0 / MITRE);
        fan.into_iter().for_each(|corner| mitres[corner] = mitre);
    }
    // To the shader this is one side of a line, whose other side is too far off to count.
    let moved = |corner: usize, out: f32| {
        let (at, paint) = net.vertices[ids[corner]];
        Corner {
            at,
            nudge: mitres[corner] * out,
            value: vec3(4.0 + out, 0.0, 4.0),
            paint: paint.bytes(),
        }
    };
    let inside =
        (0..ids.len()).step_by(3).map(|it| [it, it + 1, it + 2].map(|it| moved(it, FRINGE[0])));
    let fringe = rim.iter().flat_map(|&edge| {
        let [[a, b], [c, d]] = [edge, next(edge)].map(|end| FRINGE.map(|out| moved(end, out)));
        [[a, b, c], [c, b, d]]
    });
    inside.chain(fringe).collect()
}
