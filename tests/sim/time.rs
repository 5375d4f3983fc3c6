//! One clock, instants, rounds, timers and frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn a_metro_fires_on_arrival_and_rounds_each_tick_once() {
    let mut sim = diary(|_| scene().with(metro("third", 100.4 / 48_000.0, |tick| tick)));
    sim.run(0.01);
    let ticks: Vec<_> = sim.state().iter().map(|tick| (tick.index, tick.time.samples())).collect();
    assert_eq!(ticks, [(0, 0), (1, 100), (2, 201), (3, 301), (4, 402)]);
}

#[test]
fn a_metro_has_not_drifted_after_an_hour() {
    let view = |_: &Tick| scene().with(metro("beat", 1.0 / 7.0, |tick| tick));
    let mut sim = Program::new(Tick::default(), |last, tick| *last = tick, view).sim();
    sim = sim.frame_rate(0.01);
    sim.run(3600.001);
    assert_eq!((sim.state().index, sim.state().time), (25_200, Time::from_seconds(3600.0)));
}

#[test]
fn a_changed_period_keeps_the_fraction_of_the_cycle() {
    let mut sim =
        steps(|step| scene().with(metro("beat", [1.0, 0.2][step as usize], move |_| step)));
    sim.run(0.25);
    step(&mut sim, 1, 0.5);
    // Three quarters of the new period are left.
    assert_eq!(fired(&sim, "beat"), [0, 19_200, 28_800]);
}

#[test]
fn after_fires_once_and_starts_afresh_only_when_its_name_comes_back() {
    let mut sim =
        steps(|step| scene().with((step != 1).then(|| after("bell", 0.1, move |_| step))));
    sim.run(1.0);
    step(&mut sim, 1, 1.0);
    step(&mut sim, 2, 0.05);
    step(&mut sim, 1, 1.0);
    let expected = "\
0.00000 started   bell after
0.10000 fired     bell #0
2.00000 started   bell after
2.05000 cancelled bell after
";
    assert_eq!(sim.trace().to_string(), expected);
}

#[test]
fn a_changed_delay_counts_from_the_arrival_and_fires_at_once_if_that_is_past() {
    for (delay, expected) in [(0.75, 36_000), (0.25, 24_000)] {
        let view = move |step| scene().with(after("bell", [1.0, delay][step as usize], |_| 1));
        let mut sim = steps(view);
        sim.run(0.5);
        step(&mut sim, 1, 1.0);
        assert_eq!(fired(&sim, "bell"), [expected]);
    }
}

#[test]
fn an_instant_is_outside_events_then_timers_by_name_then_the_frame() {
    let mut sim = diary(|_| {
        scene()
            .with(on_frame(|_| "frame"))
            .with(metro(("b", 10), 1.0, |_| "b:10"))
            .with(metro(("b", 9), 1.0, |_| "b:9"))
            .with(group("a").with(after("z", 0.0, |_| "a/z")))
            .with(on_key_down(|_| "key"))
    });
    sim.send("first");
    sim.press(Key::A);
    sim.send("third");
    sim.run(0.001);
    assert_eq!(*sim.state(), ["first", "key", "third", "a/z", "b:9", "b:10", "frame"]);
}

#[test]
fn view_is_called_once_for_each_instant_that_has_a_message_and_never_otherwise() {
    let views = Arc::new(AtomicU32::new(0));
    let counted = views.clone();
    let mut sim = steps(move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        scene().with_all((0..5).map(|n| after(("t", n), 0.5, |_| 0))).with(on_key(Key::A, |_| 0))
    });
    sim.tap(Key::B);
    sim.run(1.0);
    assert_eq!(views.load(Ordering::Relaxed), 2);
}

#[test]
fn a_timer_that_arrives_fires_in_a_further_round_of_the_same_instant() {
    let mut sim =
        steps(|step| scene().with((step < 5).then(|| after(("go", step), 0.0, move |_| step + 1))));
    sim.run(1.0);
    assert_eq!((fired(&sim, "go"), problems(&sim)), (vec![0; 5], vec![]));
}

#[test]
fn endless_rounds_are_put_off_and_reported_while_other_timers_keep_time() {
    let mut sim = steps(|step| {
        let endless = metro(("loop", step), 1.0, move |_| step + 1);
        scene().with(endless).with(after("other", 0.005, move |_| step))
    });
    sim.run(0.015);
    let times = in_samples(sim.trace().only("loop").kind(Happened::Fired).times());
    assert_eq!(times, [[0; 64], [480; 64]].concat());
    assert_eq!(in_samples(sim.trace().only("other").kind(Happened::Fired).times()), [240]);
    assert!(problems(&sim)[0].starts_with("loop:64: one instant took over 64 rounds"));
}

