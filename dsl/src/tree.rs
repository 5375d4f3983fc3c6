//! The one tree, with no message type, that [`Scene`](crate::Scene) and [`Group`](crate::Group)
//! wrap and the runtime reads.

use std::any::Any;
use std::sync::Arc;

use crate::check::{FADE, TURN, VECTOR, checks};
use crate::{Name, Shape, Sound};

pub use crate::settings::{Gaze, Pose, Settings};
pub use crate::shape::Form;
pub use crate::sound::Tone;
pub use crate::source::acts::{Preload, Quit};
pub use crate::source::listeners::Listener;
pub use crate::source::timers::{After, Metro};
pub use crate::source::{Handler, SourceKind, SourceNode};
pub use crate::transform::Transform;

/// How deep groups may nest. Every walk of the tree recurses, so this bounds the stack.
pub const MAX_DEPTH: u16 = 128;

/// A user's message, with its type erased.
pub type Message = Box<dyn Any>;

/// Turns the messages of a group into those of the group around it.
pub type Mapper = Arc<dyn Fn(Message) -> Message + Send + Sync>;

/// A whole scene.
#[derive(Clone)]
pub struct Tree {
    /// Camera, listener, sky and sun.
    pub settings: Settings,
    /// The outermost group. Its name is no part of any path.
    pub root: Node,
}

/// A group.
#[derive(Clone)]
pub struct Node {
    /// Its own values.
    pub head: Head,
    body: Body,
    /// Levels of groups inside it.
    depth: u16,
}

/// A group's own values, without what it holds.
#[derive(Clone)]
pub struct Head {
    /// Scopes the names inside.
    pub name: Name,
    /// Carries all that is inside.
    pub transform: Transform,
    /// Seconds, for what is inside and has no fade of its own.
    pub fade: Option<f64>,
    /// Applies to every message from inside.
    pub mapper: Option<Mapper>,
    /// It nested deeper than [`MAX_DEPTH`], and was emptied.
    pub too_deep: bool,
}

#[derive(Clone)]
enum Body {
    Own(Lists),
    Frozen(Arc<Lists>),
}

/// What a group holds: one list for each family.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Lists {
    pub groups: Vec<Node>,
    pub shapes: Vec<Shape>,
    pub sounds: Vec<Sound>,
    pub sources: Vec<SourceNode>,
}

impl Node {
    #[inline]
    pub(crate) fn new(name: Name) -> Node {
        let transform = Transform::IDENTITY;
        let head = Head { name, transform, fade: None, mapper: None, too_deep: false };
        Node { head, body: Body::Own(Lists::default()), depth: 0 }
    }

    /// What it holds.
    #[inline]
    pub fn lists(&self) -> &Lists {
        match &self.body {
            Body::Own(lists) => lists,
            Body::Frozen(lists) => lists,
        }
    }

    /// The identity of what it holds, if that is frozen.
    #[inline]
    pub fn frozen(&self) -> Option<&Arc<Lists>> {
        match &self.body {
            Body::Own(_) => None,
            Body::Frozen(lists) => Some(lists),
        }
    }

    pub(crate) fn freeze(&mut self) {
        if let Body::Own(lists) = &mut self.body {
            self.body = Body::Frozen(Arc::new(std::mem::take(lists)));
        }
    }

    pub(crate) fn map<A: 'static, B: 'static>(
        &mut self,
        f: impl Fn(A) -> B + Send + Sync + 'static,
    ) {
        self.then(Arc::new(move |message| {
            Box::new(f(*message.downcast().expect("a group's messages are of its own type")))
        }));
    }

    fn then(&mut self, outer: Mapper) {
        self.head.mapper = Some(match self.head.mapper.take() {
            Some(inner) => Arc::new(move |message| outer(inner(message))),
            None => outer,
        });
    }

    /// The lists, ready for more.
    #[inline]
    pub(crate) fn open(&mut self) -> &mut Lists {
        if self.head.mapper.is_some() || self.frozen().is_some() {
            self.thaw();
        }
        match &mut self.body {
            Body::Own(lists) => lists,
            Body::Frozen(_) => unreachable!("it has just been thawed"),
        }
    }

    /// Takes the lists back from a freeze, and hands the mapper down to what is in them, since it
    /// must not apply to what is added next.
    #[cold]
    fn thaw(&mut self) {
        let mut lists = match std::mem::replace(&mut self.body, Body::Own(Lists::default())) {
            Body::Own(lists) => lists,
            Body::Frozen(lists) => Arc::unwrap_or_clone(lists),
        };
        if let Some(mapper) = self.head.mapper.take() {
            lists.groups.iter_mut().for_each(|group| group.then(mapper.clone()));
            lists.sources.iter_mut().for_each(|source| source.handler.then(mapper.clone()));
        }
        self.body = Body::Own(lists);
    }

    #[inline]
    pub(crate) fn adopt(&mut self, mut child: Node) {
        if child.depth >= MAX_DEPTH {
            child = Node::new(child.head.name);
            child.head.too_deep = true;
        }
        self.depth = self.depth.max(child.depth + 1);
        self.open().groups.push(child);
    }
}

checks!(Head {
    transform.at as "at": VECTOR,
    transform.turn as "turn": TURN,
    transform.scale as "scale": VECTOR,
    fade as "fade": FADE,
});
