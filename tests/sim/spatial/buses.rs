//! Buses and their effects.

use sonorama::prelude::*;

use super::{amount, assert_gains, hum, settled, still};
use crate::support::{
    assert_near, assert_smooth, click, in_samples, joined, problems, step, steps, tone,
};

fn routed(hertz: u32) -> Sound {
    tone(hertz).placeless().bus("fx")
}

#[test]
fn a_sound_finds_the_nearest_bus_of_its_name() {
    let outer = || scene().with(bus("fx").volume(0.5));
    assert_gains(&settled(outer().with(group("a").with(routed(1000)))), &[0.5; 2]);
    let inner = || group("a").with(bus("fx").volume(0.25));
    assert_gains(&settled(outer().with(inner().with(group("b").with(routed(1000))))), &[0.25; 2]);
    assert_gains(&settled(outer().with(inner()).with(routed(1000))), &[0.5; 2]);
    assert_gains(
        &settled(outer().volume(0.5).with(bus("master").volume(0.5)).with(routed(1000))),
        &[0.125; 2],
    );
}

#[test]
fn a_missing_bus_is_a_problem_and_the_sound_is_still_heard() {
    let mut sim =
        still(scene().with(routed(1000)).with(group("a").with(bus("fx").duck("speech", 0.5))));
    assert_gains(&sim.listen(0.2).span(0.1..), &[1.0; 2]);
    let causes = Vec::from_iter(
        problems(&sim).into_iter().map(|it| it.split('.').next().unwrap().to_owned()),
    );
    assert_eq!(causes, ["a/fx: there is no bus `speech`", "tone: there is no bus `fx`"]);
}

#[test]
fn filters_are_three_decibels_down_at_their_corner_and_fall_twelve_an_octave() {
    let gain = |bus: Bus, hertz| {
        settled(scene().with(bus).with(hum("a", hertz).placeless().bus("fx"))).level() + 9.03
    };
    assert_near(gain(bus("fx").lowpass(500.0), 500.0), -3.0, 0.1);
    assert_near(gain(bus("fx").lowpass(500.0), 2000.0), -24.1, 0.3);
    assert_near(gain(bus("fx").highpass(500.0), 125.0), -24.1, 0.3);
    assert_near(gain(bus("fx").highpass(100.0).lowpass(10_000.0), 1000.0), 0.0, 0.05);
}

#[test]
fn a_delay_echoes_on_the_sample_in_every_channel() {
    let echoing = scene().output(Output::Surround71).with(bus("fx").delay(0.1, 0.5, 0.8));
    let audio = still(echoing.with(click("click").channel(7).bus("fx"))).listen(0.35);
    assert_eq!(in_samples(audio.onsets()), [0, 4800, 9600, 14_400]);
    assert_eq!([0, 4800, 9600].map(|n| audio.channel(7)[n]), [0.5, 0.4, 0.2]);
}

#[test]
fn a_reverb_decays_as_it_says_on_speakers_and_headphones() {
    for output in [Output::Stereo, Output::Headphones, Output::Ambix(1)] {
        let burst = hum("burst", 700.0).at([1.0, 0.0, 0.0]).lasting(0.05).fade(0.01).bus("fx");
        let audio =
            still(scene().output(output).with(bus("fx").reverb(2.0, 0.5)).with(burst)).listen(2.0);
        assert_near(audio.span(0.3..0.9).level() - audio.span(1.3..1.9).level(), 30.0, 4.0);
    }
}

#[test]
fn a_compressor_follows_its_ratio_above_its_threshold_only() {
    let peak = |volume| {
        settled(scene().with(bus("fx").compress(-26.0, 4.0)).with(routed(100).volume(volume)))
            .peak()
    };
    assert_near(peak(1.0), -21.0, 0.1);
    assert_near(peak(0.05), -32.04, 0.01);
}

