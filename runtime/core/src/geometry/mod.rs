//! Shapes as solids that a line can hit, with no GPU, and the walls that muffle sound.
//!
//! `solid`, `unit`, `hull` and `hierarchy` know nothing of sound. A new form needs a `Unit`, with
//! its crossing and its hull. The other modules turn those into clearness, starting at `walls`.

mod detours;
mod ends;
mod hierarchy;
mod hull;
mod shadow;
mod solid;
mod spans;
#[cfg(test)]
mod tests;
mod unit;
mod walls;

pub(crate) use hierarchy::{Bounds, Hierarchy};
pub use solid::Solid;
pub use walls::Walls;
