//! The `chord` example.

#[allow(dead_code)]
#[path = "../../examples/chord.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn it_collapses_to_one_note_while_the_partials_end_in_turn() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    sim.run(2.4);
    let picture = sim.picture(160, 90)?;
    let heard = sim.listen(5.0);
    assert_clean(&heard);
    assert_pitch(&heard.span(0.8..2.0), note("D4"));
    assert_eq!(firings(&sim, "unison"), times([2.0, 4.5]));
    let ends = sim.trace().only("tone").kind(Happened::Faded).times();
    assert_eq!(ends, times([5.0, 4.0, 3.0, 2.0, 1.0].map(|n| 2.0 + 2.0 / n)));
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("trace", sim.trace().only("collapse"));
    picture.assert_snapshot("chord");
    Ok(())
}

#[test]
fn space_starts_the_bracket_over() {
    let mut sim = example::program().sim();
    sim.run(3.0);
    sim.tap(Key::Space);
    assert_clean(&sim.listen(4.0));
    assert_eq!(firings(&sim, "unison"), times([2.0, 3.0, 5.5]));
}
