//! A kind's material, as `draw.wgsl` lays it out and describes it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Affine3A, IVec4, U8Vec4, Vec2, Vec3, Vec4, Vec4Swizzles};
use sonorama_core::{Sampling, Surface, Texture, Wrap};
use std::sync::Arc;

use crate::stage::{Columns, Kind, Row};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Draw {
    paint: Vec4,
    emission: Vec3,
    cutoff: f32,
    metal: f32,
    rough: f32,
    bump: f32,
    occlusion: f32,
    pivot: Vec4,
    window: Vec4,
    lays: [[Vec4; 2]; 5],
    whole: [Vec4; 4],
    each: [Vec4; 4],
    row_paint: Vec4,
    packed: IVec4,
}

impl Draw {
    pub fn new(kind: &Kind) -> Draw {
        let usual = Surface::default();
        let surface = kind.surface.as_ref().map_or(&usual, |surface| surface);
        let crop = Affine2::from_scale_angle_translation(kind.crop.0.zw(), 0.0, kind.crop.0.xy());
        let lays = surface.maps.each_ref().map(|map| {
            let lay = map.as_ref().map_or(crop, |map| crop * map.transform);
            let second = f32::from(map.as_ref().is_some_and(|map| map.second));
            [lay.matrix2.to_cols_array().into(), (lay.translation, second, 0.0).into()]
        });
        let Surface { paint, emission, metal, rough, bump, occlusion, .. } = *surface;
        let is_once = kind.texture.as_ref().is_some_and(|(_, it)| it.wrap == [Wrap::Clamp; 2]);
        let [from, to] = [Vec2::ZERO, Vec2::ONE].map(|corner| crop.transform_point2(corner));
        let window =
            if is_once { (from.min(to), from.max(to)) } else { (Vec2::MIN, Vec2::MAX) }.into();
        let (cutoff, pivot) = (kind.cutoff.0, (kind.pivot.0, 0.0, 0.0).into());
        Draw {
            paint,
            emission,
            cutoff,
            metal,
            rough,
            bump,
            occlusion,
            pivot,
            window,
            lays,
            ..Draw::zeroed()
        }
    }

    /// The same, for the instances that a row places.
    pub fn placing(self, row: &Row, columns: &Columns) -> Draw {
        let padded =
            |it: Affine3A| it.to_cols_array_2d().map(|column| Vec3::from(column).extend(0.0));
        let ([taper, glow], [metal, rough]) = (row.taper_and_glow, row.metal_and_rough);
        Draw {
            whole: padded(row.place()),
            each: padded(Affine3A::from_cols_array(&columns.each.0)),
            row_paint: U8Vec4::from(row.paint).as_vec4() / 255.0,
            packed: [taper, glow, metal, rough].map(i32::from).into(),
            ..self
        }
    }
}

/// The textures of a kind, in the order of `maps.wgsl`.
pub(super) fn maps(kind: &Kind) -> [Option<(&Arc<Texture>, Sampling)>; 5] {
    let own =
        |at: usize| kind.surface.as_ref()?.maps[at].as_ref().map(|it| (&it.texture, it.sampling));
    let given = kind.texture.as_ref().map(|(texture, sampling)| (&texture.0, *sampling));
    [given.or(own(0)), own(1), own(2), own(3), own(4)]
}
