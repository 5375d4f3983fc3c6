//! What a scene or a group can hold.

use crate::tree::{Node, SourceKind};
use crate::{Bus, Group, Light, Room, Shape, Sound, Source};

/// Anything that `with` takes: a [`Shape`], a [`Light`], a [`Sound`], a [`Bus`], a [`Room`], a
/// [`Source`], a [`Group`], a [`Pickable`](crate::Pickable), a widget, or an `Option` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a scene whose messages are `{Msg}`",
    note = "`with` takes a shape, a light, a sound, a bus, a room, a timer, an input, a group, or an `Option` of one",
    note = "use `with_all` for a list or an iterator, and `map` for a group with other messages"
)]
pub trait Part<Msg> {
    #[doc(hidden)]
    fn add_to(self, node: &mut Node);

    #[doc(hidden)]
    fn add_all(parts: impl Iterator<Item = Self>, node: &mut Node)
    where
        Self: Sized,
    {
        parts.for_each(|part| part.add_to(node));
    }

    /// Makes room for `count` more like it, where they come in thousands.
    #[doc(hidden)]
    fn reserve(_node: &mut Node, _count: usize) {}
}

impl<Msg> Part<Msg> for Shape {
    #[inline]
    fn add_to(self, node: &mut Node) {
        if self.is_plain() { node.open().shapes.push(self) } else { add_rare(self, node) }
    }

    #[inline]
    fn add_all(shapes: impl Iterator<Item = Shape>, node: &mut Node) {
        let others = node.open().shapes.extend_if_plain(shapes);
        others.into_iter().for_each(|shape| Part::<Msg>::add_to(shape, node));
    }

    fn reserve(node: &mut Node, count: usize) {
        node.open().shapes.reserve(count);
    }
}

#[inline(never)]
fn add_rare(shape: Shape, node: &mut Node) {
    node.has_glides |= shape.extras().glide.is_some();
    match shape.extras().lasting {
        Some(_) => node.open().for_life(true).shapes.push(shape),
        None => node.open().add_shape(shape),
    }
}

impl<Msg> Part<Msg> for Light {
    fn add_to(self, node: &mut Node) {
        add_rare(self.0, node);
    }
}

impl<Msg> Part<Msg> for Sound {
    #[inline]
    fn add_to(self, node: &mut Node) {
        node.open().for_life(self.life.is_timed()).sounds.push(self);
    }

    fn reserve(node: &mut Node, count: usize) {
        node.open().sounds.reserve(count);
    }
}

impl<Msg> Part<Msg> for Bus {
    fn add_to(self, node: &mut Node) {
        node.open().fittings.get_or_insert_default().buses.push(self);
    }
}

impl<Msg> Part<Msg> for Room {
    fn add_to(self, node: &mut Node) {
        node.open().fittings.get_or_insert_default().rooms.push(self);
    }
}

impl<Msg, K: Into<SourceKind>> Part<Msg> for Source<Msg, K> {
    #[inline]
    fn add_to(self, node: &mut Node) {
        node.has_sources = true;
        let lists = node.open().for_life(self.is_timed());
        self.join(&mut lists.sources);
    }

    fn reserve(node: &mut Node, count: usize) {
        node.open().sources.reserve(count);
    }
}

impl<Msg> Part<Msg> for Group<Msg> {
    #[inline]
    fn add_to(self, node: &mut Node) {
        match self.answers {
            None => node.adopt(self.node),
            Some(answers) => answers.add_group(self.node, node),
        }
    }

    fn reserve(node: &mut Node, count: usize) {
        node.open().groups.reserve(count);
    }
}

impl<Msg, P: Part<Msg>> Part<Msg> for Option<P> {
    #[inline]
    fn add_to(self, node: &mut Node) {
        if let Some(part) = self {
            part.add_to(node);
        }
    }
}

/// The methods that scenes and groups share, for a builder that keeps a [`Node`] at this field.
macro_rules! holding {
    ($($field:ident).+) => {
        /// Adds a shape, a light, a sound, a bus, a room, a timer, an input or a group, or an `Option`
        /// of one.
        #[inline]
        pub fn with(mut self, part: impl $crate::Part<Msg>) -> Self {
            part.add_to(&mut self.$($field).+);
            self
        }

        /// Adds each of some parts.
        pub fn with_all<P: $crate::Part<Msg>>(mut self, parts: impl IntoIterator<Item = P>) -> Self {
            let parts = parts.into_iter();
            // With some to spare, so that one more part does not move thousands.
            let count = parts.size_hint().0;
            P::reserve(&mut self.$($field).+, count + count / 16);
            P::add_all(parts, &mut self.$($field).+);
            self
        }

        /// How many seconds the named shapes and sounds inside take to fade in and out, unless
        /// they or a nearer group say otherwise.
        pub fn fade(mut self, seconds: f64) -> Self {
            self.$($field).+.head.fade = Some(seconds);
            self
        }

        /// While this is true, all that is inside stands still and is silent: timers, routines,
        /// frames, presses, fades and sounds. They go on from where they were.
        pub fn paused(mut self, paused: bool) -> Self {
            self.$($field).+.head.paused = paused;
            self
        }

        /// Gives it beats and bars of its own, counted from its arrival: beats a minute, or a
        /// [`tempo`](crate::tempo). Without this it has those of the group around it, and a scene
        /// has 120.
        pub fn tempo(mut self, tempo: impl Into<$crate::Tempo>) -> Self {
            self.$($field).+.head.tempo = Some(tempo.into());
            self
        }
    };
}

pub(crate) use holding;
