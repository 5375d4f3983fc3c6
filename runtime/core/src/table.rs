//! The rule of names, for every family of node: a name arrives, stays or goes.

use foldhash::{HashMap, HashSet};
use slotmap::{SecondaryMap, SlotMap};
use sonorama_dsl::check::{Checked, Fault};
use sonorama_dsl::tree::{Head, Node, SourceNode};
use sonorama_dsl::{Bus, Name, Room, Shape, Sound};

use crate::{Problem, Problems, Scope};

slotmap::new_key_type! {
    /// One stay of a name in one table. A name that comes back gets another.
    pub struct Id;
}

/// A node that a [`Table`] can hold.
pub trait Keyed: Checked {
    /// Its name in its group, if it has one.
    fn name(&self) -> Option<&Name>;

    /// What to call it in a problem.
    fn word(&self) -> &'static str;
}

/// What one family does as the names of one group come and go. It sees only good values.
///
/// `index` is the node's place in the list that was given to [`Table::reconcile`].
pub trait Family<N> {
    /// What the family keeps for each name.
    type Held;

    /// The name was not in the last scene.
    fn arrive(&mut self, id: Id, index: usize, node: &N) -> Self::Held;

    /// The name was there with the values `last`, which may equal those of `node`.
    fn stay(&mut self, id: Id, index: usize, held: &mut Self::Held, last: &N, node: &N);

    /// The name has gone. This comes after its group's arrivals and stays.
    fn go(&mut self, id: Id, held: Self::Held, last: N);

    /// The node has no name, so nothing is kept for it.
    fn pass(&mut self, _index: usize, _node: &N) {}
}

/// The named nodes of one family, in all groups, with their last good values.
///
/// Each group is reconciled by itself, so one that is not visited costs nothing.
pub struct Table<N, H> {
    entries: SlotMap<Id, Entry<N, H>>,
    by_name: HashMap<(Id, Name), Id>,
    /// Each group's entries, in the order of its last list. A list mostly keeps its order, so the
    /// next two of these are tried before any name is hashed.
    rolls: SecondaryMap<Id, Vec<Id>>,
    /// The roll being made, kept here for its capacity.
    next: Vec<Id>,
    /// Likewise: whether each of the last roll has been met.
    stays: Vec<bool>,
    round: u64,
}

struct Entry<N, H> {
    node: N,
    held: H,
    /// Its place in its group's roll.
    rank: u32,
    /// The last round that named it.
    round: u64,
}

impl<N, H> Default for Table<N, H> {
    fn default() -> Self {
        Table {
            entries: SlotMap::with_key(),
            by_name: HashMap::default(),
            rolls: SecondaryMap::new(),
            next: Vec::new(),
            stays: Vec::new(),
            round: 0,
        }
    }
}

