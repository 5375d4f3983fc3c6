//! The `drums` example.

#[allow(dead_code)]
#[path = "../../examples/drums.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

/// When these steps fall in the bar that begins at `bar` seconds. A step is 0.15 s, and swing makes
/// each odd one a fifth of that late.
fn steps(bar: f64, steps: &[u32]) -> Vec<Time> {
    times(steps.iter().map(|step| bar + 0.15 * f64::from(*step) + 0.03 * f64::from(step % 2)))
}

#[test]
fn the_drums_come_in_as_they_are_revealed() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    sim.run(2.4);
    assert_eq!(strikes(&sim, "kick"), steps(0.0, &[0, 4, 7, 10, 13]));
    // The ramp reaches the snare's first hit at 1.7 s, its second at 2.4 s and the hat at 2.7 s.
    assert_eq!(strikes(&sim, "snare"), []);
    assert_eq!(strikes(&sim, "hat"), []);
    sim.run(0.7);
    let picture = sim.picture(160, 90)?;
    sim.run(1.7);
    let heard = sim.listen(2.4);
    assert_clean(&heard);
    assert_eq!(strikes(&sim, "snare"), steps(2.4, &[4, 12, 20, 28]));
    let bar = sim.trace().kind(Happened::Fired).filter(|entry| entry.time >= heard.start());
    assert_eq!(bar.only("hat").len(), 11);
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("trace", bar);
    picture.assert_snapshot("drums");
    heard.span(0.6..0.85).assert_snapshot("drums");
    Ok(())
}

#[test]
fn space_holds_the_beat_and_lets_it_go_on() {
    let mut sim = example::program().sim();
    sim.run(0.7);
    sim.tap(Key::Space);
    assert!(sim.listen(1.0).span(0.02..).is_silent());
    sim.tap(Key::Space);
    sim.run(1.7);
    assert_eq!(strikes(&sim, "kick"), [steps(0.0, &[0, 4]), steps(1.0, &[7, 10, 13])].concat());
}
