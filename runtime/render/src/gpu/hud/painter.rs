//! The pipeline, the buffers and the draw calls.

use std::ops::Range;

use foldhash::HashMap;

use super::piece::{Piece, Pieces};
use crate::gpu::device::Gpu;

const PIECE: u64 = size_of::<Piece>() as u64;

pub(super) type Image = (wgpu::TextureView, wgpu::Sampler);

pub(super) struct Painter {
    format: wgpu::TextureFormat,
    /// With its samples to a pixel.
    pipeline: Option<(u32, wgpu::RenderPipeline)>,
    layout: wgpu::BindGroupLayout,
    window: wgpu::Buffer,
    pieces: Option<wgpu::Buffer>,
    /// For a frame that has no image.
    sampler: wgpu::Sampler,
    /// Those of the last frame, by atlas and image.
    bindings: HashMap<(wgpu::TextureView, Image), wgpu::BindGroup>,
    calls: Vec<(Range<u64>, wgpu::BindGroup)>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Painter {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry =
            |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &Vec::from_iter((0..).zip([uniform, texture, texture, sampler]).map(entry));
        let layout = wgpu::BindGroupLayoutDescriptor { label: Some("hud"), entries };
        Painter {
            format,
            pipeline: None,
            layout: gpu.device.create_bind_group_layout(&layout),
            window: gpu.buffer("hud", 16, wgpu::BufferUsages::UNIFORM),
            pieces: None,
            sampler: gpu.device.create_sampler(&Default::default()),
            bindings: HashMap::default(),
            calls: Vec::new(),
        }
    }

    /// Each image is with the first piece that it is bound for.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        pieces: &Pieces,
        atlas: &wgpu::TextureView,
        images: &[(usize, Image)],
        samples: u32,
    ) {
        self.calls.clear();
        #[expect(clippy::mutable_key_type, reason = "wgpu's handles are hashed by identity")]
        let mut last = std::mem::take(&mut self.bindings);
        if pieces.is_empty() {
            return;
        }
        if self.pipeline.as_ref().is_none_or(|(made_for, _)| *made_for != samples) {
            self.pipeline = Some((samples, self.pipeline(gpu, samples)));
        }
        let bytes = PIECE * pieces.len() as u64;
        self.pieces.take_if(|buffer| buffer.size() < bytes);
        let make = || gpu.buffer("hud", bytes + bytes / 2, wgpu::BufferUsages::VERTEX);
        let buffer = self.pieces.get_or_insert_with(make);
        gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(pieces));
        gpu.queue.write_buffer(&self.window, 0, bytemuck::bytes_of(&pieces.window()));

        let none = [(0, (atlas.clone(), self.sampler.clone()))];
        let images = if images.is_empty() { &none } else { images };
        let ends = images.iter().skip(1).map(|(first, _)| *first).chain([pieces.len()]);
        for ((first, image), end) in images.iter().zip(ends) {
            let bind = || {
                let [atlas, view] = [atlas, &image.0].map(wgpu::BindingResource::TextureView);
                let sampler = wgpu::BindingResource::Sampler(&image.1);
                gpu.bind(&self.layout, [self.window.as_entire_binding(), atlas, view, sampler])
            };
            let known = self.bindings.entry((atlas.clone(), image.clone()));
            let binding = known.or_insert_with_key(|key| last.remove(key).unwrap_or_else(bind));
            self.calls.push((*first as u64..end as u64, binding.clone()));
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> u32 {
        let (Some((_, pipeline)), Some(buffer), [_, ..]) =
            (&self.pipeline, &self.pieces, &*self.calls)
        else {
            return 0;
        };
        pass.set_pipeline(pipeline);
        for (run, binding) in &self.calls {
            pass.set_bind_group(0, binding, &[]);
            pass.set_vertex_buffer(0, buffer.slice(run.start * PIECE..run.end * PIECE));
            pass.draw(0..4, 0..(run.end - run.start) as u32);
        }
        self.calls.len() as u32
    }

    fn pipeline(&self, gpu: &Gpu, count: u32) -> wgpu::RenderPipeline {
        let (device, label) = (&gpu.device, Some("hud"));
        let source = wgpu::ShaderSource::Wgsl(sonorama_shaders::HUD.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(Piece::LAYOUT)],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: wgpu::TextureFormat::Depth32Float,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::COLOR,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
