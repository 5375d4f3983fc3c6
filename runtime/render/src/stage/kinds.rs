//! What the rows of one draw call have in common.

use std::ops::Index;

use foldhash::HashMap;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A, Vec4};
use sonorama_core::{Sampling, Surface, Texture, Triangles};
use sonorama_dsl::Finish;
use sonorama_dsl::tree::{Look, Transform};

use super::keys::{Bits, Same, Stamped};
use super::materials::Applied;
use super::row::{Bounds, Mesh, Row};

/// The first few are those of the plain solids, in the order of [`Mesh`].
pub(crate) type KindId = usize;

/// A mesh with a material.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub geometry: Geometry,
    pub style: Style,
    /// A model's.
    pub surface: Option<Same<Surface>>,
    /// In place of the surface's own map of paint.
    pub texture: Option<(Same<Texture>, Sampling)>,
    pub crop: Bits<Vec4>,
    /// How far a card lies from its origin, in its own widths and heights.
    pub pivot: Bits<Vec2>,
    /// The opacity under which it is cut away: [`Kind::WHOLE`], 0 to 1, or [`Kind::SOFT`].
    pub cutoff: Bits<f32>,
    pub material: Option<Box<Applied>>,
    /// With these, each of its rows places all of them.
    pub columns: Option<Box<Columns>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Geometry {
    Solid(Mesh),
    Own(Same<Triangles>),
}

/// What a pipeline has to know of a kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    /// It has more than a paint.
    pub rich: bool,
    /// It is blended with what is behind it, and so has to be sorted.
    pub blended: bool,
    pub two_sided: bool,
    /// Its fronts wind clockwise.
    pub mirrored: bool,
    pub unlit: bool,
    pub finish: Option<Finish>,
    /// It turns to the camera, and there rolls with its row.
    pub faces: bool,
    pub rolls: bool,
    /// It is a round dot.
    pub disc: bool,
}

/// The columns of some instances.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Columns {
    /// Positions, turns, scales and paints. The first is always there.
    pub each_has: [Option<Stamped>; 4],
    /// From the mesh to the space of one copy.
    pub each: Bits<[f32; 12]>,
}

impl Columns {
    /// Each of the instances that one row places, as a row of its own.
    pub fn spelt_out(&self, whole: Row) -> impl Iterator<Item = Row> {
        let [positions, turns, scales, paints] = self.each_has.each_ref().map(|column| {
            column.as_ref().map(|it| (bytemuck::cast_slice::<u32, f32>(it.0.words()), it.0.width()))
        });
        let (around, each) = (whole.place(), Affine3A::from_cols_array(&self.each.0));
        (0..positions.map_or(0, |(numbers, _)| numbers.len() / 3)).map(move |index| {
            let vector = |column: Option<(&[f32], usize)>| match column {
                Some((numbers, 1)) => Vec3::splat(numbers[index]),
                Some((numbers, _)) => Vec3::from_slice(&numbers[3 * index..]),
                None => Vec3::ONE,
            };
            let turn = turns
                .map_or(Quat::IDENTITY, |(numbers, _)| Quat::from_slice(&numbers[4 * index..]));
            let own = Transform { at: vector(positions), turn, scale: vector(scales) };
            let tint = vector(paints).clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
            let paint =
                std::array::from_fn(|at| (f32::from(whole.paint[at]) * tint[at] + 0.5) as u8);
            Row { paint, index: index as u32, ..whole.at(&(around * own.affine() * each)) }
        })
    }

    /// How many instances there are.
    pub fn count(&self) -> u32 {
        self.each_has[0].as_ref().map_or(0, |positions| positions.0.rows() as u32)
    }
}

impl Kind {
    /// The cutoff of a surface whose opacity means nothing, and of one that is blended by it.
    pub const WHOLE: f32 = -1.0;
    pub const SOFT: f32 = 2.0;

