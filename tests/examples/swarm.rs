//! The `swarm` example.

#[allow(dead_code)]
#[path = "../../examples/swarm.rs"]
mod example;

#[test]
fn a_hundred_thousand_fly_in_one_draw_call_and_spread_with_the_slider()
-> Result<(), sonorama::Error> {
    let mut sim = example::program().sim().frame_rate(10.0);
    sim.run(0.5);
    sim.picture(240, 135)?.assert_snapshot("swarm");
    sim.run(0.1);
    // The places and the turns are sent, and not the paints. The other call is the slider's.
    let work = sim.draw(240, 135)?;
    assert_eq!((work.instances, work.draw_calls, work.uploaded), (100_000, 2, 100_000 * 28));

    let highest = |places: &[sonorama::Vec3]| places.iter().map(|it| it.y).fold(0.0, f32::max);
    let before = highest(&sim.state().places);
    sim.slide("spread", 1.0);
    sim.run(0.2);
    assert!(highest(&sim.state().places) > before + 4.0);
    assert_eq!(sim.problems(), []);
    Ok(())
}
