//! Speakers, ambisonics, and changing between them.

use std::f32::consts::{FRAC_1_SQRT_2 as H, TAU};

use sonorama::prelude::*;

use super::{Folder, assert_gains, gains, rms, settled, still};
use crate::support::{assert_near, assert_smooth, film, joined, problems, step, steps, tone, wave};

/// Degrees to the right of straight ahead.
fn at(degrees: f32) -> Sound {
    let (sin, cos) = degrees.to_radians().sin_cos();
    tone(1000).at([2.0 * sin, 0.0, -2.0 * cos])
}

fn heard(output: Output, sound: Sound) -> Audio {
    settled(scene().output(output).with(sound))
}

#[test]
fn a_sound_in_line_with_a_speaker_comes_from_that_alone() {
    let five = [(-30.0, 0), (30.0, 1), (0.0, 2), (-110.0, 4), (110.0, 5)];
    let seven = [(-30.0, 0), (30.0, 1), (0.0, 2), (-150.0, 4), (150.0, 5), (-90.0, 6), (90.0, 7)];
    for (output, speakers) in [(Output::Surround51, &five[..]), (Output::Surround71, &seven)] {
        for &(degrees, channel) in speakers {
            let expected =
                Vec::from_iter((0..output.channels()).map(|it| f32::from(it == channel)));
            assert_gains(&heard(output, at(degrees)), &expected);
        }
    }
}

#[test]
fn surround_keeps_its_power_all_round_and_overhead_and_leaves_the_lfe_alone() {
    for output in [Output::Surround51, Output::Surround71] {
        let places =
            (0..24).map(|n| at(15.0 * n as f32 + 4.0)).chain([tone(1000).at([0.5, 2.0, 0.0])]);
        for sound in places {
            let gains = gains(&heard(output, sound));
            assert_near(gains.iter().map(|gain| gain * gain).sum(), 1.0, 1e-3);
            assert_eq!(gains[3], 0.0);
        }
    }
    assert_gains(&heard(Output::Surround51, at(180.0)), &[0.0, 0.0, 0.0, 0.0, H, H]);
}

#[test]
fn right_only_stereo_on_six_channels_sounds_only_at_the_front_right() {
    let folder = Folder::new();
    Audio::new(wave(1000.0, 0.5, 0.1).frames().map(|[x, _]| [0.0, x]))
        .save(folder.path("a.wav"))
        .unwrap();
    for pitch in [1.0, 1.2] {
        let music = super::music("a.wav").pitch(pitch);
        let audio = folder
            .steps(move |_| scene().output(Output::Surround51).with(music.clone()))
            .listen(0.5);
        assert_near(gains(&audio)[1], 1.0, 0.01);
        assert!([0, 2, 3, 4, 5].iter().all(|other| rms(audio.channel(*other)) == 0.0));
    }
}

#[test]
fn a_surround_recording_keeps_its_channels_where_the_output_has_them() {
    let folder = Folder::new();
    let levels = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6];
    let frames =
        wave(1000.0, 0.5, 0.1).frames().map(|[x, _]| levels.map(|it| it * x)).collect::<Vec<_>>();
    Audio::new(frames).save(folder.path("a.wav")).unwrap();
    let play = |output| {
        folder.steps(move |_| scene().output(output).with(super::music("a.wav"))).listen(0.2)
    };
    assert_gains(&play(Output::Surround51), &levels);
    assert_gains(&play(Output::Surround71), &[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.0, 0.0]);
    assert_gains(&play(Output::Stereo), &[0.1 + H * 0.8, 0.2 + H * 0.9]);
}

#[test]
fn a_source_that_circles_is_finite_and_audible_throughout_in_mono() {
    let circling = |time: f32| {
        tone(100).doppler(0.0).at(2.0 * vec3((TAU * time).sin(), 0.0, (TAU * time).cos()))
    };
    let audio = film(move |time| scene().output(Output::Mono).with(circling(time))).listen(1.1);
    assert_eq!(audio.channels(), 1);
    assert_smooth(&audio);
    for tenth in 1..11 {
        assert_gains(&audio.span(0.1 * f64::from(tenth)..0.1 * f64::from(tenth + 1)), &[1.0]);
    }
}

