//! The shape table: what there is to draw, as rows that are ready for the GPU.

mod dresser;
mod fades;
mod flat;
mod keys;
mod kinds;
mod lamp;
#[cfg_attr(not(feature = "gpu"), path = "no_materials.rs")]
mod materials;
#[cfg(test)]
mod model;
mod order;
mod rewritten;
mod row;
mod rows;
mod shelf;
mod steady;
#[cfg(test)]
mod tests;
mod troupe;
mod visit;

use std::sync::Arc;

use sonorama_core::{Guest, Library, Problem, Problems, Scope, Scopes, Table, Visitor, When};
use sonorama_dsl::tree::{Lists, Settings, Tree};
use sonorama_dsl::{Path, Shape, Time, Viewport};

use self::dresser::Dresser;
pub(crate) use self::flat::Flat;
use self::flat::Ranked;
pub(crate) use self::kinds::{Columns, Geometry, Kind, KindId, Style};
pub(crate) use self::lamp::Lamp;
use self::order::Order;
pub(crate) use self::row::{Bounds, Mesh, PerMesh, Piece, Row};
pub(crate) use self::rows::Rows;
pub(crate) use self::shelf::PAGE;
use self::steady::Steady;
use self::troupe::Troupe;
use self::visit::{Held, Round, Surroundings, Visit};

/// The shapes and settings of the last scene, and the shapes of earlier ones that are still fading
/// out. It needs no GPU, and drawing only reads it.
pub struct Stage {
    scopes: Scopes,
    cast: Cast,
    order: Order,
    viewport: Viewport,
    /// That of the library, as the last update began.
    generation: u64,
    identity: Arc<()>,
}

/// What a [`Stage`] is shown.
#[derive(Clone, Copy)]
pub struct Showing<'a> {
    /// The scene.
    pub tree: &'a Tree,
    /// Its guests, in order of number.
    pub guests: &'a [Guest],
    /// The window that its flat shapes are placed in.
    pub viewport: Viewport,
    /// The group of the widget under the pointer, and whether that is pressed.
    pub pointed: Option<&'a (Path, bool)>,
}

/// A scene alone, in the default window.
impl<'a> From<&'a Tree> for Showing<'a> {
    fn from(tree: &'a Tree) -> Showing<'a> {
        Showing { tree, guests: &[], viewport: Viewport::default(), pointed: None }
    }
}

/// One that has no files.
impl Default for Stage {
    fn default() -> Stage {
        Stage::new(Library::default())
    }
}

impl Stage {
    /// An empty one, which takes images, models, fonts and shaders from `library`.
    pub fn new(library: Library) -> Stage {
        let round = Round { number: 0, when: Time::ZERO.into(), gliding: false };
        let (shapes, steady, flats, lamps, found) = Default::default();
        let cast =
            Cast { shapes, steady, flats, lamps, dresser: Dresser::new(library), round, found };
        let (scopes, order, viewport, identity) = Default::default();
        Stage { scopes, cast, order, viewport, generation: 0, identity }
    }

    /// Reconciles the shapes with a scene, and says whether the picture may differ from the last.
    /// Fades and glides start at the scene's stamp. Shapes in the very first update do not fade in.
    ///
    /// It does not look inside a frozen group that is where it was, unless a file has loaded.
    pub fn update(&mut self, showing: Showing, when: When, problems: &mut Problems) -> bool {
        let round = &mut self.cast.round;
        *round = Round { number: round.number + 1, when, gliding: false };
        let before = (self.settings().pictured(), self.viewport);
        let is_thawed = self.has_new_files();
        if is_thawed {
            let library = self.cast.dresser.library.clone();
            self.generation = library.generation();
            self.scopes.thaw();
            library.sweep(|| self.walk(showing, problems));
        } else {
            self.walk(showing, problems);
        }
        self.viewport = showing.viewport;

        let Stage {
            scopes, cast: Cast { shapes, flats, lamps, dresser, round, .. }, order, ..
        } = self;
        let changed = shapes.1.settle(scopes, when.stamp, round.number, is_thawed)
            | flats.1.settle(scopes, when.stamp)
            | lamps.1.settle(scopes, when.stamp)
            | order.follow(&flats.1, scopes, showing.pointed);
        dresser.sweep();
        changed || round.number == 1 || before != (self.settings().pictured(), self.viewport)
    }

