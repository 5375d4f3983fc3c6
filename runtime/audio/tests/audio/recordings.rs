//! Decoding and playing recordings.

use std::f32::consts::FRAC_1_SQRT_2;

use sonorama_dsl::{Rng, Sound};

use crate::measure::{Spectrum, assert_near, decibels, frequency, peak};
use crate::rig::{Rig, SECOND, level, looped, mono, once, placed, sine_at, wav};

fn noise(length: usize) -> Vec<f32> {
    let mut rng = Rng::new(3);
    (0..length).map(|_| rng.range(-0.8..0.8)).collect()
}

/// What comes out for a file that holds one frame over and over.
fn first_frame(frame: &[f32], sound: Sound) -> [f32; 2] {
    let mut rig = Rig::with(wav(48_000, frame.len() as u16, &frame.repeat(50)));
    rig.start(0, sound.fade_in(0.0));
    rig.run_to(1).out[0]
}

#[test]
fn a_struck_recording_comes_out_once_as_its_own_samples() {
    let samples = noise(1000);
    let mut rig = Rig::with(mono(&samples));
    let id = rig.start(83, once());
    rig.run_to(1300);
    let expected = [&[0.0; 83][..], &samples, &[0.0; 217]].concat();
    assert_eq!((rig.left(), rig.ear(1)), (expected.clone(), expected));
    assert_eq!(rig.finished, [id]);
}

#[test]
fn a_loop_of_any_length_has_exactly_its_period() {
    for length in [1, 2, 7, 16, 100, 1001] {
        let samples = noise(length);
        let mut rig = Rig::with(mono(&samples));
        rig.start(0, looped().fade_in(0.0));
        assert!(rig.run_to(4000).left().iter().eq(samples.iter().cycle().take(4000)), "{length}");
    }
}

#[test]
fn stereo_is_kept_unless_the_voice_is_placed_or_panned() {
    assert_eq!(first_frame(&[0.5, -0.125], looped()), [0.5, -0.125]);
    assert_eq!(first_frame(&[0.0, 0.3], once()), [0.0, 0.3]);
    assert_eq!(first_frame(&[0.5, 0.25], placed([-1.0, 0.0, 0.0])), [0.375, 0.0]);
    assert_eq!(first_frame(&[0.5, 0.25], looped().pan(1.0)), [0.0, 0.375]);
}

#[test]
fn surround_is_mixed_down_by_side() {
    let h = FRAC_1_SQRT_2;
    let shares = [[1.0, 0.0], [0.0, 1.0], [h, h], [0.0, 0.0], [h, 0.0], [0.0, h]];
    for (channel, shares) in shares.into_iter().enumerate() {
        let frame: [f32; 6] = std::array::from_fn(|n| if n == channel { 0.5 } else { 0.0 });
        assert_eq!(first_frame(&frame, looped()), shares.map(|share| 0.5 * share));
    }
}

#[test]
fn any_rate_keeps_its_pitch_its_level_and_its_length() {
    for rate in [8000, 22_050, 44_100, 96_000, 192_000] {
        let mut rig = Rig::with(sine_at(rate, 1000.0));
        rig.start(0, once());
        let out = rig.run_to(6000).left();
        assert_near(frequency(&out[100..4700]), 1000.0, 0.01);
        assert_near(peak(&out[100..4700]), 0.5, 1e-3);
        assert!(peak(&out[4750..4800]) > 0.4 && peak(&out[4850..]) == 0.0, "{rate}");
    }
}

#[test]
fn resampling_is_clean_across_the_seam_of_a_loop() {
    for rate in [44_100, 48_000, 96_000] {
        for (hz, most) in [(1000.0, -90.0), (10_000.0, -80.0)] {
            let mut rig = Rig::with(sine_at(rate, hz));
            rig.start(0, looped().pitch(1.2));
            let spectrum = Spectrum::of(&rig.run_to(SECOND / 2).left()[4800..]);
            let rest = decibels(spectrum.share_where(|at| (at - 1.2 * hz as f32).abs() > 60.0));
            assert!(rest < most, "{hz} Hz at {rate}: {rest} dB");
        }
    }
}

#[test]
fn ultrasound_in_a_file_does_not_fold_into_hearing() {
    let mut rig = Rig::with(sine_at(96_000, 40_000.0));
    rig.start(0, looped());
    assert!(peak(&rig.run_to(9600).left()) < 1e-4);
}

#[test]
fn at_pitch_zero_a_loop_is_silent_and_a_struck_recording_still_ends() {
    let mut rig = Rig::with(level());
    let struck = rig.start(0, once().pitch(0.0));
    let id = rig.start(0, looped());
    rig.bend(2000, id, looped().pitch(0.0));
    assert_eq!(peak(&rig.run_to(SECOND).left()[6800..]), 0.0);
    assert_eq!(rig.finished, [struck]);
}

#[test]
fn numbers_that_are_not_sound_are_taken_out() {
    let mut rig = Rig::with(mono(&[0.25, f32::NAN, f32::INFINITY, 1e-40, -0.25, f32::MAX]));
    rig.start(0, once().volume(0.03125));
    assert_eq!(rig.run_to(6).left(), [0.25, 0.0, 0.0, 0.0, -0.25, 16.0].map(|x| x / 32.0));
}

#[test]
fn a_file_that_is_cut_short_plays_what_it_has() {
    let samples = noise(20_000);
    let bytes = wav(48_000, 1, &samples);
    let mut rig = Rig::with(bytes[..bytes.len() / 2].to_vec());
    rig.start(0, once());
    let out = rig.run_to(12_000).left();
    assert_eq!((&out[..8000], peak(&out[10_000..])), (&samples[..8000], 0.0));
}

/// Plays a file fast, and gives the cause if it is refused.
fn refusal(bytes: Vec<u8>) -> Option<String> {
    let mut rig = Rig::with(bytes);
    rig.start(0, looped().pitch(16.0));
    assert!(peak(&rig.run_to(500).left()) <= 1.0);
    let problem = rig.problems.list().first()?;
    assert!(!problem.cause().ends_with('.') && !problem.remedy().is_empty());
    Some(problem.cause().to_owned())
}

#[test]
fn a_refusal_says_why() {
    let cause = |bytes| refusal(bytes).unwrap().replace("\"a.wav\" ", "");
    assert_eq!(cause(Vec::new()), "is in no format that can be played");
    assert_eq!(cause(b"Not a sound at all".repeat(9)), "is in no format that can be played");
    assert_eq!(cause(wav(48_000, 1, &[])), "holds no sound");
}

#[test]
fn a_damaged_file_is_refused_or_plays_within_full_scale() {
    let (good, mut rng) = (wav(44_100, 2, &noise(400)), Rng::new(9));
    let damaged = (0..400).map(|_| {
        let mut bytes = good.clone();
        bytes[rng.below(80)] = *rng.pick(&[0, 1, 3, 127, 255]).unwrap();
        bytes
    });
    let played = damaged.map(refusal).filter(Option::is_none).count();
    assert!((50..350).contains(&played), "{played}");
}
