//! The rows of frozen groups, which last from one update to the next.

use std::ops::Range;

use glam::{UVec3, Vec3A};
use slotmap::SecondaryMap;
use sonorama_core::Id;

use super::kinds::{KindId, Kinds};
use super::row::{Bounds, Piece, Row};

/// How many rows share one box, and one record of when they last changed.
pub(crate) const PAGE: usize = 32;

/// The rows of any number of groups, in one list for each kind, with no gaps.
///
/// An update takes out the rows of each group that it visits, filling the gaps from the end, and
/// only then adds the new ones. So groups that keep moving gather at the end of the lists, and the
/// pages of those that stand still are never written.
#[derive(Default)]
pub(crate) struct Shelf {
    lists: Vec<List>,
    /// Where each group's rows are.
    slots: SecondaryMap<Id, Vec<(u32, u32)>>,
    /// The update that last gave it any.
    given: SecondaryMap<Id, u64>,
    waiting: Vec<(Id, Piece)>,
    /// Whether this update has changed any row.
    touched: bool,
}

#[derive(Default)]
struct List {
    rows: Vec<Row>,
    /// For each row, its group and its place in that group's slots.
    owners: Vec<(Id, u32)>,
    /// For each page, the last update that wrote to it, and the box round its rows.
    written: Vec<u64>,
    boxes: Vec<Bounds>,
    /// The last update that wrote to any, and the box round them all.
    newest: u64,
    whole: Option<Bounds>,
}

impl Shelf {
    /// Takes out all the rows of a group.
    #[inline]
    pub fn clear(&mut self, group: Id, round: u64) {
        while let Some((kind, at)) = self.slots.get_mut(group).and_then(Vec::pop) {
            let list = &mut self.lists[kind as usize];
            list.rows.swap_remove(at as usize);
            list.owners.swap_remove(at as usize);
            (list.newest, self.touched) = (round, true);
            if let Some(&(owner, slot)) = list.owners.get(at as usize) {
                self.slots[owner][slot as usize].1 = at;
                list.written[at as usize / PAGE] = round;
            }
        }
    }

    /// Drops a cleared group that will not be seen again.
    pub fn forget(&mut self, group: Id) {
        self.slots.remove(group);
        self.given.remove(group);
    }

    /// Gives a group a row, from the next [`commit`](Self::commit).
    #[inline]
    pub fn add(&mut self, group: Id, piece: Piece) {
        self.waiting.push((group, piece));
    }

    /// Ends an update, and says whether that has changed any row. If it `is_thawed`, groups were visited
    /// that had not moved.
    pub fn commit(&mut self, kinds: &Kinds, round: u64, is_thawed: bool) -> bool {
        if !std::mem::take(&mut self.touched) && self.waiting.is_empty() {
            return false;
        }
        self.lists.resize_with(kinds.limit(), List::default);
        self.lists
            .iter_mut()
            .for_each(|list| list.written.truncate(list.rows.len().div_ceil(PAGE)));
        for run in self.waiting.chunk_by_mut(|a, b| a.0 == b.0) {
            let group = run[0].0;
            // One that is moving would pay for this at every frame.
            let is_moving = self.given.insert(group, round) == Some(round - 1) && !is_thawed;
            if run.len() > 2 * PAGE && !is_moving {
                gather_neighbours(run);
            }
            let slots = self.slots.entry(group).expect("the group is in the scene").or_default();
            for (_, Piece { kind, row }) in run {
                let list = &mut self.lists[*kind];
                match list.written.get_mut(list.rows.len() / PAGE) {
                    Some(written) => *written = round,
                    None => list.written.push(round),
                }
                list.owners.push((group, slots.len() as u32));
                slots.push((*kind as u32, list.rows.len() as u32));
                list.rows.push(*row);
                list.newest = round;
            }
        }
        self.waiting.clear();
        for (id, list) in self.lists.iter_mut().enumerate().filter(|(_, it)| it.newest == round) {
            list.measure(kinds[id].reach());
        }
        true
    }

    pub fn rows(&self, kind: KindId) -> &[Row] {
        self.lists.get(kind).map_or(&[], |list| &list.rows)
    }

    /// The box round all of [`rows`](Self::rows), and round each [`PAGE`] of them.
    pub fn boxes(&self, kind: KindId) -> Option<(Bounds, &[Bounds])> {
        self.lists.get(kind).and_then(|list| Some((list.whole?, &*list.boxes)))
    }

    /// The runs of [`rows`](Self::rows) that may have changed since the update `round`.
    pub fn changes(&self, kind: KindId, round: u64) -> impl Iterator<Item = Range<usize>> {
        let list = self.lists.get(kind).filter(|list| list.newest > round);
        let (rows, written, mut end) = (self.rows(kind), list.map_or(&[][..], |it| &it.written), 0);
        written.chunk_by(move |a, b| (*a > round) == (*b > round)).filter_map(move |pages| {
            let start = end;
            end += pages.len() * PAGE;
            (pages[0] > round).then_some(start..end.min(rows.len()))
        })
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        let is_bare = |list: &List| list.rows.len() + list.owners.len() + list.written.len() == 0;
        self.slots.is_empty() && self.lists.iter().all(is_bare)
    }
}

impl List {
    /// Brings the boxes up to date.
    fn measure(&mut self, reach: impl Fn(&Row) -> Bounds + Copy) {
        self.boxes.resize(self.written.len(), Bounds::UNIT);
        for ((rows, written), round) in
            self.rows.chunks(PAGE).zip(&self.written).zip(&mut self.boxes)
        {
            if *written == self.newest {
                *round = rows.iter().map(reach).reduce(Bounds::join).expect("a page has a row");
            }
        }
        self.whole = self.boxes.iter().copied().reduce(Bounds::join);
    }
}

/// Sorts along a Morton curve, so that the rows of a page are near each other and can be culled as one.
fn gather_neighbours(pieces: &mut [(Id, Piece)]) {
    let origins = || pieces.iter().map(|(_, piece)| Vec3A::from(piece.row.origin));
    let low = origins().fold(Vec3A::INFINITY, Vec3A::min);
    let cells = 1023.0 / (origins().fold(low, Vec3A::max) - low).max_element();
    pieces.sort_by_cached_key(|(_, piece)| {
        let UVec3 { x, y, z } = ((Vec3A::from(piece.row.origin) - low) * cells).as_uvec3();
        let bits = |bit: u32| (x >> bit & 1) | (y >> bit & 1) << 1 | (z >> bit & 1) << 2;
        (0..10).fold(0, |code, bit| code | bits(bit) << (3 * bit))
    });
}
