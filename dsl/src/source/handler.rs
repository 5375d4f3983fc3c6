//! A source's closures, with their types erased.

use std::any::Any;
use std::sync::Arc;

use crate::tree::{Mapper, Message};

/// The closures of one source, in numbered slots that its kind gives a meaning to.
#[derive(Default)]
pub struct Handler {
    /// Slot 0. Most sources have no other, and so allocate no list.
    first: Option<Closure>,
    rest: Vec<Option<Closure>>,
}

#[derive(Clone)]
enum Closure {
    /// One that captures nothing, such as `Msg::Beat`. It costs no allocation and no count.
    Plain(&'static Erased),
    Shared(Arc<Erased>),
}

impl Closure {
    fn call(&self, value: &mut dyn Any) -> Option<Message> {
        match self {
            Closure::Plain(f) => f(value),
            Closure::Shared(f) => f(value),
        }
    }
}

/// Its argument is an `Option` of the closure's, so that the value can be moved out.
type Erased = dyn Fn(&mut dyn Any) -> Option<Message> + Send + Sync;

impl Clone for Handler {
    fn clone(&self) -> Handler {
        Handler { first: self.first.clone(), rest: self.rest.clone() }
    }

    #[inline]
    fn clone_from(&mut self, newer: &Handler) {
        self.first.clone_from(&newer.first);
        if !(self.rest.is_empty() && newer.rest.is_empty()) {
            self.rest.clone_from(&newer.rest);
        }
    }
}

impl Handler {
    /// With a closure in slot 0.
    #[inline]
    pub(super) fn new<T: 'static, Msg: 'static>(
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) -> Handler {
        Handler { first: Some(erase(f)), rest: Vec::new() }
    }

    /// Puts a closure that always makes a message in a slot.
    pub(super) fn set<T: 'static, Msg: 'static>(
        &mut self,
        slot: usize,
        f: impl Fn(T) -> Msg + Send + Sync + 'static,
    ) {
        self.offer(slot, move |value| Some(f(value)));
    }

    /// Puts a closure in a slot.
    pub(super) fn offer<T: 'static, Msg: 'static>(
        &mut self,
        slot: usize,
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) {
        self.rest.resize(self.rest.len().max(slot), None);
        let place = slot.checked_sub(1).map_or(&mut self.first, |at| &mut self.rest[at]);
        *place = Some(erase(f));
    }

    /// The message for `value`, if the slot has a closure that takes that type and wants one.
    pub fn call<T: 'static>(&self, slot: usize, value: T) -> Option<Message> {
        let closure = slot.checked_sub(1).map_or(Some(&self.first), |at| self.rest.get(at))?;
        closure.as_ref()?.call(&mut Some(value))
    }

    pub(crate) fn then(&mut self, mapper: &Mapper) {
        for closure in [&mut self.first].into_iter().chain(&mut self.rest).flatten() {
            let (inner, mapper) = (closure.clone(), mapper.clone());
            *closure = Closure::Shared(Arc::new(move |value| mapper(inner.call(value)?)));
        }
    }
}

#[inline]
fn erase<T: 'static, Msg: 'static, F>(f: F) -> Closure
where
    F: Fn(T) -> Option<Msg> + Send + Sync + 'static,
{
    let erased = move |value: &mut dyn Any| -> Option<Message> {
        let value = value.downcast_mut::<Option<T>>()?.take()?;
        Some(Box::new(f(value)?))
    };
    if size_of::<F>() == 0 && !std::mem::needs_drop::<F>() {
        // A box of nothing holds no memory, so nothing leaks.
        Closure::Plain(Box::leak(Box::new(erased)))
    } else {
        Closure::Shared(Arc::new(erased))
    }
}
