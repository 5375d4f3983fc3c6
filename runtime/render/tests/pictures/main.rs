//! Small pictures, held against what can be worked out by hand. With no GPU adapter they fail.

mod bulk;
mod culling;
mod drawing;
mod fading;
mod forms;
mod glass;
mod lamps;
mod lighting;
mod looks;
mod overlay;
mod setting;
mod studio;
