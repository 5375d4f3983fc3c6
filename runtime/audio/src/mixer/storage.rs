//! Every list of the mixer. The builder sees to it that none has to grow.

use sonorama_core::BusId;

use super::cast::Seat;
use super::{Bus, Hall};
use crate::lanes::Bank;
use crate::message::Spent;

#[expect(clippy::vec_box, reason = "each box is sent back whole")]
pub struct Storage {
    /// In order of id, which is also the order of mixing.
    pub(super) seats: Vec<Seat>,
    /// The places in that of the voices that are in the mix.
    pub(super) mixed: Vec<u32>,
    /// For sorting: a rank, and a place.
    pub(super) ranks: Vec<(u64, u32)>,
    pub(super) banks: Vec<Bank>,
    /// In order of id, so the master is first.
    pub(super) buses: Vec<Box<Bus>>,
    pub(super) halls: Vec<Box<Hall>>,
    /// What waits for a place in the queue back to the builder.
    pub(super) spent: Vec<Spent>,
}

impl Storage {
    /// With room for so many things that have been sent and not yet collected, of which so many are
    /// voices in the mix.
    pub fn new(things: usize, mixed: usize) -> Storage {
        // Each is twice the last in one way or the other.
        let old_storages = 2 * usize::BITS as usize;
        Storage {
            seats: Vec::with_capacity(things),
            mixed: Vec::with_capacity(things),
            ranks: Vec::with_capacity(things),
            // A bank is added only when every other one holds a voice.
            banks: Vec::with_capacity(mixed.min(things)),
            buses: Vec::with_capacity(things + 1),
            halls: Vec::with_capacity(things),
            spent: Vec::with_capacity(things + old_storages),
        }
    }

    /// Takes over the lists of `larger`, which carries the old ones away.
    pub(super) fn grow(&mut self, mut larger: Box<Storage>) {
        larger.seats.append(&mut self.seats);
        larger.mixed.append(&mut self.mixed);
        larger.banks.append(&mut self.banks);
        larger.buses.append(&mut self.buses);
        larger.halls.append(&mut self.halls);
        larger.spent.append(&mut self.spent);
        std::mem::swap(self, &mut larger);
        self.spent.push(Spent::Storage(larger));
    }

    /// Has all gains worked out anew at this sample, and not at the next block.
    pub(super) fn steer_again(&mut self, now: u64) {
        let voices = self.seats.iter_mut().map(|seat| &mut seat.voice.steered);
        let buses = self.buses.iter_mut().map(|bus| &mut bus.stepped);
        let halls = self.halls.iter_mut().map(|hall| &mut hall.stepped);
        voices.chain(buses).chain(halls).for_each(|until| *until = now.min(*until));
    }

    pub(super) fn bus(&mut self, id: BusId) -> Option<&mut Bus> {
        find(&self.buses, id).map(|place| &mut *self.buses[place])
    }
}

#[inline(always)]
pub(super) fn find(buses: &[Box<Bus>], id: BusId) -> Option<usize> {
    if id == BusId::MASTER { Some(0) } else { buses.binary_search_by_key(&id, |bus| bus.id).ok() }
}

/// The place of a bus in the list, or the master's if it has gone.
#[inline(always)]
pub(super) fn place_of(buses: &[Box<Bus>], id: BusId) -> usize {
    find(buses, id).unwrap_or(0)
}
