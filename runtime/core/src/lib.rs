//! What two or more parts of the Sonorama runtime share: the rule of names, the walk of a scene's
//! groups, the compiler of signals, geometry, the files that shapes name, problems, and the commands
//! that go from the engine to the mixer.

pub mod curve;

mod command;
mod extent;
mod figure;
mod geometry;
mod glide;
mod library;
mod meshing;
mod model;
mod problem;
mod scope;
mod scopes;
mod signal;
mod surface;
mod table;
mod text;

pub use command::{
    Action, Bend, BusId, BusState, Command, Notice, Probe, RoomState, SPEED_OF_SOUND, Start,
    Target, VoiceId,
};
pub use extent::Extent;
pub use figure::{flat_box, flat_contains, flat_line, flat_middle, flat_round};
pub use fundsp;
pub use geometry::{Solid, Walls};
pub use glide::Glide;
pub use library::{Files, Library, Load, Loaded, Read, Unusable};
pub use meshing::{Mesher, Triangles, Vertex};
pub use model::{Limb, Model};
pub use problem::{Problem, Problems};
pub use scope::{Guest, Route, Scope, When};
pub use scopes::{Scopes, Visitor};
pub use signal::{Cycle, Machine, Parameters, ROW, graph};
pub use surface::{Alpha, Cover, Level, Map, Sampling, Surface, Texture, Wrap};
pub use table::{Family, Id, Keyed, Table};
pub use text::{Card, Font, Glyph, Ink, Paragraph, PenStep, Typesetter};
