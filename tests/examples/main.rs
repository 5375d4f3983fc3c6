//! Each example, run in a `Sim` and held against its snapshots.

mod chord;
mod counter;
mod drums;
mod hello;
mod keys;
mod life;
mod phrase;
mod race;
mod score;
mod soundwalk;
mod support;
mod two_clocks;
