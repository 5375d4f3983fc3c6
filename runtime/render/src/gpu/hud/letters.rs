//! Text.

use glam::{Affine2, Mat2, Vec2, vec2};
use sonorama_core::{Paragraph, flat_box};
use sonorama_dsl::Shape;
use sonorama_dsl::tree::Form;

use super::Studio;
use super::atlas::{NoRoom, PHASES, Spot};
use super::piece::{Brush, Kind, Piece, snap};
use crate::gpu::device::Gpu;

/// The most pixels to the em that come from the atlas. Larger letters are drawn as triangles.
const LARGEST: f32 = 160.0;

impl Studio {
    /// Adds the glyphs of a text that can be seen. `page_scale` is the page's.
    pub(super) fn write(
        &mut self,
        gpu: &Gpu,
        shape: &Shape,
        paragraph: &Paragraph,
        brush: &Brush,
        page_scale: f32,
    ) {
        let Form::Text { height } = shape.form else { return };
        let [top_left, _] = flat_box(shape, Some(paragraph));
        let in_box = Affine2::from_scale_angle_translation(Vec2::splat(height), 0.0, top_left);
        let Some(ems) = Brush::new(brush.place * in_box, brush.paint) else { return };
        let (axes, em) = (ems.place.matrix2, ems.scale());
        let is_large = em.max_element() > LARGEST;
        let is_snapped = !is_large && is_at_rest(brush.place.matrix2 / page_scale);
        let texels = if is_snapped { em } else { em.min(Vec2::splat(LARGEST)).map(finer) };
        let texel =
            if is_snapped { Mat2::IDENTITY } else { axes * Mat2::from_diagonal(1.0 / texels) };
        let reach = axes.abs() * Vec2::ONE;
        for glyph in &paragraph.glyphs {
            let (font, origin) = (paragraph.font(glyph), ems.place.transform_point2(glyph.at));
            if !self.pieces.shows((origin, reach * font.reach())) {
                continue;
            }
            let (start, phase) = if is_snapped { on_the_grid(origin) } else { (origin, 0) };
            let spot = match is_large && !font.is_picture(glyph.id) {
                true => Err(NoRoom),
                false => self.atlas.spot(gpu, font, glyph.id, texels, phase),
            };
            match spot {
                Ok(None) => {}
                Ok(Some(spot)) => {
                    let place = Affine2::from_mat2_translation(texel, start);
                    self.stamp(spot, &Brush { place, ..ems });
                }
                Err(NoRoom) => {
                    let own = Brush { place: Affine2::from_mat2_translation(axes, origin), ..ems };
                    self.meshes.of_glyph(font, glyph.id, &own).add(&own, &mut self.pieces);
                }
            }
        }
    }

    /// The brush's units are the glyph's texels.
    fn stamp(&mut self, Spot { corner, at, size, is_coloured }: Spot, brush: &Brush) {
        let bounds = brush.bounds([corner, corner + size]);
        let paint = if is_coloured { [255, 255, 255, brush.paint[3]] } else { brush.paint };
        if self.pieces.shows(bounds) {
            self.pieces.push(Piece {
                places: [bounds.0, brush.place.x_axis, brush.place.y_axis],
                values: [size / 2.0, at, size].map(|value| value.extend(0.0)),
                paints: [paint; 3],
                kind: Kind::Glyph as u32,
            });
        }
    }
}

/// Whether a text is upright and at a round scale. One that is not may be on its way to another,
/// and would shiver if it were held to the pixels.
fn is_at_rest(axes: Mat2) -> bool {
    let scale = (4.0 * axes.x_axis.x).round() / 4.0;
    scale > 0.0 && axes.abs_diff_eq(Mat2::IDENTITY * scale, 1e-4)
}

/// The pixel in which a glyph starts, with its baseline on that pixel's top, and its phase.
fn on_the_grid(origin: Vec2) -> (Vec2, i32) {
    let steps = snap(origin * vec2(PHASES as f32, 1.0));
    let across = steps.x as i32;
    (vec2(across.div_euclid(PHASES) as f32, steps.y), across.rem_euclid(PHASES))
}

/// One of a few sizes that is 1.4 to 2 times as fine, so that filtering it adds little blur.
fn finer(pixels: f32) -> f32 {
    ((2.0 * pixels.log2() + 1.0).ceil() / 2.0).exp2()
}
