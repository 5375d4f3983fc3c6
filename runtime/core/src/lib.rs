//! What two or more parts of the Sonorama runtime share: the rule of names, the walk of a scene's
//! groups, the compiler of signals, geometry, problems, and the commands that go from the engine to the mixer.

mod command;
mod extent;
mod geometry;
mod glide;
mod problem;
mod scope;
mod scopes;
mod signal;
mod table;

pub use command::{
    Action, Bend, BusId, BusState, Command, Notice, Probe, RoomState, SPEED_OF_SOUND, Start,
    Target, VoiceId,
};
pub use extent::Extent;
pub use fundsp;
pub use geometry::{Solid, Walls};
pub use glide::Glide;
pub use problem::{Problem, Problems};
pub use scope::{Guest, Route, Scope, When};
pub use scopes::{Scopes, Visitor};
pub use signal::{Cycle, Machine, Parameters, ROW, graph};
pub use table::{Family, Id, Keyed, Table};
