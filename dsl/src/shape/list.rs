//! A group's shapes.

use std::ops::Deref;
use std::sync::Arc;

use crate::Shape;

/// A finished list of at least this many is shared by its clones.
const LONG: usize = 128;

/// A list of shapes, which reads as a slice.
#[derive(Clone, Default)]
pub struct Shapes {
    /// It is empty while there is a shared one.
    own: List,
    shared: Option<Arc<List>>,
}

/// It is freed without being read, if none of its shapes owns any memory. By then a long one has left the
/// CPU's cache.
#[derive(Clone, Default)]
struct List {
    shapes: Vec<Shape>,
    owns_memory: bool,
}

impl Shapes {
    /// Whether a clone costs O(1).
    pub fn is_shared(&self) -> bool {
        self.shared.is_some()
    }

    /// Says that no more are likely to be added.
    #[inline]
    pub(crate) fn finish(&mut self) {
        if self.own.shapes.len() >= LONG {
            self.shared = Some(Arc::new(std::mem::take(&mut self.own)));
        }
    }

    #[inline]
    fn open(&mut self) -> &mut List {
        if let Some(shared) = self.shared.take() {
            self.own = Arc::unwrap_or_clone(shared);
        }
        &mut self.own
    }

    #[inline]
    pub(crate) fn push(&mut self, shape: Shape) {
        let list = self.open();
        list.owns_memory |= shape.owns_memory();
        list.shapes.push(shape);
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.open().shapes.reserve(count);
    }

    /// Builds each where it will lie. If they are not all plain, it gives them all back.
    #[inline]
    pub(crate) fn extend_if_plain(&mut self, more: impl Iterator<Item = Shape>) -> Vec<Shape> {
        let List { shapes, owns_memory } = self.open();
        let (start, mut are_plain, mut owns) = (shapes.len(), true, false);
        // The iterator may panic half way.
        let owned = std::mem::replace(owns_memory, true);
        shapes.extend(more.inspect(|shape| {
            are_plain &= shape.is_plain();
            owns |= shape.owns_memory();
        }));
        *owns_memory = owned || owns && are_plain;
        if are_plain { Vec::new() } else { shapes.split_off(start) }
    }
}

impl Shape {
    #[inline]
    fn owns_memory(&self) -> bool {
        self.extras.is_some() || self.name.as_ref().is_some_and(|name| name.owns_memory())
    }
}

impl Drop for List {
    fn drop(&mut self) {
        if !self.owns_memory {
            // That leaves the vector empty, and still with its buffer to free.
            std::mem::forget(self.shapes.drain(..));
        }
    }
}

impl Deref for Shapes {
    type Target = [Shape];

    #[inline]
    fn deref(&self) -> &[Shape] {
        &self.shared.as_deref().unwrap_or(&self.own).shapes
    }
}

impl<'a> IntoIterator for &'a Shapes {
    type Item = &'a Shape;
    type IntoIter = std::slice::Iter<'a, Shape>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::name::Text;
    use crate::*;

    #[test]
    fn shapes_that_own_memory_let_it_go_however_they_were_added() {
        let (words, letters) = (label("a", 1.0), Arc::new(String::from("ball")));
        let (ball, plain) =
            (sphere(1.0).named(Name::new(Text::Shared(letters.clone()))), || sphere(1.0));
        for shape in [&words, &ball] {
            drop(scene::<()>().with(shape.clone()).with_all([plain()]));
            drop(scene::<()>().with_all([plain(), shape.clone()]).with(plain()));
        }
        drop(ball);
        let text = &words.words().unwrap().0.text;
        assert_eq!([Arc::strong_count(&letters), Arc::strong_count(text)], [1, 1]);
    }
}
