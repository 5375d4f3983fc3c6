//! Flat shapes, drawn in order over the world.
//!
//! Each becomes some pieces in one buffer. Only a change of image starts another draw call.

mod atlas;
mod boxes;
mod fill;
mod letters;
mod meshes;
mod net;
mod painter;
mod piece;
mod stroke;
#[cfg(test)]
mod tests;

use glam::Vec3;
use sonorama_core::{Sampling, Wrap};
use sonorama_dsl::Color;
use sonorama_dsl::tree::{Form, Look, Page};

use self::atlas::Atlas;
use self::meshes::Meshes;
use self::painter::{Image, Painter};
use self::piece::{Brush, Kind, Pieces};
use super::device::Gpu;
use super::textures::Textures;
use crate::stage::Flat;

/// A flat shape as it is in one frame.
pub(super) struct Layer<'a> {
    pub flat: &'a Flat,
    /// Its fade, which multiplies the opacity of its look.
    pub opacity: f32,
    /// How far its paint is taken to white, or if negative to black: −1 to 1.
    pub light: f32,
    /// The picture of an inset, in plain numbers that are sRGB values.
    pub inset: Option<wgpu::TextureView>,
}

/// Draws flat shapes. It asks nothing of the GPU until there is one to draw.
pub(super) struct Hud {
    format: wgpu::TextureFormat,
    studio: Option<Studio>,
}

struct Studio {
    painter: Painter,
    atlas: Atlas,
    meshes: Meshes,
    pieces: Pieces,
    /// Each image, with the first piece of the run that may read it.
    images: Vec<(usize, Image)>,
}

impl Hud {
    /// `format` is that of the target, and is not an sRGB one.
    pub fn new(_: &Gpu, format: wgpu::TextureFormat) -> Hud {
        Hud { format, studio: None }
    }

    /// Uploads what [`draw`](Self::draw) needs for these shapes, of which the last is on top. The
    /// page is in physical pixels, and `samples` is that of the pass.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        textures: &mut Textures,
        flats: &[Layer],
        page: Page,
        samples: u32,
    ) {
        if flats.is_empty() && self.studio.is_none() {
            return;
        }
        let studio = self.studio.get_or_insert_with(|| Studio {
            painter: Painter::new(gpu, self.format),
            atlas: Atlas::new(gpu),
            meshes: Meshes::default(),
            pieces: Pieces::default(),
            images: Vec::new(),
        });
        loop {
            studio.pieces.restart(page.size);
            studio.images.clear();
            flats.iter().for_each(|layer| studio.add(gpu, textures, layer, &page));
            if studio.atlas.finish(gpu) {
                break;
            }
        }
        studio.meshes.sweep();
        let Studio { painter, atlas, pieces, images, .. } = studio;
        painter.upload(gpu, pieces, atlas.view(), images, samples);
    }

    /// Draws what was prepared, and counts the draw calls. It leaves alone the pass's depth and
    /// its target's alpha.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> u32 {
        self.studio.as_ref().map_or(0, |studio| studio.painter.draw(pass))
    }
}

impl Studio {
    fn add(&mut self, gpu: &Gpu, textures: &mut Textures, layer: &Layer, page: &Page) {
        let Flat { shape, world, anchor, paragraph, texture } = layer.flat;
        let look = shape.extras.as_ref().map(|extras| &extras.look);
        let opacity = layer.opacity * look.map_or(1.0, |look| look.opacity);
        let paint = paint(shape.paint, layer.light, opacity);
        let Some(brush) = Brush::new(page.place(world, *anchor), paint) else { return };
        match (shape.form, paragraph) {
            (Form::Text { .. }, Some(paragraph)) => {
                self.write(gpu, shape, paragraph, &brush, page.scale);
            }
            (Form::Text { .. }, None) => {}
            (Form::Polygon | Form::Stroke { .. }, _) => {
                self.meshes.of_knots(shape, &brush).add(&brush, &mut self.pieces);
            }
            (form, _) => {
                let kind = match (form, texture, &layer.inset) {
                    (Form::Inset { .. }, _, Some(_)) => Kind::Inset,
                    (_, Some(_), _) => Kind::Image,
                    (Form::Rect { .. } | Form::Circle { .. }, ..) => Kind::Plain,
                    _ => return,
                };
                let first = self.pieces.len();
                boxes::add(shape, kind, &brush, &mut self.pieces);
                if kind != Kind::Plain && self.pieces.len() > first {
                    let texture = texture.as_ref().map(|texture| textures.view(gpu, texture));
                    let Some(view) = texture.or_else(|| layer.inset.clone()) else { return };
                    let image = (view, textures.sampler(gpu, sampling(&shape.extras().look)));
                    if self.images.last().is_none_or(|(_, last)| *last != image) {
                        self.images.push((if self.images.is_empty() { 0 } else { first }, image));
                    }
                }
            }
        }
    }
}

#[inline]
fn paint(Color { r, g, b }: Color, light: f32, opacity: f32) -> [u8; 4] {
    let lit = Vec3::new(r, g, b) * (1.0 - light.abs()) + light.max(0.0);
    (lit.extend(opacity) * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// An image repeats only along an axis on which its crop leaves it.
fn sampling(Look { crop, pixelated, .. }: &Look) -> Sampling {
    let wrap = [(crop.x, crop.z), (crop.y, crop.w)].map(|(start, size)| {
        let is_within = [start, start + size].iter().all(|end| (-1e-4..=1.0001).contains(end));
        if is_within { Wrap::Clamp } else { Wrap::Repeat }
    });
    Sampling { wrap, pixelated: *pixelated }
}
