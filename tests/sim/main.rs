//! The promises of the public API, checked through `Sim`.

mod bad_input;
mod export;
mod input;
mod measures;
mod names;
mod picture;
mod questions;
mod replay;
mod snapshots;
mod sound;
mod support;
mod time;
