//! The shapes of the newest scene, each in its place and with the target that it belongs to.

use glam::Affine3A;
use sonorama_core::{Guest, Id, Scope, Scopes};
use sonorama_dsl::Shape;
use sonorama_dsl::kinds::Target;
use sonorama_dsl::tree::{Lists, SourceKind, SourceNode, Subject, Tree};

use crate::reconciler::Reconciler;
use crate::sources::Sources;

/// A place among the flat shapes and groups of one group. The greater is drawn later.
pub(super) type Rank = [u32; 3];

/// That of the flat shape at this place in its list.
pub(super) fn flat_rank(index: usize) -> Rank {
    [index as u32, u32::MAX, 0]
}

/// A scene that has been reconciled.
pub(crate) struct Stage<'a> {
    tree: &'a Tree,
    scopes: &'a Scopes,
    sources: &'a Sources,
    /// By their homes, and then by number.
    guests: Vec<&'a Guest>,
}

/// A group, where its own values put it.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub scope: &'a Scope,
    pub lists: &'a Lists,
    pub world: Affine3A,
    /// The innermost target that holds all of it.
    owner: Option<Owner<'a>>,
}

/// A target that is not paused.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    /// The group that holds its source.
    pub home: &'a Scope,
    source: &'a SourceNode,
    pub kind: &'a Target,
    /// The group that it is, if it is one, and its place.
    pub group: Option<(&'a Scope, Affine3A)>,
    /// How many targets are around it.
    pub depth: u32,
}

impl<'a> Stage<'a> {
    pub fn new(tree: &'a Tree, reconciler: &'a Reconciler) -> Stage<'a> {
        let Reconciler { scopes, families, .. } = reconciler;
        let guests = families.lifetimes.living().filter(|guest| guest.lists.sounds.is_empty());
        let mut guests = Vec::from_iter(guests);
        guests.sort_by_key(|guest| guest.home.id);
        Stage { tree, scopes, sources: &families.sources, guests }
    }

    /// A target's source, unless that was left out for a fault or for its name.
    pub(super) fn source(&self, owner: &Owner) -> Option<Id> {
        self.sources.find(owner.home.id, owner.source)
    }

    /// Visits each group that may hold part of a target, or else `all`, with the ranks that lead to it.
    pub(super) fn walk(&self, all: bool, visit: &mut dyn FnMut(&Site<'a>, &[Rank])) {
        let mut walk =
            Walk { stage: self, all: all || !self.guests.is_empty(), visit, order: vec![] };
        let (scope, lists) = (self.scopes.root(), self.tree.root.lists());
        walk.enter(Site { scope, lists, world: Affine3A::IDENTITY, owner: None });
        let mut orphans = self.guests.clone();
        orphans.retain(|guest| self.scopes.get(guest.home.id).is_none());
        orphans.sort_by_key(|guest| guest.number);
        orphans.into_iter().for_each(|guest| walk.host(guest, guest.home.world, None));
    }
}

struct Walk<'a, 'b> {
    stage: &'b Stage<'a>,
    all: bool,
    visit: &'b mut dyn FnMut(&Site<'a>, &[Rank]),
    order: Vec<Rank>,
}

impl<'a> Walk<'a, '_> {
    fn enter(&mut self, mut site: Site<'a>) {
        let mut for_groups = Vec::new();
        for owner in site.owners() {
            match owner.kind.subject {
                Subject::Home => {
                    site.owner = Some(Owner { group: Some((site.scope, site.world)), ..owner })
                }
                Subject::Group(index) => for_groups.push((index, owner)),
                _ => {}
            }
        }
        (self.visit)(&site, &self.order);

        let inside =
            (!site.lists.groups.is_empty()).then(|| self.stage.scopes.inside(site.scope.id));
        for (scope, head) in inside.into_iter().flatten() {
            let Some((_, [flats, index])) = scope.rank else { continue };
            let Some(node) = site.lists.groups.get(index as usize) else { continue };
            let own = for_groups.binary_search_by_key(&index, |(index, _)| *index).ok();
            if self.all || node.has_sources || own.is_some() || site.owner.is_some() {
                let (world, depth) = (site.world * head.transform.affine(), site.depth());
                let own =
                    own.map(|at| Owner { group: Some((scope, world)), depth, ..for_groups[at].1 });
                self.order.push([flats, index, 1]);
                self.enter(Site { scope, lists: node.lists(), world, owner: own.or(site.owner) });
                self.order.pop();
            }
        }

        let (guests, home) = (&self.stage.guests, site.scope.id);
        let own = &guests[guests.partition_point(|guest| guest.home.id < home)..];
        for guest in own.iter().take_while(|guest| guest.home.id == home) {
            self.host(guest, site.world, site.owner);
        }
    }

    fn host(&mut self, guest: &'a Guest, world: Affine3A, owner: Option<Owner<'a>>) {
        self.order.push([u32::MAX, (guest.number >> 32) as u32, guest.number as u32]);
        let site = Site { scope: &guest.home, lists: &guest.lists, world, owner };
        match self.stage.scopes.hosting(guest.number) {
            Some(scope) => self.enter(Site { scope, ..site }),
            None => (self.visit)(&site, &self.order),
        }
        self.order.pop();
    }
}

impl<'a> Site<'a> {
    pub fn flats(&self) -> &'a [Shape] {
        self.lists.fittings.as_deref().map_or(&[], |fittings| &fittings.flats)
    }

    /// Gives each of its shapes once for each target that it is part of.
    pub fn targets(&self, mut take: impl FnMut(&Owner<'a>, &'a Shape, Rank)) {
        let (shapes, flats) = (&self.lists.shapes, self.flats());
        for owner in self.owners() {
            match owner.kind.subject {
                Subject::Shape(index) => take(&owner, &shapes[index as usize], [0; 3]),
                Subject::Flat(index) => {
                    take(&owner, &flats[index as usize], flat_rank(index as usize))
                }
                Subject::Apart(ref shape, [flats, groups]) => {
                    take(&owner, shape, [flats, groups, 0])
                }
                Subject::Home | Subject::Group(_) => {}
            }
        }
        if let Some(owner) = &self.owner {
            let solids = self.lists.fittings.iter().flat_map(|it| &it.solids);
            let hidden = solids.filter(|shape| shape.extras().hidden);
            shapes.iter().chain(hidden).for_each(|shape| take(owner, shape, [0; 3]));
            flats.iter().enumerate().for_each(|(at, shape)| take(owner, shape, flat_rank(at)));
        }
    }

    /// That of a target inside it.
    fn depth(&self) -> u32 {
        self.owner.map_or(0, |owner| owner.depth + 1)
    }

    /// The targets whose sources it holds.
    fn owners(&self) -> impl Iterator<Item = Owner<'a>> + use<'a> {
        let (home, depth) = (self.scope, self.depth());
        let sources = if home.clock.is_paused() { &[][..] } else { &self.lists.sources };
        sources.iter().filter_map(move |source| match &source.kind {
            SourceKind::Target(kind) if !kind.paused => {
                Some(Owner { home, source, kind, group: None, depth })
            }
            _ => None,
        })
    }
}
