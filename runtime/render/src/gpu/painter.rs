//! Records the passes of a view.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock};

use sonorama_core::{Level, Sampling, Texture, Wrap};

use super::bindings::{Bindings, Bound};
use super::columns::{Mirrors, words};
use super::device::Gpu;
use super::draw::{Draw, maps};
use super::frame::FRAME;
use super::meshes::Meshes;
use super::parcel::Arena;
use super::pipelines::Pipelines;
use super::plan::{Call, Source};
use super::recipe::{Recipe, Setting};
use super::renderer::Work;
use super::shadows::{MAPS, Map, Shadows};
use super::shelves::Shelves;
use super::solids::Detail;
use super::targets::Targets;
use super::textures::Textures;
use super::view::View;
use crate::stage::{Kind, Row, Rows};

/// Bound in place of a map that a shader does not read.
static BLANK: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Arc::new(Texture::new(Level { size: [1; 2], pixels: vec![[255; 4]] }, true)));

/// What stays on the GPU from one picture to the next. None of it shows in the next.
pub(super) struct Kit {
    pub pipelines: Pipelines,
    pub bindings: Bindings,
    pub meshes: Meshes,
    pub textures: Textures,
    pub shelves: Shelves,
    pub mirrors: Mirrors,
    shadows: Shadows,
    no_column: OnceCell<wgpu::TextureView>,
}

impl Kit {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Kit {
        let (bindings, textures, shelves, mirrors, no_column) = Default::default();
        let (pipelines, meshes, shadows) =
            (Pipelines::new(gpu, format), Meshes::new(gpu), Shadows::new(gpu));
        Kit { pipelines, bindings, meshes, textures, shelves, mirrors, shadows, no_column }
    }
}

pub(super) struct Painter<'a> {
    pub gpu: &'a Gpu,
    pub kit: &'a mut Kit,
    pub rows: &'a Rows,
    pub arena: Arena,
    pub work: Work,
}

impl Painter<'_> {
    /// Draws the shadow maps and the world, and leaves the last pass open.
    pub fn paint<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        view: &View,
        targets: &Targets,
        output: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'e> {
        for (layer, (map, calls)) in view.casters.iter().enumerate() {
            let mut pass = self.kit.shadows.begin(self.gpu, encoder, layer);
            pass.set_bind_group(0, self.uniform(size_of::<Map>()), &[*map]);
            self.draw(&mut pass, calls, None, MAPS[layer].1);
        }

        let mut pass = targets.begin(encoder, output, view.backdrop.clear);
        let Kit { pipelines, bindings, shadows, .. } = &mut *self.kit;
        let frame =
            [Bound::Uniform(self.arena.buffer.clone(), FRAME)].into_iter().chain(shadows.bound());
        let frame = bindings.group(self.gpu, &pipelines.layouts.frame, frame.collect());
        pass.set_bind_group(0, frame, &[view.frame]);
        self.draw(&mut pass, &view.opaque, Some(view.setting), Detail::Fine);
        // The sky comes after, so that it is worked out only where it shows.
        if view.backdrop.rows > 0 {
            let (width, height) = (output.texture().width(), output.texture().height());
            pass.set_scissor_rect(0, 0, width, view.backdrop.rows);
            pass.set_pipeline(self.kit.pipelines.background(self.gpu, view.setting.samples));
            pass.draw(0..3, 0..1);
            pass.set_scissor_rect(0, 0, width, height);
            self.work.draw_calls += 1;
        }
        self.draw(&mut pass, &view.blended, Some(view.setting), Detail::Fine);
        pass
    }

    /// The bind group of one uniform in the arena.
    fn uniform(&mut self, size: usize) -> &wgpu::BindGroup {
        let (Kit { pipelines, bindings, .. }, arena) = (&mut *self.kit, self.arena.buffer.clone());
        bindings.group(self.gpu, &pipelines.layouts.uniform, vec![Bound::Uniform(arena, size)])
    }

    fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        calls: &[Call],
        setting: Option<Setting>,
        detail: Detail,
    ) {
        let is_alike =
            |a: &Call, b: &Call| (a.kind, a.fading, a.uniforms) == (b.kind, b.fading, b.uniforms);
        for run in calls.chunk_by(is_alike) {
            let kind = &self.rows.kinds[run[0].kind];
            self.prepare(pass, kind, &run[0], setting);
            let indices = self.kit.meshes.bind(pass, &kind.geometry, detail);
            for call in run {
                let count = self.feed(pass, kind, call);
                pass.draw_indexed(indices.clone(), 0, 0..count);
                self.work.draw_calls += 1;
                self.work.instances += u64::from(count);
            }
        }
    }

    /// Sets the pipeline of a call, and all its bind groups but the first.
    fn prepare(
        &mut self,
        pass: &mut wgpu::RenderPass,
        kind: &Kind,
        call: &Call,
        setting: Option<Setting>,
    ) {
        let recipe = Recipe::new(kind, call, setting);
        if recipe.has_draw() {
            pass.set_bind_group(1, self.uniform(size_of::<Draw>()), &[call.uniforms[0]]);
        }
        let (gpu, Kit { pipelines, bindings, textures, mirrors, no_column, .. }) =
            (self.gpu, &mut *self.kit);
        let material = kind.material.as_ref().filter(|_| setting.is_some());
        pass.set_pipeline(pipelines.shapes(gpu, recipe, material.map(|it| &it.custom.0)));
        if recipe.has_maps() {
            let blank = (&*BLANK, Sampling { wrap: [Wrap::Clamp; 2], pixelated: true });
            let bound = maps(kind).map(|map| map.unwrap_or(blank)).map(|(texture, sampling)| {
                [
                    Bound::Texture(textures.view(gpu, texture)),
                    Bound::Sampler(textures.sampler(gpu, sampling)),
                ]
            });
            let bound = bound.into_iter().flatten().collect();
            pass.set_bind_group(2, bindings.group(gpu, &pipelines.layouts.maps, bound), &[]);
        }
        if let Some(material) = material {
            let mut bound =
                vec![Bound::Uniform(self.arena.buffer.clone(), material.parameters.len())];
            bound.extend(material.columns.iter().map(|column| {
                let own = column.as_ref().and_then(|column| mirrors.texture(&column.0));
                Bound::Texture(
                    own.unwrap_or_else(|| no_column.get_or_init(|| words(gpu, [1; 2]))).clone(),
                )
            }));
            let layout = pipelines.layouts.material(gpu, material.columns.len());
            pass.set_bind_group(3, bindings.group(gpu, layout, bound), &[call.uniforms[1]]);
        }
    }

    /// Binds the instances of a call, and counts them.
    fn feed(&self, pass: &mut wgpu::RenderPass, kind: &Kind, call: &Call) -> u32 {
        let (buffer, start, rows) = match &call.source {
            Source::Parcel(rows) => (&self.arena.buffer, self.arena.rows, rows),
            Source::Shelf(rows) => (self.kit.shelves.buffer(call.kind), 0, rows),
            Source::Columns(count) => {
                let given = kind.columns.iter().flat_map(|columns| &columns.each_has);
                let positions = given.clone().flatten().next();
                for (slot, column) in (1..).zip(given.filter_map(|it| it.as_ref().or(positions))) {
                    pass.set_vertex_buffer(slot, self.kit.mirrors.buffer(&column.0).slice(..));
                }
                return *count;
            }
        };
        // WebGL2 has no first instance.
        pass.set_vertex_buffer(
            1,
            buffer.slice(start + u64::from(rows.start) * size_of::<Row>() as u64..),
        );
        rows.len() as u32
    }
}
