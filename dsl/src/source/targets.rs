//! Shapes and groups that answer the pointer.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Handler, Kind, Source};
use crate::check::Fault;
use crate::text::Line;
use crate::tree::{Life, Mapper, Node};
use crate::{Name, Part, Shape};

/// The kind of a source that answers the pointer for a shape or a group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    #[doc(hidden)]
    pub subject: Subject,
    /// Which slots of its handler are filled.
    #[doc(hidden)]
    pub takes: [bool; 3],
    /// Its subject is a group that is paused.
    #[doc(hidden)]
    pub paused: bool,
    #[doc(hidden)]
    pub role: Role,
    pub(crate) fault: Option<&'static Fault>,
}

/// What a target stands for, in the group that holds its source.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Subject {
    /// All of that group.
    #[default]
    Home,
    /// The one at this place in its list.
    Group(u32),
    /// The one at this place in its list.
    Shape(u32),
    /// The one at this place in its list.
    Flat(u32),
    /// A shape that is hidden or lasting, with how many flat shapes and groups came before it.
    Apart(Arc<Shape>, [u32; 2]),
}

/// The widget that a target is, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub enum Role {
    #[default]
    None,
    Button,
    /// With the ends of its track, in its own pixels.
    Slider([glam::Vec2; 2]),
}

#[doc(hidden)]
impl Target {
    // The slots of its handler.
    pub const CLICK: usize = 0;
    pub const HOVER: usize = 1;
    pub const DRAG: usize = 2;
}

impl Kind for Target {
    fn word(&self) -> &'static str {
        match self.role {
            Role::None => "target",
            Role::Button => "button",
            Role::Slider(_) => "slider",
        }
    }

    fn describe(&self, line: &mut Line) {
        for (word, takes) in ["click", "hover", "drag"].into_iter().zip(self.takes) {
            line.flag(word, takes && self.role == Role::None);
        }
    }

    fn fault(&self) -> Option<Fault> {
        self.fault.copied()
    }
}

/// A target that has yet to be given its subject.
#[derive(Clone, Default)]
pub(crate) struct Answers {
    pub kind: Target,
    handler: Handler,
}

impl Answers {
    pub fn set<T: 'static, Msg: 'static>(
        &mut self,
        slot: usize,
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) {
        self.kind.takes[slot] = true;
        self.handler.offer(slot, f);
    }

    pub fn then(&mut self, mapper: &Mapper) {
        self.handler.then(mapper);
    }

    fn add_to(self, node: &mut Node, name: Option<Name>, subject: Subject, life: Life) {
        let source = Source::new(name, Target { subject, ..self.kind }, self.handler);
        Source::<(), _> { life, ..source }.add_to(node);
    }

    /// Adds a group to a node, and itself for that group.
    pub fn add_group(mut self, mut group: Node, node: &mut Node) {
        if group.head.life.is_timed() {
            // Only what is inside it shares its life.
            self.add_to(&mut group, None, Subject::Home, Life::default());
        } else {
            // Beside it, so that a frozen one is not copied.
            let subject = Subject::Group(node.open().groups.len() as u32);
            self.kind.paused = group.head.paused;
            self.add_to(node, Some(group.head.name.clone()), subject, Life::default());
        }
        node.adopt(group);
    }
}

/// The methods that make a target, for a builder that has a method `answers`.
macro_rules! answering {
    ($target:ty $(, <$msg:ident>)?) => {
        /// Sends a message when the left button goes down on it and then comes up on it.
        pub fn on_click$(<$msg>)?(
            self,
            message: impl Fn($crate::Hit) -> Msg + Send + Sync + 'static,
        ) -> $target
        where
            Msg: 'static,
        {
            self.answer($crate::kinds::Target::CLICK, move |hit| Some(message(hit)))
        }

        /// Sends a message when the pointer comes onto it or moves over it, at most once a frame, and
        /// one with `None` when the pointer leaves it or it leaves the scene.
        pub fn on_hover$(<$msg>)?(
            self,
            message: impl Fn(Option<$crate::Hit>) -> Msg + Send + Sync + 'static,
        ) -> $target
        where
            Msg: 'static,
        {
            self.answer($crate::kinds::Target::HOVER, move |hit| Some(message(hit)))
        }

        /// Sends a message when the left button goes down on it, as the pointer then moves, wherever
        /// that goes, and when the button comes up.
        pub fn on_drag$(<$msg>)?(
            self,
            message: impl Fn($crate::Drag) -> Msg + Send + Sync + 'static,
        ) -> $target
        where
            Msg: 'static,
        {
            self.answer($crate::kinds::Target::DRAG, move |drag| Some(message(drag)))
        }
    };
}

pub(crate) use answering;

/// A shape that answers the pointer. Make one with [`Shape::on_click`], [`Shape::on_hover`] or
/// [`Shape::on_drag`], after the shape's other attributes.
#[must_use]
pub struct Pickable<Msg> {
    shape: Shape,
    answers: Answers,
    messages: PhantomData<fn() -> Msg>,
}

impl Shape {
    answering!(Pickable<Msg>, <Msg>);

    fn answer<T: 'static, Msg: 'static>(
        self,
        slot: usize,
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) -> Pickable<Msg> {
        Pickable { shape: self, answers: Answers::default(), messages: PhantomData }.answer(slot, f)
    }
}

impl<Msg> Pickable<Msg> {
    answering!(Pickable<Msg>);

    fn answer<T: 'static>(
        mut self,
        slot: usize,
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) -> Self
    where
        Msg: 'static,
    {
        self.answers.set(slot, f);
        self
    }
}

impl<Msg> Clone for Pickable<Msg> {
    fn clone(&self) -> Self {
        Pickable { shape: self.shape.clone(), answers: self.answers.clone(), messages: PhantomData }
    }
}

impl<Msg> Part<Msg> for Pickable<Msg> {
    fn add_to(self, node: &mut Node) {
        let (Pickable { shape, answers, .. }, lists) = (self, node.open());
        let flats = lists.fittings.as_ref().map_or(0, |it| it.flats.len() as u32);
        let lasting = shape.extras().lasting.map(f64::from);
        let subject = if shape.extras().hidden || lasting.is_some() {
            Subject::Apart(Arc::new(shape.clone()), [flats, lists.groups.len() as u32])
        } else if shape.form.is_flat() {
            Subject::Flat(flats)
        } else {
            Subject::Shape(lists.shapes.len() as u32)
        };
        answers.add_to(node, shape.name.clone(), subject, Life { lasting, quantise: None });
        Part::<Msg>::add_to(shape, node);
    }

    fn reserve(node: &mut Node, count: usize) {
        node.open().sources.reserve(count);
    }
}
