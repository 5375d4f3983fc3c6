//! A race that drives itself until you press a key.
//!
//! Arrows or WASD drive, Space sounds the horn, R restarts and Escape quits.

mod game;

fn main() {
    game::program().main()
}
