//! The buffers that a picture is drawn in.

use sonorama_dsl::Color;

use super::device::Gpu;
use super::pipelines::DEPTH;

pub(super) struct Targets {
    /// With the samples in a pixel.
    size: ([u32; 2], u32),
    /// With one sample, the output is drawn in directly.
    samples: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Targets {
    /// Those for an output, which are `kept` if they still fit.
    pub fn fitting<'a>(
        gpu: &Gpu,
        kept: &'a mut Option<Targets>,
        output: &wgpu::TextureView,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> &'a Targets {
        let [width, height] = [output.texture().width(), output.texture().height()];
        let size = ([width, height], samples);
        kept.take_if(|kept| kept.size != size);
        kept.get_or_insert_with(|| {
            let view = |label, format| {
                gpu.target(label, [width, height, 1], format, samples, wgpu::TextureUsages::empty())
                    .create_view(&Default::default())
            };
            Targets {
                size,
                samples: (samples > 1).then(|| view("samples", format)),
                depth: view("depth", DEPTH),
            }
        })
    }

    /// A pass that starts from one colour, and ends in `output`.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        output: &wgpu::TextureView,
        Color { r, g, b }: Color,
    ) -> wgpu::RenderPass<'a> {
        let clear = wgpu::Color { r: r.into(), g: g.into(), b: b.into(), a: 1.0 };
        let (view, resolve_target, store) = match &self.samples {
            Some(samples) => (samples, Some(output), wgpu::StoreOp::Discard),
            None => (output, None, wgpu::StoreOp::Store),
        };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store };
        let color =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth_attachment(&self.depth, 0.0, wgpu::StoreOp::Discard),
            ..Default::default()
        })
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
