//! Each example, run in a `Sim` and held against its snapshots.

mod breakout;
mod chord;
mod counter;
mod drums;
mod gallery;
mod hello;
mod hill;
mod keys;
mod life;
mod phrase;
mod race;
mod score;
mod soundwalk;
mod support;
mod swarm;
mod two_clocks;