#[test]
fn a_frame_has_its_index_time_and_keys_and_a_capped_dt() {
    let mut sim = diary(|_| scene().with(on_frame(|frame| frame))).frame_rate(50.0).latency(0.01);
    sim.run(0.01);
    sim.press(Key::W);
    sim.run(0.02);
    sim = sim.frame_rate(2.0);
    sim.run(0.6);
    let seen = |frame: &Frame| {
        (
            frame.index,
            frame.time.samples(),
            frame.heard.samples(),
            frame.dt,
            frame.keys.axis(Key::S, Key::W),
        )
    };
    let expected = [
        (0, 0, 0, 0.0, 0.0),
        (1, 960, 480, 0.02, 1.0),
        (2, 1920, 1440, 0.02, 1.0),
        (3, 25_920, 25_440, 0.1, 1.0),
    ];
    assert_eq!(sim.state().iter().map(seen).collect::<Vec<_>>(), expected);
}

#[test]
fn the_first_frame_after_a_rest_has_no_dt() {
    let mut sim = diary(|seen| scene().with((seen.len() != 2).then(|| on_frame(|frame| frame.dt))));
    sim.run(1.0);
    sim.send(-1.0);
    sim.run(0.02);
    assert_eq!(*sim.state(), [0.0, 1.0 / 60.0, -1.0, 0.0]);
}

/// A metro that strikes a sound, and frames that move only a shape.
fn drum(period: f64, strike: fn(Name) -> Sound) -> Program<(Option<Tick>, f32), Result<Tick, f32>> {
    let update = |(beat, x): &mut (Option<Tick>, f32), msg| match msg {
        Ok(tick) => *beat = Some(tick),
        Err(dt) => *x += dt,
    };
    Program::new((None, 0.0), update, move |(beat, x): &(Option<Tick>, f32)| {
        scene()
            .with(beat.map(|tick| strike(("hit", tick.index).into())))
            .with(sphere(1.0).named("ball").at([*x, 0.0, -5.0]))
            .with(metro("beat", period, Ok))
            .with(on_frame(|frame| Err(frame.dt)))
    })
    .assets(&*ASSETS)
}

#[test]
fn a_drum_gives_the_same_samples_at_24_60_and_144_frames_a_second() {
    let impact = |name| sound(name, Voice::Impact).at([1.0, 0.0, -2.0]);
    let [slow, usual, fast] =
        [24.0, 60.0, 144.0].map(|rate| drum(0.125, impact).sim().frame_rate(rate).listen(2.0));
    assert!(usual.level() > -50.0);
    assert!(slow == usual && usual == fast);
    let clicks = drum(0.125, click).sim().listen(2.0).onsets();
    assert_eq!(in_samples(clicks), (0..16).map(|n| n * 6000).collect::<Vec<_>>());
}

#[test]
fn clicks_of_a_60_hz_metro_are_800_samples_apart_while_frames_jitter() {
    let (mut sim, mut rng, mut heard) = (drum(1.0 / 60.0, click).sim(), Rng::new(4), Vec::new());
    while sim.now() < Time::from_seconds(2.0) {
        sim = sim.frame_rate(rng.range(15.0..200.0).into());
        heard.push(sim.listen(rng.range(0.0..0.04).into()));
    }
    let onsets = in_samples(joined(&heard).span(..2.0).onsets());
    assert_eq!(onsets, (0..120).map(|n| n * 800).collect::<Vec<_>>());
}

#[test]
fn many_short_runs_add_up_to_one_long_one() {
    let mut sim = steps(|_| scene());
    (0..700).for_each(|_| sim.run(1.0 / 70.0));
    assert_eq!(sim.now(), Time::from_seconds(10.0));
}

#[test]
fn quit_fades_all_sound_and_ends_the_messages() {
    let mut sim = steps(|step| {
        let slow = (step == 0).then(|| tone(100).fade(30.0).fade_in(0.02));
        scene().with(slow).with(metro("beat", 0.3, move |_| step)).with((step == 2).then(quit))
    });
    let heard = [sim.listen(0.5), step(&mut sim, 1, 0.2025), step(&mut sim, 2, 1.0)];
    assert!(sim.has_quit());
    assert_smooth(&joined(&heard));
    assert!(!heard[2].span(..0.01).is_silent() && heard[2].span(0.06..).is_silent());
    assert_eq!(fired(&sim, "beat"), [0, 14_400, 28_800]);
}

#[test]
fn the_trace_is_bounded_and_says_that_it_was_cut() {
    let mut sim = steps(|_| scene().with(metro("fast", 0.00025, |_| 0)));
    sim.run(26.0);
    assert_eq!((sim.trace().len(), sim.trace().cut()), (100_000, 4001));
    assert!(sim.trace().to_string().starts_with("(4001 earlier entries were cut)\n1.00000 fired"));
}
