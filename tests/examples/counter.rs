//! The `counter` example.

#[allow(dead_code)]
#[path = "../../examples/counter.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn the_chord_changes_by_count_and_the_gate_opens_for_a_third() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    let mut heard = vec![sim.listen(2.7)];
    let picture = sim.picture(160, 90)?;
    heard.push(sim.listen(3.2));
    let heard = Audio::new(heard.iter().flat_map(Audio::frames));
    assert_clean(&heard);
    assert_eq!(strikes(&sim, "note"), times((0..24).map(|n| f64::from(n) / 4.0)));
    for (second, root) in [(0.0, "A3"), (1.0, "F3"), (2.0, "G3"), (3.0, "A3")] {
        assert_pitch(&heard.span(second..second + 0.2), note(root));
    }
    let open = |from: f64, sparks: u32| (0..sparks).map(move |n| from + f64::from(n) / 16.0);
    assert_eq!(strikes(&sim, "ping"), times(open(2.0, 16).chain(open(5.0, 15))));
    assert_eq!(sim.problems(), []);

    let counts = sim.trace().only("count");
    insta::assert_snapshot!("trace", counts.filter(|entry| entry.time.seconds() <= 3.0));
    picture.assert_snapshot("counter");
    Ok(())
}
