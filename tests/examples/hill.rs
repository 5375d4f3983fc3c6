//! The `hill` example.

#[allow(dead_code)]
#[path = "../../examples/hill.rs"]
mod example;

use sonorama::prelude::*;

#[test]
fn the_grid_rises_under_the_pointer() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    let pointer = vec2(880.0, 330.0);
    sim.point(pointer);
    sim.run(2.0);
    let top = *sim.state().places.iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    let seen = Camera::from(sim.state().orbit).pixel(top, [1280.0, 720.0]).unwrap();
    assert!(top.y > 3.5 && seen.distance(pointer) < 40.0, "{top} at {seen}");
    assert_eq!(sim.problems(), []);
    sim.picture(240, 135)?.assert_snapshot("hill");
    Ok(())
}
