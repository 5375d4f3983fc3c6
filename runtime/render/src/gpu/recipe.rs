//! What tells one pipeline for shapes from another.

use sonorama_dsl::ToneMap;
use sonorama_shaders::{Shading, Shapes};
use wgpu::{VertexAttribute, VertexBufferLayout, VertexFormat, vertex_attr_array};

use super::draw::maps;
use super::plan::{Call, Source};
use crate::stage::{Geometry, Kind, Row, Style};

/// What a pipeline has to know of the picture that it draws in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    pub shadows: bool,
    pub fog: bool,
    pub tone_map: ToneMap,
    pub samples: u32,
}

/// How much of a pixel a shape takes. Anything but the whole costs a GPU its early depth test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Coverage {
    Whole,
    /// Some of its samples, or some texels of a shadow map.
    Partial,
    Blended,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub program: Shapes,
    /// `None` in a shadow map.
    pub setting: Option<Setting>,
    pub coverage: Coverage,
    pub style: Style,
    /// A bit for each map.
    maps: u8,
    /// The words in a row of turns, scales and paints, or 0 for those that are not given.
    widths: [u8; 3],
}

impl Recipe {
    pub fn new(kind: &Kind, call: &Call, setting: Option<Setting>) -> Recipe {
        let shading = match setting {
            None => Shading::Caster,
            _ if kind.material.is_some() => Shading::Custom,
            _ if kind.style.rich => Shading::Rich,
            _ => Shading::Matt,
        };
        let coverage = match kind.style.blended {
            true if setting.is_some() => Coverage::Blended,
            false if !call.fading && kind.cutoff.0 == Kind::WHOLE => Coverage::Whole,
            _ => Coverage::Partial,
        };
        let columns = kind.columns.as_ref().filter(|_| matches!(call.source, Source::Columns(_)));
        let width = |at: usize| Some(columns?.each_has[at].as_ref()?.0.width() as u8);
        let solid = matches!(kind.geometry, Geometry::Solid(_));
        let mut maps =
            maps(kind).iter().rev().fold(0, |bits, map| bits << 1 | u8::from(map.is_some()));
        let mut style = kind.style;
        if setting.is_none() {
            let Style { faces, rolls, disc, .. } = style;
            // The sun sees both sides of a mesh, which may not be closed.
            style = Style { faces, rolls, disc, two_sided: !solid, ..Style::default() };
            maps &= u8::from(coverage == Coverage::Partial);
        }
        let program = Shapes { solid, columns: columns.is_some(), shading };
        let widths = [1, 2, 3].map(|at| width(at).unwrap_or(0));
        Recipe { program, setting, coverage, style, maps, widths }
    }

    /// Whether its shader reads a `Draw`.
    pub fn has_draw(&self) -> bool {
        self.has_maps() || self.program.columns || !self.program.solid
    }

    /// Whether its shader reads the bind group of maps.
    pub fn has_maps(&self) -> bool {
        match self.program.shading {
            Shading::Caster => self.coverage == Coverage::Partial,
            Shading::Matt => false,
            Shading::Rich | Shading::Custom => true,
        }
    }

    /// The values of the overrides that its program has, by id.
    pub fn constants(&self) -> Vec<(&'static str, f64)> {
        let Recipe { program, setting, coverage, style, maps, widths: [turns, scales, paints] } =
            *self;
        let mut constants = Vec::new();
        if let Some(Setting { shadows, fog, tone_map, samples }) = setting {
            constants.extend([("0", shadows.into()), ("1", fog.into()), ("2", tone_map as u8)]);
            constants.extend([("3", samples as u8), ("4", coverage as u8)]);
        }
        if program.shading != Shading::Matt {
            constants.extend([("5", maps), ("6", style.disc.into())]);
        }
        if matches!(program.shading, Shading::Rich | Shading::Custom) {
            let finish = style.finish.map_or(0, |finish| finish as u8 + 1);
            constants.extend([("7", finish), ("8", style.unlit.into())]);
        }
        if !program.solid {
            constants.extend([("10", style.faces.into()), ("11", style.rolls.into())]);
        }
        if program.columns {
            constants.extend([("20", turns.min(1)), ("21", scales), ("22", paints.min(1))]);
        }
        constants.into_iter().map(|(id, value)| (id, value.into())).collect()
    }

    /// The layouts of its instances' buffers.
    pub fn instances(&self) -> Vec<VertexBufferLayout<'static>> {
        let layout = |bytes: usize, attributes| VertexBufferLayout {
            array_stride: bytes as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        };
        if !self.program.columns {
            const ROW: [VertexAttribute; 8] = vertex_attr_array![
                6 => Float32x3, 10 => Unorm8x4, 7 => Float32x3, 11 => Sint16x2,
                8 => Float32x3, 12 => Sint16x2, 9 => Float32x3, 13 => Uint32,
            ];
            return vec![layout(size_of::<Row>(), &ROW)];
        }
        const fn at(shader_location: u32, format: VertexFormat) -> [VertexAttribute; 1] {
            [VertexAttribute { format, offset: 0, shader_location }]
        }
        use VertexFormat::*;
        let [turns, scales, _] = self.widths;
        vec![
            layout(12, const { &at(6, Float32x3) }),
            if turns == 4 {
                layout(16, const { &at(7, Float32x4) })
            } else {
                layout(12, const { &at(7, Float32x3) })
            },
            if scales == 1 {
                layout(4, const { &at(8, Float32) })
            } else {
                layout(12, const { &at(8, Float32x3) })
            },
            layout(12, const { &at(9, Float32x3) }),
        ]
    }
}
