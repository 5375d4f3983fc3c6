//! The `life` example.

#[allow(dead_code)]
#[path = "../../examples/life.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn tasks_grow_the_r_pentomino() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    for population in [6, 7, 9, 8, 9, 12, 11, 18] {
        sim.run(0.125);
        assert_eq!(sim.state().cells.len(), population);
    }
    // In a `Sim` a task takes 10 ms.
    assert_eq!(firings(&sim, "generation"), times((0..8).map(|n| f64::from(n) / 8.0 + 0.01)));
    let trace = sim.trace().only("generation");
    assert_clean(&sim.listen(7.0));
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("trace", trace);
    sim.picture(160, 90)?.assert_snapshot("life");
    Ok(())
}

#[test]
fn slow_tasks_skip_no_generation_and_space_starts_again() {
    let mut sim = example::program().sim().task_time(0.3);
    sim.run(1.1);
    assert_eq!(firings(&sim, "generation"), times([0.3, 0.675, 1.05]));
    assert_eq!(sim.state().cells.len(), 9);
    sim.tap(Key::Space);
    sim.run(0.01);
    assert_eq!(sim.state().cells.len(), 5);
}

#[test]
fn a_result_that_comes_with_a_restart_is_ignored() {
    let mut sim = example::program().sim();
    sim.run(1.01);
    sim.tap(Key::Space);
    sim.run(0.01);
    assert_eq!(firings(&sim, "generation:9"), times([1.01]));
    assert_eq!(sim.state().cells.len(), 5);
}
