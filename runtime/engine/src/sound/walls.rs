//! The shapes that block sound.

use foldhash::HashMap;
use sonorama_core::{Extent, Family, Glide, Id, Problems, Scope, Solid, Table, Walls, When};
use sonorama_dsl::tree::{Space, Tone, Transform};
use sonorama_dsl::{Shape, Vec3};

#[derive(Default)]
pub(super) struct Solids {
    named: Table<Shape, Glide<Transform>>,
    /// Those of each group that has any, with the share that each stops.
    by_group: HashMap<Id, Vec<(Solid, f32)>>,
    changed: bool,
    walls: Walls,
    /// One has been met that has not yet arrived where it is going.
    pub gliding: bool,
}

impl Solids {
    pub fn visit(&mut self, scope: &Scope, shapes: &[Shape], when: When, problems: &mut Problems) {
        let mut visit = Visit { scope, when, found: Vec::new(), gliding: &mut self.gliding };
        self.named.reconcile(scope, shapes, &mut visit, problems);
        let found = visit.found;
        if found.is_empty() {
            self.changed |= !self.by_group.is_empty() && self.by_group.remove(&scope.id).is_some();
        } else if self.by_group.get(&scope.id) != Some(&found) {
            self.by_group.insert(scope.id, found);
            self.changed = true;
        }
    }

    /// Says whether any has changed.
    pub fn finish(&mut self) -> bool {
        if self.changed {
            self.walls = Walls::new(self.by_group.values().flatten().cloned());
        }
        std::mem::take(&mut self.changed)
    }

    pub fn has_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    /// The share of a sound that reaches the listener.
    pub fn clearness(&self, tone: &Tone, listener: Vec3) -> f32 {
        match tone.space {
            Space::World => self.walls.clearness(listener, Extent::from(tone).nearest(listener)),
            _ => 1.0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.by_group.is_empty()
    }
}

struct Visit<'a> {
    scope: &'a Scope,
    when: When,
    found: Vec<(Solid, f32)>,
    gliding: &'a mut bool,
}

impl Visit<'_> {
    fn add(&mut self, shape: &Shape, transform: Transform) {
        let blocks = shape.extras().blocks;
        if blocks > 0.0 {
            let solid = Solid::new(&shape.form, self.scope.world * transform.affine());
            self.found.extend(solid.map(|solid| (solid, blocks)));
        }
    }
}

impl Family<Shape> for Visit<'_> {
    type Held = Glide<Transform>;

    fn arrive(&mut self, _: Id, _: usize, shape: &Shape) -> Glide<Transform> {
        self.add(shape, shape.transform);
        Glide::resting(shape.transform)
    }

    fn stay(&mut self, _: Id, _: usize, glide: &mut Glide<Transform>, _: &Shape, shape: &Shape) {
        let clock = &self.scope.clock;
        let [stamp, shown] = [self.when.stamp, self.when.shown].map(|time| clock.local(time));
        glide.aim(shape.transform, shape.extras().glide.unwrap_or(0.0).into(), stamp);
        *self.gliding |= !clock.is_paused() && !glide.is_over(shown);
        self.add(shape, glide.at(shown));
    }

    fn go(&mut self, _: Id, _: Glide<Transform>, _: Shape) {}

    fn pass(&mut self, _: usize, shape: &Shape) {
        self.add(shape, shape.transform);
    }
}