impl<N: Keyed, H> Table<N, H> {
    /// Compares what the group `scope` holds now with what it held last, and tells `family`.
    /// When a group goes, reconcile it with no nodes.
    ///
    /// Of two equal names the first wins. A bad value is replaced by the last good one, and a node
    /// that never had one is left out. Each of those is a problem.
    pub fn reconcile<'a>(
        &mut self,
        scope: &Scope,
        nodes: impl IntoIterator<Item = &'a N>,
        family: &mut impl Family<N, Held = H>,
        problems: &mut Problems,
    ) where
        N: 'a,
    {
        let Table { entries, by_name, rolls, next, stays, round } = self;
        let nodes = nodes.into_iter();
        if nodes.size_hint().1 == Some(0) && !rolls.contains_key(scope.id) {
            return;
        }
        *round += 1;
        next.clear();
        let roll = rolls.get(scope.id).map_or(&[][..], Vec::as_slice);
        stays.clear();
        stays.resize(roll.len(), false);
        let (mut expected, mut stayed) = (0, 0);
        let mut left_out: Option<HashSet<&Name>> = None;

        for (index, node) in nodes.enumerate() {
            let Some(name) = node.name() else {
                if is_good(scope, node, problems) {
                    family.pass(index, node);
                }
                continue;
            };
            let guess = |at| roll.get(at).filter(|id| entries[**id].node.name() == Some(name));
            let guess = guess(expected).or_else(|| guess(expected + 1));
            let found = guess.or_else(|| by_name.get(&(scope.id, name.clone()))).copied();
            let rank = next.len() as u32;
            match found.map(|id| (id, &mut entries[id])) {
                Some((id, entry)) if entry.round != *round => {
                    let mended;
                    let node = if is_good(scope, node, problems) {
                        node
                    } else {
                        mended = node.mended(&entry.node);
                        &mended
                    };
                    family.stay(id, index, &mut entry.held, &entry.node, node);
                    entry.node.clone_from(node);
                    stays[entry.rank as usize] = true;
                    expected = entry.rank as usize + 1;
                    (entry.rank, entry.round) = (rank, *round);
                    stayed += 1;
                    next.push(id);
                }
                None if !left_out.as_ref().is_some_and(|names| names.contains(name)) => {
                    if !is_good(scope, node, problems) {
                        left_out.get_or_insert_default().insert(name);
                        continue;
                    }
                    let id = entries.insert_with_key(|id| {
                        let held = family.arrive(id, index, node);
                        Entry { node: node.clone(), held, rank, round: *round }
                    });
                    by_name.insert((scope.id, name.clone()), id);
                    next.push(id);
                }
                _ => problems.report(repeated(scope, name, node.word())),
            }
        }

        if stayed < roll.len() {
            // The last slot to be freed is the first to be filled, so going backwards keeps the
            // entries of a list that churns in its order in memory.
            for (&id, _) in roll.iter().zip(&*stays).rev().filter(|(_, stays)| !**stays) {
                if let Some(Entry { node, held, .. }) = entries.remove(id) {
                    by_name.remove(&(scope.id, node.name().expect("it was kept by name").clone()));
                    family.go(id, held, node);
                }
            }
        }
        match rolls.get_mut(scope.id) {
            Some(_) if next.is_empty() => drop(rolls.remove(scope.id)),
            Some(roll) => roll.clone_from(next),
            None if next.is_empty() => {}
            None => drop(rolls.insert(scope.id, next.clone())),
        }
    }

    /// Gives a group's names new values, and tells no family. The nodes must be good, and have the names
    /// of its last list in the same order.
    pub fn restate(&mut self, scope: &Scope, nodes: &[N]) {
        let named = nodes.iter().filter(|node| node.name().is_some());
        for (id, node) in self.rolls.get(scope.id).into_iter().flatten().zip(named) {
            self.entries[*id].node.clone_from(node);
        }
    }

    /// Makes an entry that is in no group, and so goes only when it is unpinned.
    pub(crate) fn pin(&mut self, node: N, held: H) -> Id {
        self.entries.insert(Entry { node, held, rank: 0, round: 0 })
    }

    pub(crate) fn unpin(&mut self, id: Id) {
        self.entries.remove(id);
    }

    /// The stay of a name in a group, if it is here.
    pub fn find(&self, scope: Id, name: &Name) -> Option<Id> {
        self.by_name.get(&(scope, name.clone())).copied()
    }

    /// The names of a group, in the order of its last list.
    pub(crate) fn roll(&self, scope: Id) -> &[Id] {
        self.rolls.get(scope).map_or(&[], Vec::as_slice)
    }

    /// The last good values of a name that is here, and what is kept for it.
    pub fn get(&self, id: Id) -> Option<(&N, &H)> {
        self.entries.get(id).map(|entry| (&entry.node, &entry.held))
    }

    /// As [`get`](Self::get), to change what is kept.
    pub fn get_mut(&mut self, id: Id) -> Option<(&N, &mut H)> {
        self.entries.get_mut(id).map(|entry| (&entry.node, &mut entry.held))
    }

    /// Every name that is here, in no order that a result may depend on.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &N, &H)> {
        self.entries.iter().map(|(id, entry)| (id, &entry.node, &entry.held))
    }

    /// As [`iter`](Self::iter), to change what is kept.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&N, &mut H)> {
        self.entries.values_mut().map(|entry| (&entry.node, &mut entry.held))
    }

    /// Whether it keeps nothing at all.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.by_name.is_empty() && self.rolls.is_empty()
    }
}

#[inline(always)]
fn is_good(scope: &Scope, node: &impl Keyed, problems: &mut Problems) -> bool {
    node.fault().map(|fault| report(scope, node, fault, problems)).is_none()
}

#[cold]
fn report(scope: &Scope, node: &impl Keyed, fault: Fault, problems: &mut Problems) {
    problems.report(match node.name() {
        Some(name) => {
            Problem::bad_value(scope.path.join(name), &format!("this {}", node.word()), fault)
        }
        None => {
            Problem::bad_value(scope.path.clone(), &format!("an unnamed {}", node.word()), fault)
        }
    });
}

#[cold]
fn repeated(scope: &Scope, name: &Name, word: &str) -> Problem {
    let cause = format!("this {word} has a duplicate name, and is left out");
    let remedy = "Add a number to the name, or put each in a group of its own";
    Problem::new(scope.path.join(name), cause, remedy)
}

macro_rules! keyed {
    ($($node:ty: |$this:ident| $name:expr, $word:expr;)*) => {$(
        impl Keyed for $node {
            #[inline]
            fn name(&self) -> Option<&Name> {
                let $this = self;
                $name
            }

            fn word(&self) -> &'static str {
                let $this = self;
                $word
            }
        }
    )*};
}

keyed! {
    Head: |_group| Some(&_group.name), "group";
    Node: |_group| Some(&_group.head.name), "group";
    Shape: |shape| shape.name.as_ref(), shape.form.word();
    Sound: |_sound| Some(&_sound.name), "sound";
    Bus: |_bus| Some(&_bus.name), "bus";
    Room: |_room| Some(&_room.name), "room";
    SourceNode: |source| Some(&source.name), source.kind.word();
}
