//! Sounds in space, as a program hears them.

use sonorama::prelude::*;

use crate::support::*;

/// Times at which a change meets a 100 Hz tone in several phases, and the mixer in several places
/// of its block.
fn moments() -> impl Iterator<Item = f64> {
    (0..12).map(|n| 0.2025 + f64::from(n * 43) / 48_000.0)
}

#[test]
fn a_tone_that_leaves_at_its_peak_is_smooth_and_then_exactly_zero() {
    for moment in moments() {
        let mut sim =
            steps(|step| scene().with((step == 0).then(|| tone(100).at([1.0, 0.0, 0.0]))));
        let heard = [sim.listen(moment), step(&mut sim, 1, 0.3)];
        assert_smooth(&joined(&heard));
        assert!(heard[1].span(..0.01).peak() > -7.0 && heard[1].span(0.1..).is_silent());
    }
}

#[test]
fn a_tone_that_jumps_across_is_smooth_in_both_channels() {
    for moment in moments() {
        let mut sim =
            steps(|step| scene().with(tone(100).at([[-2.0, 2.0][step as usize], 0.0, 0.0])));
        let heard = [sim.listen(moment), step(&mut sim, 1, 0.5)];
        assert_smooth(&joined(&heard));
        assert!(heard[0].balance() < -0.9 && heard[1].span(0.1..).balance() > 0.9);
        assert_near(heard[1].span(0.1..0.3).pitch().unwrap(), 100.0, 0.2);
    }
}

#[test]
fn a_source_to_the_right_is_louder_on_the_right_at_any_distance() {
    for x in [0.2, 1.0, 10.0] {
        let heard = steps(move |_| scene().with(tone(100).at([x, 0.0, 0.0]))).listen(0.2);
        assert!(heard.balance() > 0.3, "{x}: {}", heard.balance());
    }
}

#[test]
fn gain_is_one_within_range_and_halves_with_each_doubling_at_equal_power() {
    let level =
        |tone: Sound| steps(move |_| scene().with(tone.clone())).listen(0.3).span(0.1..).level();
    // A sine of amplitude 0.5, shared between two channels.
    let full = -12.04;
    assert_near(level(tone(100).at([0.0, 0.0, -5.0])), full, 0.05);
    assert_near(level(tone(100).at([3.0, 0.0, -1.0])), full, 0.05);
    assert_near(level(tone(100).at([0.0, 0.0, 20.0])), full - 12.04, 0.05);
    assert_near(level(tone(100).at([0.0, 40.0, 0.0]).range(20.0)), full - 6.02, 0.05);
}

#[test]
fn the_listener_is_the_camera_unless_the_scene_has_ears() {
    let side = |set: fn(Scene<u32>) -> Scene<u32>| {
        steps(move |_| set(scene().with(tone(100).at([0.0, 0.0, -3.0]))))
            .listen(0.2)
            .balance()
            .round()
    };
    assert_eq!(side(|scene| scene.aim(1.5, 0.0)), 1.0);
    assert_eq!(side(|scene| scene.eye([9.0, 0.0, -3.0])), -1.0);
    assert_eq!(side(|scene| scene.look_at([5.0, 0.0, 0.0])), -1.0);
    assert_eq!(side(|scene| scene.aim(1.5, 0.0).ears([0.0; 3], -1.5)), -1.0);
}

#[test]
fn a_source_that_approaches_at_a_tenth_of_the_speed_of_sound_rises_by_a_ninth() {
    for rate in [30.0, 144.0] {
        let mut sim =
            film(|t| scene().with(tone(1000).at([0.0, 0.0, -100.0 + 34.3 * t]))).frame_rate(rate);
        assert_near(sim.listen(1.5).span(0.5..).pitch().unwrap(), 1111.1, 1.0);
    }
}

