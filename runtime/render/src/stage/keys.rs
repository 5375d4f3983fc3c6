//! Wrappers that make pointers, floats and columns into parts of a key.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;
use sonorama_dsl::tree::AnyColumn;

/// Equal only to the very same value.
pub(crate) struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Same<T> {
        Same(self.0.clone())
    }
}

impl<T> Deref for Same<T> {
    type Target = Arc<T>;

    fn deref(&self) -> &Arc<T> {
        &self.0
    }
}

/// Equal to one with the same bits.
#[derive(Clone, Copy)]
pub(crate) struct Bits<T>(pub T);

/// A column that is equal to the same version. A short one, which `view` may have made anew, is also
/// equal to one with the same rows.
#[derive(Clone)]
pub(crate) struct Stamped(pub AnyColumn);

impl Stamped {
    fn is_short(&self) -> bool {
        self.0.words().len() <= 4096
    }
}

macro_rules! keys {
    ($([$($bounds:tt)*] $key:ty: |$a:ident, $b:ident| $equal:expr, $hashed:expr;)*) => {$(
        impl<$($bounds)*> PartialEq for $key {
            fn eq(&self, other: &Self) -> bool {
                let ($a, $b) = (self, other);
                $equal
            }
        }

        impl<$($bounds)*> Eq for $key {}

        impl<$($bounds)*> Hash for $key {
            fn hash<H: Hasher>(&self, state: &mut H) {
                let $a = self;
                $hashed.hash(state);
            }
        }
    )*};
}

keys! {
    [T] Same<T>: |a, b| Arc::ptr_eq(a, b), Arc::as_ptr(a);
    [T: Pod] Bits<T>: |a, b| bytemuck::bytes_of(&a.0) == bytemuck::bytes_of(&b.0), bytemuck::bytes_of(&a.0);
    [] Stamped: |a, b| a.0.stamp() == b.0.stamp() || a.is_short() && a.0 == b.0,
        if a.is_short() { a.0.digest() } else { a.0.stamp() };
}
