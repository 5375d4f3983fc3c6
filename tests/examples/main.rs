//! Each example, run in a `Sim` and held against its snapshots.

mod race;
