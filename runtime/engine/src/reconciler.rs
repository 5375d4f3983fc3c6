//! One pass over a scene, for every family that the engine keeps.

use sonorama_core::{Problems, Scope, Scopes, Visitor, When};
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Lists, Tree};

use crate::lifetimes::{Lifetimes, Turn};
use crate::outputs::Outputs;
use crate::sounds::Sounds;
use crate::sources::Sources;

/// Samples between the places that a gliding group gives its sounds: 120 a second. They are on a
/// fixed grid, so that sound does not depend on when frames come.
const GLIDE_STEP: u64 = 400;

#[derive(Default)]
pub(crate) struct Reconciler {
    pub scopes: Scopes,
    pub families: Families,
    /// When the same scene next needs another pass.
    due: Option<Time>,
}

#[derive(Default)]
pub(crate) struct Families {
    pub sounds: Sounds,
    pub sources: Sources,
    pub lifetimes: Lifetimes,
    pub out: Outputs,
}

impl Visitor for Families {
    const ROUTES: bool = true;

    fn visit(&mut self, scope: &Scope, lists: &Lists, problems: &mut Problems) {
        self.sounds.visit(scope, &lists.sounds, &mut self.out, problems);
        self.sources.visit(scope, &lists.sources, &mut self.out, problems);
        self.lifetimes.visit(scope, lists.timed.as_deref(), self.out.now, problems);
    }
}

impl Reconciler {
    pub fn reconcile(&mut self, tree: &Tree, problems: &mut Problems) {
        let Reconciler { scopes, families, .. } = self;
        let now = families.out.now;
        let step =
            |count: u64| Time::from_samples((now.samples() / GLIDE_STEP + count) * GLIDE_STEP);
        scopes.walk(tree, When { stamp: now, shown: step(0) }, families, problems);

        // A guest's own guests are numbered after it, so they are found in the same pass.
        let mut next = 0;
        while let Some((number, turn)) = families.lifetimes.advance(next, scopes, now) {
            match turn {
                Turn::Waits => {}
                Turn::Lives(guest) => scopes.host(&guest, families, problems),
                Turn::Leaves => scopes.evict(number, families, problems),
            }
            next = number + 1;
        }

        let Families { sounds, lifetimes, out, .. } = families;
        sounds.finish(scopes, out);
        out.settle();
        let carries = scopes.is_gliding() && (lifetimes.has_stays() || !sounds.is_empty());
        self.due = [lifetimes.next_due(now), carries.then(|| step(1))].into_iter().flatten().min();
    }

    pub fn due(&self) -> Option<Time> {
        self.due
    }

    pub fn is_empty(&self) -> bool {
        let Families { sounds, sources, lifetimes, .. } = &self.families;
        self.scopes.is_empty() && sounds.is_empty() && sources.is_empty() && lifetimes.is_empty()
    }
}
