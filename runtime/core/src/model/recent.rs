//! The poses that were asked for lately.
//!
//! A moving model never asks for a pose again, and a still crowd asks for the same ones at every
//! frame. So the room starts small, and grows only when something that was let go is wanted again.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use foldhash::HashMap;

/// The bytes that are kept at first, and at most. One value is kept however large it is.
const LEAST: usize = 2 << 20;
const MOST: usize = 64 << 20;

/// No value counts as smaller than this many bytes, which bounds their number.
const SMALLEST: usize = 8 << 10;

/// For how many uses a key is remembered after its value has gone.
const MEMORY: u64 = 8192;

pub struct Recent<K, V: ?Sized> {
    entries: HashMap<K, Entry<V>>,
    /// By when each was last used.
    kept: BTreeMap<u64, Arc<V>>,
    /// How many may be kept now, and ever.
    room: usize,
    most: usize,
    /// Counts the uses.
    clock: u64,
    /// The values that have come since the entries were last tidied.
    arrivals: usize,
}

struct Entry<V: ?Sized> {
    /// Finds a value that is not kept, but that someone still holds.
    value: Option<Weak<V>>,
    used: u64,
}

impl<K: Hash + Eq, V: ?Sized> Recent<K, V> {
    /// For values of this many bytes each.
    pub fn new(bytes: usize) -> Self {
        let [room, most] = [LEAST, MOST].map(|all| (all / bytes.max(SMALLEST)).max(1));
        let (entries, kept) = Default::default();
        Recent { entries, kept, room, most, clock: 0, arrivals: 0 }
    }

    pub fn get(&mut self, key: &K) -> Option<Arc<V>> {
        let entry = self.entries.get_mut(key)?;
        let value = entry.value.as_ref()?.upgrade()?;
        self.clock += 1;
        if let Some(kept) = self.kept.remove(&entry.used) {
            self.kept.insert(self.clock, kept);
        }
        entry.used = self.clock;
        Some(value)
    }

    /// Gives back the value, or the one that another thread has made meanwhile.
    pub fn keep(&mut self, key: K, value: Arc<V>) -> Arc<V> {
        if let Some(earlier) = self.get(&key) {
            return earlier;
        }
        self.clock += 1;
        let entry = Entry { value: Some(Arc::downgrade(&value)), used: self.clock };
        let before = self.entries.insert(key, entry).map(|entry| entry.used);
        self.room = self.most.min(self.room + usize::from(before.is_some()));
        // In a crowd too large for the room, each would push out the next that is wanted. So one
        // that comes back displaces only what has lain idle for longer than it was away.
        let oldest = self.kept.keys().next().copied();
        if self.kept.len() >= self.room && before.is_none_or(|before| oldest < Some(before)) {
            self.kept.pop_first();
        }
        if self.kept.len() < self.room {
            self.kept.insert(self.clock, value.clone());
        }
        self.arrivals += 1;
        if self.arrivals > self.room.max(self.entries.len() / 256) {
            self.tidy();
        }
        value
    }

    /// A weak pointer holds on to the value's own allocation, so dead ones are not left to lie.
    fn tidy(&mut self) {
        self.arrivals = 0;
        self.entries.retain(|_, entry| {
            entry.value.take_if(|value| value.strong_count() == 0);
            entry.value.is_some() || entry.used + MEMORY > self.clock
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Room for 2 at first, and for 64 at most.
    fn megabytes() -> Recent<u32, u32> {
        Recent::new(1 << 20)
    }

    /// How many of some keys had to be made.
    fn misses(recent: &mut Recent<u32, u32>, keys: impl Iterator<Item = u32>) -> usize {
        keys.filter(|&key| recent.get(&key).is_none() && *recent.keep(key, key.into()) == key)
            .count()
    }

    #[test]
    fn keys_that_never_come_back_take_little_room() {
        let mut recent = megabytes();
        assert_eq!(misses(&mut recent, 0..20_000), 20_000);
        assert_eq!(recent.kept.len(), 2);
        assert!(recent.entries.len() < 8300);
    }

    #[test]
    fn the_room_grows_to_fit_a_still_crowd() {
        let mut recent = megabytes();
        assert_eq!([0; 3].map(|_| misses(&mut recent, 0..50)), [50, 48, 0]);
    }

    #[test]
    fn a_crowd_too_large_for_the_room_loses_only_its_excess() {
        let mut recent = megabytes();
        assert_eq!([0; 4].map(|_| misses(&mut recent, 0..70)), [70, 68, 6, 6]);
        assert_eq!([0; 2].map(|_| misses(&mut recent, 100..160)), [60, 0]);
        assert_eq!(recent.kept.len(), 64);
    }

    #[test]
    fn a_value_that_is_held_is_always_found_and_wins_over_a_second() {
        let mut recent = megabytes();
        let held = recent.keep(0, 7.into());
        misses(&mut recent, 1..10_000);
        assert!(Arc::ptr_eq(&recent.keep(0, 8.into()), &held));
    }
}
