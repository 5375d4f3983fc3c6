//! One picture: the insets, the world, and the flat shapes over it.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Content, Form, Page, Settings};

use super::device::Gpu;
use super::hud::{Hud, Layer};
use super::painter::{Kit, Painter};
use super::parcel::Courier;
use super::plan::{Fading, Plan};
use super::targets::Targets;
use super::view::View;
use crate::Stage;
use crate::stage::{Flat, Geometry};

/// The most insets in a picture. Any after those are left out.
const INSETS: usize = 8;

/// What a picture asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// In all its passes.
    pub draw_calls: u32,
    /// The shapes of the world that were drawn, once for each pass that drew them.
    pub instances: u64,
    /// The bytes of columns and meshes that were sent.
    pub uploaded: usize,
}

/// All that it keeps between pictures is a cache: none of it shows in the next.
pub(super) struct Renderer {
    format: wgpu::TextureFormat,
    kit: Kit,
    courier: Courier,
    hud: Hud,
    targets: Option<Targets>,
    /// The picture of each inset.
    insets: Vec<(wgpu::TextureView, Option<Targets>)>,
    /// The stage whose rows are on the shelves.
    stage: Arc<()>,
}

impl Renderer {
    /// `format` must not be an sRGB one, since the shaders encode their own output.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Renderer {
        let (courier, targets, insets, stage) = Default::default();
        Renderer {
            format,
            kit: Kit::new(gpu, format),
            courier,
            hud: Hud::new(gpu, format),
            targets,
            insets,
            stage,
        }
    }

    /// Records the stage's picture at `time` into the whole of `output`, which has `scale` pixels to a
    /// logical one. The encoder must be submitted before the next call.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (stage, time): (&Stage, Time),
        output: &wgpu::TextureView,
        scale: f32,
    ) -> Work {
        let size = [output.texture().width(), output.texture().height()];
        let (settings, rows, flats) = (stage.settings(), stage.rows(), stage.flats(time));
        let page = Page::new(UVec2::from(size).as_vec2(), scale, settings.canvas);
        let fading = Fading::from_iter(rows.fading(time));
        let mut plan = Plan::new(rows, &fading);
        let uploaded = self.follow(gpu, stage, &mut plan);

        let main = View::new(stage, time, settings, size, &mut plan);
        let wanted = flats
            .iter()
            .enumerate()
            .filter_map(|(at, (flat, ..))| Some((at, inset(flat, settings, &page)?)));
        let insets = Vec::from_iter(wanted.take(INSETS).map(|(at, (settings, size))| {
            (at, size, View::new(stage, time, &settings, size, &mut plan))
        }));
        let Renderer { format, kit, courier, hud, targets, insets: pictures, .. } = self;
        let arena = courier.send(gpu, encoder, plan.parcel);
        kit.mirrors.finish(gpu, encoder, &arena);

        let mut painter = Painter { gpu, kit, rows, arena, work: Work::default() };
        let layer = |&(flat, opacity, light)| Layer { flat, opacity, light, inset: None };
        let (mut layers, samples) = (Vec::from_iter(flats.iter().map(layer)), main.setting.samples);
        let mut kept = std::mem::take(pictures).into_iter();
        for (at, size @ [width, height], view) in insets {
            let fits = |(it, _): &(wgpu::TextureView, _)| {
                [it.texture().width(), it.texture().height()] == size
            };
            let (picture, mut targets) = kept.next().filter(fits).unwrap_or_else(|| {
                let usage = wgpu::TextureUsages::TEXTURE_BINDING;
                let texture = gpu.target("inset", [width, height, 1], *format, 1, usage);
                (texture.create_view(&Default::default()), None)
            });
            painter.paint(
                encoder,
                &view,
                Targets::fitting(gpu, &mut targets, &picture, *format, samples),
                &picture,
            );
            layers[at].inset = Some(picture.clone());
            pictures.push((picture, targets));
        }
        layers.retain(|it| it.inset.is_some() || !matches!(it.flat.shape.form, Form::Inset { .. }));
        hud.prepare(gpu, &mut painter.kit.textures, &layers, page, samples);

        let targets = Targets::fitting(gpu, targets, output, *format, samples);
        let flat_calls = hud.draw(&mut painter.paint(encoder, &main, targets, output));
        let Work { draw_calls, instances, .. } = painter.work;
        kit.bindings.sweep();
        Work { draw_calls: draw_calls + flat_calls, instances, uploaded }
    }

    /// Makes each picture send only so much of the textures that are new. The rest are blurred meanwhile.
    pub fn pace_textures(&mut self) {
        self.kit.textures.is_paced = true;
    }

    /// Whether the last picture had a texture that was not yet all there.
    pub fn is_behind(&self) -> bool {
        self.kit.textures.is_behind
    }

    /// Brings what is kept on the GPU up to date with a stage, and gives the bytes of columns and meshes
    /// which that takes.
    fn follow<'a>(&mut self, gpu: &Gpu, stage: &'a Stage, plan: &mut Plan<'a>) -> usize {
        let Kit { pipelines, meshes, textures, shelves, mirrors, .. } = &mut self.kit;
        if !Arc::ptr_eq(&self.stage, stage.identity()) {
            (self.stage, *shelves) = (stage.identity().clone(), Default::default());
        }
        pipelines.sweep();
        textures.sweep();
        shelves.follow(gpu, stage.rows(), stage.round(), &mut plan.parcel);
        let columns = stage.rows().kinds.iter().flat_map(|(_, kind)| {
            let fed = kind.columns.iter().flat_map(|it| &it.each_has).map(|it| (it, false));
            let read = kind.material.iter().flat_map(|it| &it.columns).map(|it| (it, true));
            fed.chain(read).filter_map(|(column, is_read)| Some((&column.as_ref()?.0, is_read)))
        });
        let own = stage.rows().kinds.iter().filter_map(|(_, kind)| match &kind.geometry {
            Geometry::Own(triangles) => Some(&triangles.0),
            Geometry::Solid(_) => None,
        });
        mirrors.follow(gpu, columns, &mut plan.parcel) + meshes.follow(gpu, own, &mut plan.parcel)
    }
}

/// The settings and the size in pixels of an inset's picture, which is never larger than the window.
/// `None` for one that cannot be seen, or any other shape.
fn inset(flat: &Flat, settings: &Settings, page: &Page) -> Option<(Settings, [u32; 2])> {
    let (Form::Inset { size }, Content::Camera(camera)) =
        (flat.shape.form, &flat.shape.extras().content)
    else {
        return None;
    };
    let place = page.place(&flat.world, flat.anchor);
    let size = size * Vec2::new(place.x_axis.length(), place.y_axis.length());
    let off = place.translation.distance(place.translation.clamp(Vec2::ZERO, page.size));
    if off > size.length() || flat.shape.extras().look.opacity == 0.0 {
        return None;
    }
    let size = (size * (page.size / size).min_element().min(1.0)).round().as_uvec2();
    (size.min_element() > 0)
        .then(|| (Settings { camera: *camera, ..settings.pictured() }, size.into()))
}
