//! Pictures in a window.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use sonorama_dsl::Time;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::device::{Gpu, with_a_backend};
use super::error::{Cause, GpuError};
use super::renderer::Renderer;
use crate::Stage;

/// How long a draw waits for the one before it, until it lets its caller get on.
const PATIENCE: Duration = Duration::from_millis(250);

/// Draws a [`Stage`] in a window.
pub struct Screen {
    /// None after it is lost, until the next draw.
    surface: Option<wgpu::Surface<'static>>,
    /// The size that the surface is configured for, while that holds.
    size: Option<[u32; 2]>,
    /// Whether a surface has ever been configured.
    has_worked: bool,
    format: TextureFormat,
    renderer: Renderer,
    gpu: Gpu,
    new_surface: Box<dyn Fn() -> Result<wgpu::Surface<'static>, GpuError> + Send>,
}

impl Screen {
    /// Opens a GPU that can draw in `window`. wgpu's environment variables, such as
    /// `WGPU_BACKEND`, choose which.
    pub async fn new<W>(window: Arc<W>) -> Result<Screen, GpuError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        let wanted =
            || wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone()));
        with_a_backend(wanted, async |instance| Screen::open(instance, window.clone()).await).await
    }

    async fn open<W>(instance: wgpu::Instance, window: Arc<W>) -> Result<Screen, GpuError>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let maker = instance.clone();
        let new_surface = Box::new(move || {
            let surface = maker.create_surface(window.clone());
            surface.map_err(|error| Cause::NoSurface(error.to_string()).into())
        });
        let surface = new_surface()?;
        let gpu = Gpu::open(&instance, Some(&surface)).await?;
        let format = best_format(&surface.get_capabilities(&gpu.adapter).formats)
            .ok_or_else(|| Cause::NoSurface("it has no format for sRGB colours".to_owned()))?;
        let mut renderer = Renderer::new(&gpu, format.remove_srgb_suffix());
        renderer.pace_textures();
        gpu.check()?;
        let surface = Some(surface);
        Ok(Screen { surface, size: None, has_worked: false, format, renderer, gpu, new_surface })
    }

    /// Draws the stage at `time` and presents it, at this size in physical pixels. It first waits
    /// for the GPU to finish the last frame, so frames never queue up.
    ///
    /// `Ok(false)` means that nothing could be shown now, because the window is empty, hidden or
    /// changing, or the GPU is still busy, or that a texture is not yet sharp: a later call recovers.
    /// An error is for good.
    pub fn draw(
        &mut self,
        stage: &Stage,
        time: Time,
        width: u32,
        height: u32,
    ) -> Result<bool, GpuError> {
        if width == 0 || height == 0 || !self.gpu.wait(Some(PATIENCE))? {
            return Ok(false);
        }
        let size = [width, height].map(|side| side.min(self.gpu.longest_side()));
        let frame = match self.configure(size) {
            Ok(()) => self.acquire(),
            // A window that has never worked is not going to, and would stay blank with no word.
            Err(error) if !self.has_worked => return Err(error),
            Err(_) => None,
        };
        let Some(frame) = frame else { return self.surface_failed().map(|_| false) };
        let gpu = &self.gpu;
        let format = Some(self.format.remove_srgb_suffix());
        let view = wgpu::TextureViewDescriptor { format, ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let (view, scale) = (frame.texture.create_view(&view), stage.viewport().scale);
        self.renderer.draw(gpu, &mut encoder, (stage, time), &view, scale);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;
        gpu.queue.present(frame);
        self.surface_failed().map(|failed| !failed && !self.renderer.is_behind())
    }

    /// Makes and configures the surface, as far as that is needed.
    fn configure(&mut self, size @ [width, height]: [u32; 2]) -> Result<(), GpuError> {
        if self.surface.is_some() && self.size == Some(size) {
            return Ok(());
        }
        // It is kept only if this succeeds: wgpu panics at a surface that it never configured.
        let surface = self.surface.take().map_or_else(&self.new_surface, Ok)?;
        let plain = self.format.remove_srgb_suffix();
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width,
            height,
            present_mode: wgpu::PresentMode::Fifo,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::from_iter(self.format.is_srgb().then_some(plain)),
        };
        surface.configure(&self.gpu.device, &configuration);
        self.gpu.check()?;
        (self.surface, self.size, self.has_worked) = (Some(surface), Some(size), true);
        Ok(())
    }

    /// The next texture to show, if there is one now.
    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        match self.surface.as_ref()?.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Some(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.size = None;
                return Some(frame);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.size = None,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self.surface = None,
        }
        None
    }

    /// Whether acquiring or presenting raised an error. Unless the device went too, a new surface
    /// mends that.
    fn surface_failed(&mut self) -> Result<bool, GpuError> {
        let failed = self.gpu.check().is_err();
        self.surface.take_if(|_| failed);
        self.gpu.alive().map(|()| failed)
    }
}

/// The shaders write sRGB values themselves, so the best format stores them as they are. An sRGB
/// one will do, through a plain view.
fn best_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    use TextureFormat::*;
    [Bgra8Unorm, Rgba8Unorm, Rgb10a2Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
        .into_iter()
        .find(|format| offered.contains(format))
}