    pub fn plain(geometry: Geometry) -> Kind {
        Kind {
            geometry,
            style: Style::default(),
            surface: None,
            texture: None,
            crop: Bits(Look::WHOLE),
            pivot: Bits(Vec2::ZERO),
            cutoff: Bits(Kind::WHOLE),
            material: None,
            columns: None,
        }
    }

    /// The box round its mesh.
    pub fn bounds(&self) -> Bounds {
        let Geometry::Own(triangles) = &self.geometry else { return Bounds::UNIT };
        let pivot = Vec3A::from(self.pivot.0.extend(0.0));
        let [low, high] = triangles.bounds.map(|corner| Vec3A::from(corner) + pivot);
        Bounds::between(low, high)
    }

    /// What gives the box round a row, however it is seen.
    #[inline]
    pub fn reach(&self) -> impl Fn(&Row) -> Bounds + Copy + use<> {
        let (own, faces) = (self.bounds(), self.style.faces);
        let is_solid = matches!(self.geometry, Geometry::Solid(_));
        move |row| match faces {
            _ if is_solid => {
                let Affine3A { matrix3, translation: centre } = row.place();
                Bounds {
                    centre,
                    half: (matrix3.x_axis.abs() + matrix3.y_axis.abs() + matrix3.z_axis.abs())
                        * 0.5,
                }
            }
            false => own.placed(&row.place()),
            true => {
                let far =
                    (own.centre.abs() + own.half) * Vec3A::new(row.x.length(), row.y.length(), 0.0);
                Bounds { centre: row.origin.into(), half: Vec3A::splat(far.length()) }
            }
        }
    }
}

/// The kinds that are in use, each once.
pub(crate) struct Kinds {
    by_id: Vec<Option<Kind>>,
    ids: HashMap<Kind, KindId>,
    free: Vec<KindId>,
    /// When each was last asked for, by a count of all such askings.
    turns: Vec<u64>,
    asked: u64,
}

impl Default for Kinds {
    fn default() -> Kinds {
        let (by_id, ids, free, turns, asked) = Default::default();
        let mut kinds = Kinds { by_id, ids, free, turns, asked };
        for mesh in Mesh::ALL {
            kinds.id(Kind::plain(Geometry::Solid(mesh)));
        }
        kinds
    }
}

impl Kinds {
    pub fn id(&mut self, kind: Kind) -> KindId {
        let id = *self.ids.entry(kind).or_insert_with_key(|kind| {
            let id = self.free.pop().unwrap_or(self.by_id.len());
            self.by_id.resize(self.by_id.len().max(id + 1), None);
            self.by_id[id] = Some(kind.clone());
            id
        });
        self.turns.resize(self.by_id.len(), 0);
        self.asked += 1;
        self.turns[id] = self.asked;
        id
    }

    /// It is greater for a kind that comes later in the scene. Unlike an id, that order is the same from
    /// one frame to the next.
    pub fn turn(&self, id: KindId) -> u64 {
        self.turns[id]
    }

    /// More than any id.
    pub fn limit(&self) -> usize {
        self.by_id.len()
    }

    /// In the order in which they are drawn: the plain solids last.
    pub fn iter(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        let ids = (Mesh::ALL.len()..self.limit()).chain(0..Mesh::ALL.len());
        ids.filter_map(|id| Some((id, self.by_id[id].as_ref()?)))
    }

    /// Lets go of the others, whose ids may then be given again.
    pub fn retain(&mut self, is_used: impl Fn(KindId) -> bool) {
        for id in (Mesh::ALL.len()..self.limit()).rev().filter(|id| !is_used(*id)) {
            if let Some(kind) = self.by_id[id].take() {
                self.ids.remove(&kind);
                self.free.push(id);
            }
        }
    }
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    fn index(&self, id: KindId) -> &Kind {
        self.by_id[id].as_ref().expect("a kind is kept while a row has it")
    }
}
