//! The walk of a scene's groups, which the engine makes for sounds and sources and the renderer
//! for shapes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine3A;
use slotmap::SecondaryMap;
use sonorama_dsl::check::{Checked, near};
use sonorama_dsl::tree::{Clock, Head, Lists, MAX_DEPTH, Node, Settings, Transform, Tree};
use sonorama_dsl::{Path, Tempo, Time, scene};

use crate::{Family, Glide, Guest, Id, Problem, Problems, Route, Scope, Table, When};

/// Something that keeps a [`Table`] for one or more families.
pub trait Visitor {
    /// Whether it needs each scope's route.
    const ROUTES: bool = false;

    /// The group `scope` now holds `lists`. A group is visited before those inside it. A frozen
    /// one that is as it was, and where it was, is not visited, nor is anything in it.
    fn visit(&mut self, scope: &Scope, lists: &Lists, problems: &mut Problems);

    /// The group has gone, and its id will not be seen again.
    fn close(&mut self, scope: &Scope, problems: &mut Problems) {
        self.visit(scope, &Lists::default(), problems);
    }
}

/// The groups and the settings of the last scene.
pub struct Scopes {
    heads: Table<Head, ()>,
    scopes: SecondaryMap<Id, Kept>,
    root: Id,
    root_head: Head,
    guests: BTreeMap<u64, Id>,
    settings: Settings,
    pending: Pending,
    /// `None` before the first walk.
    when: Option<When>,
    gliding: bool,
}

struct Kept {
    scope: Scope,
    glide: Glide<Transform>,
    frozen: Option<Arc<Lists>>,
}

impl From<Scope> for Kept {
    fn from(scope: Scope) -> Kept {
        Kept { scope, glide: Glide::resting(Transform::IDENTITY), frozen: None }
    }
}

/// A stack of the groups that a walk has still to enter (with their place in their list) or close.
#[derive(Default)]
struct Pending(Vec<(Id, Option<usize>)>);

impl Family<Head> for Pending {
    type Held = ();

    fn arrive(&mut self, id: Id, index: usize, _: &Head) {
        self.0.push((id, Some(index)));
    }

    fn stay(&mut self, id: Id, index: usize, (): &mut (), _: &Head, _: &Head) {
        self.0.push((id, Some(index)));
    }

    fn go(&mut self, id: Id, (): (), _: Head) {
        self.0.push((id, None));
    }
}

impl Default for Scopes {
    fn default() -> Scopes {
        let Tree { settings, root: Node { head: root_head, .. } } = scene::<()>().into_tree();
        let mut heads = Table::default();
        let root = heads.pin(root_head.clone(), ());
        let scope = Scope {
            id: root,
            path: Path::default(),
            world: Affine3A::IDENTITY,
            flat: false,
            anchor: None,
            rank: None,
            fade: None,
            clock: Clock::DEFAULT,
            route: Route::default(),
            in_frozen: false,
        };
        let scopes = [(root, scope.into())].into_iter().collect();
        let (guests, pending) = Default::default();
        Scopes {
            heads,
            scopes,
            root,
            root_head,
            guests,
            settings,
            pending,
            when: None,
            gliding: false,
        }
    }
}

impl Scopes {
    /// Takes `tree` as the scene, and shows `visitor` each group that may have changed.
    pub fn walk<V: Visitor>(
        &mut self,
        tree: &Tree,
        when: When,
        visitor: &mut V,
        problems: &mut Problems,
    ) {
        self.settings = vetted(&tree.settings, &self.settings, problems);
        self.root_head = vetted(&tree.root.head, &self.root_head, problems);
        let (root, head) = (&mut self.scopes[self.root].scope, &self.root_head);
        let tempo = head.tempo.unwrap_or(Tempo::DEFAULT);
        if self.when.replace(when).is_none() {
            root.clock = root.clock.counting_from(when.stamp, tempo);
        }
        root.clock.set(when.stamp, head.paused, tempo);
        root.fade = head.fade;
        root.route = Route::default().inside(head.mapper.as_ref().filter(|_| V::ROUTES));
        self.gliding = false;
        self.enter(self.root, tree.root.lists(), visitor, problems);
    }

