//! The glyphs in use, as pixels on the GPU.

use etagere::{AtlasAllocator, size2};
use foldhash::HashMap;
use glam::{Vec2, vec2};
use sonorama_core::{Font, Ink};

use crate::gpu::device::Gpu;

/// The places across a pixel at which a glyph can start.
pub(super) const PHASES: i32 = 4;

/// Texels along a side, at first and at most. Every GPU allows the most.
const SIDES: [u32; 2] = [256, 2048];
/// One that fills within this many frames is too small. One that takes longer holds stale glyphs.
const YOUNG: u32 = 30;
/// The most glyphs that are known, since those with no ink take no room.
const MOST: usize = 1 << 17;

/// It is emptied when it is full, and the frame is begun again.
pub(super) struct Atlas {
    view: wgpu::TextureView,
    shelves: AtlasAllocator,
    /// By font, glyph, size and phase. A glyph with no ink has no spot.
    spots: HashMap<(u64, u16, [u32; 2], i32), Option<Spot>>,
    /// The frames that were finished since it was last empty.
    age: u32,
    is_full: bool,
}

/// A glyph in the atlas. Its measures are in texels.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// From its origin to its top left.
    pub corner: Vec2,
    /// Its top left in the atlas.
    pub at: Vec2,
    pub size: Vec2,
    pub is_coloured: bool,
}

/// The largest atlas cannot hold the glyphs of this one frame.
pub(super) struct NoRoom;

impl Atlas {
    pub fn new(gpu: &Gpu) -> Atlas {
        Atlas::of_side(gpu, SIDES[0])
    }

    fn of_side(gpu: &Gpu, side: u32) -> Atlas {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let texture = gpu.target("glyphs", [side, side, 1], format, 1, usage);
        let shelves = AtlasAllocator::new(size2(side as i32, side as i32));
        let view = texture.create_view(&Default::default());
        Atlas { view, shelves, spots: HashMap::default(), age: 0, is_full: false }
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// A glyph at `em` texels to the em, which starts `phase` of [`PHASES`] into a texel.
    pub fn spot(
        &mut self,
        gpu: &Gpu,
        font: &Font,
        glyph: u16,
        em: Vec2,
        phase: i32,
    ) -> Result<Option<Spot>, NoRoom> {
        let key = (font.id(), glyph, em.to_array().map(f32::to_bits), phase);
        if let Some(spot) = self.spots.get(&key) {
            return Ok(*spot);
        }
        if !self.is_full && self.spots.len() < MOST {
            let ink = font.ink(glyph, em, vec2(phase as f32 / PHASES as f32, 0.0));
            if let Ok(spot) = ink.map(|ink| self.upload(gpu, &ink)).transpose() {
                self.spots.insert(key, spot);
                return Ok(spot);
            }
        }
        self.is_full = true;
        if self.is_at_its_best() { Err(NoRoom) } else { Ok(None) }
    }

    /// Ends a frame, and says whether that stands. If not, there is now more room to make it again.
    pub fn finish(&mut self, gpu: &Gpu) -> bool {
        if !self.is_full || self.is_at_its_best() {
            (self.age, self.is_full) = (self.age.saturating_add(1), false);
            return true;
        }
        let side = self.view.texture().width();
        if self.age < YOUNG && side < SIDES[1] {
            *self = Atlas::of_side(gpu, 2 * side);
        } else {
            self.shelves.clear();
            self.spots.clear();
            (self.age, self.is_full) = (0, false);
        }
        false
    }

    fn is_at_its_best(&self) -> bool {
        self.age == 0 && self.shelves.size().width as u32 == SIDES[1]
    }

    fn upload(&mut self, gpu: &Gpu, ink: &Ink) -> Result<Spot, NoRoom> {
        let [width, height] = ink.size.to_array();
        let room = self.shelves.allocate(size2(width as i32, height as i32)).ok_or(NoRoom)?;
        let at = room.rectangle.min;
        let origin = wgpu::Origin3d { x: at.x as u32, y: at.y as u32, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
            ink.pixels.as_flattened(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        let (corner, at) = (ink.corner.as_vec2(), vec2(at.x as f32, at.y as f32));
        Ok(Spot { corner, at, size: ink.size.as_vec2(), is_coloured: ink.is_coloured })
    }
}
