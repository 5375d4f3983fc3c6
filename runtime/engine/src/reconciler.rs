//! One pass over a scene, for every family that the engine keeps.

use sonorama_core::{Problems, Scope, Scopes, Visitor, When};
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Lists, Tree};

use crate::lifetimes::{Lifetimes, Turn};
use crate::outputs::Outputs;
use crate::sound::Sounds;
use crate::sources::Sources;

/// Samples between the places that a gliding group gives its sounds: 120 a second. They are on a
/// fixed grid, so that sound does not depend on when frames come.
const GLIDE_STEP: u64 = 400;

fn when(stamp: Time) -> When {
    When { stamp, shown: Time::from_samples(stamp.samples() / GLIDE_STEP * GLIDE_STEP) }
}

#[derive(Default)]
pub(crate) struct Reconciler {
    pub scopes: Scopes,
    pub families: Families,
    /// When gliding groups next move what they carry.
    glide_due: Option<Time>,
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
        self.sounds.visit(scope, lists, when(self.out.now), &mut self.out, problems);
        self.sources.visit(scope, &lists.sources, &mut self.out, problems);
        self.lifetimes.visit(scope, lists.timed.as_deref(), self.out.now, problems);
    }
}

impl Reconciler {
    /// A whole pass.
    pub fn reconcile(&mut self, tree: &Tree, problems: &mut Problems) {
        self.scopes.walk(tree, self.when(), &mut self.families, problems);
        // A guest's own guests are numbered after it, so they are found in the same pass.
        let mut next = 0;
        while let Some(number) = self.families.lifetimes.first_from(next) {
            self.advance(number, problems);
            next = number + 1;
        }
        self.glide_due = None;
        self.finish(problems);
    }

    /// Does what has become [due](Self::due) in a scene that has not changed. Where that is only for
    /// some nodes to begin or end, the rest are not looked at.
    pub fn catch_up(&mut self, tree: &Tree, problems: &mut Problems) {
        let Families { lifetimes, out, .. } = &self.families;
        match lifetimes.lone_due(out.now).filter(|_| self.glide_due.is_none_or(|due| due > out.now))
        {
            Some(numbers) => {
                self.scopes.go_on(self.when());
                numbers.into_iter().for_each(|number| self.advance(number, problems));
                self.finish(problems);
            }
            None => self.reconcile(tree, problems),
        }
    }

    /// When the same scene next needs attention.
    pub fn due(&self) -> Option<Time> {
        let Families { sounds, lifetimes, .. } = &self.families;
        [self.glide_due, lifetimes.next_due(), sounds.next_due()].into_iter().flatten().min()
    }

    fn when(&self) -> When {
        when(self.families.out.now)
    }

    fn advance(&mut self, number: u64, problems: &mut Problems) {
        let Reconciler { scopes, families, .. } = self;
        match families.lifetimes.advance(number, scopes, families.out.now) {
            Turn::Nothing => {}
            Turn::Lives(guest) => scopes.host(&guest, families, problems),
            Turn::Leaves => scopes.evict(number, families, problems),
        }
    }

    fn finish(&mut self, problems: &mut Problems) {
        let next_step = Time::from_samples(self.when().shown.samples() + GLIDE_STEP);
        let Families { sounds, sources, lifetimes, out } = &mut self.families;
        sounds.finish(&self.scopes, sources, out, problems);
        out.settle();
        let gliding = sounds.take_gliding() || self.scopes.is_gliding();
        if gliding && (lifetimes.has_stays() || !sounds.is_empty()) {
            self.glide_due = Some(next_step);
        }
    }

    pub fn is_empty(&self) -> bool {
        let Families { sounds, sources, lifetimes, .. } = &self.families;
        self.scopes.is_empty() && sounds.is_empty() && sources.is_empty() && lifetimes.is_empty()
    }
}
