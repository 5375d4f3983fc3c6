//! The shape table: what there is to draw, as rows that are ready for the GPU.

mod fades;
mod flat;
#[cfg(test)]
mod model;
mod row;
mod shelf;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use sonorama_core::{Family, Glide, Guest, Id, Problems, Scope, Scopes, Table, Visitor, When};
use sonorama_dsl::tree::{Lists, Settings, Transform, Tree};
use sonorama_dsl::{Color, Shape, Time};

use fades::{Fades, Span};
pub(crate) use flat::Flat;
pub(crate) use row::{Mesh, PerMesh, Piece, Row};
use shelf::Shelf;

/// The shapes and settings of the last scene, and the shapes of earlier ones that are still fading
/// out. It needs no GPU, and drawing only reads it.
#[derive(Default)]
pub struct Stage {
    scopes: Scopes,
    shapes: Shapes,
    identity: Arc<()>,
}

impl Stage {
    /// Reconciles the shapes with a scene and its guests, which are in order of number. Fades and
    /// glides start at the scene's stamp. Shapes in the very first update do not fade in.
    ///
    /// It allocates nothing in a steady scene, and does not look inside a frozen group that is
    /// where it was.
    pub fn update(&mut self, tree: &Tree, guests: &[Guest], when: When, problems: &mut Problems) {
        let rows = &mut self.shapes.rows;
        (rows.round, rows.time, rows.shown) = (rows.round + 1, when.stamp, when.shown);
        rows.gliding = false;
        rows.loose.iter_mut().for_each(Vec::clear);
        self.scopes.walk(tree, when, &mut self.shapes, problems);
        let is_gone = |number: &u64| guests.binary_search_by_key(number, |it| it.number).is_err();
        for number in self.scopes.guests().filter(is_gone).collect::<Vec<_>>() {
            self.scopes.evict(number, &mut self.shapes, problems);
        }
        guests.iter().for_each(|guest| self.scopes.host(guest, &mut self.shapes, problems));
        let Rows { shelf, fades, round, .. } = &mut self.shapes.rows;
        fades.settle(&self.scopes, when.stamp, |group, piece| shelf.add(group, piece));
        shelf.commit(*round);
    }

    /// Whether a picture after `time` could differ from the one at `time` with no further update,
    /// because a fade is under way.
    pub fn is_changing(&self, time: Time) -> bool {
        !self.rows().fades.are_over(time)
    }

    /// Whether something is gliding, so that each frame needs an update even with no new scene.
    pub fn is_gliding(&self) -> bool {
        self.rows().gliding || self.scopes.is_gliding()
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.scopes.settings()
    }

    pub(crate) fn rows(&self) -> &Rows {
        &self.shapes.rows
    }

    /// Tells this stage from any other, wherever it is moved to.
    pub(crate) fn identity(&self) -> &Arc<()> {
        &self.identity
    }
}

/// All there is to draw. Each shape is in one of three places.
#[derive(Default)]
pub(crate) struct Rows {
    /// Opaque shapes in frozen groups.
    pub shelf: Shelf,
    /// All other opaque shapes. Each update makes these anew.
    pub loose: PerMesh<Vec<Row>>,
    pub fades: Fades,
    /// How many updates there have been.
    pub round: u64,
    /// The stamp of the last, and the time that it was for.
    time: Time,
    shown: Time,
    /// Whether a shape was then on its way.
    gliding: bool,
}

#[derive(Default)]
struct Shapes {
    table: Table<Shape, Held>,
    rows: Rows,
}

/// What is kept for a name. Its times are those of its group's clock.
struct Held {
    arrival: Span,
    glide: Option<Box<Glide<(Transform, Color)>>>,
}

impl Visitor for Shapes {
    fn visit(&mut self, scope: &Scope, lists: &Lists, problems: &mut Problems) {
        let rows = &mut self.rows;
        rows.shelf.clear(scope.id, rows.round);
        rows.fades.unlist(scope.id);
        let stamp = scope.clock.local(rows.time);
        self.table.reconcile(scope, &lists.shapes, &mut Visit { scope, rows, stamp }, problems);
    }

    fn close(&mut self, scope: &Scope, problems: &mut Problems) {
        self.visit(scope, &Lists::default(), problems);
        self.rows.shelf.forget(scope.id);
    }
}

/// Makes the rows of one group.
struct Visit<'a> {
    scope: &'a Scope,
    rows: &'a mut Rows,
    /// The scene's stamp, by the group's clock.
    stamp: Time,
}

impl Visit<'_> {
    #[inline(always)]
    fn show(&mut self, shape: &Shape, arrival: Span) {
        let Visit { scope, rows, stamp } = self;
        let piece = Piece::new(shape, &scope.world);
        if !arrival.is_over(*stamp) {
            rows.fades.arriving(piece, scope, arrival, rows.round);
        } else if scope.in_frozen {
            rows.shelf.add(scope.id, piece);
        } else {
            rows.loose[piece.mesh as usize].push(piece.row);
        }
    }

    #[inline(never)]
    fn show_gliding(&mut self, held: &mut Held, last: &Shape, shape: &Shape, seconds: f32) {
        let glide =
            held.glide.get_or_insert_with(|| Glide::resting((last.transform, last.paint)).into());
        glide.aim((shape.transform, shape.paint), seconds.into(), self.stamp);
        let shown = self.scope.clock.local(self.rows.shown);
        self.rows.gliding |= !glide.is_over(shown) && !self.scope.clock.is_paused();
        let (transform, paint) = glide.at(shown);
        self.show(&Shape { transform, paint, ..shape.clone() }, held.arrival);
    }
}

impl Family<Shape> for Visit<'_> {
    type Held = Held;

    fn arrive(&mut self, _: Id, _: usize, shape: &Shape) -> Held {
        let is_first = self.rows.round == 1;
        let arrival = if is_first { Span::OVER } else { Span::new(shape, self.scope, self.stamp) };
        self.show(shape, arrival);
        Held { arrival, glide: None }
    }

    #[inline]
    fn stay(&mut self, _: Id, _: usize, held: &mut Held, last: &Shape, shape: &Shape) {
        match shape.extras().glide {
            Some(seconds) => self.show_gliding(held, last, shape, seconds),
            None => {
                held.glide = None;
                self.show(shape, held.arrival);
            }
        }
    }

    fn go(&mut self, _: Id, held: Held, mut last: Shape) {
        if let Some(glide) = held.glide {
            (last.transform, last.paint) = glide.at(self.stamp);
        }
        self.rows.fades.leave(last, self.scope, held.arrival, self.stamp);
    }

    #[inline]
    fn pass(&mut self, shape: &Shape) {
        self.show(shape, Span::OVER);
    }
}
