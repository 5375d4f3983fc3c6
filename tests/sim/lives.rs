//! `lasting`, pausing and `glide`.

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn a_lasting_node_lives_exactly_that_long_whether_its_name_goes_or_stays() {
    for named_until in [1, 9] {
        let mut sim = steps(move |step| {
            let part = group("part").with(metro("inner", 0.2, |_| 1)).lasting(0.3);
            let all = group("all")
                .with(tone(1000).fade(0.0).lasting(0.5))
                .with(metro("beat", 0.2, |_| 1).lasting(0.4))
                .with(part)
                .map(|step| step);
            scene().with((step < named_until).then_some(all))
        });
        let heard = joined(&[sim.listen(0.1), step(&mut sim, 1, 0.9)]);
        assert_eq!(heard.channel(0).iter().rposition(|sample| *sample != 0.0), Some(23_999));
        assert_eq!(times(&sim, "all/tone", Happened::Faded), [24_000]);
        assert_eq!([fired(&sim, "beat"), fired(&sim, "inner")], [[0, 9600]; 2]);
        assert_eq!(in_samples(sim.trace().kind(Happened::Cancelled).times()), [14_400, 19_200]);
    }
}

#[test]
fn a_lasting_sound_takes_new_values_while_named_and_is_carried_after() {
    let mut sim = steps(|step| {
        let hum =
            tone(100).doppler(0.0).pitch(1.0 + step as f32).lasting([0.2, 1.0, 0.0][step as usize]);
        let cart = group("cart").at([if step == 2 { 3.0 } else { -3.0 }, 0.0, 0.0]);
        scene().with(cart.with((step < 2).then_some(hum)))
    });
    let heard = [(0, 0.15), (1, 0.3), (2, 0.3)].map(|(n, seconds)| step(&mut sim, n, seconds));
    let traits =
        heard.map(|part| (part.span(0.1..).pitch().unwrap().round(), part.balance().round()));
    assert_eq!(traits, [(100.0, -1.0), (200.0, -1.0), (200.0, 1.0)]);
    assert!(sim.listen(1.0).span(0.35..).is_silent());
}

#[test]
fn a_lasting_strike_is_cut_short() {
    let heard = steps(|_| scene().with(sound("bell", Voice::Chime).lasting(0.2))).listen(0.5);
    assert!(!heard.span(0.25..0.29).is_silent() && heard.span(0.3..).is_silent());
}

#[test]
fn a_lasting_shape_is_seen_even_if_its_name_came_and_went_between_two_frames() {
    let mut sim =
        steps(|step| night().with((step == 1).then(|| ball(0.0).named("flash").lasting(0.5))));
    step(&mut sim, 0, 0.002);
    step(&mut sim, 1, 0.002);
    step(&mut sim, 2, 0.49);
    let full = brightness(&mut sim);
    sim.run(0.06);
    assert!(full > 5.0 && (0.2 * full..0.9 * full).contains(&brightness(&mut sim)));
    sim.run(0.07);
    assert_eq!(brightness(&mut sim), 0.0);
}

#[test]
fn glide_or_lasting_on_a_shape_with_no_name_is_a_problem() {
    let mut sim =
        steps(|_| scene().with(sphere(1.0).lasting(1.0)).with(cuboid(1.0, 1.0, 1.0).glide(1.0)));
    sim.run(0.1);
    assert_eq!(problems(&sim).iter().filter(|it| it.ends_with("with `named`.")).count(), 2);
}

/// Pauses at `from` for `length` seconds, and runs for two in all.
fn with_a_pause(from: f64, length: f64, game: fn(u32) -> Group<u32>) -> (Sim<u32, u32>, Audio) {
    let mut sim =
        steps(move |step| night().with(group("outer").paused(step == 1).with(game(step))));
    let heard =
        [(0, from), (1, length), (0, 2.0 - from - length)].map(|(n, s)| step(&mut sim, n, s));
    (sim, joined(&heard))
}