#[test]
fn ambix_has_the_acn_order_and_sn3d_gains() {
    let root3 = 3_f32.sqrt();
    assert_gains(&heard(Output::Ambix(1), at(0.0)), &[1.0, 0.0, 0.0, 1.0]);
    assert_gains(&heard(Output::Ambix(1), tone(1000).at([0.0, 2.0, 0.0])), &[1.0, 0.0, 1.0, 0.0]);
    let left = heard(Output::Ambix(2), at(-90.0));
    assert_gains(&left, &[1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, root3 / 2.0]);
    assert_eq!(left.channel(0), left.channel(1), "left is positive");
    assert!(left.balance() < -0.99);
    assert_near(gains(&heard(Output::Ambix(3), at(0.0)))[15], (5.0_f32 / 8.0).sqrt(), 1e-3);
}

#[test]
fn an_export_has_the_channels_of_the_output_and_says_what_they_are() {
    let folder = Folder::new();
    for (output, layout) in [
        (Output::Mono, "mono"),
        (Output::Surround51, "5.1"),
        (Output::Surround71, "7.1"),
        (Output::Ambix(3), "unknown"),
    ] {
        let (file, scene) = (folder.path("a.wav"), scene().output(output).with(at(40.0)));
        still(scene.clone()).export(&file, 0.1).unwrap();
        assert_eq!(Audio::load(&file).unwrap(), still(scene).listen(0.1));
        let asked =
            ["-v", "error", "-show_entries", "stream=channels,channel_layout", "-of", "csv=p=0"];
        let said = std::process::Command::new("ffprobe").args(asked).arg(&file).output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&said.stdout).trim(),
            format!("{},{layout}", output.channels())
        );
    }
}

#[test]
fn the_output_changes_under_a_playing_sound_with_no_click_or_gap() {
    use Output::*;
    const OUTPUTS: [Output; 7] =
        [Surround71, Stereo, Headphones, Mono, Headphones, Surround51, Ambix(1)];
    let audio = steps(|n| {
        let next = metro("next", 0.2031, |tick| tick.index.min(6) as u32);
        scene().output(OUTPUTS[n as usize]).with(tone(100).at([1.0, 0.0, 1.0])).with(next)
    })
    .listen(1.5);
    assert_eq!(audio.channels(), 8);
    assert_smooth(&audio);
    for start in (2..149).map(|n| 0.01 * f64::from(n)) {
        let power: f32 =
            gains(&audio.span(start..start + 0.01)).iter().map(|gain| gain * gain).sum();
        assert!((0.4..1.3).contains(&power), "{power} at {start}");
    }
}

#[test]
fn each_listen_has_the_channels_of_its_first_sample() {
    let mut sim =
        steps(|n| scene().output([Output::Stereo, Output::Surround51][n as usize]).with(at(0.0)));
    assert_gains(&sim.listen(0.2003).span(0.1003..), &[H, H]);
    let wider = step(&mut sim, 1, 0.1);
    assert_gains(&wider, &[0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(rms(wider.channel(0)), 0.0);
}

#[test]
fn a_sound_can_go_straight_to_a_channel_that_the_output_has() {
    assert_gains(&heard(Output::Surround51, at(90.0).channel(3)), &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    assert_gains(&heard(Output::Headphones, at(90.0).channel(0)), &[1.0, 0.0]);
    assert_gains(&heard(Output::Ambix(1), at(90.0).channel(2)), &[0.0, 0.0, 1.0, 0.0]);
    let mut sim = still(scene().with(at(0.0).channel(2)));
    assert!(sim.listen(0.1).is_silent());
    assert!(problems(&sim)[0].starts_with("tone: the scene's output has no such channel"));
}

#[test]
fn halving_the_master_volume_in_mid_tone_is_smooth_and_restarts_nothing() {
    let view =
        |n| scene().volume(if n == 0 { 1.0 } else { 0.5 }).with(tone(100).at([1.0, 0.0, 0.0]));
    let (mut sim, mut untouched) = (steps(view), steps(view));
    let audio = joined(&[sim.listen(0.2025), step(&mut sim, 1, 0.3975)]);
    assert_smooth(&audio);
    assert_near(audio.span(0.4..).level() - audio.span(0.1..0.2).level(), -6.02, 0.01);
    let whole = untouched.listen(0.6).span(0.4..);
    assert!(
        audio.span(0.4..).channel(1).iter().zip(whole.channel(1)).all(|(half, x)| *half == x / 2.0)
    );
    assert_eq!(sim.trace().len(), 1);
}
