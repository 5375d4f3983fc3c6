//! Parts that move together and share a scope of names.

use std::marker::PhantomData;

use crate::part::holding;
use crate::source::targets::{Answers, answering};
use crate::time::life::living;
use crate::transform::placing;
use crate::tree::Node;
use crate::{Anchor, Name};

/// A named part of a scene, which carries its shapes and sounds and scopes their names. Make one
/// with [`group`].
#[must_use]
pub struct Group<Msg> {
    pub(crate) node: Node,
    /// What it does as a target.
    pub(crate) answers: Option<Box<Answers>>,
    messages: PhantomData<fn() -> Msg>,
}

/// An empty group. Giving it a new name, as in `("run", n)`, restarts all that is in it. Groups
/// nest up to 128 deep.
#[inline]
pub fn group<Msg>(name: impl Into<Name>) -> Group<Msg> {
    Group { node: Node::new(name.into()), answers: None, messages: PhantomData }
}

impl<Msg> Group<Msg> {
    holding!(node);
    placing!(node.head.transform);
    living!(node.head.life);
    answering!(Group<Msg>);

    pub(crate) fn answer<T: 'static>(
        mut self,
        slot: usize,
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) -> Group<Msg>
    where
        Msg: 'static,
    {
        self.answers.get_or_insert_default().set(slot, f);
        self
    }

    #[inline]
    fn placed(mut self, is_flat: bool) -> Group<Msg> {
        self.node.head.flat = is_flat;
        self
    }

    /// Measures its place, and so that of the flat shapes and the sounds in it, from this point of the
    /// window. The default is its group's anchor, or the top left.
    pub fn anchor(mut self, anchor: Anchor) -> Group<Msg> {
        self.node.head.anchor = Some(anchor);
        self
    }

    /// Makes it take this many seconds to ease to each new place, turn or scale, with its sounds.
    pub fn glide(mut self, seconds: f64) -> Group<Msg> {
        self.node.head.glide = Some(seconds);
        self
    }

    /// Gives it another name, so that clones of one frozen group can stand side by side.
    pub fn named(mut self, name: impl Into<Name>) -> Group<Msg> {
        self.node.head.name = name.into();
        self
    }

    /// Makes it cheap to keep in the state and to show in every scene: a clone costs O(1), and
    /// the runtime does not look inside one that stays where it was.
    ///
    /// A frozen group can still be placed, renamed and mapped. Adding to it makes an ordinary copy.
    pub fn freeze(mut self) -> Group<Msg> {
        self.node.freeze();
        self
    }

    /// Passes each of its messages through `f`, so that a part written for one message type can
    /// be used in a program with another. It costs O(1).
    pub fn map<Outer: 'static>(
        mut self,
        f: impl Fn(Msg) -> Outer + Send + Sync + 'static,
    ) -> Group<Outer>
    where
        Msg: 'static,
    {
        let mapper = self.node.map(f);
        self.answers.iter_mut().for_each(|answers| answers.then(&mapper));
        Group { node: self.node, answers: self.answers, messages: PhantomData }
    }
}

impl<Msg> Clone for Group<Msg> {
    fn clone(&self) -> Group<Msg> {
        Group { node: self.node.clone(), answers: self.answers.clone(), messages: PhantomData }
    }
}

impl<Msg> std::fmt::Debug for Group<Msg> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Group").field(&self.node.head.name).finish_non_exhaustive()
    }
}
