//! The family of nodes that send messages or act outside the scene.

pub mod acts;
pub mod chains;
mod handler;
pub mod listeners;
pub mod monitors;
pub mod routine;
pub mod targets;
pub mod task;
pub mod timers;
pub mod watchers;

use std::marker::PhantomData;

pub use self::handler::Handler;
use crate::Name;
use crate::check::{Checked, Fault};
use crate::text::Line;
use crate::time::life::{LIFE, Life, living};

/// A timer, an input, a routine, a task or a request, which works for as long as it is in the scene.
///
/// `K` is its kind, which decides what else can be said of it. Write `impl Part<Msg>` where you
/// need a type for one.
///
/// Inputs and requests need no name: they take that of their constructor, with a number if a
/// group has several.
#[must_use]
pub struct Source<Msg, K> {
    name: Option<Name>,
    kind: K,
    handler: Handler,
    life: Life,
    messages: PhantomData<fn() -> Msg>,
}

/// A [`Source`] with no types.
pub struct SourceNode {
    /// Unique in its group.
    pub name: Name,
    /// What it is, as plain data.
    pub kind: SourceKind,
    /// What makes its messages.
    pub handler: Handler,
    /// When it begins and ends.
    pub life: Life,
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
        #[derive(Clone, PartialEq)]
        #[allow(missing_docs)]
        pub enum SourceKind {
            $($kind($module::$kind),)*
        }

        $(impl From<$module::$kind> for SourceKind {
            #[inline]
            fn from(kind: $module::$kind) -> SourceKind {
                SourceKind::$kind(kind)
            }
        })*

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
    timers::Bracket,
    timers::OnRamp,
    chains::Chain,
    watchers::Watcher,
    watchers::Counter,
    routine::Routine,
    task::Task,
    listeners::Listener,
    targets::Target,
    monitors::OnEnd,
    monitors::OnMeter,
    monitors::OnLoad,
    acts::Preload,
    acts::Quit,
}

impl SourceKind {
    /// Its constructor's name.
    pub fn word(&self) -> &'static str {
        self.kind().word()
    }
}

impl<Msg, K> Source<Msg, K> {
    #[inline]
    fn new(name: Option<Name>, kind: K, handler: Handler) -> Self {
        Source { name, kind, handler, life: Life::default(), messages: PhantomData }
    }

    living!(life);

    /// Gives it a name of your own, which decides its place among the messages of one instant and
    /// is shown in traces.
    pub fn named(mut self, name: impl Into<Name>) -> Self {
        self.name = Some(name.into());
        self
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.life.is_timed()
    }

    #[inline]
    pub(crate) fn join(self, sources: &mut Vec<SourceNode>)
    where
        K: Into<SourceKind>,
    {
        let kind = self.kind.into();
        let name = self.name.unwrap_or_else(|| {
            let word = kind.word();
            match sources.iter().rfind(|other| other.name.text() == word) {
                Some(twin) => twin.name.numbered(twin.name.numbers().next().unwrap_or(0) + 1),
                None => word.into(),
            }
        });
        sources.push(SourceNode { name, kind, handler: self.handler, life: self.life });
    }
}

impl<Msg, K: Clone> Clone for Source<Msg, K> {
    fn clone(&self) -> Self {
        Source {
            life: self.life,
            ..Source::new(self.name.clone(), self.kind.clone(), self.handler.clone())
        }
    }
}

impl Clone for SourceNode {
    fn clone(&self) -> SourceNode {
        let SourceNode { name, kind, handler, life } = self;
        SourceNode { name: name.clone(), kind: kind.clone(), handler: handler.clone(), life: *life }
    }

    /// This is done for every source at every instant, when mostly only the closures are new.
    #[inline]
    fn clone_from(&mut self, newer: &SourceNode) {
        self.name.clone_from(&newer.name);
        if self.kind != newer.kind {
            self.kind = newer.kind.clone();
        }
        self.handler.clone_from(&newer.handler);
        self.life = newer.life;
    }
}

impl SourceNode {
    pub(crate) fn describe(&self) -> Line {
        let word = self.kind.word();
        let mut line = Line::new(word, Some(&self.name).filter(|name| name.text() != word));
        self.kind.kind().describe(&mut line);
        self.life.describe(&mut line);
        line
    }
}

impl Checked for SourceNode {
    #[inline]
    fn fault(&self) -> Option<Fault> {
        self.kind.kind().fault().or_else(|| LIFE.fault("lasting or quantise", &self.life))
    }

    fn mended(&self, last: &SourceNode) -> SourceNode {
        // The new closures may not suit the old values if they are of another kind.
        let newest = if self.kind.word() == last.kind.word() { self } else { last };
        SourceNode { handler: newest.handler.clone(), ..last.clone() }
    }
}