#[test]
fn one_bus_ducks_another_while_it_sounds() {
    let mut sim = steps(|n| {
        let speech = (n == 1).then(|| hum("line", 1000.0).placeless().volume(0.2).bus("speech"));
        scene()
            .with_all([bus("speech"), bus("fx").duck("speech", 0.25)])
            .with(routed(100))
            .with(speech)
    });
    let parts = [sim.listen(0.2), step(&mut sim, 1, 0.2), step(&mut sim, 2, 1.0)];
    let music = parts.map(|part| amount(part.span(part.seconds() - 0.1..).channel(0), 100.0));
    music
        .into_iter()
        .zip([1.0, 0.25, 1.0])
        .for_each(|(found, expected)| assert_near(found, expected, 0.01));
}

#[test]
fn no_change_to_a_bus_clicks() {
    let states = || {
        let fx = || bus("fx").volume(0.5);
        [
            fx(),
            fx().volume(0.1),
            fx().lowpass(60.0),
            fx().highpass(900.0),
            fx().compress(-40.0, 9.0),
            fx().delay(0.013, 0.3, 0.5),
            fx().delay(1.7, 0.3, 0.5),
            fx().reverb(0.4, 0.4),
            fx(),
        ]
    };
    let turns = || metro("turn", 0.2031, |tick| tick.index.min(8) as u32);
    assert_smooth(
        &steps(move |n| scene().with(turns()).with(states()[n as usize].clone()).with(routed(100)))
            .listen(3.5),
    );
}

#[test]
fn a_sound_moves_between_buses_with_no_click_or_restart() {
    let mut sim = steps(|n| {
        let buses = [bus("fx").volume(0.25), bus("other")];
        scene().with_all(buses).with(routed(100).bus(["fx", "other", "master"][n as usize]))
    });
    let parts = [
        sim.listen(0.1025),
        step(&mut sim, 1, 0.005),
        step(&mut sim, 0, 0.1),
        step(&mut sim, 2, 0.2),
    ];
    assert_smooth(&joined(&parts));
    assert_gains(&parts[3].span(0.1..), &[1.0; 2]);
    assert_eq!(sim.trace().len(), 1);
}

#[test]
fn a_bus_that_goes_lasts_for_its_fading_sounds_and_then_for_at_most_ten_seconds() {
    let level = |fx: Bus| group("level").with(fx).with(routed(100).fade(1.0));
    let mut quiet = steps(move |n| scene().with((n == 0).then(|| level(bus("fx").volume(0.1)))));
    quiet.run(1.0);
    assert_near(step(&mut quiet, 1, 1.0).peak(), -26.0, 0.1);

    let mut endless =
        steps(move |n| scene().with((n == 0).then(|| level(bus("fx").delay(1.0, 0.99, 0.2)))));
    endless.run(1.0);
    let after = step(&mut endless, 1, 12.0);
    assert!(!after.span(9.0..10.0).is_silent() && after.span(11.1..).is_silent());
}

#[test]
fn the_order_of_buses_and_rooms_in_a_scene_does_not_matter() {
    let play = |order: [u32; 3]| {
        let buses = order.map(|n| bus(("fx", n)).delay(0.01 * f64::from(n + 1), 0.4, 0.5));
        let rooms = order.map(|n| room(("room", n), 5.0 + n as f32));
        let sounds = order.map(|n| sound(("wind", n), Voice::Wind).bus(("fx", n)));
        settled(scene().with_all(buses).with_all(rooms).with_all(sounds))
    };
    assert_eq!(play([0, 1, 2]), play([2, 0, 1]));
}

#[test]
fn a_sound_leaves_a_muted_bus_that_goes_or_hops_over_three_with_no_click() {
    let mut sim = steps(|n| {
        let buses = [bus("a").volume(0.0), bus("b"), bus("c").volume(0.0)];
        let sound = routed(100).bus(["a", "b", "c", "master"][n as usize]);
        scene().with_all(buses.into_iter().skip(n as usize)).with(sound)
    });
    let parts = [(0, 0.1025), (1, 0.01), (2, 0.005), (3, 0.2)]
        .map(|(n, seconds)| step(&mut sim, n, seconds));
    assert_smooth(&joined(&parts));
    assert_gains(&parts[3].span(0.1..), &[1.0; 2]);
}
