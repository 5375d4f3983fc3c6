//! Small pictures, held against what can be worked out by hand. With no GPU adapter they fail.

mod drawing;
mod fading;
mod forms;
mod lighting;
mod setting;
mod studio;
