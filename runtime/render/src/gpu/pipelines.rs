//! The pipelines, each made when it is first wanted.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use sonorama_shaders::Shapes;
use wgpu::CompareFunction;

use super::bindings::Layouts;
use super::device::Gpu;
use super::meshes::Meshes;
use super::recipe::{Coverage, Recipe};
use crate::shader::Custom;

/// Floats, with the far end at zero, keep their precision at any distance.
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(super) struct Pipelines {
    pub layouts: Layouts,
    format: wgpu::TextureFormat,
    built_in: Family,
    /// By the address of a material, which the weak pointer keeps from being used again.
    custom: HashMap<usize, (Weak<Custom>, Family)>,
    /// By samples in a pixel.
    backgrounds: HashMap<u32, wgpu::RenderPipeline>,
}

#[derive(Default)]
struct Family {
    modules: HashMap<Shapes, wgpu::ShaderModule>,
    pipelines: HashMap<Recipe, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Pipelines {
        let (built_in, custom, backgrounds) = Default::default();
        Pipelines { layouts: Layouts::new(gpu), format, built_in, custom, backgrounds }
    }

    /// `custom` is the material of a recipe that has one.
    pub fn shapes(
        &mut self,
        gpu: &Gpu,
        recipe: Recipe,
        custom: Option<&Arc<Custom>>,
    ) -> &wgpu::RenderPipeline {
        let Family { modules, pipelines } = match custom {
            Some(custom) => {
                let known = self.custom.entry(Arc::as_ptr(custom).addr());
                &mut known.or_insert_with(|| (Arc::downgrade(custom), Family::default())).1
            }
            None => &mut self.built_in,
        };
        pipelines.entry(recipe).or_insert_with(|| {
            let module = modules.entry(recipe.program).or_insert_with(|| {
                let source = recipe.program.source();
                gpu.shader("shapes", &custom.map(|it| it.join(&source)).unwrap_or(source))
            });
            let Layouts { frame, uniform, maps, .. } = &self.layouts;
            let mut groups = vec![if recipe.setting.is_some() { frame } else { uniform }];
            groups.extend(recipe.has_draw().then_some(uniform));
            groups.extend(recipe.has_maps().then_some(maps));
            groups.extend(custom.map(|it| self.layouts.material(gpu, it.column_count())));
            shapes(gpu, &recipe, module, &groups, self.format)
        })
    }

    pub fn background(&mut self, gpu: &Gpu, samples: u32) -> &wgpu::RenderPipeline {
        self.backgrounds.entry(samples).or_insert_with(|| {
            let module = gpu.shader("background", sonorama_shaders::BACKGROUND);
            let (layout, targets) =
                (layout(gpu, &[&self.layouts.frame]), targets(self.format, None));
            let mut wanted = usual(&module, &layout, &targets, CompareFunction::GreaterEqual, &[]);
            wanted.multisample.count = samples;
            gpu.device.create_render_pipeline(&wanted)
        })
    }

    /// Frees those of materials that exist no more.
    pub fn sweep(&mut self) {
        self.custom.retain(|_, (custom, _)| custom.strong_count() > 0);
    }
}

fn shapes(
    gpu: &Gpu,
    recipe: &Recipe,
    module: &wgpu::ShaderModule,
    groups: &[&wgpu::BindGroupLayout],
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let Recipe { program, setting, coverage, style, .. } = *recipe;
    let vertices = if program.solid { Meshes::SOLID } else { Meshes::OWN };
    let buffers = Vec::from_iter([vertices].into_iter().chain(recipe.instances()).map(Some));
    let is_blended = coverage == Coverage::Blended;
    let targets = targets(format, is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING));
    let (layout, constants) = (layout(gpu, groups), recipe.constants());
    let mut wanted = match setting {
        Some(_) => usual(module, &layout, &targets, CompareFunction::Greater, &constants),
        None => usual(module, &layout, &[], CompareFunction::Less, &constants),
    };
    wanted.vertex.buffers = &buffers;
    wanted.fragment.take_if(|_| setting.is_none() && coverage == Coverage::Whole);
    wanted.primitive.cull_mode.take_if(|_| style.two_sided);
    if style.mirrored {
        wanted.primitive.front_face = wgpu::FrontFace::Cw;
    }
    if let Some(depth) = &mut wanted.depth_stencil {
        depth.depth_write_enabled = Some(!is_blended);
    }
    let samples = setting.map_or(1, |setting| setting.samples);
    wanted.multisample.count = samples;
    wanted.multisample.alpha_to_coverage_enabled = coverage == Coverage::Partial && samples > 1;
    gpu.device.create_render_pipeline(&wanted)
}

fn targets(
    format: wgpu::TextureFormat,
    blend: Option<wgpu::BlendState>,
) -> [Option<wgpu::ColorTargetState>; 1] {
    // The picture's alpha stays as it was cleared.
    [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR })]
}

fn layout(gpu: &Gpu, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &Vec::from_iter(groups.iter().copied().map(Some)),
        immediate_size: 0,
    })
}

/// Front faces, with no buffers and one sample, drawn where they pass the depth test `wins`.
fn usual<'a>(
    module: &'a wgpu::ShaderModule,
    layout: &'a wgpu::PipelineLayout,
    targets: &'a [Option<wgpu::ColorTargetState>],
    wins: CompareFunction,
    constants: &'a [(&'a str, f64)],
) -> wgpu::RenderPipelineDescriptor<'a> {
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options.clone(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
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
