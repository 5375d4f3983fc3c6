//! The promises of the public API, checked through `Sim`.

mod bad_input;
mod export;
mod files;
mod input;
mod lives;
mod materials;
mod measures;
mod model_corpus;
mod names;
mod picture;
mod pointing;
mod questions;
mod replay;
mod routines;
mod shapes;
mod snapshots;
mod sound;
mod spatial;
mod support;
mod tasks;
mod time;
mod timers;
mod voices;
mod watchers;
mod window;
