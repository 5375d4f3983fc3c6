//! A list that is written again from its start, and knows whether it came out the same.

use std::ops::Deref;

pub(crate) struct Rewritten<T> {
    items: Vec<T>,
    /// How many of the old items have come again, unless one has differed.
    alike: Option<usize>,
}

impl<T> Default for Rewritten<T> {
    fn default() -> Rewritten<T> {
        Rewritten { items: Vec::new(), alike: Some(0) }
    }
}

impl<T: PartialEq> Rewritten<T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        match self.alike {
            Some(count) => self.compare(count, item),
            None => self.items.push(item),
        }
    }

    #[inline(never)]
    fn compare(&mut self, count: usize, item: T) {
        self.alike = (self.items.get(count) == Some(&item)).then_some(count + 1);
        if self.alike.is_none() {
            self.items.truncate(count);
            self.items.push(item);
        }
    }

    /// Ends a writing, and says whether it differs from the last.
    pub fn finish(&mut self) -> bool {
        let Some(count) = self.alike.replace(0) else { return true };
        let is_shorter = count < self.items.len();
        self.items.truncate(count);
        is_shorter
    }

    /// Adds an item between writings.
    pub fn append(&mut self, item: T) {
        self.items.push(item);
    }
}

impl<T> Deref for Rewritten<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
