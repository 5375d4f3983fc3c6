//! The walk of a scene's groups, which the engine makes for sounds and sources and the renderer
//! for shapes.

use std::sync::Arc;

use glam::Affine3A;
use slotmap::SecondaryMap;
use sonorama_dsl::check::{Checked, near};
use sonorama_dsl::tree::{Head, Lists, MAX_DEPTH, Mapper, Message, Node, Settings, Tree};
use sonorama_dsl::{Path, scene};

use crate::{Family, Id, Problem, Problems, Table};

/// A group that is in the scene, with what it takes from the groups around it.
pub struct Scope {
    /// It keeps this for as long as its name stays.
    pub id: Id,
    /// Its full name.
    pub path: Path,
    /// From its space to the world's. Every element is within ±1e9.
    pub world: Affine3A,
    /// Its fade in seconds, or that of the nearest group around it that has one.
    pub fade: Option<f64>,
    /// The nearest frozen group, itself included. All scopes with one anchor are visited in the
    /// same walks, their anchor first. Those with none are visited in every walk.
    pub anchor: Option<Id>,
    parent: Option<Id>,
    mapper: Option<Mapper>,
    frozen: Option<Arc<Lists>>,
}

/// Something that keeps a [`Table`] for one or more families.
pub trait Visitor {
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
    scopes: SecondaryMap<Id, Scope>,
    root: Id,
    root_head: Head,
    settings: Settings,
    pending: Pending,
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
        let scopes = [(root, Scope::new(root, None, Path::default()))].into_iter().collect();
        Scopes { heads, scopes, root, root_head, settings, pending: Pending::default() }
    }
}

impl Scope {
    fn new(id: Id, parent: Option<Id>, path: Path) -> Scope {
        let world = Affine3A::IDENTITY;
        Scope { id, path, world, fade: None, anchor: None, parent, mapper: None, frozen: None }
    }
}

impl Scopes {
    /// Takes `tree` as the scene, and shows `visitor` each group that may have changed.
    pub fn walk(&mut self, tree: &Tree, visitor: &mut impl Visitor, problems: &mut Problems) {
        self.settings = vetted(&tree.settings, &self.settings, problems);
        self.root_head = vetted(&tree.root.head, &self.root_head, problems);
        let root = &mut self.scopes[self.root];
        (root.fade, root.mapper) = (self.root_head.fade, self.root_head.mapper.clone());
        visitor.visit(root, tree.root.lists(), problems);
        self.descend(self.root, &tree.root.lists().groups, visitor, problems);
    }

    /// The last good value of each setting.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A group that is still in the scene.
    pub fn get(&self, id: Id) -> Option<&Scope> {
        self.scopes.get(id)
    }

    /// Passes a message made in the group `id` through each `map` between there and the scene.
    pub fn route(&self, id: Id, message: Message) -> Message {
        std::iter::successors(self.get(id), |scope| self.get(scope.parent?))
            .filter_map(|scope| scope.mapper.as_ref())
            .fold(message, |message, mapper| mapper(message))
    }

    /// Whether it keeps no group but the scene itself.
    pub fn is_empty(&self) -> bool {
        self.scopes.len() == 1 && self.heads.iter().count() == 1
    }

    fn descend(
        &mut self,
        id: Id,
        groups: &[Node],
        visitor: &mut impl Visitor,
        problems: &mut Problems,
    ) {
        let base = self.pending.0.len();
        let heads = groups.iter().map(|group| &group.head);
        self.heads.reconcile(&self.scopes[id], heads, &mut self.pending, problems);
        // Those that went come first, before a group deeper down can be given the slot of one.
        let gone = self.pending.0[base..].iter().rev().take_while(|(_, at)| at.is_none()).count();
        self.pending.0[base..].rotate_right(gone);
        for at in base..self.pending.0.len() {
            match self.pending.0[at] {
                (child, Some(index)) => {
                    let node = &groups[index];
                    if self.place(child, id, node, problems) {
                        visitor.visit(&self.scopes[child], node.lists(), problems);
                        self.descend(child, &node.lists().groups, visitor, problems);
                    }
                }
                (child, None) if self.scopes.contains_key(child) => {
                    visitor.close(&self.scopes[child], problems);
                    self.descend(child, &[], visitor, problems);
                    self.scopes.remove(child);
                }
                (_, None) => {}
            }
        }
        self.pending.0.truncate(base);
    }

    /// Brings a group's scope up to date, and says whether what it holds needs a visit.
    fn place(&mut self, id: Id, parent: Id, node: &Node, problems: &mut Problems) -> bool {
        let (head, ()) = self.heads.get(id).expect("it has just been reconciled");
        let around = &self.scopes[parent];
        let path = || around.path.join(&head.name);
        if head.too_deep {
            let cause = format!("groups nest over {MAX_DEPTH} deep here, so this one is emptied");
            problems.report(Problem::new(path(), cause, "Put them side by side with `with_all`"));
        }
        let mut world = around.world * head.transform.affine();
        let Affine3A { matrix3: axes, translation } = world;
        if ![axes.x_axis, axes.y_axis, axes.z_axis, translation].iter().all(|v| near(&(*v).into()))
        {
            let cause = "with those of the groups around it, its place or scale passes ±1e9";
            problems.report(Problem::new(path(), cause, "Use smaller numbers"));
            let Some(last) = self.scopes.get(id) else { return false };
            world = last.world;
        }
        let fade = head.fade.or(around.fade);
        let anchor = if node.frozen().is_some() { Some(id) } else { around.anchor };
        if !self.scopes.contains_key(id) {
            self.scopes.insert(id, Scope::new(id, Some(parent), path()));
        }

        let scope = &mut self.scopes[id];
        scope.mapper.clone_from(&head.mapper);
        if let (Some(was), Some(is)) = (&scope.frozen, node.frozen())
            && Arc::ptr_eq(was, is)
            && (scope.world, scope.fade) == (world, fade)
        {
            return false;
        }
        (scope.world, scope.fade, scope.anchor) = (world, fade, anchor);
        scope.frozen = node.frozen().cloned();
        true
    }
}

/// One of the scene's own values, mended if need be. These are never left out.
fn vetted<T: Checked>(value: &T, last: &T, problems: &mut Problems) -> T {
    let Some(fault) = value.fault() else { return value.clone() };
    problems.report(Problem::bad_value(Path::default(), "the scene", fault));
    value.mended(last)
}
