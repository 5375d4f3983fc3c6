//! The `keys` example.

#[allow(dead_code)]
#[path = "../../examples/keys.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn each_key_is_a_semitone_above_the_last() {
    use Key::*;
    let mut sim = example::program().sim();
    for (key, number) in [A, W, S, E, D, F, T, G, Y, H, U, J, K].into_iter().zip(60..) {
        sim.press(key);
        assert_pitch(&sim.listen(0.5), note(number));
        sim.release(key);
        sim.run(0.5);
    }
}

#[test]
fn a_chord_sounds_while_it_is_held_and_then_dies_away() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    assert!(sim.listen(0.5).is_silent());
    let chord = [Key::A, Key::E, Key::G];
    chord.into_iter().for_each(|key| sim.press(key));
    let held = sim.listen(1.0);
    let picture = sim.picture(160, 90)?;
    chord.into_iter().for_each(|key| sim.release(key));
    let released = sim.listen(1.0);
    assert_clean(&Audio::new(held.frames().chain(released.frames())));
    assert!(released.span(0.1..0.2).level() > -40.0);
    assert!(released.span(0.41..).is_silent());
    assert_eq!(sim.trace().kind(Happened::Started).times(), times([0.5; 3]));
    assert_eq!(sim.trace().kind(Happened::Faded).times(), times([1.5; 3]));
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("trace", sim.trace().filter(|entry| entry.kind != Happened::Fired));
    picture.assert_snapshot("keys");
    held.span(..0.2).assert_snapshot("keys");
    Ok(())
}
