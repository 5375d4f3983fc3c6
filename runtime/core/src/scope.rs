//! A group as the families of node see it.

use std::sync::Arc;

use glam::Affine3A;
use sonorama_dsl::tree::{Clock, Lists, Mapper, Message};
use sonorama_dsl::{Anchor, Path, Shape, Time};

use crate::Id;

/// A group that is in the scene, with what it takes from the groups around it.
#[derive(Clone)]
pub struct Scope {
    /// It keeps this for as long as its name stays.
    pub id: Id,
    /// Its full name.
    pub path: Path,
    /// From its space to the world's. Every element is within ±1e9.
    pub world: Affine3A,
    /// Whether it, or a group around it, was placed on the window or anchored to it.
    pub flat: bool,
    /// The nearest anchor, its own or that of a group around it.
    pub anchor: Option<Anchor>,
    /// The group around it, and its place there: the flat shapes before it, then the groups.
    pub rank: Option<(Id, [u32; 2])>,
    /// Its fade in seconds, or that of the nearest group around it that has one.
    pub fade: Option<f64>,
    /// It is paused if the group or any around it is.
    pub clock: Clock,
    /// The way from its messages to the program's, for a visitor that asked for that.
    pub route: Route,
    /// Whether it is frozen with no glide in it, or inside a group that is. If not, it is visited in every walk.
    pub in_frozen: bool,
}

impl Scope {
    /// Its [`world`](Self::world), unless that moves nothing.
    pub fn carrier(&self) -> Option<&Affine3A> {
        Some(&self.world).filter(|world| **world != Affine3A::IDENTITY)
    }

    /// The full name of a shape in it, or its own if that has none.
    pub fn path_of(&self, shape: &Shape) -> Path {
        shape.name.as_ref().map_or_else(|| self.path.clone(), |name| self.path.join(name))
    }
}

/// The `map`s between a group and the scene, as they were in one scene.
#[derive(Clone, Default)]
pub struct Route(Option<Arc<(Mapper, Route)>>);

impl Route {
    /// That of a group inside this one.
    pub(crate) fn inside(&self, mapper: Option<&Mapper>) -> Route {
        match mapper {
            Some(mapper) => Route(Some(Arc::new((mapper.clone(), self.clone())))),
            None => self.clone(),
        }
    }

    pub(crate) fn is_direct(&self) -> bool {
        self.0.is_none()
    }

    /// Makes a message of the group's into one of the program's.
    pub fn carry(&self, message: Message) -> Option<Message> {
        std::iter::successors(self.0.as_deref(), |(_, outer)| outer.0.as_deref())
            .try_fold(message, |message, (mapper, _)| mapper(message))
    }
}

/// A node with a life of its own, which can outlast its name and its group. The engine decides
/// when it lives, and it is then walked as if it were alone in a copy of that group.
#[derive(Clone)]
pub struct Guest {
    /// No other guest of the run has it.
    pub number: u64,
    /// Its group, as that is or last was.
    pub home: Scope,
    /// The node.
    pub lists: Arc<Lists>,
}

/// The times of a walk.
#[derive(Clone, Copy, Debug)]
pub struct When {
    /// That of the scene. Its changes begin here.
    pub stamp: Time,
    /// The one for which glides are worked out.
    pub shown: Time,
}

impl From<Time> for When {
    fn from(time: Time) -> When {
        When { stamp: time, shown: time }
    }
}
