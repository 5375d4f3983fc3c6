//! The sun's shadow maps: where they lie, and the passes that fill them.
//!
//! They are squares of fixed sizes, one inside another, just ahead of the camera. Their sizes
//! follow neither the lens nor the window, and they move by whole texels. So a still shape covers
//! the same texels in every frame, and its shadow does not shimmer.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles, vec3};
use sonorama_dsl::tree::Settings;

use super::device::Gpu;
use super::eye::Eye;
use super::instances::Instances;
use super::meshes::Meshes;
use super::pipelines::{DEPTH, Pipelines, depth_attachment};
use super::solids::Detail;

/// Each map's width in metres, and the meshes that are fine enough for it.
const MAPS: [(f32, Detail); 3] =
    [(18.0, Detail::Fine), (72.0, Detail::Coarse), (288.0, Detail::Coarse)];
/// Texels along a map's side.
const TEXELS: u32 = 1024;
/// How far ahead of the eye a map's centre is, in widths.
const AHEAD: f32 = 0.33;
/// Metres along the sun's rays that the maps take in, half of them on each side of the eye.
const DEPTH_RANGE: f32 = 4000.0;
/// Maps move by this many texels: the period of the holes in a fading shadow.
const STEP: f64 = 3.0;

/// Where the maps lie. `frame.wgsl` reads this as `Shadows`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SunView {
    view: [Vec4; 3],
    maps: [Vec4; MAPS.len()],
}

/// `caster.wgsl` reads this as `Map`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Map {
    clip: Mat4,
    eye: Eye,
}

impl SunView {
    pub fn new(settings: &Settings) -> SunView {
        let (camera, to_sun) = (settings.camera.pose(), settings.sun.direction.normalize());
        let across = Vec3::Y.cross(to_sun).normalize_or(Vec3::X);
        let view = Mat3::from_cols(across, across.cross(to_sun), -to_sun / DEPTH_RANGE).transpose();
        // In `f64`, a step is still a whole number of texels far from the origin.
        let eye = (view.as_dmat3() * camera.at.as_dvec3()).truncate();
        let ahead = (view * (camera.turn * Vec3::NEG_Z)).truncate();
        let maps = MAPS.map(|(width, _)| {
            let texel = width / TEXELS as f32;
            let step = STEP * f64::from(texel);
            let centre = ((eye + DVec2::from(ahead * width * AHEAD)) / step).round() * step;
            (centre - eye).as_vec2().extend(width.recip()).extend(texel)
        });
        SunView { view: [0, 1, 2].map(|column| view.col(column).extend(0.0)), maps }
    }

    fn clip(&self, layer: usize) -> Mat4 {
        let ([x, y, z], map) = (self.view, self.maps[layer]);
        Mat4::from_scale(vec3(2.0 * map.z, -2.0 * map.z, 1.0))
            * Mat4::from_cols(x, y, z, (-map.xy()).extend(0.5).extend(1.0))
    }
}

pub(super) struct Shadows {
    pub maps: wgpu::TextureView,
    pub test: wgpu::Sampler,
    layers: [Layer; MAPS.len()],
}

struct Layer {
    view: wgpu::TextureView,
    uniform: wgpu::Buffer,
    binding: wgpu::BindGroup,
}

impl Shadows {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Shadows {
        let size = [TEXELS, TEXELS, MAPS.len() as u32];
        let maps = gpu.target("shadows", size, DEPTH, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let layers = std::array::from_fn(|layer| {
            let view = maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let uniform = gpu.buffer("map", size_of::<Map>() as u64, wgpu::BufferUsages::UNIFORM);
            let binding = gpu.bind(&pipelines.map_layout, [uniform.as_entire_binding()]);
            Layer { view, uniform, binding }
        });
        let test = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        Shadows { maps: maps.create_view(&Default::default()), test, layers }
    }

    /// Says where the next [`cast`](Self::cast) is seen from.
    pub fn aim(&self, gpu: &Gpu, view: &SunView, eye: Eye) {
        for (at, layer) in self.layers.iter().enumerate() {
            let map = Map { clip: view.clip(at), eye };
            gpu.queue.write_buffer(&layer.uniform, 0, bytemuck::bytes_of(&map));
        }
    }

    /// Fills the maps, and counts the draw calls.
    pub fn cast(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
        meshes: &Meshes,
        instances: &Instances,
    ) -> u32 {
        let fill = |(layer, (_, detail)): (&Layer, (f32, Detail))| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment: depth_attachment(&layer.view, 1.0, wgpu::StoreOp::Store),
                ..Default::default()
            });
            pass.set_bind_group(0, &layer.binding, &[]);
            let indices = meshes.bind(&mut pass, detail);
            instances.draw(&mut pass, &pipelines.casters, indices)
        };
        self.layers.iter().zip(MAPS).map(fill).sum()
    }
}
