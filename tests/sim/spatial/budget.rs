//! More sounds than are mixed.

use sonorama::prelude::*;

use super::{Folder, amount, error, hum, hush, music, settled, shown, still};
use crate::support::{assert_near, assert_smooth, click, in_samples, joined, step, steps, tone};

/// Which of the hums at 100, 200… Hz are heard.
fn heard(audio: &Audio, count: u32) -> Vec<u32> {
    (1..=count).filter(|n| amount(audio.channel(0), 100.0 * f64::from(*n)) > 1e-4).collect()
}

fn nth(n: u32) -> Sound {
    hum(("hum", n), 100.0 * f64::from(n)).volume(0.1)
}

/// A silent sound that takes the one place in the mix.
fn usurper(present: bool) -> Option<Sound> {
    present.then(|| sound("usurper", 0.0 * sine(1.0)).priority(9).fade(0.0))
}

#[test]
fn the_most_audible_are_mixed_by_distance_walls_and_bus() {
    let far = |n: u32| nth(n).at([0.0, 0.0, -5.0 * n as f32]);
    assert_eq!(heard(&settled(scene().budget(3).with_all((1..=6).map(far))), 6), [1, 2, 3]);
    let muted = scene().budget(2).with(bus("b").volume(0.01)).with(far(1).bus("b"));
    assert_eq!(heard(&settled(muted.with_all((2..=4).map(far))), 4), [2, 3]);
    let walled = scene().budget(1).with(nth(1).at([0.0, 0.0, 3.0])).with(far(2));
    assert_eq!(
        heard(&settled(walled.with(cuboid(9.0, 9.0, 0.1).at([0.0, 0.0, 1.0]).blocks(0.9))), 2),
        [2]
    );
}

#[test]
fn a_sound_counts_for_how_large_its_own_samples_are() {
    let faint =
        [sound("faint", 0.01 * sine(100.0)), sound("faint", Voice::Music).track("faint.wav")];
    let folder = Folder::new();
    folder.write("faint.wav", 48_000, super::sine_of(100.0, 48_000, 0..480).map(|x| 0.02 * x));
    for faint in faint {
        let mut sim =
            folder.steps(move |_| scene().budget(1).with(faint.clone()).with(nth(2).volume(0.5)));
        assert_eq!(heard(&sim.listen(1.5).span(1.0..), 2), [2]);
    }
}

#[test]
fn a_flood_of_starts_is_held_to_the_budget_from_its_first_sample() {
    let flood =
        |n| (0..3000 * n).map(|k| sound(("drop", k), Voice::Talk).track("100.wav").volume(0.05));
    let mut sim = steps(move |n| scene().output(Output::Headphones).budget(10).with_all(flood(n)));
    sim.run(1030.0 / 48_000.0);
    assert_near(step(&mut sim, 1, 0.02).peak(), -12.04, 0.01);
}

#[test]
fn priority_comes_before_loudness_unless_a_sound_is_silent() {
    let sounds = [
        nth(1),
        nth(2).volume(0.01).priority(1),
        nth(3).volume(0.0).priority(5),
        nth(4).volume(0.5).priority(-1),
    ];
    assert_eq!(heard(&settled(scene().budget(2).with_all(sounds)), 4), [1, 2]);
}

#[test]
fn the_default_budget_is_1024() {
    let voice =
        |n| sound(("voice", n), Voice::Music).track("100.wav").volume(1.0 / 2048.0).fade_in(0.0);
    for (count, mixed) in [(1024, 1024.0), (3000, 1024.0)] {
        let audio = still(scene().with_all((0..count).map(voice))).listen(0.1);
        assert_near(amount(audio.channel(0), 100.0) * 2048.0, mixed, 0.1);
    }
}

#[test]
fn a_sound_leaves_and_returns_with_no_click_and_in_its_place() {
    for sound in [tone(100).placeless().pitch(1.03), hum("tone", 103.0).placeless()] {
        let alone = still(scene().with(sound.clone())).listen(1.0);
        let mut sim = steps(move |n| scene().budget(1).with(sound.clone()).with(usurper(n == 1)));
        let audio =
            joined(&[sim.listen(0.2025), step(&mut sim, 1, 0.5), step(&mut sim, 2, 0.2975)]);
        assert_smooth(&audio);
        assert!(audio.span(0.25..0.7).is_silent());
        assert!(error(audio.span(0.8..).channel(0), alone.span(0.8..).channel(0).to_vec()) < -80.0);
    }
}

#[test]
fn a_stream_keeps_its_place_while_it_is_left_out_or_paused_there() {
    let folder = Folder::new();
    folder.clock("long.wav", 20);
    let mut sim = folder
        .steps(|n| scene().budget(1).with(music("long.wav").paused(n == 2)).with(usurper(n < 4)));
    for (n, seconds) in [(1, 5.0), (2, 3.0), (3, 2.0)] {
        assert!(step(&mut sim, n, seconds).is_silent());
    }
    assert_near(shown(&step(&mut sim, 4, 0.5)), 7.5, 1e-4);
}

#[test]
fn a_strike_that_returns_has_died_away_meanwhile_and_one_that_does_not_still_ends() {
    let strikes =
        [sound("strike", Voice::Chime), sound("strike", sine(440.0) * decay(2.0)).struck()];
    for strike in strikes {
        let alone = still(scene().with(strike.clone())).listen(1.0).span(0.8..).level();
        let mut sim = steps(move |n| {
            scene()
                .budget(1)
                .with(strike.clone())
                .with(usurper(n == 0))
                .with(on_end("strike", |_| 7))
        });
        assert!(sim.listen(0.7).is_silent());
        assert_near(step(&mut sim, 1, 0.3).span(0.1..).level(), alone, 1.5);
        step(&mut sim, 0, 2.0);
        assert_eq!(*sim.state(), 7);
    }
}

#[test]
fn a_loud_strike_in_a_full_mix_keeps_its_sample_and_its_attack() {
    let crowd = || (0..40).map(|n| hush(("hush", n), 1.0));
    let mut sim =
        steps(move |n| scene().budget(8).with_all(crowd()).with((n == 1).then(|| click("click"))));
    sim.run(0.1003);
    let audio = step(&mut sim, 1, 0.1);
    assert_eq!((in_samples(audio.onsets()), audio.channel(0)[0]), (vec![4814], 0.5));
}

#[test]
fn made_voices_take_turns_in_a_small_budget() {
    let near = |n: u32, k: u32| {
        sound(("engine", k), Voice::Engine)
            .at([if k % 3 == n { 1.0 } else { -300.0 }, 0.0, 0.0])
            .doppler(0.0)
    };
    let mut sim = steps(move |n| {
        scene()
            .budget(20)
            .with_all((0..60).map(|k| near(n, k).volume(0.2).pitch(1.0 + (k / 3) as f32 / 30.0)))
    });
    let levels = [0, 1, 2, 0].map(|n| step(&mut sim, n, 1.0).span(0.2..));
    for audio in &levels {
        assert_near(audio.level(), levels[0].level(), 1.0);
        assert_eq!(super::rms(audio.channel(0)), 0.0);
    }
}