    /// Makes the next walk visit every group, frozen or not.
    pub fn thaw(&mut self) {
        self.scopes.values_mut().for_each(|kept| kept.frozen = None);
    }

    /// Moves the last walk on in time, for the guests that are hosted or evicted next.
    pub fn go_on(&mut self, when: When) {
        self.when = Some(when);
    }

    /// Adds a guest to the last walk. It must be in each new walk until it is evicted.
    pub fn host(&mut self, guest: &Guest, visitor: &mut impl Visitor, problems: &mut Problems) {
        let pin = || self.heads.pin(self.root_head.clone(), ());
        let id = *self.guests.entry(guest.number).or_insert_with(pin);
        // The home may be of another walk, whose ids are not this one's.
        let home = self.find(&guest.home.path).unwrap_or(self.root);
        let rank = Some((home, [u32::MAX, guest.number as u32]));
        self.scopes.insert(id, Scope { id, rank, in_frozen: false, ..guest.home.clone() }.into());
        self.enter(id, &guest.lists, visitor, problems);
    }

    /// Closes a guest, if it has been hosted.
    pub fn evict(&mut self, number: u64, visitor: &mut impl Visitor, problems: &mut Problems) {
        if let Some(id) = self.guests.remove(&number) {
            self.close(id, visitor, problems);
            self.heads.unpin(id);
        }
    }

    /// The numbers of the guests that are being hosted.
    pub fn guests(&self) -> impl Iterator<Item = u64> {
        self.guests.keys().copied()
    }

    /// The last good value of each setting.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A group that is still in the scene.
    pub fn get(&self, id: Id) -> Option<&Scope> {
        self.scopes.get(id).map(|kept| &kept.scope)
    }

    /// The group at a path, unless it is inside a guest.
    pub fn find(&self, path: &Path) -> Option<Id> {
        path.names().iter().try_fold(self.root, |group, name| self.heads.find(group, name))
    }

    /// The scene itself.
    pub fn root(&self) -> &Scope {
        &self.scopes[self.root].scope
    }

    /// The copy of its home that a guest is in, if it is being hosted.
    pub fn hosting(&self, guest: u64) -> Option<&Scope> {
        self.get(*self.guests.get(&guest)?)
    }

    /// The groups that are directly inside one and were not left out, with their last good values.
    pub fn inside(&self, id: Id) -> impl Iterator<Item = (&Scope, &Head)> {
        let both = |id: &Id| Some((self.get(*id)?, self.heads.get(*id)?.0));
        self.heads.roll(id).iter().filter_map(both).filter(|(scope, _)| !scope.world.is_nan())
    }

    /// Whether the same scene, walked for a later time, would have a group in another place.
    pub fn is_gliding(&self) -> bool {
        self.gliding
    }

    /// Whether it keeps no group but the scene itself.
    pub fn is_empty(&self) -> bool {
        self.scopes.len() == 1 && self.heads.iter().count() == 1
    }

    fn enter(
        &mut self,
        id: Id,
        lists: &Lists,
        visitor: &mut impl Visitor,
        problems: &mut Problems,
    ) {
        visitor.visit(&self.scopes[id].scope, lists, problems);
        self.descend(id, &lists.groups, visitor, problems);
    }

    fn close(&mut self, id: Id, visitor: &mut impl Visitor, problems: &mut Problems) {
        if let Some(kept) = self.scopes.get(id) {
            visitor.close(&kept.scope, problems);
            self.descend(id, &[], visitor, problems);
            self.scopes.remove(id);
        }
    }

    fn descend<V: Visitor>(
        &mut self,
        id: Id,
        groups: &[Node],
        visitor: &mut V,
        problems: &mut Problems,
    ) {
        let base = self.pending.0.len();
        let heads = groups.iter().map(|group| &group.head);
        self.heads.reconcile(&self.scopes[id].scope, heads, &mut self.pending, problems);
        // Those that went come first, before a group deeper down can be given the slot of one.
        let gone = self.pending.0[base..].iter().rev().take_while(|(_, at)| at.is_none()).count();
        self.pending.0[base..].rotate_right(gone);
        for at in base..self.pending.0.len() {
            match self.pending.0[at] {
                (child, None) => self.close(child, visitor, problems),
                (child, Some(index)) => {
                    if self.place(child, (id, index), &groups[index], V::ROUTES, problems) {
                        self.enter(child, groups[index].lists(), visitor, problems);
                    }
                }
            }
        }
        self.pending.0.truncate(base);
    }

