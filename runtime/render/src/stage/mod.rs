//! The shape table: what there is to draw, as rows that are ready for the GPU.

mod fades;
#[cfg(test)]
mod model;
mod row;
mod shelf;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use sonorama_core::{Family, Id, Problems, Scope, Scopes, Table, Visitor};
use sonorama_dsl::tree::{Lists, Settings, Tree};
use sonorama_dsl::{Shape, Time};

use fades::{Fades, Span};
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
    /// Reconciles the shapes with a new scene. `time` is the scene's stamp: fades start there.
    /// Shapes in the very first update do not fade in.
    ///
    /// It allocates nothing in a steady scene, and does not look inside a frozen group that is
    /// where it was.
    pub fn update(&mut self, tree: &Tree, time: Time, problems: &mut Problems) {
        let rows = &mut self.shapes.rows;
        (rows.round, rows.time) = (rows.round + 1, time);
        rows.loose.iter_mut().for_each(Vec::clear);
        self.scopes.walk(tree, &mut self.shapes, problems);
        let Rows { shelf, fades, round, .. } = &mut self.shapes.rows;
        fades.settle(&self.scopes, time, |group, piece| shelf.add(group, piece));
        shelf.commit(*round);
    }

    /// Whether a picture after `time` could differ from the one at `time` with no further update,
    /// because a fade is under way.
    pub fn is_changing(&self, time: Time) -> bool {
        !self.rows().fades.are_over(time)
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
    /// The stamp of the last.
    time: Time,
}

#[derive(Default)]
struct Shapes {
    /// Each name keeps the span of its fade in.
    table: Table<Shape, Span>,
    rows: Rows,
}

impl Visitor for Shapes {
    fn visit(&mut self, scope: &Scope, lists: &Lists, problems: &mut Problems) {
        let rows = &mut self.rows;
        rows.shelf.clear(scope.id, rows.round);
        rows.fades.unlist(scope.id);
        self.table.reconcile(scope, &lists.shapes, &mut Visit { scope, rows }, problems);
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
}

impl Visit<'_> {
    #[inline(always)]
    fn show(&mut self, shape: &Shape, arrival: Span) {
        let Visit { scope, rows } = self;
        let piece = Piece::new(shape, &scope.world);
        if !arrival.is_over(rows.time) {
            rows.fades.arriving(piece, scope.id, arrival, rows.round);
        } else if scope.anchor.is_some() {
            rows.shelf.add(scope.id, piece);
        } else {
            rows.loose[piece.mesh as usize].push(piece.row);
        }
    }
}

impl Family<Shape> for Visit<'_> {
    type Held = Span;

    fn arrive(&mut self, _: Id, _: usize, shape: &Shape) -> Span {
        let is_first = self.rows.round == 1;
        let span = if is_first { Span::OVER } else { Span::new(shape, self.scope, self.rows.time) };
        self.show(shape, span);
        span
    }

    #[inline]
    fn stay(&mut self, _: Id, _: usize, arrival: &mut Span, _: &Shape, shape: &Shape) {
        self.show(shape, *arrival);
    }

    fn go(&mut self, _: Id, arrival: Span, last: Shape) {
        self.rows.fades.leave(last, self.scope, arrival, self.rows.time);
    }

    #[inline]
    fn pass(&mut self, shape: &Shape) {
        self.show(shape, Span::OVER);
    }
}
