//! Signals as clocks, conditions, counters and values.

use sonorama::prelude::*;

use crate::support::*;

/// The samples at which a signal becomes true or false in its first second.
fn edges(signal: Signal) -> Vec<u64> {
    let mut sim = steps(move |_| scene().with(toggle("it", signal.clone(), |_| 0)));
    sim.run(1.0);
    fired(&sim, "it")
}

#[test]
fn a_cycle_begins_on_its_exact_sample_with_its_value_phase_and_frequency() {
    let mut sim = diary(|_| scene().with(on_cycle("clock", 2.0 + saw(7.0), |pulse| pulse)));
    sim.run(0.3);
    assert_eq!(fired(&sim, "clock"), [0, 6858, 13_715]);
    let Pulse { index, value, phase, frequency, on, .. } = sim.state()[1];
    assert_eq!((index, frequency, on), (1, 7.0, true));
    assert_near(phase, 6858.0 * 7.0 / 48e3 - 1.0, 1e-6);
    assert_near(value, 2.0 + 2.0 * phase, 1e-6);
}

#[test]
fn a_modulated_rate_fires_where_its_integral_is_whole() {
    let mut sim =
        diary(|_| scene().with(trigger("clock", impulse(2.0 + 16.0 * elapsed()), |pulse| pulse)));
    sim.run(1.0);
    assert_eq!(sim.state().len(), 10);
    for pulse in sim.state() {
        // Cycles = 2t + 8t².
        let exact = ((4.0 + 32.0 * pulse.index as f64).sqrt() - 2.0) / 16.0;
        assert!((pulse.time.seconds() - exact).abs() * 48e3 < 1.5, "{pulse:?}");
        assert_near(pulse.frequency, 2.0 + 16.0 * exact as f32, 0.001);
    }
}

#[test]
fn a_rate_that_update_changes_keeps_its_phase_until_it_is_cancelled() {
    let mut sim = steps(|step| {
        scene().with(
            [1.0, 5.0]
                .get(step as usize)
                .map(|rate| on_cycle("clock", impulse(*rate), move |_| step)),
        )
    });
    for (n, seconds) in [(0, 0.25), (1, 0.4), (2, 1.0)] {
        step(&mut sim, n, seconds);
    }
    assert_eq!(fired(&sim, "clock"), [0, 19_200, 28_800]);
    assert_eq!(times(&sim, "clock", Happened::Cancelled), [31_200]);
}

#[test]
fn numbers_that_change_at_every_frame_lose_and_repeat_no_event() {
    let busy = |t: f32| {
        let signal = impulse(37.0).delay(0.01) * (1.0 + f64::from(t));
        scene().with(trigger("clock", signal, move |_| t))
    };
    let mut sim = film(busy).frame_rate(333.0);
    sim.run(2.0);
    let expected = (0..74).map(|n| (f64::from(n) * 48e3 / 37.0).ceil() as u64 + 480);
    assert_eq!(fired(&sim, "clock"), expected.collect::<Vec<_>>());
}

#[test]
fn a_new_structure_starts_afresh_and_a_reset_restarts_a_cycle() {
    let mut sim = steps(|step| {
        let signal =
            [phasor(2.0), phasor(2.0).reset(!elapsed().below(0.125))][step as usize].clone();
        scene().with(on_cycle("clock", signal, move |_| step))
    });
    sim.run(0.25);
    step(&mut sim, 1, 0.7);
    assert_eq!(fired(&sim, "clock"), [0, 12_000, 18_000, 42_000]);
}

#[test]
fn trigger_toggle_and_gate_fire_at_a_threshold() {
    let mut sim = steps(|step| {
        let (wave, level) = (|| triangle(1.0), [0.5001, 0.7501][step as usize]);
        scene()
            .with(trigger("trigger", wave(), move |_| step).threshold(level))
            .with(toggle("toggle", wave(), move |_| step).threshold(level))
            .with(gate("gate", wave(), 11.0, move |_| step).threshold(level))
    });
    sim.run(1.0);
    step(&mut sim, 1, 1.0);
    assert_eq!(fired(&sim, "trigger"), [6002, 57_002]);
    assert_eq!(fired(&sim, "toggle"), [6002, 17_999, 57_002, 62_999]);
    assert_eq!(fired(&sim, "gate"), [6002, 10_366, 14_729, 57_002, 61_366]);
}

#[test]
fn conditions_look_at_a_sample_a_window_the_time_or_several_signals() {
    let first_half = |hertz| phasor(hertz).below(0.5);
    assert_eq!(edges(first_half(1.0)), [0, 24_000]);
    assert_eq!(edges(saw(1.0).shape(|x| f32::from(x >= 0.5) - 0.5)), [11_954, 24_000]);

    assert_eq!(edges(first_half(1.0).within(0.1)), [0, 28_800]);
    assert_eq!(edges((!first_half(1.0)).throughout(0.1)), [28_800]);
    assert_eq!(edges(first_half(1.0).throughout(0.1)), [4800, 24_000]);
    assert_eq!(edges(impulse(1.0).iir(&[0.0, 1.0, 1.0], &[1.0]).above(0.5)), [1, 3]);

    assert_eq!(edges(elapsed().above(0.25)), [12_001]);
    assert_eq!(edges(impulse(2.0).since().above(0.25)), [12_001, 24_000, 36_001]);

    assert_eq!(edges(first_half(1.0) & first_half(2.0)), [0, 12_000]);
    assert_eq!(edges(first_half(1.0) | first_half(2.0)), [0, 36_000]);
    assert_eq!(edges(first_half(1.0) ^ first_half(2.0)), [12_000, 36_000]);
}

