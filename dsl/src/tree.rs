//! The one tree, with no message type, that [`Scene`](crate::Scene) and [`Group`](crate::Group)
//! wrap and the runtime reads.

use std::any::Any;
use std::sync::Arc;

use crate::check::{Checked, FADE, Fault, TURN, VECTOR, checks};
use crate::time::life::LIFE;
use crate::time::tempo::TEMPO;
use crate::{Anchor, Bus, Name, Room, Shape, Sound, Tempo};

pub use crate::camera::{Gaze, Lens};
pub use crate::column::{AnyColumn, Rows, Scalar};
pub use crate::material::{Arguments, Inline};
pub use crate::settings::{Pose, Settings};
pub use crate::shape::bulk::{Copies, Knots, Scales};
pub use crate::shape::flat::{Page, Sheet};
pub use crate::shape::form::Form;
pub use crate::shape::list::Shapes;
pub use crate::shape::look::Look;
pub use crate::shape::model::Moment as ClipMoment;
pub use crate::shape::words::Words;
pub use crate::shape::{Content, Extras};
pub use crate::signal::op;
pub use crate::sound::bus::Effects;
pub use crate::sound::hearing::Hearing;
pub use crate::sound::playback::{Loop, Playlist};
pub use crate::sound::room::Chamber;
pub use crate::sound::timbre::Signals;
pub use crate::sound::tone::{Cone, Space, Tone};
pub use crate::source::chains::Step;
pub use crate::source::routine::{Body, Desk};
pub use crate::source::targets::{Role, Subject};
pub use crate::source::task::{Effect, Outcome};
pub use crate::source::watchers::Watch;
pub use crate::source::{Handler, SourceKind, SourceNode};
pub use crate::time::clock::{Clock, Deadline, Mark, Moment};
pub use crate::time::interval::Unit;
pub use crate::time::life::Life;
pub use crate::time::ramp::Course;
pub use crate::transform::Transform;

/// How deep groups may nest. Every walk of the tree recurses, so this bounds the stack.
pub const MAX_DEPTH: u16 = 128;

/// A user's message, with its type erased.
pub type Message = Box<dyn Any>;

/// Turns the messages of a group into those of the group around it. One that is of the wrong
/// type, from a node that kept its last good closure, is dropped.
pub type Mapper = Arc<dyn Fn(Message) -> Option<Message> + Send + Sync>;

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
    contents: Contents,
    /// Levels of groups inside it.
    depth: u16,
    /// Whether there is a source anywhere inside.
    pub has_sources: bool,
    /// Whether anything inside glides.
    pub has_glides: bool,
}

/// A group's own values, without what it holds.
#[derive(Clone)]
pub struct Head {
    /// Scopes the names inside.
    pub name: Name,
    /// Carries all that is inside.
    pub transform: Transform,
    /// Whether it was placed by two numbers, and so is on the window.
    pub flat: bool,
    /// The point of the window that it is measured from.
    pub anchor: Option<Anchor>,
    /// How many flat shapes came before it in its group. Those are drawn under its own.
    pub flats_before: u32,
    /// Seconds, for what is inside and has no fade of its own.
    pub fade: Option<f64>,
    /// Seconds to ease to a new transform.
    pub glide: Option<f64>,
    /// Holds its clock, and those of the groups inside.
    pub paused: bool,
    /// Its own beat.
    pub tempo: Option<Tempo>,
    /// When it begins and ends.
    pub life: Life,
    /// Applies to every message from inside.
    pub mapper: Option<Mapper>,
    /// It nested deeper than [`MAX_DEPTH`], and was emptied.
    pub too_deep: bool,
}

#[derive(Clone)]
enum Contents {
    Own(Lists),
    Frozen(Arc<Lists>),
}

/// What a group holds: one list for each family.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Lists {
    pub groups: Vec<Node>,
    pub shapes: Shapes,
    pub sounds: Vec<Sound>,
    pub sources: Vec<SourceNode>,
    /// The families that few groups have.
    pub fittings: Option<Box<Fittings>>,
    /// Those with a [`Life`] of their own. Only the engine reads these, and it shows each to the
    /// rest of the runtime while it lives.
    pub timed: Option<Box<Lists>>,
}

/// The rarer families of a group.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Fittings {
    pub buses: Vec<Bus>,
    pub rooms: Vec<Room>,
    /// The shapes that block sound or are hidden. The engine reads these, and no others.
    pub solids: Vec<Shape>,
    /// The shapes on the window, in the order in which they are drawn.
    pub flats: Vec<Shape>,
    pub lights: Vec<Shape>,
}

impl Lists {
    /// Puts a shape where the renderer and the engine will find it, if they are to.
    pub fn add_shape(&mut self, shape: Shape) {
        let Extras { hidden, blocks, .. } = *shape.extras();
        if hidden || blocks != 0.0 {
            self.fittings.get_or_insert_default().solids.push(shape.clone());
        }
        match shape.form {
            _ if hidden => {}
            Form::Light { .. } => self.fittings.get_or_insert_default().lights.push(shape),
            form if form.is_flat() => self.fittings.get_or_insert_default().flats.push(shape),
            _ => self.shapes.push(shape),
        }
    }

