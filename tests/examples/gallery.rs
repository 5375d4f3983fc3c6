//! The `gallery` example.

#[allow(dead_code)]
#[path = "../../examples/gallery/main.rs"]
mod example;

#[test]
fn it_shows_everything_by_day_and_by_night() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    sim.run(0.5);
    insta::assert_snapshot!("scene", sim.scene());
    sim.picture(480, 270)?.assert_snapshot("gallery");
    sim.click_on("dusk");
    sim.run(0.5);
    sim.picture(480, 270)?.assert_snapshot("gallery-night");
    assert_eq!(sim.problems(), []);
    Ok(())
}

#[test]
fn a_click_on_an_exhibit_goes_to_it() {
    let mut sim = example::program().sim();
    sim.click_on("torus");
    sim.run(0.1);
    assert!(sim.state().orbit.target.abs_diff_eq([8.4, 1.0, 1.95].into(), 1e-5));
}