#[test]
fn neither_moving_together_nor_turning_the_head_shifts_the_pitch() {
    let mut chase = film(|t| {
        scene()
            .eye([0.0, 1.0, -40.0 * t])
            .with(group("car").at([0.0, 0.0, -8.0 - 40.0 * t]).with(tone(1000)))
    });
    assert_near(chase.listen(1.0).span(0.3..).pitch().unwrap(), 1000.0, 0.5);
    let mut turning = film(|t| scene().aim(3.0 * t, 0.0).with(tone(1000).at([0.0, 0.0, -50.0])));
    assert_near(turning.listen(1.0).pitch().unwrap(), 1000.0, 1.0);
}

#[test]
fn an_unrelated_message_does_not_disturb_the_doppler_shift() {
    let passing = |t: f32| scene().with(tone(1000).at([1.0, 0.0, -100.0 + 34.3 * t]));
    let busy = film(move |t| passing(t).with(metro("other", 0.0037, move |_| t))).listen(1.0);
    assert!(busy == film(passing).listen(1.0));
}

#[test]
fn a_strike_ignores_new_values_but_its_group_carries_it_even_after_its_name_has_gone() {
    let mut sim = steps(|step| {
        let bell = sound("bell", Voice::Chime).track("1000.wav").doppler(0.0);
        let bell = bell.at([if step == 0 { -2.0 } else { 2.0 }, 0.0, 0.0]).pitch(1.0 + step as f32);
        let cart = group("cart").at([if step == 3 { 4.0 } else { 0.0 }, 0.0, 0.0]);
        scene().with((step < 4).then(|| cart.with((step < 2).then_some(bell))))
    });
    let heard = [0, 1, 2, 3, 4].map(|n| step(&mut sim, n, 0.19).span(0.1..));
    assert_eq!(heard.each_ref().map(|part| part.balance().round()), [-1.0, -1.0, -1.0, 1.0, 1.0]);
    assert_eq!(heard.map(|part| part.pitch().unwrap().round()), [1000.0; 5]);
    assert!(sim.listen(0.5).span(0.06..).is_silent());
}

#[test]
fn a_cut_strike_fades_when_its_name_goes() {
    let mut sim =
        steps(|step| scene().with((step == 0).then(|| sound("bell", Voice::Chime).cut())));
    sim.run(0.1);
    let heard = step(&mut sim, 1, 0.5);
    assert!(heard.span(..0.02).level() > -50.0 && heard.span(0.1..).is_silent());
}

#[test]
fn a_fade_comes_from_the_sound_or_else_its_nearest_group() {
    let lasts = |own: Option<f64>| {
        let tone = own.map_or(tone(1000), |seconds| tone(1000).fade(seconds));
        let mut sim = steps(move |step| {
            let inner = group("inner").with(tone.clone());
            scene().fade(2.0).with((step == 0).then(|| group("outer").fade(0.5).with(inner)))
        });
        sim.run(1.0);
        let heard = step(&mut sim, 1, 1.0);
        heard.channel(0).iter().rposition(|sample| *sample != 0.0).map_or(0.0, |n| n as f32 / 48e3)
    };
    assert_near(lasts(None), 0.5, 0.002);
    assert_near(lasts(Some(0.25)), 0.25, 0.002);
    assert_eq!(lasts(Some(0.0)), 0.0);
}

#[test]
fn every_voice_is_heard_and_only_placed_ones_are_panned() {
    for voice in Voice::ALL {
        let heard =
            steps(move |_| scene().with(sound("it", voice).at([-3.0, 0.0, 0.0]))).listen(1.0);
        assert!(heard.level() > -45.0, "{voice:?}: {}", heard.level());
        assert_eq!(heard.balance() < -0.9, !voice.is_placeless(), "{voice:?}");
    }
}

#[test]
fn thousands_of_voices_start_and_stop_in_one_instant_and_none_is_left_droning() {
    let mut sim = steps(|step| {
        scene().with_all((0..5000 * (1 - step)).map(|n| sound(("car", n), Voice::Engine)))
    });
    let roar = sim.listen(0.1);
    assert!(roar.level() > -20.0 && roar.peak() <= 0.0);
    assert!(step(&mut sim, 1, 0.2).span(0.1..).is_silent());
    assert_eq!(problems(&sim), [""; 0]);
}
