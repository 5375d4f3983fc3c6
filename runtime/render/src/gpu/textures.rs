//! Textures and samplers, on the GPU.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use sonorama_core::{Level, Sampling, Texture, Wrap};

use super::device::Gpu;

/// The bytes that one picture sends, if it is paced: a few milliseconds of copying.
const PACE: usize = 24 << 20;

/// Each texture is sent when it is first drawn, and stays for as long as it exists.
#[derive(Default)]
pub(super) struct Textures {
    /// By address, which the weak pointer keeps from being used again.
    mirrors: HashMap<usize, (Weak<Texture>, Mirror)>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    /// Whether large ones are spread over several pictures, from their coarsest levels up.
    pub is_paced: bool,
    /// Since the last sweep: the bytes sent, and whether any was left unfinished.
    sent: usize,
    pub is_behind: bool,
}

struct Mirror {
    /// Of the levels that are there.
    view: wgpu::TextureView,
    /// How many levels are not, and the rows of the coarsest of those that are.
    lacking: u32,
    rows: u32,
}

impl Textures {
    /// A shader reads an sRGB one in linear light. Levels that are too large for the GPU are left out.
    pub fn view(&mut self, gpu: &Gpu, texture: &Arc<Texture>) -> wgpu::TextureView {
        let fits = |level: &Level| level.size.into_iter().all(|side| side <= gpu.longest_side());
        let levels = &texture.levels[texture.levels.partition_point(|level| !fits(level))..];
        let known = self.mirrors.entry(Arc::as_ptr(texture).addr());
        let (_, mirror) = known
            .or_insert_with(|| (Arc::downgrade(texture), Mirror::new(gpu, levels, texture.srgb)));
        while let Some(next) = mirror.lacking.checked_sub(1) {
            let Level { size: [width, height], pixels } = &levels[next as usize];
            let allowed = if self.is_paced && height * width > 4096 {
                PACE.saturating_sub(self.sent)
            } else {
                usize::MAX
            };
            let rows =
                (allowed / (4 * *width as usize)).min((height - mirror.rows) as usize) as u32;
            if rows == 0 {
                self.is_behind = true;
                break;
            }
            let bytes =
                pixels[(mirror.rows * width) as usize..][..(rows * width) as usize].as_flattened();
            self.sent += bytes.len();
            mirror.add(gpu, bytes, [*width, rows], *height);
        }
        mirror.view.clone()
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        let make = || {
            let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            });
            let (sharp, smooth) = (wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear);
            // A software driver filters anisotropically at many times the cost, and badly.
            let is_software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: if sampling.pixelated { sharp } else { smooth },
                min_filter: smooth,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if sampling.pixelated || is_software { 1 } else { 8 },
                ..Default::default()
            })
        };
        self.samplers.entry(sampling).or_insert_with(make).clone()
    }

    /// Begins a picture, and frees those that exist no more.
    pub fn sweep(&mut self) {
        (self.sent, self.is_behind) = (0, false);
        self.mirrors.retain(|_, (texture, _)| texture.strong_count() > 0);
    }
}

impl Mirror {
    fn new(gpu: &Gpu, levels: &[Level], srgb: bool) -> Mirror {
        let ([width, height], plain) = (levels[0].size, wgpu::TextureFormat::Rgba8Unorm);
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("texture"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: if srgb { plain.add_srgb_suffix() } else { plain },
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Mirror {
            view: texture.create_view(&Default::default()),
            lacking: levels.len() as u32,
            rows: 0,
        }
    }

    /// Sends the next rows of the next level, which has `whole` of them.
    fn add(&mut self, gpu: &Gpu, bytes: &[u8], [width, height]: [u32; 2], whole: u32) {
        let (texture, mip_level) = (self.view.texture().clone(), self.lacking - 1);
        let origin = wgpu::Origin3d { x: 0, y: self.rows, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        self.rows += height;
        if self.rows == whole {
            let there =
                wgpu::TextureViewDescriptor { base_mip_level: mip_level, ..Default::default() };
            *self = Mirror { view: texture.create_view(&there), lacking: mip_level, rows: 0 };
        }
    }
}
