//! A wall of named cuboids that all bob and spin, rebuilt by `view` at every frame.

use sonorama::prelude::*;

use crate::{best_of, row};

pub fn run() {
    for count in [1000, 10_000, 100_000] {
        let mut sim = Program::new(0.0, |time, now| *time = now, move |t| view(*t, count)).sim();
        let frame = best_of(|| sim.run(1.0 / 60.0));
        row(&format!("{count} moving cuboids: view and reconciling"), frame * 1e3, "ms per frame");
        let drawn = best_of(|| {
            sim.run(1.0 / 60.0);
            sim.picture(1280, 720).unwrap();
        });
        row("  and drawn at 1280x720 and read back", drawn * 1e3, "ms per frame");
        assert!(sim.problems().is_empty());
    }
}

fn view(time: f32, count: u32) -> Scene<f32> {
    let columns = (count as f32 * 16.0 / 9.0).sqrt().ceil() as u32;
    let cell = 16.0 / columns as f32;
    let cube = |n: u32| {
        let phase = time + 0.37 * n as f32;
        let (x, y) = ((n % columns) as f32, (n / columns) as f32 + 0.3 * phase.sin());
        (cuboid(0.6 * cell, 0.6 * cell, 0.6 * cell).named(("cube", n)).fade(0.0))
            .at([x * cell - 8.0, y * cell - 4.5, 0.0])
            .turn(phase)
            .paint(Color::rgb(x / columns as f32, 0.5, 0.8))
    };
    (scene().eye([0.0, 0.0, 12.5]).with_all((0..count).map(cube)))
        .with(on_frame(|frame| frame.time.seconds() as f32))
}