    /// Brings a group's scope up to date, and says whether what it holds needs a visit.
    fn place(
        &mut self,
        id: Id,
        (parent, index): (Id, usize),
        node: &Node,
        routes: bool,
        problems: &mut Problems,
    ) -> bool {
        let (head, ()) = self.heads.get(id).expect("it has just been reconciled");
        let When { stamp, shown } = self.when.unwrap_or(Time::ZERO.into());
        if !self.scopes.contains_key(id) {
            let around = &self.scopes[parent].scope;
            let mut scope = Scope { id, path: around.path.join(&head.name), ..around.clone() };
            scope.clock =
                head.tempo.map_or(scope.clock, |own| scope.clock.counting_from(stamp, own));
            // No transform gives this, so it marks a group that has never had a good place.
            scope.world = Affine3A::NAN;
            self.scopes
                .insert(id, Kept { scope, glide: Glide::resting(head.transform), frozen: None });
        }
        let [kept, around] = self.scopes.get_disjoint_mut([id, parent]).expect("both are kept");
        let (Kept { scope, glide, frozen }, around) = (kept, &around.scope);
        let before = (scope.world, scope.fade, scope.clock, scope.route.is_direct());
        let pinned = (scope.flat, scope.anchor);
        if head.too_deep {
            let cause = format!("groups nest over {MAX_DEPTH} deep here, so this one is emptied");
            problems.report(Problem::new(
                scope.path.clone(),
                cause,
                "Put them side by side with `with_all`",
            ));
        }

        let paused = head.paused || around.clock.is_paused();
        scope.clock.set(stamp, paused, head.tempo.unwrap_or(around.clock.tempo()));
        glide.aim(head.transform, head.glide.unwrap_or(0.0), scope.clock.local(stamp));
        let shown = scope.clock.local(shown);
        self.gliding |= !paused && !glide.is_over(shown);
        let world = around.world * glide.at(shown).affine();
        let Affine3A { matrix3: axes, translation } = world;
        if [axes.x_axis, axes.y_axis, axes.z_axis, translation].iter().all(|v| near(&(*v).into())) {
            scope.world = world;
        } else {
            let cause = "with those of the groups around it, its place or scale passes ±1e9";
            problems.report(Problem::new(scope.path.clone(), cause, "Use smaller numbers"));
            if scope.world.is_nan() {
                return false;
            }
        }
        scope.anchor = head.anchor.or(around.anchor);
        scope.flat = head.flat || around.flat || scope.anchor.is_some();
        scope.rank = Some((parent, [head.flats_before, index as u32]));
        scope.fade = head.fade.or(around.fade);
        scope.in_frozen = node.frozen().is_some() && !node.has_glides || around.in_frozen;
        if routes {
            scope.route = around.route.inside(head.mapper.as_ref());
        }

        let same =
            matches!((&*frozen, node.frozen()), (Some(was), Some(is)) if Arc::ptr_eq(was, is));
        if !same {
            *frozen = node.frozen().cloned();
        }
        // A `map` is a new closure in each scene, which the sources inside must be given.
        let rerouted = node.has_sources && !(before.3 && scope.route.is_direct());
        let moved = (before.0, before.1, before.2) != (scope.world, scope.fade, scope.clock);
        !same || moved || pinned != (scope.flat, scope.anchor) || rerouted || node.has_glides
    }
}

/// One of the scene's own values, mended if need be. These are never left out.
fn vetted<T: Checked>(value: &T, last: &T, problems: &mut Problems) -> T {
    let Some(fault) = value.fault() else { return value.clone() };
    problems.report(Problem::bad_value(Path::default(), "the scene", fault));
    value.mended(last)
}
