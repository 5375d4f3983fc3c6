//! The promises of the public API, checked through `Sim`.

mod bad_input;
mod input;
mod measures;
mod names;
mod picture;
mod race;
mod sound;
mod support;
mod time;
