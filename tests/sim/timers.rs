//! Patterns, tempo, chains, brackets and ramps: their times, their changes and their cancelling.

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn a_timer_on_the_frame_count_follows_frames_however_long_they_take() {
    let mut sim = steps(|step| {
        let every = metro("every", frames([3, 6][step as usize % 2]), move |_| step);
        scene().with((step < 2).then_some(every)).with(after("once", frames(2), move |_| step))
    })
    .frame_rate(100.0);
    sim.run(0.045);
    // A third of the cycle is done, so four frames are left.
    step(&mut sim, 1, 0.1);
    step(&mut sim, 2, 0.5);
    assert_eq!(fired(&sim, "every"), [0, 1440, 3840, 6720]);
    assert_eq!(fired(&sim, "once"), [960]);
    assert_eq!(times(&sim, "every", Happened::Cancelled), [6960]);
}

#[test]
fn a_pattern_sends_only_its_hits_and_swings_the_odd_ones() {
    let mut sim = steps(|step| {
        let rhythm = euclid([3, 8][step as usize % 2], 8);
        let kick = pattern("kick", 0.1, move |tick| rhythm.hits(tick.index).then_some(step));
        scene().with((step < 2).then(|| kick.swing([0.25, 0.5][step as usize])))
    });
    sim.run(0.85);
    step(&mut sim, 1, 0.2);
    step(&mut sim, 2, 1.0);
    assert_eq!(fired(&sim, "kick"), [0, 15_600, 28_800, 38_400, 45_600, 48_000]);
}

#[test]
fn a_tempo_changes_with_no_jump_and_ticks_know_their_beat_and_bar() {
    let mut sim = diary(|seen: &[Option<Tick>]| {
        let bpm = if seen.contains(&None) { 60.0 } else { 120.0 };
        scene().tempo(tempo(bpm).bar(3)).with(metro("beat", beats(1.0), Some))
    });
    sim.run(1.25);
    sim.send(None);
    sim.run(2.0);
    let ticks = sim.state().iter().flatten().map(|tick| (tick.time.seconds(), tick.beat, tick.bar));
    let expected = [(0.0, 0.0), (0.5, 1.0), (1.0, 2.0), (1.75, 3.0), (2.75, 4.0)];
    assert_eq!(ticks.collect::<Vec<_>>(), expected.map(|(time, beat)| (time, beat, beat / 3.0)));
}

#[test]
fn a_tempo_ramps_in_a_straight_line() {
    let mut sim = steps(|step| {
        let pace = tempo([60.0, 180.0][step as usize]).glide(2.0);
        scene().tempo(pace).with(metro("beat", beats(1.0), |_| 1))
    });
    step(&mut sim, 1, 2.5);
    // In the ramp, beats = t + t²/2.
    let in_ramp = (0..=4).map(|beat| (1.0 + 2.0 * f64::from(beat)).sqrt() - 1.0);
    let expected = in_ramp.chain([2.0 + 1.0 / 3.0]).map(Time::from_seconds);
    assert_eq!(fired(&sim, "beat"), in_samples(expected));
}

#[test]
fn timers_on_one_clock_stay_locked_through_changes_even_if_one_came_late() {
    let mut sim = steps(|step| {
        let pace = tempo(Rng::new(step.into()).range(47.0..203.0).into()).glide(0.37);
        let thirds = metro("thirds", beats(1.0 / 3.0), move |_| step).quantise(beats(1.0));
        let band = group("band").tempo(pace).with(metro("beat", beats(1.0), move |_| step));
        scene().with(band.with((step > 0).then(|| group("inner").with(thirds))))
    });
    for n in 0..200 {
        step(&mut sim, n, 0.313);
    }
    let (beat, thirds) = (fired(&sim, "beat"), fired(&sim, "thirds"));
    let thirds: Vec<u64> = thirds.into_iter().step_by(3).collect();
    assert!(thirds.len() > 100 && beat.ends_with(&thirds));
}

#[test]
fn a_new_bar_length_counts_from_the_start_of_the_present_bar() {
    let mut sim = steps(|step| {
        let metre = tempo(60.0).bar([4, 3][step as usize]);
        scene().tempo(metre).with(metro("bar", bars(1.0), move |_| step))
    });
    sim.run(5.5);
    step(&mut sim, 1, 5.0);
    assert_eq!(fired(&sim, "bar"), [0, 4, 7, 10].map(|seconds| seconds * 48_000));
}

