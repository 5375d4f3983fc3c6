//! Routines.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn each_wait_counts_from_the_end_of_the_last_on_any_clock() {
    async fn score(conductor: Conductor<(), u32>) {
        for wait in [0.11.into(), samples(7), beats(0.5), frames(2), 0.0.into(), 0.01.into()] {
            conductor.wait(wait).await;
            conductor.send(0);
        }
        for (seconds, count) in [(0.25, 1), (0.01, 2)] {
            conductor.wait_both(seconds, frames(count)).await;
            conductor.send(0);
        }
        conductor.quantise(bars(1.0)).await;
        conductor.send(conductor.tick().beat as u32);
    }
    let mut sim = steps(|_| scene().with(routine("score", (), score))).frame_rate(10.0);
    sim.run(5.0);
    let expected = [5280, 5287, 17_287, 24_000, 24_000, 24_480, 36_480, 43_200, 96_000];
    assert_eq!((fired(&sim, "score"), *sim.state()), (expected.into(), 4));
    assert_eq!(times(&sim, "score", Happened::Cancelled), [0; 0]);
}

#[test]
fn its_input_and_its_tempo_can_change_in_mid_phrase() {
    async fn phrase(conductor: Conductor<f64, u32>) {
        loop {
            conductor.wait(beats(conductor.input())).await;
            conductor.send(1);
        }
    }
    let mut sim = steps(|step| {
        let (bpm, gap) = [(60.0, 1.0), (120.0, 0.5)][step as usize];
        scene().tempo(bpm).with(routine("phrase", gap, phrase))
    });
    sim.run(0.5);
    step(&mut sim, 1, 0.8);
    assert_eq!(fired(&sim, "phrase"), [36_000, 48_000, 60_000]);
}

#[test]
fn after_a_wait_of_zero_it_sees_what_its_message_did() {
    let double = |conductor: Conductor<u32, u32>| async move {
        for _ in 0..4 {
            conductor.send(2 * conductor.input() + 1);
            conductor.wait(0.0).await;
        }
    };
    let mut sim = steps(move |step| scene().with(routine("double", step, double)));
    sim.run(0.001);
    assert_eq!((*sim.state(), fired(&sim, "double")), (15, vec![0; 4]));
}

#[test]
fn a_condition_is_tested_only_when_the_input_changes() {
    let tests = Arc::new(AtomicU32::new(0));
    let counted = tests.clone();
    let mut sim = steps(move |step| {
        let counted = counted.clone();
        let waiting = routine("wait", step, move |conductor: Conductor<u32, u32>| {
            let counted = counted.clone();
            async move {
                conductor
                    .until(|step| counted.fetch_add(1, Ordering::Relaxed) < 99 && *step == 2)
                    .await;
                conductor.send(3);
            }
        });
        scene().with(waiting).with(metro("busy", 0.0123, move |_| step))
    });
    for n in [0, 1, 2] {
        step(&mut sim, n, 1.0);
    }
    assert_eq!((fired(&sim, "wait"), tests.load(Ordering::Relaxed)), (vec![96_000], 3));
}

#[test]
fn a_routine_whose_name_goes_is_dropped_where_it_waits() {
    let token = Arc::new(());
    let lent = Arc::downgrade(&token);
    let mut sim = steps(move |step| {
        let lent = lent.clone();
        let holding = routine("hold", (), move |conductor: Conductor<(), u32>| {
            let held = lent.upgrade();
            async move {
                conductor.wait(1.0).await;
                conductor.send(held.map_or(8, |_| 9));
            }
        });
        scene().with((step == 0).then_some(holding))
    });
    sim.run(0.5);
    assert_eq!(Arc::strong_count(&token), 2);
    step(&mut sim, 1, 1.0);
    assert_eq!((Arc::strong_count(&token), *sim.state()), (1, 1));
    assert_eq!(times(&sim, "hold", Happened::Cancelled), [24_000]);
}

#[test]
fn a_routine_that_spins_or_waits_for_the_wrong_thing_is_a_problem_and_no_hang() {
    let mut sim =
        steps(|_| {
            scene()
                .with(routine("foreign", (), |_: Conductor<(), u32>| std::future::pending()))
                .with(routine("nan", (), |it: Conductor<(), u32>| async move {
                    it.wait(f64::NAN).await
                }))
                .with(routine("spin", (), |it: Conductor<(), u32>| async move {
                    loop {
                        it.wait(0.0).await;
                    }
                }))
        });
    sim.run(0.1);
    let expected = ["awaits something other", "has a bad wait", "took over 64 rounds"];
    assert_eq!(sim.problems().len(), 3, "{:?}", sim.problems());
    assert!(
        problems(&sim).iter().zip(expected).all(|(said, words)| said.contains(words)),
        "{:?}",
        sim.problems()
    );
}

#[test]
fn a_loop_on_a_condition_or_a_grid_goes_round_once_for_each() {
    let mut sim = steps(|step| {
        let clearing = routine("clear", step, |conductor: Conductor<u32, u32>| async move {
            loop {
                conductor.until(|step| *step == 1).await;
                conductor.send(0);
            }
        });
        let barring = routine("bar", (), |conductor: Conductor<(), u32>| async move {
            loop {
                conductor.quantise(bars(1.0)).await;
                conductor.send(2);
            }
        });
        scene().with_all([clearing, barring])
    });
    sim.run(1.0);
    step(&mut sim, 1, 3.5);
    assert_eq!(
        (fired(&sim, "clear"), fired(&sim, "bar")),
        (vec![48_000], vec![0, 96_000, 192_000])
    );
    assert_eq!(problems(&sim), [""; 0]);
}