#[test]
fn a_pause_puts_off_every_kind_of_timer_by_its_length() {
    let game = |step| {
        let waits = routine("routine", (), |conductor: Conductor<(), u32>| async move {
            conductor.wait(0.5).await;
            conductor.send(0);
        });
        group("game")
            .with(pattern("metro", 0.5, move |tick| (tick.index == 1).then_some(step)))
            .with(after("beats", beats(1.0), move |_| step))
            .with(sequence("sequence", [0.5], move |_| step))
            .with(trigger("signal", !elapsed().below(0.5), move |_| step))
            .with(task("task", || (), move |_| step).deadline(0.5))
            .with(tone(100).lasting(0.5))
            .with(waits)
            .freeze()
    };
    let mut sim = steps(move |step| scene().with(game(0).paused(step == 1))).task_time(9.0);
    for (n, seconds) in [(0, 0.2), (1, 0.7), (0, 1.0)] {
        step(&mut sim, n, seconds);
    }
    for name in ["metro", "beats", "sequence", "signal", "task", "routine"] {
        assert_eq!(fired(&sim, name), [57_600], "{name}");
    }
    assert_eq!(times(&sim, "tone", Happened::Faded), [57_600]);
}

#[test]
fn a_paused_group_gets_no_frames_or_presses_but_still_releases() {
    let mut sim = diary(|seen: &[&str]| {
        let game = group("game").with_all([
            on_key_down(|_| "down"),
            on_key_up(|_| "up"),
            on_frame(|_| "frame"),
        ]);
        scene().with(game.paused(seen.contains(&"pause")))
    });
    sim.press(Key::A);
    sim.send("pause");
    sim.run(0.1);
    sim.release(Key::A);
    sim.press(Key::B);
    sim.run(0.1);
    assert_eq!(*sim.state(), ["down", "pause", "frame", "up"]);
}

#[test]
fn a_paused_sound_is_smooth_and_silent_and_comes_back_exactly_in_its_place() {
    let voices: [fn(u32) -> Group<u32>; 2] = [
        |_| group("game").with(tone(100).fade_in(1.0)),
        |_| group("game").with(sound("signal", 0.5 * sine(100.0) * adsr(1.0, 0.0, 1.0, 0.1))),
    ];
    for game in voices {
        let (_, unbroken) = with_a_pause(0.0, 0.0, game);
        for (from, length) in [(0.3025, 0.5), (0.41, 0.003), (0.0, 0.25)] {
            let (_, heard) = with_a_pause(from, length, game);
            assert_smooth(&heard);
            assert!(heard.span(from + 0.01..from + 0.01 + length * 0.95).is_silent());
            let (after, same) = (heard.span(0.8 + length..1.1 + length), unbroken.span(0.8..1.1));
            assert_eq!(after.difference(&same), None, "{from} {length}");
        }
    }
}

#[test]
fn a_ringing_strike_and_a_fade_are_held_too() {
    let game = |step| {
        let bell = sound("bell", Voice::Chime).track("1000.wav").at([-1.0, 0.0, 0.0]);
        let hum = tone(1000).at([1.0, 0.0, 0.0]).fade(0.5).fade_in(0.0);
        group("game").with_all([bell, hum].into_iter().filter(|_| step == 0))
    };
    let mut sim = steps(move |step| scene().with(game(step).paused(step == 2)));
    let heard =
        [(0, 0.1), (1, 0.1), (2, 0.7), (3, 1.0)].map(|(n, seconds)| step(&mut sim, n, seconds));
    let last = |side| {
        heard[3].channel(side).iter().rposition(|x: &f32| x.abs() > 1e-6).unwrap() as f32 / 48e3
    };
    assert!(heard[2].span(0.01..).is_silent());
    assert_near(last(0), 0.8, 0.001);
    assert_near(last(1), 0.4, 0.001);
}

#[test]
fn what_goes_while_paused_is_never_heard_again() {
    let mut sim = steps(|step| {
        let game = group("game").with(sound("bell", Voice::Chime)).with(tone(100).lasting(9.0));
        scene().with((step < 2).then(|| game.with(sound("wind", Voice::Wind)).paused(step == 1)))
    });
    step(&mut sim, 0, 0.1);
    step(&mut sim, 1, 0.1);
    assert_eq!(sim.heard("wind").unwrap().gain, 0.0);
    assert!(step(&mut sim, 2, 1.0).is_silent());
}

