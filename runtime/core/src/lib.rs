//! What two or more parts of the Sonorama runtime share: the rule of names, the walk of a scene's
//! groups, problems, and the commands that go from the engine to the mixer.

mod command;
mod problem;
mod scopes;
mod table;

pub use command::{Action, Command, Start, VoiceId};
pub use problem::{Problem, Problems};
pub use scopes::{Scope, Scopes, Visitor};
pub use table::{Family, Id, Keyed, Table};
