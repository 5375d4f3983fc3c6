//! The triangles of polygons, strokes and large letters, kept from one frame to the next.

use std::panic::{AssertUnwindSafe, catch_unwind};

use foldhash::HashMap;
use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use sonorama_core::curve::Station;
use sonorama_core::{Font, flat_line};
use sonorama_dsl::Shape;
use sonorama_dsl::tree::{Content, Form, Knots};

use super::fill;
use super::piece::{Brush, Kind, Piece, Pieces};
use super::stroke::Stroke;

/// The most points of a polygon and of a stroke that are drawn. A longer line is thinned evenly.
const MOST_POINTS: [usize; 2] = [20_000, 200_000];
/// The most times that a polygon's outline may cross itself. What lies below the last is left out.
const MOST_CROSSINGS: usize = 50_000;

/// Each is made for a scale that is a power of two, at which its units are about pixels.
#[derive(Default)]
pub(super) struct Meshes {
    /// By subject and the power, with whether it was drawn since the last sweep.
    kept: HashMap<(Subject, i32), (Mesh, bool)>,
}

#[derive(PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "a box would be allocated for each look-up")]
enum Subject {
    /// With the bits of a stroke's width, and whether that is partly clear.
    Knots(Option<Knots>, Option<(u32, bool)>),
    /// A font's, by their numbers.
    Glyph(u64, u16),
}

pub(super) struct Mesh {
    triangles: Vec<[Corner; 3]>,
    bounds: [Vec2; 2],
    /// Its units to one of its subject's.
    scale: f32,
    /// Whether it is the inside of an outline, and not a line.
    is_filled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub at: Vec2,
    /// Pixels that it moves by, whatever the scale.
    pub nudge: Vec2,
    /// As in [`Piece::values`]. A stroke's is in the mesh's units.
    pub value: Vec3,
    pub paint: [u8; 3],
}

impl Meshes {
    /// That of a polygon or a stroke.
    pub fn of_knots(&mut self, shape: &Shape, brush: &Brush) -> &Mesh {
        let knots =
            if let Content::Knots(it) = &shape.extras().content { Some(&**it) } else { None };
        let width = if let Form::Stroke { width } = shape.form { Some(width) } else { None };
        // A stroke's margin must be wide enough on the axis that is squeezed the most.
        let scale = brush.scale();
        let scale = if width.is_some() { scale.min_element() } else { scale.max_element() };
        let is_clear = brush.paint[3] < 255;
        let subject = Subject::Knots(knots.cloned(), width.map(|it| (it.to_bits(), is_clear)));
        self.get(subject, scale, |scale| {
            let mut line = flat_line(shape);
            let far = line.iter().map(|it| it.at.abs().max_element()).fold(0.0, f32::max);
            // Beyond this, floats are too coarse for the tessellator's tolerance.
            let scale = scale.min((1e6 / far).max(1.0));
            thin(&mut line, MOST_POINTS[usize::from(width.is_some())]);
            line.iter_mut().for_each(|station| station.at *= scale);
            let Some(width) = width else {
                let ring = [line.iter().map(|it| (it.at.xy(), it.paint)).collect()];
                let filled = || fill::fringed(fill::rings(&ring, MOST_CROSSINGS));
                return Mesh::new(scale, true, guarded(filled));
            };
            let stroke = Stroke::new(line, width * scale, knots.is_some_and(|it| it.closed));
            match is_clear.then(|| guarded(|| stroke.united())).flatten() {
                Some(united) => Mesh::new(scale, true, united),
                None => Mesh::new(scale, false, guarded(|| stroke.triangles())),
            }
        })
    }

    /// That of a glyph, for a brush whose units are ems.
    pub fn of_glyph(&mut self, font: &Font, glyph: u16, brush: &Brush) -> &Mesh {
        let scale = brush.scale().max_element().min(1e5);
        self.get(Subject::Glyph(font.id(), glyph), scale, |scale| {
            let filled = || fill::fringed(fill::glyph(&font.outline(glyph), scale));
            Mesh::new(scale, true, guarded(filled))
        })
    }

    /// Lets go of those that were not asked for since the last call.
    pub fn sweep(&mut self) {
        self.kept.retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    fn get(&mut self, subject: Subject, scale: f32, make: impl FnOnce(f32) -> Mesh) -> &Mesh {
        // A turn leaves a scale of 1 a little to either side of it.
        let power = (1.01 * scale).log2().floor() as i32;
        let kept = self.kept.entry((subject, power));
        let (mesh, is_used) = kept.or_insert_with(|| (make(2_f32.powi(power)), true));
        *is_used = true;
        mesh
    }
}

/// Keeps about `most` stations, with both ends among them.
fn thin(line: &mut Vec<Station>, most: usize) {
    if line.len() > most {
        let (last, stride) = (line.len() - 1, line.len().div_ceil(most));
        *line = (0..last).step_by(stride).chain([last]).map(|index| line[index]).collect();
    }
}

/// The tessellator asserts things that rounding can make untrue.
fn guarded<T: Default>(tessellate: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(tessellate)).unwrap_or_default()
}

impl Mesh {
    fn new(scale: f32, is_filled: bool, triangles: Vec<[Corner; 3]>) -> Mesh {
        let places = || triangles.as_flattened().iter().map(|corner| corner.at);
        let bounds = [Vec2::min, Vec2::max].map(|pick| places().reduce(pick).unwrap_or_default());
        Mesh { triangles, bounds, scale, is_filled }
    }

    /// Adds those of its triangles that can be seen.
    pub fn add(&self, brush: &Brush, pieces: &mut Pieces) {
        let place = brush.place * Affine2::from_scale(Vec2::splat(1.0 / self.scale));
        let brush = Brush { place, ..*brush };
        if !pieces.shows(brush.bounds(self.bounds)) {
            return;
        }
        let (axes, scale) = (place.matrix2, brush.scale());
        let tinted = |paint: [u8; 3]| {
            let tint = |n: usize| (u16::from(paint[n]) * u16::from(brush.paint[n]) / 255) as u8;
            [tint(0), tint(1), tint(2), brush.paint[3]]
        };
        for corners in &self.triangles {
            let places = corners.map(|it| place.transform_point2(it.at + it.nudge / scale));
            let [a, b, c] = places;
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if !pieces.shows((low.midpoint(high), (high - low) / 2.0)) {
                continue;
            }
            let along = || corners[0].value.xy().perp().normalize_or(Vec2::X);
            let across = || axes.determinant().abs() / (axes * along()).length();
            let pixels = if self.is_filled { 1.0 } else { across() };
            let values = corners.map(|it| it.value * pixels);
            let paints = corners.map(|it| tinted(it.paint));
            pieces.push(Piece { places, values, paints, kind: Kind::Triangle as u32 });
        }
    }
}