    /// These lists, or the timed ones.
    #[inline]
    pub(crate) fn for_life(&mut self, timed: bool) -> &mut Lists {
        if timed { self.timed.get_or_insert_default() } else { self }
    }

    fn then(&mut self, mapper: &Mapper) {
        self.groups.iter_mut().for_each(|group| group.then(mapper.clone()));
        self.sources.iter_mut().for_each(|source| source.handler.then(mapper));
        self.timed.iter_mut().for_each(|timed| timed.then(mapper));
    }
}

impl Node {
    #[inline]
    pub(crate) fn new(name: Name) -> Node {
        let head = Head {
            name,
            transform: Transform::IDENTITY,
            flat: false,
            anchor: None,
            flats_before: 0,
            fade: None,
            glide: None,
            paused: false,
            tempo: None,
            life: Life::default(),
            mapper: None,
            too_deep: false,
        };
        let contents = Contents::Own(Lists::default());
        Node { head, contents, depth: 0, has_sources: false, has_glides: false }
    }

    /// What it holds.
    #[inline]
    pub fn lists(&self) -> &Lists {
        match &self.contents {
            Contents::Own(lists) => lists,
            Contents::Frozen(lists) => lists,
        }
    }

    /// The identity of what it holds, if that is frozen.
    #[inline]
    pub fn frozen(&self) -> Option<&Arc<Lists>> {
        match &self.contents {
            Contents::Own(_) => None,
            Contents::Frozen(lists) => Some(lists),
        }
    }

    /// Says that no more is likely to be added.
    #[inline]
    pub(crate) fn finish(&mut self) {
        if let Contents::Own(lists) = &mut self.contents {
            lists.shapes.finish();
        }
    }

    pub(crate) fn freeze(&mut self) {
        if let Contents::Own(lists) = &mut self.contents {
            self.contents = Contents::Frozen(Arc::new(std::mem::take(lists)));
        }
    }

    pub(crate) fn map<A: 'static, B: 'static>(
        &mut self,
        f: impl Fn(A) -> B + Send + Sync + 'static,
    ) -> Mapper {
        let mapper: Mapper =
            Arc::new(move |message| Some(Box::new(f(*message.downcast().ok()?))));
        self.then(mapper.clone());
        mapper
    }

    fn then(&mut self, outer: Mapper) {
        self.head.mapper = Some(match self.head.mapper.take() {
            Some(inner) => Arc::new(move |message| outer(inner(message)?)),
            None => outer,
        });
    }

    /// The lists, ready for more.
    #[inline]
    pub(crate) fn open(&mut self) -> &mut Lists {
        if self.head.mapper.is_some() || self.frozen().is_some() {
            self.thaw();
        }
        match &mut self.contents {
            Contents::Own(lists) => lists,
            Contents::Frozen(_) => unreachable!("it has just been thawed"),
        }
    }

    /// Takes the lists back from a freeze, and hands the mapper down to what is in them, since it
    /// must not apply to what is added next.
    #[cold]
    fn thaw(&mut self) {
        let mut lists = match std::mem::replace(&mut self.contents, Contents::Own(Lists::default()))
        {
            Contents::Own(lists) => lists,
            Contents::Frozen(lists) => Arc::unwrap_or_clone(lists),
        };
        if let Some(mapper) = self.head.mapper.take() {
            lists.then(&mapper);
        }
        self.contents = Contents::Own(lists);
    }

    #[inline]
    pub(crate) fn adopt(&mut self, mut child: Node) {
        if child.depth >= MAX_DEPTH {
            child = Node::new(child.head.name);
            child.head.too_deep = true;
        }
        child.finish();
        self.depth = self.depth.max(child.depth + 1);
        self.has_sources |= child.has_sources;
        self.has_glides |= child.has_glides || child.head.glide.is_some();
        let timed = child.head.life.is_timed();
        if timed {
            // The engine keeps a copy.
            child.freeze();
        }
        let lists = self.open();
        child.head.flats_before = lists.fittings.as_ref().map_or(0, |it| it.flats.len() as u32);
        lists.for_life(timed).groups.push(child);
    }
}

checks!(Head {
    transform.at as "at": VECTOR,
    transform.turn as "turn": TURN,
    transform.scale as "scale": VECTOR,
    fade as "fade": FADE,
    glide as "glide": FADE,
    tempo as "tempo": TEMPO,
    life as "lasting or quantise": LIFE,
});

impl Checked for Node {
    fn fault(&self) -> Option<Fault> {
        self.head.fault()
    }

    fn mended(&self, last: &Node) -> Node {
        Node { head: self.head.mended(&last.head), ..self.clone() }
    }
}
