//! Draws flat shapes on black, and reads the pixels.

mod boxes;
mod letters;
mod lines;

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Vec2, vec2};
use sonorama_core::{Level, Library, Problems, Texture, Typesetter};
use sonorama_dsl::{Path, Shape};

use super::*;

/// Pixels along each side of a picture.
const SIDE: u32 = 64;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const RED: Color = Color::hex(0xff0000);
const BLUE: Color = Color::hex(0x0000ff);

static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| {
    let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    Mutex::new(pollster::block_on(Gpu::open(&wgpu::Instance::new(instance), None)).unwrap())
});

struct Easel {
    hud: Hud,
    textures: Textures,
    side: u32,
    scale: f32,
    samples: u32,
    gpu: MutexGuard<'static, Gpu>,
}

#[derive(PartialEq)]
struct Picture {
    pixels: Vec<[u8; 4]>,
    calls: u32,
}

fn flat(shape: Shape) -> Flat {
    let (library, problems) = (Library::default(), &mut Problems::default());
    let paragraph = Typesetter::default().set(&shape, &library, &Path::default, problems);
    let (world, anchor) = (shape.transform.affine(), shape.extras().sheet.anchor);
    Flat { shape, world, anchor, paragraph, texture: None }
}

fn layer(flat: &Flat) -> Layer<'_> {
    Layer { flat, opacity: 1.0, light: 0.0, inset: None }
}

/// Two by two: red and green, over blue and a grey of 128 that is half clear.
fn quarters() -> Arc<Texture> {
    let pixels = vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [128; 4]];
    Arc::new(Texture::new(Level { size: [2, 2], pixels }, true))
}

fn points<const N: usize>(pixels: [[f32; 2]; N]) -> [Vec2; N] {
    pixels.map(Vec2::from)
}

impl Easel {
    fn new() -> Easel {
        let gpu = GPU.lock().unwrap_or_else(PoisonError::into_inner);
        let (hud, textures) = (Hud::new(&gpu, FORMAT), Textures::default());
        Easel { hud, textures, side: SIDE, scale: 1.0, samples: 1, gpu }
    }

    fn draw(&mut self, shapes: impl IntoIterator<Item = Shape>) -> Picture {
        self.flats(&Vec::from_iter(shapes.into_iter().map(flat)))
    }

    fn flats(&mut self, flats: &[Flat]) -> Picture {
        self.layers(&Vec::from_iter(flats.iter().map(layer)))
    }

    fn layers(&mut self, layers: &[Layer]) -> Picture {
        let (gpu, side) = (&*self.gpu, self.side);
        let page = Page::new(Vec2::splat(side as f32), self.scale, None);
        self.hud.prepare(gpu, &mut self.textures, layers, page, self.samples);

        let target = |format, samples, usage| {
            gpu.target("test", [side, side, 1], format, samples, usage)
                .create_view(&Default::default())
        };
        let none = wgpu::TextureUsages::empty();
        let whole = target(FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        let sampled = (self.samples > 1).then(|| target(FORMAT, self.samples, none));
        let depth = target(wgpu::TextureFormat::Depth32Float, self.samples, none);
        let store = wgpu::StoreOp::Store;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let calls = self.hud.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: sampled.as_ref().unwrap_or(&whole),
                depth_slice: None,
                resolve_target: sampled.as_ref().map(|_| &whole),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.5), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));

        let buffer = &gpu.buffer("test", (4 * side * side).into(), wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * side), ..Default::default() };
        let (from, to) = (whole.texture(), wgpu::TexelCopyBufferInfo { buffer, layout });
        encoder.copy_texture_to_buffer(from.as_image_copy(), to, from.size());
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait(None).unwrap();
        gpu.check().unwrap();
        let pixels: Vec<[u8; 4]> = buffer.get_mapped_range(..).unwrap().as_chunks().0.to_vec();
        assert!(pixels.iter().all(|pixel| pixel[3] == 255));
        Picture { pixels, calls }
    }
}

impl Picture {
    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        let [red, green, blue, _] = self.pixels[y * self.pixels.len().isqrt() + x];
        [red, green, blue]
    }

    #[track_caller]
    fn is_near(&self, x: usize, y: usize, colour: [u8; 3]) {
        let found = self.at(x, y);
        assert!((0..3).all(|n| found[n].abs_diff(colour[n]) <= 2), "{found:?} at {x}, {y}");
    }

    /// The middle of each pixel, with its red from 0 to 1.
    fn reds(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let side = self.pixels.len().isqrt();
        let middle = move |n: usize| vec2((n % side) as f32, (n / side) as f32) + 0.5;
        self.pixels.iter().enumerate().map(move |(n, it)| (middle(n), f32::from(it[0]) / 255.0))
    }

    /// The values that red takes, in order.
    fn levels(&self) -> Vec<u8> {
        let levels = std::collections::BTreeSet::from_iter(self.pixels.iter().map(|it| it[0]));
        levels.into_iter().collect()
    }

    /// The pixels' worth of red.
    fn area(&self) -> f32 {
        self.reds().map(|(_, red)| red).sum()
    }

    fn centre(&self) -> Vec2 {
        self.reds().map(|(at, red)| at * red).sum::<Vec2>() / self.area()
    }

    /// Asserts its area, to within a share.
    #[track_caller]
    fn covers(&self, area: f32, within: f32) {
        assert!((self.area() / area - 1.0).abs() <= within, "{} is not {area}", self.area());
    }
}
