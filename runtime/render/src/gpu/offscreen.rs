//! Pictures with no window.

use std::cell::OnceCell;

use glam::UVec2;
use sonorama_dsl::Time;

use super::device::{Gpu, with_a_backend};
use super::error::{Cause, GpuError};
use super::renderer::{Renderer, Work};
use crate::Stage;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The most pixels in a picture: enough for 7680 by 4320. Each takes 44 bytes, and a software
/// driver would sooner be killed for its memory than refuse.
const AREA: u64 = 1 << 25;

/// Draws a [`Stage`] into bytes. It needs no display, and a software driver will do for a GPU.
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    canvas: Option<Canvas>,
}

/// A texture to draw in, and the buffer that it is read through.
struct Canvas {
    size: [u32; 2],
    view: wgpu::TextureView,
    buffer: OnceCell<wgpu::Buffer>,
    /// Bytes from one row of the buffer to the next.
    stride: u32,
}

impl Offscreen {
    /// Opens a GPU. wgpu's environment variables, such as `WGPU_BACKEND`, choose which.
    pub async fn new() -> Result<Offscreen, GpuError> {
        let wanted = wgpu::InstanceDescriptor::new_without_display_handle_from_env;
        let gpu = with_a_backend(wanted, async |instance| Gpu::open(&instance, None).await).await?;
        let renderer = Renderer::new(&gpu, FORMAT);
        gpu.check()?;
        Ok(Offscreen { gpu, renderer, canvas: None })
    }

    /// Draws the stage at `time`, and waits for the GPU. Flat shapes are scaled as the stage's window
    /// would be to just fit the picture.
    ///
    /// A size of zero, a side longer than the GPU allows or over 2²⁵ pixels is an error.
    pub fn draw(
        &mut self,
        stage: &Stage,
        time: Time,
        width: u32,
        height: u32,
    ) -> Result<Work, GpuError> {
        let (gpu, size) = (&self.gpu, [width, height]);
        let (side, area) = (gpu.longest_side(), u64::from(width) * u64::from(height));
        if width.max(height) > side || !(1..=AREA).contains(&area) {
            return Err(Cause::Size { width, height, side, area: AREA }.into());
        }
        self.canvas.take_if(|canvas| canvas.size != size);
        let canvas = self.canvas.get_or_insert_with(|| Canvas::new(gpu, size));
        let scale = (UVec2::from(size).as_vec2() / stage.viewport().size).min_element();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let work = self.renderer.draw(gpu, &mut encoder, (stage, time), &canvas.view, scale);
        gpu.queue.submit([encoder.finish()]);
        let done = gpu.check().and_then(|()| gpu.wait(None)).and_then(|_| gpu.check());
        // A failed picture may have left anything half made.
        done.map(|()| work)
            .inspect_err(|_| (self.canvas, self.renderer) = (None, Renderer::new(gpu, FORMAT)))
    }

    /// What [`draw`](Self::draw) draws, as sRGB bytes: red, green, blue and an alpha of 255, in rows from
    /// the top with no padding. The same stage, time and size always give the same bytes.
    pub fn picture(
        &mut self,
        stage: &Stage,
        time: Time,
        width: u32,
        height: u32,
    ) -> Result<Vec<u8>, GpuError> {
        self.draw(stage, time, width, height)?;
        let read = self.canvas.as_ref().expect("it has just been drawn in").read(&self.gpu);
        read.inspect_err(|_| self.canvas = None)
    }
}

impl Canvas {
    fn new(gpu: &Gpu, size @ [width, height]: [u32; 2]) -> Canvas {
        let usage = wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.target("picture", [width, height, 1], FORMAT, 1, usage);
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        Canvas {
            size,
            view: texture.create_view(&Default::default()),
            buffer: OnceCell::new(),
            stride,
        }
    }

    fn read(&self, gpu: &Gpu) -> Result<Vec<u8>, GpuError> {
        let (texture, bytes) =
            (self.view.texture(), u64::from(self.stride) * u64::from(self.size[1]));
        let buffer =
            self.buffer.get_or_init(|| gpu.buffer("picture", bytes, wgpu::BufferUsages::MAP_READ));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let bytes_per_row = Some(self.stride);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;

        // A failure to map shows below, as a range that cannot be had.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait(None)?;
        gpu.check()?;
        let mapped = buffer.get_mapped_range(..).map_err(|why| Cause::Refused(why.to_string()))?;
        let [width, height] = self.size.map(|side| side as usize);
        let mut pixels = Vec::with_capacity(4 * width * height);
        for row in mapped.chunks(self.stride as usize) {
            pixels.extend_from_slice(&row[..4 * width]);
        }
        drop(mapped);
        buffer.unmap();
        Ok(pixels)
    }
}

#[cfg(test)]
mod tests {
    use sonorama_core::{Level, Problems, Texture};
    use sonorama_dsl::*;

    use super::*;

    fn open() -> Offscreen {
        pollster::block_on(Offscreen::new()).unwrap()
    }

    #[test]
    fn a_gpu_with_memory_of_its_own_and_no_compute_shaders_draws_the_same() {
        let (mut usual, mut bare, mut stage) = (open(), open(), Stage::default());
        (bare.gpu.shares_memory, bare.gpu.computes) = (false, false);
        let (mut rng, mut last) = (Rng::new(1), Vec::new());
        let mut place = || vec3(rng.range(-2.0..2.0), rng.range(-2.0..2.0), -4.0);
        let mut places: Column<Vec3> = (0..2000).map(|_| place()).collect();
        for frame in 0..4 {
            (0..40).for_each(|n| places[50 * n + frame] = place());
            let loose = (0..100 << frame).map(|_| sphere(0.05).at(place()).opacity(0.5));
            let tree = scene::<()>()
                .with(instances(cuboid(0.1, 0.1, 0.1), &places))
                .with_all(loose)
                .into_tree();
            stage.update((&tree).into(), Time::ZERO.into(), &mut Problems::default());
            let [one, other] =
                [&mut usual, &mut bare].map(|it| it.picture(&stage, Time::ZERO, 64, 64).unwrap());
            assert!(one == other && one != std::mem::replace(&mut last, other));
        }
    }

    #[test]
    fn a_large_texture_is_paced_over_several_pictures() {
        let (Offscreen { gpu, .. }, mut textures) =
            (open(), super::super::textures::Textures::default());
        let texture = Texture::new(
            Level { size: [4096, 3000], pixels: vec![[9, 9, 9, 255]; 4096 * 3000] },
            true,
        )
        .into();
        textures.is_paced = true;
        // With its mipmaps it has 62 MB.
        let behind = [(); 4].map(|()| {
            textures.sweep();
            textures.view(&gpu, &texture);
            textures.is_behind
        });
        assert_eq!(behind, [true, true, false, false]);
        gpu.check().unwrap();
    }
}
