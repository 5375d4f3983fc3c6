//! The pipelines, and the layouts of what they bind.

use std::cell::OnceCell;

use super::device::Gpu;
use super::instances::Instances;
use super::meshes::Meshes;

/// Floats, with the far end at zero, keep their precision at any distance.
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Samples in a pixel. `shape.wgsl` has the same number.
pub(super) const SAMPLES: u32 = 4;

const MULTISAMPLE: wgpu::MultisampleState =
    wgpu::MultisampleState { count: SAMPLES, mask: !0, alpha_to_coverage_enabled: false };
const BUFFERS: &[Option<wgpu::VertexBufferLayout>] =
    &[Some(Meshes::LAYOUT), Some(Instances::LAYOUT)];

pub(super) struct Pipelines {
    /// The frame's uniform, the shadow maps and their sampler.
    pub frame_layout: wgpu::BindGroupLayout,
    /// One shadow map's uniform.
    pub map_layout: wgpu::BindGroupLayout,
    pub casters: Pair,
    pub background: wgpu::RenderPipeline,
    shape: Program,
    /// By shadows, then by fog. Most programs only ever ask for one.
    shapes: [[OnceCell<Pair>; 2]; 2],
    targets: [Option<wgpu::ColorTargetState>; 1],
}

/// The parts of the shapes' shader that a scene may do without.
pub(super) struct Look {
    pub shadows: bool,
    pub fog: bool,
}

/// The two ways to draw shapes in one pass. Partial coverage costs a GPU its early depth test, so
/// only fading shapes ask for it.
pub(super) struct Pair {
    pub opaque: wgpu::RenderPipeline,
    pub fading: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Pipelines {
        let device = &gpu.device;
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let maps = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let test = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let frame_layout = layout(device, &[uniform, maps, test]);
        let map_layout = layout(device, &[uniform]);
        let caster = Program::new(device, "casters", sonorama_shaders::CASTER, &map_layout);
        let shape = Program::new(device, "shapes", sonorama_shaders::SHAPE, &frame_layout);
        let sky = Program::new(device, "background", sonorama_shaders::BACKGROUND, &frame_layout);

        // The shader's alpha is coverage. The picture's stays as it was cleared.
        let write_mask = wgpu::ColorWrites::COLOR;
        let targets = [Some(wgpu::ColorTargetState { format, blend: None, write_mask })];

        let casters = Pair::new(|fading| {
            let mut wanted = caster.pipeline(BUFFERS, &[], wgpu::CompareFunction::Less, &[]);
            wanted.fragment = wanted.fragment.filter(|_| fading);
            device.create_render_pipeline(&wanted)
        });
        let background = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            multisample: MULTISAMPLE,
            ..sky.pipeline(&[], &targets, wgpu::CompareFunction::GreaterEqual, &[])
        });
        let shapes = Default::default();
        Pipelines { frame_layout, map_layout, casters, background, shape, shapes, targets }
    }

    /// Those that draw shapes for the camera. Both are made on the first call for a look, so that
    /// no fade waits for one.
    pub fn shapes(&self, gpu: &Gpu, Look { shadows, fog }: Look) -> &Pair {
        let constants = [("SHADOWS", f64::from(shadows)), ("FOG", f64::from(fog))];
        let make = |alpha_to_coverage_enabled| {
            let nearer = wgpu::CompareFunction::Greater;
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                multisample: wgpu::MultisampleState { alpha_to_coverage_enabled, ..MULTISAMPLE },
                ..self.shape.pipeline(BUFFERS, &self.targets, nearer, &constants)
            })
        };
        self.shapes[usize::from(shadows)][usize::from(fog)].get_or_init(|| Pair::new(make))
    }
}

impl Pair {
    fn new(make: impl Fn(bool) -> wgpu::RenderPipeline) -> Pair {
        Pair { opaque: make(false), fading: make(true) }
    }
}

/// A depth buffer that a pass starts by filling with `clear`.
pub(super) fn depth_attachment(
    view: &wgpu::TextureView,
    clear: f32,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

/// Bindings numbered from 0.
fn layout(device: &wgpu::Device, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &(0..).zip(types).map(entry).collect::<Vec<_>>();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// A compiled shader, and what it binds.
struct Program {
    label: Option<&'static str>,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl Program {
    fn new(
        device: &wgpu::Device,
        label: &'static str,
        wgsl: &str,
        bindings: &wgpu::BindGroupLayout,
    ) -> Program {
        let (label, source) = (Some(label), wgpu::ShaderSource::Wgsl(wgsl.into()));
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(bindings)],
            immediate_size: 0,
        });
        Program { label, module, layout }
    }

    /// Front faces, with one sample, drawn where they pass the depth test `wins`.
    fn pipeline<'a>(
        &'a self,
        buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
        targets: &'a [Option<wgpu::ColorTargetState>],
        wins: wgpu::CompareFunction,
        constants: &'a [(&'a str, f64)],
    ) -> wgpu::RenderPipelineDescriptor<'a> {
        let module = &self.module;
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        wgpu::RenderPipelineDescriptor {
            label: self.label,
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wins),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options,
                targets,
            }),
            multiview_mask: None,
            cache: None,
        }
    }
}