#[test]
fn a_quantised_start_waits_for_the_beat_and_only_a_strike_needs_no_name_by_then() {
    let mut sim = steps(|step| {
        let pad = |name| sound(name, Voice::Wind).volume(0.0).quantise(beats(1.0));
        scene()
            .with((step == 1).then(|| click("hit").quantise(beats(1.0))))
            .with((step == 1).then(|| pad("dropped")))
            .with((step == 1 || step == 2).then(|| pad("kept")))
            .with((step == 3).then(|| click("on the beat").quantise(bars(1.0))))
    });
    let heard =
        [(0, 0.1), (1, 0.1), (2, 1.8), (3, 0.1)].map(|(n, seconds)| step(&mut sim, n, seconds));
    assert_eq!(in_samples(joined(&heard).onsets()), [24_000, 96_000]);
    assert_eq!(in_samples(sim.trace().only("kept").times()), [24_000, 96_000]);
    assert!(sim.trace().only("dropped").is_empty());
}

fn knocks(gap: f64) -> Source<String, sonorama::kinds::Chain> {
    chain("knocks")
        .then(0.1, |tick| format!("a{}", tick.index))
        .then(gap, |tick| format!("b{}", tick.index))
        .repeat(1)
        .wait(0.05)
        .times(2)
        .on_end(|end| format!("{} {}", if end.cancelled { "cancelled" } else { "done" }, end.time))
}

#[test]
fn a_chain_takes_its_steps_repeats_and_waits_and_ends_once() {
    let mut sim = diary(|seen: &[String]| scene().with((seen.len() < 8).then(|| knocks(0.2))));
    sim.run(2.0);
    sim.send("gone".into());
    sim.run(1.0);
    assert_eq!(*sim.state(), ["a0", "b1", "b2", "a3", "b4", "b5", "done 1.10000", "gone"]);
    assert_eq!(fired(&sim, "knocks"), [4800, 14_400, 24_000, 31_200, 40_800, 50_400, 52_800]);
}

#[test]
fn a_cancelled_chain_says_so_once_through_the_map_of_the_scene_that_held_it() {
    let mut sim = diary(|seen: &[String]| {
        let old = || group("screen").with(knocks(0.2)).map(|words| format!("old {words}"));
        let new =
            || group("screen").with(after("next", 0.0, |_| 7)).map(|n: i32| format!("new {n}"));
        scene().with(if seen.len() < 2 { old() } else { new() })
    });
    sim.run(2.0);
    assert_eq!(*sim.state(), ["old a0", "old b1", "old cancelled 0.30000", "new 7"]);
    assert_eq!(times(&sim, "knocks", Happened::Cancelled), [14_400]);
}

#[test]
fn a_chain_that_its_last_step_takes_away_has_finished() {
    let mut sim = diary(|seen: &[bool]| {
        let once = sequence("once", [0.1], |_| true).on_end(|end| end.cancelled);
        scene().with(seen.is_empty().then_some(once))
    });
    sim.run(1.0);
    assert_eq!(*sim.state(), [true, false]);
}

#[test]
fn a_sequence_keeps_its_place_when_its_delays_change_and_can_mix_units() {
    let mut sim = steps(|step| {
        let delays = [0.1.into(), beats([1.0, 0.5][step as usize]), frames(2), samples(7)];
        scene().with(sequence("steps", delays, move |_| step))
    })
    .frame_rate(10.0);
    sim.run(0.2);
    step(&mut sim, 1, 1.0);
    assert_eq!(fired(&sim, "steps"), [4800, 16_800, 24_000, 24_007]);
}

#[test]
fn a_chain_that_takes_no_time_for_ever_is_a_problem_and_no_hang() {
    let mut sim = steps(|_| scene().with(chain("spin").wait(0.0).times(u64::MAX)));
    sim.run(0.1);
    assert!(problems(&sim)[0].starts_with("spin: one instant took over 64 rounds"));
}

#[test]
fn a_bracket_starts_over_at_a_new_trigger_and_sends_no_end_once_it_has_gone() {
    let mut sim = steps(|step| {
        let (trigger, length) = [(0, 0.3), (1, 0.3), (1, 0.2), (2, 0.3), (2, 0.3)][step as usize];
        scene().with(
            (step < 4).then(|| bracket("flash", trigger, length, move |_| step, move |_| step)),
        )
    });
    for (n, seconds) in [(0, 0.1), (1, 0.1), (2, 0.5), (3, 0.1), (4, 1.0)] {
        step(&mut sim, n, seconds);
    }
    assert_eq!(fired(&sim, "flash"), [0, 4800, 14_400, 33_600]);
    assert_eq!(times(&sim, "flash", Happened::Cancelled), [4800, 38_400]);
}

