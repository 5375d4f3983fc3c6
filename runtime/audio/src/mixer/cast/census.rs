//! Choosing the voices that are mixed, and those that have filters of their own on headphones.

use std::cmp::Reverse;

use super::{Cast, Seat, State};
use crate::block::BLOCK;
use crate::mixer::storage::place_of;
use crate::mixer::{Bus, Storage};
use crate::space::World;
use crate::voice::Heads;

/// Samples from one census to the next, and between the turns of a voice that waits: 21 ms.
pub const PERIOD: u64 = 1024;

impl Seat {
    fn loudness(&mut self, now: u64, world: &World, buses: &[Box<Bus>]) -> f32 {
        self.voice.loudness(now, world) * buses[place_of(buses, self.voice.outlet.bus)].volume()
    }

    /// By priority and then by loudness, but what is silent comes last.
    pub(super) fn weigh(&mut self, now: u64, world: &World, buses: &[Box<Bus>]) {
        // One that is being heard stays until another is clearly louder.
        let is_settled = self.state == State::Mixed && self.voice.is_settled();
        let loudness = self.loudness(now, world, buses) * if is_settled { 1.25 } else { 1.0 };
        let priority = (i64::from(self.voice.priority()) - i64::from(i16::MIN)) as u64;
        self.rank = if loudness > 0.0 { priority << 32 | u64::from(loudness.to_bits()) } else { 0 };
    }
}

impl Cast {
    /// Does the upkeep that is due before the sample `now`.
    pub(super) fn review(&mut self, now: u64, world: &World, storage: &mut Storage) {
        let [mixed, waiting, _] = self.counts;
        if waiting > 0 && now.is_multiple_of(BLOCK as u64) {
            self.tend(now, world, storage);
        }
        let is_regular = now.is_multiple_of(PERIOD);
        if is_regular {
            dismiss_buses(now, storage);
        }
        // Its cost for each sample is bounded, however thickly voices start.
        let is_rested = self.counted.is_none_or(|then| now - then >= (mixed + waiting) as u64 / 16);
        let is_flooded = mixed > 2 * self.budget;
        if (std::mem::take(&mut self.wants_census) && (is_rested || is_flooded)) || is_regular {
            let has_heads = world.speakers.is_headphones() || self.heads.any_taken();
            if has_heads || waiting > 0 || mixed > self.budget || self.threshold > 0 {
                self.choose(now, world, storage);
                self.counted = Some(now);
            }
            if has_heads {
                self.hand_out_heads(now, world, storage);
            }
        }
    }

    /// Gives this block's share of the waiting voices their turn.
    fn tend(&mut self, now: u64, world: &World, Storage { seats, banks, buses, .. }: &mut Storage) {
        let edge = |sample: u64| seats.len() * sample as usize / PERIOD as usize;
        let share = edge(now % PERIOD)..edge(now % PERIOD + BLOCK as u64);
        for seat in seats[share].iter_mut().filter(|seat| seat.state == State::Waiting) {
            let fate = seat.voice.tend(now);
            seat.weigh(now, world, buses);
            if seat.tell(&mut self.ended) {
                self.follow(seat, fate, now, banks);
            }
        }
    }

    /// Leaves the ranks of the chosen in the storage.
    fn choose(&mut self, now: u64, world: &World, storage: &mut Storage) {
        let Storage { seats, ranks, banks, buses, .. } = storage;
        ranks.clear();
        for (place, seat) in (0..).zip(&mut *seats).filter(|(_, seat)| seat.state != State::Over) {
            if seat.state == State::Mixed {
                seat.weigh(now, world, buses);
            }
            ranks.push((seat.rank, place));
        }
        self.threshold = 0;
        if ranks.len() > self.budget {
            self.threshold = ranks.select_nth_unstable_by_key(self.budget, |it| Reverse(*it)).1.0;
            for (_, place) in ranks.drain(self.budget..) {
                let seat = &mut seats[place as usize];
                if seat.state == State::Mixed && seat.voice.withdraw(now) {
                    self.unseat(seat, State::Waiting, now, banks);
                }
            }
        }
        ranks.iter().for_each(|(_, place)| self.admit(&mut seats[*place as usize], now, banks));
    }

    fn hand_out_heads(&mut self, now: u64, world: &World, storage: &mut Storage) {
        let Storage { seats, ranks, buses, .. } = storage;
        let is_wanted = f32::from(world.speakers.is_headphones());
        for (rank, place) in &mut *ranks {
            let seat = &mut seats[*place as usize];
            let need = seat.loudness(now, world, buses) * seat.voice.need_of_head() * is_wanted;
            *rank = if seat.state == State::Mixed { need.to_bits().into() } else { 0 };
        }
        if ranks.len() > Heads::CLAIMS {
            ranks.select_nth_unstable_by_key(Heads::CLAIMS, |it| Reverse(*it));
        }
        for (order, &(rank, place)) in ranks.iter().enumerate() {
            seats[place as usize]
                .voice
                .claim_head(order < Heads::CLAIMS && rank > 0, &mut self.heads);
        }
    }
}

/// Lets go of the closed buses that no voice uses any more.
fn dismiss_buses(now: u64, Storage { seats, buses, .. }: &mut Storage) {
    if buses.iter().any(|bus| bus.is_closed) {
        let used = seats
            .iter()
            .filter(|seat| seat.state != State::Over)
            .flat_map(|seat| seat.voice.outlet.buses());
        for id in used {
            let place = place_of(buses, id);
            buses[place].last_used = now;
        }
        buses
            .iter_mut()
            .filter(|bus| bus.is_closed && bus.last_used < now)
            .for_each(|bus| bus.dismiss(now));
    }
}
