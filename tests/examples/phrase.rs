//! The `phrase` example.

#[allow(dead_code)]
#[path = "../../examples/phrase.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

/// The beats of one phrase's notes. The fill's are the sums of a geometric series.
fn phrase() -> impl Iterator<Item = f64> {
    (0..4).map(f64::from).chain((0..10).map(|n| 4.0 + 4.0 * (1.0 - 0.75_f64.powi(n))))
}

#[test]
fn the_fill_tightens_and_the_next_phrase_is_on_the_bar() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    let heard = sim.listen(3.99);
    let picture = sim.picture(160, 90)?;
    sim.run(0.1);
    assert_clean(&heard);
    assert_pitch(&heard.span(0.0..0.5), note("D4"));
    assert_eq!(strikes(&sim, "pluck"), times(phrase().chain([8.0]).map(|beat| beat / 2.0)));
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("trace", sim.trace().kind(Happened::Fired));
    picture.assert_snapshot("phrase");
    Ok(())
}

#[test]
fn keys_change_the_tempo_in_the_middle_of_a_wait() {
    let mut sim = example::program().sim();
    sim.run(0.6);
    (0..3).for_each(|_| sim.tap(Key::Up));
    sim.run(2.3);
    // From beat 1.2, the ramp from 120 to 180 takes 0.3 s and 0.75 of a beat.
    let time = |beat: f64| if beat < 1.2 { beat / 2.0 } else { 0.9 + (beat - 1.95) / 3.0 };
    assert_eq!(strikes(&sim, "pluck"), times(phrase().map(time)));
}
