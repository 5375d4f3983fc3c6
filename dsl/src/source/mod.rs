//! The family of nodes that send messages or act outside the scene.

pub mod acts;
pub mod listeners;
pub mod timers;

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::Name;
use crate::check::{Checked, Fault};
use crate::text::Line;
use crate::tree::{Mapper, Message};

/// A timer, an input or a request, which works for as long as it is in the scene.
///
/// Inputs and requests need no name: they take that of their constructor, with a number if a
/// group has several.
#[must_use]
pub struct Source<Msg> {
    node: SourceNode,
    named: bool,
    messages: PhantomData<fn() -> Msg>,
}

/// A [`Source`] with no message type.
#[derive(Clone)]
pub struct SourceNode {
    /// Unique in its group.
    pub name: Name,
    /// What it is, as plain data.
    pub kind: SourceKind,
    /// What makes its messages.
    pub handler: Handler,
}

/// What each kind of source knows about itself.
pub(crate) trait Kind {
    /// Its constructor's name.
    fn word(&self) -> &'static str;

    fn describe(&self, _line: &mut Line) {}

    fn fault(&self) -> Option<Fault> {
        None
    }
}

macro_rules! kinds {
    ($($module:ident::$kind:ident,)*) => {
        /// Every kind of source.
        #[derive(Clone, Debug, PartialEq)]
        #[allow(missing_docs)]
        pub enum SourceKind {
            $($kind($module::$kind),)*
        }

        impl SourceKind {
            #[inline]
            fn kind(&self) -> &dyn Kind {
                match self {
                    $(SourceKind::$kind(kind) => kind,)*
                }
            }
        }
    };
}

kinds! {
    timers::Metro,
    timers::After,
    listeners::Listener,
    acts::Preload,
    acts::Quit,
}

impl SourceKind {
    /// Its constructor's name.
    pub fn word(&self) -> &'static str {
        self.kind().word()
    }
}

/// A user's closure, with the types of its argument and its message erased.
#[derive(Clone, Default)]
pub struct Handler(Option<Arc<Erased>>);

/// Its argument is an `Option` of the closure's, so that the value can be moved out.
type Erased = dyn Fn(&mut dyn Any) -> Option<Message> + Send + Sync;

impl Handler {
    #[inline]
    fn new<T: 'static, Msg: 'static>(
        f: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
    ) -> Handler {
        Handler(Some(Arc::new(move |value| {
            let value = value.downcast_mut::<Option<T>>()?.take()?;
            Some(Box::new(f(value)?))
        })))
    }

    /// The message for `value`, if the closure takes that type and wants one.
    pub fn call<T: 'static>(&self, value: T) -> Option<Message> {
        self.0.as_ref()?(&mut Some(value))
    }

    pub(crate) fn then(&mut self, mapper: Mapper) {
        if let Some(inner) = self.0.take() {
            self.0 = Some(Arc::new(move |value| inner(value).map(&*mapper)));
        }
    }
}

impl<Msg> Source<Msg> {
    #[inline]
    fn new(name: Option<Name>, kind: SourceKind, handler: Handler) -> Source<Msg> {
        let named = name.is_some();
        let name = name.unwrap_or_else(|| kind.word().into());
        Source { node: SourceNode { name, kind, handler }, named, messages: PhantomData }
    }

    /// Gives it a name of your own, which decides its place among the messages of one instant and
    /// is shown in traces.
    pub fn named(mut self, name: impl Into<Name>) -> Source<Msg> {
        (self.node.name, self.named) = (name.into(), true);
        self
    }

    #[inline]
    pub(crate) fn join(mut self, sources: &mut Vec<SourceNode>) {
        let name = &mut self.node.name;
        if !self.named
            && let Some(twin) = sources.iter().rfind(|other| other.name.text() == name.text())
        {
            *name = name.numbered(twin.name.numbers().next().unwrap_or(0) + 1);
        }
        sources.push(self.node);
    }
}

impl<Msg> Clone for Source<Msg> {
    fn clone(&self) -> Source<Msg> {
        Source { node: self.node.clone(), named: self.named, messages: PhantomData }
    }
}

impl SourceNode {
    pub(crate) fn describe(&self) -> Line {
        let word = self.kind.word();
        let mut line = Line::new(word, Some(&self.name).filter(|name| name.text() != word));
        self.kind.kind().describe(&mut line);
        line
    }
}

impl Checked for SourceNode {
    #[inline]
    fn fault(&self) -> Option<Fault> {
        self.kind.kind().fault()
    }

    fn mended(&self, last: &SourceNode) -> SourceNode {
        // The new closure may not suit the old values if they are of another kind.
        let newest = if self.kind.word() == last.kind.word() { self } else { last };
        SourceNode { kind: last.kind.clone(), ..newest.clone() }
    }
}
