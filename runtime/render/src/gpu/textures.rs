//! Textures and samplers, on the GPU.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use sonorama_core::{Sampling, Texture, Wrap};
use wgpu::util::DeviceExt;

use super::device::Gpu;

/// Each texture is uploaded when it is first drawn, and stays for as long as it exists.
#[derive(Default)]
pub(super) struct Textures {
    /// By address, which the weak pointer keeps from being used again.
    views: HashMap<usize, (Weak<Texture>, wgpu::TextureView)>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
}

impl Textures {
    /// A shader reads an sRGB one in linear light. Levels that are too large for the GPU are left out.
    pub fn view(&mut self, gpu: &Gpu, texture: &Arc<Texture>) -> wgpu::TextureView {
        let known = self.views.entry(Arc::as_ptr(texture).addr());
        known.or_insert_with(|| (Arc::downgrade(texture), upload(gpu, texture))).1.clone()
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

    /// Frees those that exist no more.
    pub fn sweep(&mut self) {
        self.views.retain(|_, (texture, _)| texture.strong_count() > 0);
    }
}

fn upload(gpu: &Gpu, Texture { levels, srgb, .. }: &Texture) -> wgpu::TextureView {
    let fits = |size: [u32; 2]| size.into_iter().all(|side| side <= gpu.longest_side());
    let levels = &levels[levels.partition_point(|level| !fits(level.size))..];
    let ([width, height], plain) = (levels[0].size, wgpu::TextureFormat::Rgba8Unorm);
    let wanted = wgpu::TextureDescriptor {
        label: Some("texture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: if *srgb { plain.add_srgb_suffix() } else { plain },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = Vec::from_iter(levels.iter().map(|level| level.pixels.as_flattened())).concat();
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &wanted, Default::default(), &bytes);
    texture.create_view(&Default::default())
}
