//! The `score` example.

#[allow(dead_code)]
#[path = "../../examples/score.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn the_wipe_follows_the_frames_and_the_chords_the_bars() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    let heard = sim.listen(2.4);
    assert_clean(&heard);
    let wipe = (0..=16).map(|slat| f64::from(slat) / 30.0);
    assert_eq!(firings(&sim, "score")[..20], times(wipe.chain([1.0, 1.5, 2.0])));
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("trace", sim.trace().filter(|entry| entry.kind != Happened::Fired));
    sim.picture(160, 90)?.assert_snapshot("score");
    Ok(())
}

#[test]
fn at_a_low_frame_rate_the_bell_and_the_next_chord_wait() {
    // At 20 a second the wipe ends at 1.6 s. Ten frames more end at 2.1 s, long after 0.25 s more.
    for (rate, bell, chord) in [(60.0, 1.0, 2.0), (20.0, 2.5, 4.0)] {
        let mut sim = example::program().sim().frame_rate(rate);
        sim.run(chord + 0.1);
        assert_eq!(strikes(&sim, "chime"), times([bell]));
        assert_eq!(sim.trace().only("pad").kind(Happened::Started).times(), times([0.0, chord]));
    }
}
