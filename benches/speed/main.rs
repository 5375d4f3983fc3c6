//! Times Sonorama through its public API. `docs/performance.md` describes each row.
//!
//! Arguments choose the groups whose names contain them.

mod cubes;
mod shapes;
mod sound;
mod tapes;
mod timers;
mod voices;

use std::time::{Duration, Instant};

const GROUPS: [(&str, fn()); 6] = [
    ("voices", voices::run),
    ("sound", sound::run),
    ("cubes", cubes::run),
    ("shapes", shapes::run),
    ("timers", timers::run),
    ("tapes", tapes::run),
];

fn main() {
    tapes::be_the_race_if_asked();
    cubes::be_a_wall_if_asked();
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    for (name, run) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            run();
        }
    }
}

/// The least wall time, in seconds, that `work` takes in at least five tries and two seconds.
fn best_of(mut work: impl FnMut()) -> f64 {
    let (began, mut best, mut tries) = (Instant::now(), Duration::MAX, 0);
    while tries < 5 || began.elapsed() < Duration::from_secs(2) {
        let start = Instant::now();
        work();
        best = best.min(start.elapsed());
        tries += 1;
    }
    best.as_secs_f64()
}

fn row(what: &str, figure: f64, unit: &str) {
    println!("{what:<58}{figure:>10.2} {unit}");
}
