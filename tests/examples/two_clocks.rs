//! The `two_clocks` example.

#[allow(dead_code)]
#[path = "../../examples/two_clocks.rs"]
mod example;

use std::f64::consts::PI;

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn one_clock_is_steady_and_the_other_breathes() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    assert_clean(&sim.listen(7.99));
    assert_eq!(strikes(&sim, "click"), times((0..64).map(|n| f64::from(n) / 8.0)));

    // The nth breath comes when the integral of 7 + 5 sin(πt / 2) reaches n.
    let cycles = |t: f64| 7.0 * t + 10.0 / PI * (1.0 - (PI * t / 2.0).cos());
    let breaths = strikes(&sim, "pluck");
    assert_eq!(breaths.len(), 56);
    for (n, time) in breaths.into_iter().enumerate() {
        let late = cycles(time.seconds()) - n as f64;
        assert!(late.abs() < 2.0 * 12.0 / 48e3, "breath {n} is {late} of a cycle late");
    }
    assert_eq!(sim.problems(), []);

    let fired = sim.trace().kind(Happened::Fired);
    insta::assert_snapshot!("trace", fired.filter(|entry| entry.time.seconds() < 1.0));
    sim.picture(160, 90)?.assert_snapshot("two_clocks");
    Ok(())
}
