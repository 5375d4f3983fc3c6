//! The sun's shadow maps: where they lie, and what they are drawn in.
//!
//! They are squares of fixed sizes, one inside another, just ahead of the camera. Their sizes
//! follow neither the lens nor the window, and they move by whole texels. So a still shape covers
//! the same texels in every frame, and its shadow does not shimmer.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles, vec3};
use sonorama_dsl::Ray;
use sonorama_dsl::tree::{Lens, Settings};

use super::bindings::Bound;
use super::cull::Sight;
use super::device::Gpu;
use super::eye::Eye;
use super::pipelines::DEPTH;
use super::solids::Detail;
use super::targets::depth_attachment;

/// Each map's width in metres, and the meshes that are fine enough for it.
pub(super) const MAPS: [(f32, Detail); 3] =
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
pub(super) struct Map {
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
        let ray = Ray { from: camera.at, along: camera.turn * Vec3::NEG_Z };
        // With a parallel lens nothing is near, so they lie round the ground in the picture's middle.
        let is_parallel = matches!(settings.camera.lens, Lens::Parallel(_));
        let middle = ray
            .on_ground(0.0)
            .filter(|at| is_parallel && at.distance(ray.from) < DEPTH_RANGE / 4.0);
        let ahead = |width: f32| middle.map_or(ray.along * width * AHEAD, |at| at - ray.from);
        let maps = MAPS.map(|(width, _)| {
            let texel = width / TEXELS as f32;
            let step = STEP * f64::from(texel);
            let centre =
                ((eye + DVec2::from((view * ahead(width)).truncate())) / step).round() * step;
            (centre - eye).as_vec2().extend(width.recip()).extend(texel)
        });
        SunView { view: [0, 1, 2].map(|column| view.col(column).extend(0.0)), maps }
    }

    pub fn map(&self, layer: usize, eye: Eye) -> Map {
        let ([x, y, z], map) = (self.view, self.maps[layer]);
        let clip = Mat4::from_scale(vec3(2.0 * map.z, -2.0 * map.z, 1.0))
            * Mat4::from_cols(x, y, z, (-map.xy()).extend(0.5).extend(1.0));
        Map { clip, eye }
    }

    /// What can cast a shadow in one map.
    pub fn sight(&self, layer: usize, eye: Vec3) -> Sight {
        let side = |(axis, sign): (usize, f32)| {
            let normal = Vec3::from(self.view.map(|column| column[axis]));
            (normal * sign, MAPS[layer].0 / 2.0 - self.maps[layer][axis] * sign)
        };
        Sight::new(eye, [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(side))
    }
}

pub(super) struct Shadows {
    /// One texel each, until there is a shadow to cast.
    maps: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
    test: wgpu::Sampler,
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Shadows {
        let test = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        Shadows { maps: maps(gpu, 1), layers: Vec::new(), test }
    }

    /// What a frame binds of them.
    pub fn bound(&self) -> [Bound; 2] {
        [Bound::Texture(self.maps.clone()), Bound::Sampler(self.test.clone())]
    }

    /// The pass that fills one map.
    pub fn begin<'a>(
        &mut self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        layer: usize,
    ) -> wgpu::RenderPass<'a> {
        if self.layers.is_empty() {
            self.maps = maps(gpu, TEXELS);
            self.layers.extend((0..MAPS.len() as u32).map(|base_array_layer| {
                self.maps.texture().create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    base_array_layer,
                    array_layer_count: Some(1),
                    ..Default::default()
                })
            }));
        }
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: depth_attachment(
                &self.layers[layer],
                1.0,
                wgpu::StoreOp::Store,
            ),
            ..Default::default()
        })
    }
}

fn maps(gpu: &Gpu, texels: u32) -> wgpu::TextureView {
    let (size, usage) = ([texels, texels, MAPS.len() as u32], wgpu::TextureUsages::TEXTURE_BINDING);
    gpu.target("shadows", size, DEPTH, 1, usage).create_view(&Default::default())
}
