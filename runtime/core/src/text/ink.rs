//! A glyph as curves, and as pixels.

use std::io::Cursor;

use cosmic_text::skrifa::bitmap::{BitmapData, Origin};
use cosmic_text::skrifa::instance::Size;
use cosmic_text::skrifa::outline::OutlinePen;
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::{GlyphId, MetadataProvider};
use glam::{IVec2, UVec2, Vec2, vec2};
use image::imageops::{self, FilterType};
use image::{ImageFormat, ImageReader};
pub use zeno::Command as PenStep;
use zeno::{Mask, Point, Transform};

use super::Font;

/// The pixels of a glyph.
pub struct Ink {
    /// From the pixel of its origin to its top left one.
    pub corner: IVec2,
    /// Pixels across and down. Neither is 0.
    pub size: UVec2,
    /// In rows from the top: sRGB, with the alpha multiplied in.
    pub pixels: Vec<[u8; 4]>,
    /// Whether it has colours of its own, as an emoji does. If not it is white.
    pub is_coloured: bool,
}

impl Ink {
    /// The most pixels along a side.
    pub const LONGEST: u32 = 2048;

    fn fits(size: Vec2) -> bool {
        size.min_element() >= 1.0 && size.max_element() <= Ink::LONGEST as f32
    }
}

/// Notes an outline in ems, with y downwards.
struct Pen {
    steps: Vec<PenStep>,
    units_per_em: f32,
    /// The corners of a box about the points so far.
    bounds: Option<[Vec2; 2]>,
}

impl Pen {
    fn point(&mut self, x: f32, y: f32) -> Point {
        let at = vec2(x, -y) / self.units_per_em;
        self.bounds = Some(self.bounds.map_or([at; 2], |[low, high]| [low.min(at), high.max(at)]));
        Point::new(at.x, at.y)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let step = PenStep::MoveTo(self.point(x, y));
        self.steps.push(step);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let step = PenStep::LineTo(self.point(x, y));
        self.steps.push(step);
    }

    fn quad_to(&mut self, ax: f32, ay: f32, x: f32, y: f32) {
        let step = PenStep::QuadTo(self.point(ax, ay), self.point(x, y));
        self.steps.push(step);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        let step = PenStep::CurveTo(self.point(ax, ay), self.point(bx, by), self.point(x, y));
        self.steps.push(step);
    }

    fn close(&mut self) {
        self.steps.push(PenStep::Close);
    }
}

impl Font {
    /// The outline of a glyph in ems, with y downwards, to be filled by non-zero winding. It is
    /// empty for a space.
    pub fn outline(&self, glyph: u16) -> Vec<PenStep> {
        self.trace(glyph).map(|(steps, _)| steps).unwrap_or_default()
    }

    /// Whether a glyph is kept as a picture, as an emoji may be, and not as an outline.
    pub fn is_picture(&self, glyph: u16) -> bool {
        let picture = self.face().bitmap_strikes().glyph_for_size(Size::unscaled(), glyph.into());
        picture.is_some_and(|it| matches!(it.data, BitmapData::Png(_)))
    }

    /// A glyph at `em` pixels to the em across and down, with its origin `shift` into a pixel.
    /// Gives `None` if it has no ink, or would be longer than [`Ink::LONGEST`].
    pub fn ink(&self, glyph: u16, em: Vec2, shift: Vec2) -> Option<Ink> {
        self.picture(glyph, em, shift).or_else(|| self.fill(glyph, em, shift))
    }

    fn trace(&self, glyph: u16) -> Option<(Vec<PenStep>, [Vec2; 2])> {
        let face = self.face();
        let units_per_em = face.head().ok()?.units_per_em().into();
        let mut pen = Pen { steps: Vec::new(), units_per_em, bounds: None };
        let outline = face.outline_glyphs().get(GlyphId::from(glyph))?;
        outline.draw((Size::unscaled(), &self.location), &mut pen).ok()?;
        let is_near = |corner: &Vec2| corner.abs().max_element() <= Font::REACH;
        Some((pen.steps, pen.bounds.filter(|bounds| bounds.iter().all(is_near))?))
    }

    fn fill(&self, glyph: u16, em: Vec2, shift: Vec2) -> Option<Ink> {
        let (steps, [low, high]) = self.trace(glyph)?;
        let corner = (low * em + shift).floor();
        let size =
            Some((high * em + shift).ceil() - corner).filter(|it| Ink::fits(*it))?.as_uvec2();
        let origin = shift - corner;
        let place = Transform::scale(em.x, em.y).then_translate(origin.x, origin.y);
        let (cover, _) = Mask::new(&steps[..]).transform(Some(place)).size(size.x, size.y).render();
        let pixels = cover.into_iter().map(|cover| [cover; 4]).collect();
        Some(Ink { corner: corner.as_ivec2(), size, pixels, is_coloured: false })
    }

    fn picture(&self, glyph: u16, em: Vec2, shift: Vec2) -> Option<Ink> {
        let strikes = self.face().bitmap_strikes();
        let picture = strikes.glyph_for_size(Size::new(em.max_element()), glyph.into())?;
        let BitmapData::Png(png) = picture.data else { return None };
        let scale = em / vec2(picture.ppem_x, picture.ppem_y);
        let whole = UVec2::new(picture.width, picture.height).as_vec2();
        let top = match picture.placement_origin {
            Origin::TopLeft => picture.inner_bearing_y,
            Origin::BottomLeft => picture.inner_bearing_y + whole.y,
        };
        let corner = (vec2(picture.inner_bearing_x, -top) * scale + shift).round();
        let size = Some((whole * scale).round()).filter(|it| Ink::fits(*it))?.as_uvec2();

        let mut limits = image::Limits::default();
        limits.max_alloc = Some(4 * u64::from(Ink::LONGEST).pow(2));
        let mut reader = ImageReader::with_format(Cursor::new(png), ImageFormat::Png);
        reader.limits(limits);
        let mut image = reader.decode().ok()?.into_rgba8();
        for image::Rgba([colour @ .., alpha]) in image.pixels_mut() {
            *colour = colour.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
        }
        let image = imageops::resize(&image, size.x, size.y, FilterType::Triangle);
        let pixels = image.as_chunks().0.to_vec();
        Some(Ink { corner: corner.as_ivec2(), size, pixels, is_coloured: true })
    }
}