#[test]
fn a_ramp_is_sent_at_each_frame_and_ends_on_its_exact_sample() {
    let view = |_: &[f32]| scene().with(on_ramp("in", ramp(2.0, 4.0, 0.25), |value| value));
    let mut sim = diary(view).frame_rate(10.0);
    sim.run(1.0);
    assert_eq!(*sim.state(), [2.0, 2.8, 3.6, 4.0]);
    assert_eq!(fired(&sim, "in"), [12_000]);
}

#[test]
fn a_ramp_keeps_its_share_at_a_new_length_and_stops_when_it_goes() {
    let mut sim = diary(|seen: &[f32]| {
        let swing = ramp(0.0, 8.0, if seen.len() < 3 { 1.0 } else { 0.5 }).to_and_fro();
        scene().with((seen.len() < 7).then(|| on_ramp("swing", swing, |value| value)))
    })
    .frame_rate(4.0);
    sim.run(3.0);
    assert_eq!(*sim.state(), [0.0, 2.0, 4.0, 8.0, 4.0, 0.0, 4.0]);
}

#[test]
fn a_ramp_is_a_pure_function_of_time_with_any_easing() {
    let at = |ramp: Ramp, seconds| ramp.at(Time::from_seconds(seconds));
    let eased =
        [Ease::In, Ease::Out, Ease::InOut].map(|ease| at(ramp(0.0, 8.0, 2.0).ease(ease), 0.5));
    assert_eq!(eased, [0.125, 4.625, 0.5]);
    assert_eq!([at(ramp(0.0, 8.0, 2.0).looping(), 4.5), at(ramp(0.0, 8.0, 0.0), 0.0)], [2.0, 8.0]);
    assert_near(at(ramp(0.0, 1.0, 1.0).ease(Ease::Overshoot), 0.58), 1.1, 0.001);
    assert_eq!(ramp(Color::BLACK, Color::WHITE, 1.0).at(Time::from_seconds(9.0)), Color::WHITE);
}

#[test]
fn no_timer_is_more_than_a_sample_from_true_after_an_hour() {
    const PERIOD: f64 = 0.700_003_1;
    let mut sim = steps(|_| {
        let waits = routine("routine", (), |conductor: Conductor<(), u32>| async move {
            loop {
                conductor.send(0);
                conductor.wait(PERIOD / 3.0).await;
                conductor.wait(beats(2.0 / 3.0)).await;
            }
        });
        scene()
            .tempo(60.0 / PERIOD)
            .with(metro("metro", beats(1.0), |_| 0))
            .with(pattern("pattern", PERIOD, |_| Some(0)))
            .with(chain("chain").then(0.0, |_| 0).wait(PERIOD).times(u64::MAX))
            .with(on_cycle("impulse", impulse(1.0 / PERIOD), |_| 0))
            .with(waits)
    })
    .frame_rate(0.01);
    sim.run(3600.0);
    for name in ["metro", "pattern", "chain", "impulse", "routine"] {
        let times = fired(&sim, name);
        let error = |(n, time): (usize, &u64)| (*time as f64 - n as f64 * PERIOD * 48e3).abs();
        let worst = times.iter().enumerate().map(error).fold(0.0, f64::max);
        assert!(times.len() == 5143 && worst <= 1.0, "{name}: {} ticks, {worst}", times.len());
    }
}

#[test]
fn what_arrives_on_a_tick_of_its_own_grid_starts_there() {
    for grid in [beats(1.0 / 7.0), Interval::from(1.0 / 7.0)] {
        let mut sim = steps(move |count| {
            let hit = (count > 0).then(|| click(("hit", count)).quantise(grid));
            scene().tempo(97.0).with(hit).with(metro("beat", grid, move |_| count + 1))
        });
        sim.run(3.0);
        assert_eq!(times(&sim, "hit", Happened::Struck), fired(&sim, "beat"));
    }
}

#[test]
fn a_bar_that_is_already_too_long_ends_with_its_beat() {
    let mut sim = steps(|step| {
        scene().tempo(tempo(60.0).bar([4, 1][step as usize])).with(metro(
            "bar",
            bars(1.0),
            move |_| step,
        ))
    });
    sim.run(2.5);
    step(&mut sim, 1, 2.0);
    assert_eq!(fired(&sim, "bar"), [0, 144_000, 192_000]);
}

#[test]
fn a_quantised_start_takes_a_new_grid_while_it_waits() {
    let mut sim = steps(|step| {
        let grid = if step == 1 { bars(1.0) } else { beats(1.0) };
        scene().with((step > 0).then(|| click("hit").quantise(grid)))
    });
    for (n, seconds) in [(0, 0.1), (1, 0.1), (2, 3.0)] {
        step(&mut sim, n, seconds);
    }
    assert_eq!(times(&sim, "hit", Happened::Struck), [24_000]);
}
