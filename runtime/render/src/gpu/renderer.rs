//! The passes of one picture.

use sonorama_dsl::{Color, Time};

use super::backdrop::Backdrop;
use super::device::Gpu;
use super::eye::Eye;
use super::frame::Frame;
use super::instances::Instances;
use super::meshes::Meshes;
use super::pipelines::{DEPTH, Look, Pipelines, SAMPLES, depth_attachment};
use super::shadows::{Shadows, SunView};
use super::solids::Detail;
use crate::Stage;

/// All that it keeps between pictures is a cache: none of it shows in the next.
pub(super) struct Renderer {
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
    meshes: Meshes,
    shadows: Shadows,
    frame: wgpu::Buffer,
    binding: wgpu::BindGroup,
    instances: Instances,
    targets: Option<Targets>,
}

/// The multisampled buffers.
struct Targets {
    size: [u32; 2],
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Renderer {
    /// `format` must not be an sRGB one, since the shaders encode their own output.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Renderer {
        let pipelines = Pipelines::new(gpu, format);
        let shadows = Shadows::new(gpu, &pipelines);
        let frame = gpu.buffer("frame", size_of::<Frame>() as u64, wgpu::BufferUsages::UNIFORM);
        let resources = [
            frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&shadows.maps),
            wgpu::BindingResource::Sampler(&shadows.test),
        ];
        let binding = gpu.bind(&pipelines.frame_layout, resources);
        let (meshes, instances) = (Meshes::new(gpu), Instances::default());
        Renderer { format, pipelines, meshes, shadows, frame, binding, instances, targets: None }
    }

    /// Records the stage's picture at `time` into the whole of `output`, and counts the draw calls.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        time: Time,
        output: &wgpu::TextureView,
    ) -> u32 {
        let Renderer { pipelines, meshes, shadows, instances, targets, .. } = self;
        let size = [output.texture().width(), output.texture().height()];
        targets.take_if(|targets| targets.size != size);
        let targets = targets.get_or_insert_with(|| Targets::new(gpu, size, self.format));

        let settings = stage.settings();
        let (backdrop, sun_view) = (Backdrop::new(settings, size[1]), SunView::new(settings));
        let frame = Frame::new(settings, &backdrop, sun_view, size);
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        instances.upload(gpu, stage, time);

        let mut calls = 0;
        let casts = settings.sun.shadows && settings.sun.strength > 0.0 && !instances.is_empty();
        if casts {
            shadows.aim(gpu, &sun_view, Eye::new(settings, size[1]));
            calls += shadows.cast(encoder, pipelines, meshes, instances);
        }

        let mut pass = targets.begin(encoder, output, backdrop.clear);
        pass.set_bind_group(0, &self.binding, &[]);
        let indices = meshes.bind(&mut pass, Detail::Fine);
        let shapes = pipelines.shapes(gpu, Look { shadows: casts, fog: settings.fog.is_some() });
        calls += instances.draw(&mut pass, shapes, indices);
        // The sky comes last, so that it is worked out only where it shows.
        if backdrop.rows > 0 {
            pass.set_scissor_rect(0, 0, size[0], backdrop.rows);
            pass.set_pipeline(&pipelines.background);
            pass.draw(0..3, 0..1);
            // OpenGL would cut the resolve to the scissor as well.
            pass.set_scissor_rect(0, 0, size[0], size[1]);
            calls += 1;
        }
        calls
    }

    /// Drops what a failed picture may have left half made.
    pub fn forget(&mut self) {
        (self.instances, self.targets) = Default::default();
    }
}

impl Targets {
    fn new(gpu: &Gpu, size @ [width, height]: [u32; 2], format: wgpu::TextureFormat) -> Targets {
        let view = |label, format| {
            gpu.target(label, [width, height, 1], format, SAMPLES, wgpu::TextureUsages::empty())
                .create_view(&Default::default())
        };
        Targets { size, color: view("samples", format), depth: view("depth", DEPTH) }
    }

    /// A pass that starts from one colour, and ends by resolving its samples into `output`.
    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        output: &wgpu::TextureView,
        Color { r, g, b }: Color,
    ) -> wgpu::RenderPass<'a> {
        let clear = wgpu::Color { r: r.into(), g: g.into(), b: b.into(), a: 1.0 };
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("picture"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: Some(output),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store },
            })],
            depth_stencil_attachment: depth_attachment(&self.depth, 0.0, store),
            ..Default::default()
        })
    }
}
