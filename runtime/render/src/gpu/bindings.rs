//! The layouts of what shaders bind, and the bind groups that are in use.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::device::Gpu;

/// A shader's bind groups, by number.
pub(super) struct Layouts {
    /// 0: the frame's uniform, the shadow maps and their sampler.
    pub frame: wgpu::BindGroupLayout,
    /// 0 in a shadow map, and 1: one uniform.
    pub uniform: wgpu::BindGroupLayout,
    /// 2: five textures, each with a sampler.
    pub maps: wgpu::BindGroupLayout,
    /// 3: a material's parameters and its columns, for each number of those.
    materials: [OnceCell<wgpu::BindGroupLayout>; 8],
}

const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};

impl Layouts {
    pub fn new(gpu: &Gpu) -> Layouts {
        use wgpu::{BindingType::Sampler, SamplerBindingType::*, TextureSampleType::*};
        let shadows = texture(Depth, wgpu::TextureViewDimension::D2Array);
        let map = [texture(Float { filterable: true }, Default::default()), Sampler(Filtering)];
        Layouts {
            frame: layout(gpu, &[UNIFORM, shadows, Sampler(Comparison)]),
            uniform: layout(gpu, &[UNIFORM]),
            maps: layout(gpu, &map.repeat(5)),
            materials: Default::default(),
        }
    }

    pub fn material(&self, gpu: &Gpu, columns: usize) -> &wgpu::BindGroupLayout {
        if columns == 0 {
            return &self.uniform;
        }
        let column = texture(wgpu::TextureSampleType::Uint, Default::default());
        self.materials[columns - 1]
            .get_or_init(|| layout(gpu, &[vec![UNIFORM], vec![column; columns]].concat()))
    }
}

fn texture(
    sample_type: wgpu::TextureSampleType,
    view_dimension: wgpu::TextureViewDimension,
) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// Bindings numbered from 0. Only fragments read textures.
fn layout(gpu: &Gpu, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| {
        let (all, fragments) = (wgpu::ShaderStages::VERTEX_FRAGMENT, wgpu::ShaderStages::FRAGMENT);
        let visibility = if ty == UNIFORM { all } else { fragments };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries = &(0..).zip(types).map(entry).collect::<Vec<_>>();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Bound {
    /// This many bytes of a buffer, from an offset that is given as it is used.
    Uniform(wgpu::Buffer, usize),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// Each is made once, and kept until a picture goes without it.
#[derive(Default)]
pub(super) struct Bindings(HashMap<Vec<Bound>, (wgpu::BindGroup, bool)>);

impl Bindings {
    /// The same things are never bound with two layouts.
    pub fn group(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        bound: Vec<Bound>,
    ) -> &wgpu::BindGroup {
        let (group, is_used) = self.0.entry(bound).or_insert_with_key(|bound| {
            let resources = bound.iter().map(|it| match it {
                Bound::Uniform(buffer, size) => {
                    let size = wgpu::BufferSize::new(*size as u64);
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                }
                Bound::Texture(view) => wgpu::BindingResource::TextureView(view),
                Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            });
            (gpu.bind(layout, resources), true)
        });
        *is_used = true;
        group
    }

    /// Ends a picture.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}
