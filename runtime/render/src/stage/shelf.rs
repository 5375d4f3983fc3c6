//! The rows of frozen groups, which last from one update to the next.

use std::ops::Range;

use slotmap::SecondaryMap;
use sonorama_core::Id;

use super::row::{Mesh, PerMesh, Piece, Row};

/// How many rows share one record of when they last changed.
const PAGE: usize = 32;

/// The rows of any number of groups, in one list for each mesh, with no gaps.
///
/// An update takes out the rows of each group that it visits, filling the gaps from the end, and
/// only then adds the new ones. So groups that keep moving gather at the end of the lists, and the
/// pages of those that stand still are never written.
#[derive(Default)]
pub(crate) struct Shelf {
    lists: PerMesh<List>,
    /// Where each group's rows are.
    slots: SecondaryMap<Id, Vec<(Mesh, u32)>>,
    waiting: Vec<(Id, Piece)>,
}

#[derive(Default)]
struct List {
    rows: Vec<Row>,
    /// For each row, its group and its place in that group's slots.
    owners: Vec<(Id, u32)>,
    /// For each page, the last update that wrote to it.
    written: Vec<u64>,
}

impl Shelf {
    /// Takes out all the rows of a group.
    #[inline]
    pub fn clear(&mut self, group: Id, round: u64) {
        while let Some((mesh, at)) = self.slots.get_mut(group).and_then(Vec::pop) {
            let list = &mut self.lists[mesh as usize];
            list.rows.swap_remove(at as usize);
            list.owners.swap_remove(at as usize);
            if let Some(&(owner, slot)) = list.owners.get(at as usize) {
                self.slots[owner][slot as usize].1 = at;
                list.written[at as usize / PAGE] = round;
            }
        }
    }

    /// Drops a cleared group that will not be seen again.
    pub fn forget(&mut self, group: Id) {
        self.slots.remove(group);
    }

    /// Gives a group a row, from the next [`commit`](Self::commit).
    #[inline]
    pub fn add(&mut self, group: Id, piece: Piece) {
        self.waiting.push((group, piece));
    }

    /// Ends an update.
    pub fn commit(&mut self, round: u64) {
        for (list, rows) in self.lists.iter_mut().map(|list| (&mut list.written, &list.rows)) {
            list.truncate(rows.len().div_ceil(PAGE));
        }
        for run in self.waiting.chunk_by(|a, b| a.0 == b.0) {
            let group = run[0].0;
            let slots = self.slots.entry(group).expect("the group is in the scene").or_default();
            for (_, Piece { mesh, row }) in run {
                let list = &mut self.lists[*mesh as usize];
                match list.written.get_mut(list.rows.len() / PAGE) {
                    Some(written) => *written = round,
                    None => list.written.push(round),
                }
                list.owners.push((group, slots.len() as u32));
                slots.push((*mesh, list.rows.len() as u32));
                list.rows.push(*row);
            }
        }
        self.waiting.clear();
    }

    pub fn rows(&self, mesh: Mesh) -> &[Row] {
        &self.lists[mesh as usize].rows
    }

    /// The runs of [`rows`](Self::rows) that may have changed since the update `round`.
    pub fn changes(&self, mesh: Mesh, round: u64) -> impl Iterator<Item = Range<usize>> {
        let List { rows, written, .. } = &self.lists[mesh as usize];
        let mut end = 0;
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