#[test]
fn a_filtered_impulse_ends_and_does_not_stay_true_for_ever() {
    assert_eq!(edges(impulse(1.0).iir(&[0.0, 1.0], &[1.0])), [1, 2]);
    assert_eq!(edges(elapsed().above(0.5).lowpass(1000.0, 0.4)), [24_001]);
}

#[test]
fn a_counter_counts_wraps_reaches_and_is_reset_by_an_edge() {
    let mut sim = diary(|seen: &[String]| {
        let counter = counter("count", impulse(10.0), if seen.len() < 8 { 3 } else { 2 })
            .reset(elapsed().above(0.35))
            .on_count(|count| format!("{} at {}", count.value, count.time.samples()))
            .on_wrap(|_| "wrap".into())
            .on_reach(2, |_| "two".into());
        scene().with((seen.len() < 11).then_some(counter))
    });
    sim.run(2.0);
    let expected = "1 at 0, 2 at 4800, two, 0 at 9600, wrap, 1 at 14400, 0 at 16801, 1 at 19200, \
                    0 at 24000, wrap, 1 at 28800";
    assert_eq!(sim.state().join(", "), expected);
}

#[test]
fn a_value_comes_at_each_frame() {
    let mut sim = diary(|seen: &[f32]| {
        let size = if seen.len() < 3 { 8.0 } else { 80.0 };
        scene().with(
            (seen.len() < 5).then(|| on_value("lfo", size * phasor(1.0), |it| it.value.round())),
        )
    })
    .frame_rate(8.0);
    sim.run(2.0);
    assert_eq!(*sim.state(), [0.0, 1.0, 2.0, 30.0, 40.0]);
}

#[test]
fn blocks_hold_every_sample_once_through_a_change() {
    let mut sim = diary(|seen: &[Option<Block>]| {
        let sign = if seen.contains(&None) { -48e3 } else { 48e3 };
        scene().with((seen.len() < 6).then(|| on_block("scope", sign * elapsed(), 3000, Some)))
    });
    sim.run(0.1);
    sim.send(None);
    sim.run(1.0);
    let blocks: Vec<&Block> = sim.state().iter().flatten().collect();
    assert_eq!(in_samples(blocks.iter().map(|block| block.start)), [0, 3000, 6000, 9000, 12_000]);
    let expected = (0..15_000).map(|n| if n < 4800 { n as f32 } else { -n as f32 });
    assert!(blocks.iter().flat_map(|block| &block.samples).copied().eq(expected));
}

#[test]
fn a_source_that_cannot_work_is_a_problem() {
    let mut sim = steps(|_| {
        scene()
            .with(on_cycle("a", noise(), |_| 0))
            .with(gate("b", sine(1.0), 0.0, |_| 0))
            .with(on_block("c", sine(f64::NAN), 64, |_| 0))
            .with(counter("d", impulse(1.0), 0))
            .with(metro("e", beats(0.0), |_| 0))
            .with(metro("f", 1.0, |_| 0).quantise(frames(2)))
            .with(group("g").tempo(0.0))
    });
    sim.run(0.1);
    let causes: Vec<_> =
        sim.problems().iter().map(|it| it.cause().split_once("bad ").unwrap().1).collect();
    assert_eq!(
        causes,
        ["signal", "rate", "signal", "modulo", "period", "lasting or quantise", "tempo"]
    );
    assert!(sim.trace().is_empty());
}

#[test]
fn a_gate_keeps_its_fraction_at_a_new_rate() {
    let mut sim = steps(|step| {
        scene().with(gate("gate", 1.0.into(), [0.5, 10.0][step as usize], move |_| step))
    });
    sim.run(1.0);
    step(&mut sim, 1, 0.2);
    assert_eq!(fired(&sim, "gate"), [0, 50_400, 55_200]);
}

#[test]
fn a_cycle_can_run_backwards_or_start_part_way_and_a_new_table_does_not_restart_it() {
    let mut sim = film(|t| {
        scene()
            .with(on_cycle("back", impulse(-2.0), move |_| t))
            .with(on_cycle("late", phasor(2.0).phase(0.25), move |_| t))
            .with(on_cycle("shaped", phasor(2.0).shape(|x| x * t), move |_| t))
    });
    sim.run(0.9);
    assert_eq!(
        ["back", "late", "shaped"].map(|name| fired(&sim, name)),
        [[0, 24_000], [18_000, 42_000], [0, 24_000]]
    );
}

#[test]
fn a_counter_can_start_in_step_with_its_impulse() {
    let mut sim = diary(|_| {
        scene().with(counter("bar", impulse(4.0), 3).starting(2).on_count(|it| it.value))
    });
    sim.run(1.0);
    assert_eq!(*sim.state(), [0, 1, 2, 0]);
}

#[test]
fn a_trigger_a_toggle_and_an_open_gate_send_nothing_once_they_are_cancelled() {
    let mut sim = steps(|step| {
        let all = [
            trigger("trigger", square(5.0), move |_| step),
            toggle("toggle", square(5.0), move |_| step),
            gate("gate", square(5.0), 40.0, move |_| step),
        ];
        scene().with_all(all.into_iter().filter(|_| step == 0))
    });
    sim.run(0.03);
    step(&mut sim, 1, 1.0);
    let names = ["trigger", "toggle", "gate"];
    assert_eq!(names.map(|name| fired(&sim, name)), [vec![0], vec![0], vec![0, 1200]]);
    assert_eq!(names.map(|name| times(&sim, name, Happened::Cancelled)), [[1440]; 3]);
}