    fn walk(&mut self, Showing { tree, guests, .. }: Showing, problems: &mut Problems) {
        let Stage { scopes, cast, .. } = self;
        scopes.walk(tree, cast.round.when, cast, problems);
        let is_gone = |number: &u64| guests.binary_search_by_key(number, |it| it.number).is_err();
        for number in scopes.guests().filter(is_gone).collect::<Vec<_>>() {
            scopes.evict(number, cast, problems);
        }
        guests.iter().for_each(|guest| scopes.host(guest, cast, problems));
    }

    /// Whether a picture after `time` could differ from the one at `time` with no further update,
    /// because a fade is under way.
    pub fn is_changing(&self, time: Time) -> bool {
        let Cast { shapes, flats, lamps, .. } = &self.cast;
        !shapes.1.fades.are_over(time) || flats.1.is_changing(time) || lamps.1.is_changing(time)
    }

    /// Whether the next frame needs an update even with no new scene, because something is gliding or
    /// a file has loaded.
    pub fn wants_update(&self) -> bool {
        self.cast.round.gliding || self.scopes.is_gliding() || self.has_new_files()
    }

    fn has_new_files(&self) -> bool {
        self.generation != self.cast.dresser.library.generation()
    }

    /// The last good value of each of the scene's settings.
    pub fn settings(&self) -> &Settings {
        self.scopes.settings()
    }

    /// The window of the last scene.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub(crate) fn rows(&self) -> &Rows {
        &self.cast.shapes.1
    }

    /// How many updates there have been.
    pub(crate) fn round(&self) -> u64 {
        self.cast.round.number
    }

    /// The flat shapes at `time`, from the bottom up, each with its opacity and how far it is lightened.
    pub(crate) fn flats(&self, time: Time) -> Vec<(&Flat, f32, f32)> {
        self.order.arrange(&self.cast.flats.1, time)
    }

    /// The lights at `time`, each with the share of it that has faded in.
    pub(crate) fn lamps(&self, time: Time) -> impl Iterator<Item = (&Lamp, f32)> {
        self.cast.lamps.1.all(time).map(|it| (it.item, it.opacity))
    }

    /// Tells this stage from any other, wherever it is moved to.
    pub(crate) fn identity(&self) -> &Arc<()> {
        &self.identity
    }
}

/// Each sort of thing, after its names.
struct Cast {
    shapes: (Table<Shape, Held>, Rows),
    steady: Steady,
    flats: (Table<Shape, Held>, Troupe<Ranked>),
    lamps: (Table<Shape, Held>, Troupe<Lamp>),
    dresser: Dresser,
    round: Round,
    /// The problems with files that a visit has met, while its table has the real list.
    found: Problems,
}

impl Visitor for Cast {
    fn visit(&mut self, scope: &Scope, lists: &Lists, problems: &mut Problems) {
        let Cast { shapes, steady, flats, lamps, dresser, round, found } = self;
        let (stamp, known) = (scope.clock.local(round.when.stamp), found.list().len());
        if scope.flat && !lists.shapes.is_empty() {
            let cause = "this group is on the window, but holds a shape of the world";
            let remedy = "Place it by three numbers, or use flat shapes such as `text` and `image`";
            problems.report(Problem::new(scope.path.clone(), cause, remedy));
        }
        let (fittings, world) = (lists.fittings.as_deref(), scope.carrier());
        macro_rules! reconcile {
            ($table:expr, $sort:expr, $shapes:expr, $shown:expr) => {{
                let (sort, around) = (&mut $sort, Surroundings { scope, problems: found });
                let mut visit =
                    Visit { sort, dresser, around, round, stamp, world, shown: $shown, settled: 0 };
                $table.reconcile(scope, $shapes, &mut visit, problems);
                visit.settled
            }};
        }
        shapes.1.begin(scope.id, round.number);
        if let Some(shown) = steady.show(scope, &lists.shapes, &mut shapes.0, &mut shapes.1)
            && reconcile!(shapes.0, shapes.1, &lists.shapes, shown) == lists.shapes.len()
        {
            steady.offer(scope, &lists.shapes);
        }
        flats.1.begin(scope.id);
        reconcile!(flats.0, flats.1, fittings.map_or(&[][..], |it| &it.flats), 0);
        flats.1.end(scope.id);
        lamps.1.begin(scope.id);
        reconcile!(lamps.0, lamps.1, fittings.map_or(&[][..], |it| &it.lights), 0);
        lamps.1.end(scope.id);
        found.list()[known..].iter().for_each(|problem| problems.report(problem.clone()));
    }

    fn close(&mut self, scope: &Scope, problems: &mut Problems) {
        self.visit(scope, &Lists::default(), problems);
        self.shapes.1.shelf.forget(scope.id);
    }
}
