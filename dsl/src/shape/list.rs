//! A group's shapes.

use std::ops::Deref;

use crate::Shape;

/// A list of shapes that is freed without being read, if none of them owns any memory. By then a long
/// one has left the CPU's cache.
#[derive(Clone, Default)]
pub struct Shapes {
    list: Vec<Shape>,
    owns_memory: bool,
}

impl Shapes {
    #[inline]
    pub(crate) fn push(&mut self, shape: Shape) {
        self.owns_memory |= shape.owns_memory();
        self.list.push(shape);
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.list.reserve(count);
    }

    /// Builds each where it will lie. If they are not all plain, it gives them all back.
    #[inline]
    pub(crate) fn extend_if_plain(&mut self, shapes: impl Iterator<Item = Shape>) -> Vec<Shape> {
        let (start, mut are_plain, mut owns) = (self.list.len(), true, false);
        // The iterator may panic half way.
        let owned = std::mem::replace(&mut self.owns_memory, true);
        self.list.extend(shapes.inspect(|shape| {
            are_plain &= shape.is_plain();
            owns |= shape.owns_memory();
        }));
        self.owns_memory = owned || owns && are_plain;
        if are_plain { Vec::new() } else { self.list.split_off(start) }
    }
}

impl Shape {
    #[inline]
    fn owns_memory(&self) -> bool {
        self.extras.is_some() || self.name.as_ref().is_some_and(|name| name.owns_memory())
    }
}

impl Drop for Shapes {
    fn drop(&mut self) {
        if !self.owns_memory {
            self.list.drain(..).for_each(std::mem::forget);
        }
    }
}

impl Deref for Shapes {
    type Target = [Shape];

    #[inline]
    fn deref(&self) -> &[Shape] {
        &self.list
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