#[test]
fn a_pause_holds_a_shape_in_mid_fade() {
    let mut sim = steps(|step| {
        let game = group("game").with((step > 0).then(|| ball(0.0).named("ball").fade(0.4)));
        night().with(game.paused(step == 2))
    });
    let seen = [(0, 0.1), (1, 0.2), (2, 0.1), (2, 1.0), (3, 0.25)].map(|(n, seconds)| {
        step(&mut sim, n, seconds);
        brightness(&mut sim)
    });
    assert!(seen[2] == seen[3] && (0.3 * seen[4]..0.85 * seen[4]).contains(&seen[2]), "{seen:?}");
}

#[test]
fn a_shape_or_a_group_glides_to_its_new_place_with_no_view() {
    let gliding: [fn(f32) -> Group<u32>; 3] = [
        |x| group("g").with(ball(x).named("ball").glide(1.0)),
        |x| group("g").at([x, 0.0, 0.0]).glide(1.0).with(ball(0.0)),
        |x| group("g").with(ball(0.0)).freeze().at([x, 0.0, 0.0]).glide(1.0),
    ];
    let at = |x: f32| steps(move |_| night().with(ball(x))).picture(48, 32).unwrap();
    let expected = [(0.51, at(1.5)), (0.6, at(2.0))];
    for part in gliding {
        let mut sim = steps(move |step| night().with(part([-2.0, 2.0][step as usize])));
        sim.run(1.0);
        sim.send(1);
        // At half the time, seven eighths of the way.
        for (seconds, picture) in &expected {
            sim.run(*seconds);
            assert_eq!(sim.picture(48, 32).unwrap(), *picture);
        }
    }
}

#[test]
fn a_glide_eases_paint_and_turns_round_from_where_it_is() {
    let mut sim = steps(|step| {
        night().with(
            ball(0.0).named("ball").glide(1.0).paint([Color::BLACK, Color::WHITE][step as usize]),
        )
    });
    let seen = [(0, 0.1), (1, 0.2), (0, 0.001), (0, 0.2), (0, 1.0)].map(|(n, seconds)| {
        step(&mut sim, n, seconds);
        brightness(&mut sim)
    });
    assert!(seen[0] < seen[3] && seen[3] < seen[1] && seen[4] == seen[0], "{seen:?}");
    assert_near(seen[2], seen[1], 0.2 * seen[1]);
}

#[test]
fn a_gliding_group_carries_its_sounds_the_same_at_any_frame_rate() {
    let [slow, fast] = [24.0, 144.0].map(|rate| {
        let cart = |step: u32| group("cart").at([[-2.0, 2.0][step as usize], 0.0, -1.0]).glide(1.0);
        let view =
            move |step| scene().with(cart(step).with(tone(100))).with(on_frame(move |_| step));
        let mut sim = steps(move |step| view(step).map(|_| 9).map(move |_| step)).frame_rate(rate);
        sim.run(0.101);
        step(&mut sim, 1, 1.2)
    });
    assert!(slow == fast);
    assert_smooth(&slow);
    let sides = [0.05, 0.21, 0.5, 1.1].map(|at| slow.span(at..at + 0.02).balance());
    assert!(
        sides.is_sorted() && sides[0] < -0.7 && sides[1].abs() < 0.2 && sides[3] > 0.88,
        "{sides:?}"
    );
}

#[test]
fn a_group_that_pauses_itself_holds_its_own_lifetime() {
    let mut sim =
        steps(|step| scene().with(group("game").with(tone(100)).lasting(1.0).paused(step == 1)));
    for (n, seconds) in [(0, 0.5), (1, 2.0), (0, 1.0)] {
        step(&mut sim, n, seconds);
    }
    assert_eq!(times(&sim, "tone", Happened::Faded), [144_000]);
}

#[test]
fn each_of_many_lasting_nodes_ends_on_its_own_sample() {
    let spark =
        |n: u32| sound(("spark", n), Voice::Wind).volume(0.0).lasting(f64::from(n * 7) / 48e3);
    let mut sim = steps(move |_| scene().with_all((1..=500).map(spark)));
    sim.run(0.1);
    assert_eq!(times(&sim, "spark", Happened::Faded), (1..=500).map(|n| n * 7).collect::<Vec<_>>());
}
