//! The shapes of the world.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec4};
use sonorama_core::{Id, Scope, Scopes};
use sonorama_dsl::tree::{Extras, Look};
use sonorama_dsl::{Shape, Time};

use super::dresser::Dresser;
use super::fades::{Carried, Fades};
use super::kinds::{KindId, Kinds};
use super::rewritten::Rewritten;
use super::row::{Mesh, Piece, Row};
use super::shelf::Shelf;
use super::visit::{Sort, Surroundings, placed};

/// A row as four vectors, which is how it is made and the fastest way to write it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Quarters([Vec4; 4]);

impl PartialEq for Quarters {
    fn eq(&self, other: &Quarters) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

/// Each piece is in one of three places.
pub(crate) struct Rows {
    pub kinds: Kinds,
    /// Those in frozen groups.
    pub shelf: Shelf,
    /// For each kind, the rest that are not fading. Each update writes these anew.
    loose: Vec<Rewritten<Quarters>>,
    pub fades: Fades<Piece>,
}

impl Default for Rows {
    fn default() -> Rows {
        let (kinds, shelf, fades) = Default::default();
        Rows { kinds, shelf, loose: Mesh::ALL.map(|_| Rewritten::default()).into(), fades }
    }
}

impl Rows {
    /// A group is about to be given all its pieces again.
    #[inline]
    pub fn begin(&mut self, group: Id, round: u64) {
        self.shelf.clear(group, round);
        self.fades.unlist(group);
    }

    /// Ends an update, and says whether the picture may have changed.
    pub fn settle(&mut self, scopes: &Scopes, time: Time, round: u64, is_thawed: bool) -> bool {
        let Rows { kinds, shelf, loose, fades } = self;
        let faded = fades.settle(scopes, time, |group, piece| shelf.add(group, piece));
        let shelved = shelf.commit(kinds, round, is_thawed);
        let moved = loose.iter_mut().fold(false, |any, rows| rows.finish() | any);
        if kinds.limit() > Mesh::ALL.len() {
            let mut is_fading = vec![false; kinds.limit()];
            fades.seen(time).for_each(|it| is_fading[it.item.kind] = true);
            kinds
                .retain(|id| is_fading[id] || !(loose[id].is_empty() && shelf.rows(id).is_empty()));
        }
        faded || shelved || moved
    }

    /// Takes shapes that are plain and not fading, and counts them.
    #[inline]
    pub fn stand_plain<'a>(
        &mut self,
        scope: &Scope,
        shapes: impl Iterator<Item = &'a Shape>,
    ) -> usize {
        let world = scope.carrier();
        let pieces = shapes.filter_map(|shape| Piece::plain(shape, placed(shape, world)));
        pieces.map(|piece| self.stand(scope, piece)).count()
    }

    pub fn loose(&self, kind: KindId) -> &[Row] {
        bytemuck::cast_slice(&self.loose[kind])
    }

    /// The pieces that are fading at `time`, each with its opacity.
    pub fn fading(&self, time: Time) -> impl Iterator<Item = Piece> {
        let faded = self
            .fades
            .seen(time)
            .map(|it| Piece { row: it.item.row.faded(it.opacity), ..*it.item });
        faded.filter(|piece| piece.row.paint[3] > 0)
    }

    #[inline(never)]
    fn dress_rare(
        &mut self,
        dresser: &mut Dresser,
        shape: &Shape,
        place: &Affine3A,
        around: &mut Surroundings,
        mut show: impl FnMut(&mut Rows, Piece),
    ) {
        dresser.pieces(shape, place, around, &mut |kind, row| {
            let kind = self.kinds.id(kind);
            self.loose.resize_with(self.kinds.limit(), Rewritten::default);
            show(self, Piece { kind, row });
        });
    }
}

impl Sort for Rows {
    type Item = Piece;

    #[inline(always)]
    fn dress(
        &mut self,
        dresser: &mut Dresser,
        (shape, _): (&Shape, u32),
        place: Affine3A,
        around: &mut Surroundings,
        mut show: impl FnMut(&mut Rows, Piece),
    ) {
        match Piece::plain(shape, place) {
            Some(piece) => show(self, piece),
            None => self.dress_rare(dresser, shape, &place, around, show),
        }
    }

    #[inline(always)]
    fn stand(&mut self, scope: &Scope, piece: Piece) {
        match scope.in_frozen {
            true => self.shelf.add(scope.id, piece),
            false => self.loose[piece.kind].push(bytemuck::cast(piece.row)),
        }
    }

    fn fades(&mut self) -> &mut Fades<Piece> {
        &mut self.fades
    }
}

/// Whether they leave a solid looking as it would with none.
#[inline(never)]
fn is_bare(extras: &Extras) -> bool {
    extras.copies.is_none() && extras.look == Look::default()
}

impl Piece {
    /// That of a solid with only a paint, at a place.
    #[inline(always)]
    fn plain(shape: &Shape, mut place: Affine3A) -> Option<Piece> {
        let (mesh, taper) = Mesh::fitted(&shape.form, &mut place)
            .filter(|_| shape.extras.as_deref().is_none_or(is_bare))?;
        Some(Piece { kind: mesh as KindId, row: Row::new(&place, shape.paint, taper) })
    }
}

impl Carried for Piece {
    fn put(&mut self, place: &Affine3A) {
        self.row = self.row.at(place);
    }

    fn place(&self) -> Affine3A {
        self.row.place()
    }
}
