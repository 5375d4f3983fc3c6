//! The nine made voices.

use ebur128::{EbuR128, Mode};
use sonorama_dsl::{Time, Voice, sound};

use crate::measure::{Spectrum, assert_near, correlation, decibels, envelope, mean, peak, rms};
use crate::rig::{Rig, SECOND};

fn sustained() -> impl Iterator<Item = Voice> {
    Voice::ALL.into_iter().filter(|voice| !voice.is_struck())
}

fn rig(voice: Voice, pitch: f32, seed: u64, samples: usize) -> Rig {
    let mut rig = Rig { next: seed, ..Rig::new() };
    rig.start(0, sound("a", voice).pitch(pitch));
    rig.run_to(samples);
    rig
}

fn hear(voice: Voice, pitch: f32, seconds: usize) -> Vec<f32> {
    rig(voice, pitch, 1, seconds * SECOND).left()
}

/// The loudest stretch over the quietest.
fn swing(levels: &[f32]) -> f32 {
    peak(levels) / levels.iter().copied().fold(f32::MAX, f32::min)
}

#[test]
fn sustained_voices_rest_at_minus_24_lufs() {
    for voice in sustained() {
        for seed in 0..3 {
            let mut meter = EbuR128::new(2, Time::RATE, Mode::I).unwrap();
            meter.add_frames_f32(rig(voice, 1.0, seed, 10 * SECOND).out.as_flattened()).unwrap();
            let loudness = meter.loudness_global().unwrap();
            assert!((loudness + 24.0).abs() < 1.5, "{voice:?}: {loudness}");
        }
    }
}

#[test]
fn a_dozen_together_do_not_reach_the_limiter() {
    let mut rig = Rig::new();
    sustained().chain(sustained()).for_each(|voice| _ = rig.start(0, sound("a", voice)));
    let most = peak(rig.run_to(10 * SECOND).out.as_flattened());
    assert!((0.4..0.89).contains(&most), "{most}");
}

#[test]
fn no_voice_has_dc_or_runs_wild_at_any_pitch() {
    for voice in Voice::ALL {
        for pitch in [1e-30, 0.01, 0.25, 1.0, 4.0, 16.0] {
            let out = hear(voice, pitch, 3);
            assert!(mean(&out).abs() < 5e-4, "{voice:?} at {pitch}: {}", mean(&out));
            assert!(peak(&out) < 0.85, "{voice:?} at {pitch}: {}", peak(&out));
            assert!(!out.iter().any(|sample| sample.is_subnormal()), "{voice:?} at {pitch}");
        }
        assert_eq!(peak(&hear(voice, 0.0, 1)), 0.0);
    }
}

#[test]
fn leaps_of_pitch_leave_every_voice_stable() {
    for voice in Voice::ALL {
        let mut rig = Rig::new();
        let id = rig.start(0, sound("a", voice).volume(0.1));
        for (n, pitch) in [16.0, 0.0, 16.0, 0.04, 9.0, 1.0].repeat(4).into_iter().enumerate() {
            rig.bend(n * 2000 + 500, id, sound("a", voice).volume(0.1).pitch(pitch));
        }
        let most = peak(&rig.run_to(2 * SECOND).left());
        assert!((0.005..0.3).contains(&most), "{voice:?}: {most}");
    }
}

#[test]
fn pitch_multiplies_the_frequencies_of_every_voice() {
    for voice in Voice::ALL {
        let length = if voice == Voice::Impact { SECOND / 8 } else { SECOND };
        let centre = |pitch| Spectrum::of(&hear(voice, pitch, 1)[..length]).centre();
        let ratio = centre(2.0) / centre(1.0);
        assert!((1.8..2.2).contains(&ratio), "{voice:?}: {ratio}");
    }
}

#[test]
fn two_of_a_kind_share_neither_noise_nor_phase() {
    // A fixed note may by chance agree with another for a while, so this is a mean over pairs.
    for voice in Voice::ALL.into_iter().filter(|&voice| voice != Voice::Chime) {
        let takes: Vec<_> = (0..7).map(|seed| rig(voice, 1.0, seed, 2 * SECOND).left()).collect();
        let treble = |take: &[f32]| take.array_windows().map(|[a, b]| b - a).collect::<Vec<_>>();
        let alike = takes.array_windows().map(|[a, b]| correlation(&treble(a), &treble(b)).abs());
        let alike = mean(&alike.collect::<Vec<_>>());
        assert!(alike < 0.2, "{voice:?}: {alike}");
    }
    assert_ne!(rig(Voice::Chime, 1.0, 0, 999).out, rig(Voice::Chime, 1.0, 1, 999).out);
}

#[test]
fn a_voice_is_the_same_in_any_lane_whoever_had_it_before() {
    let mut crowded = Rig::new();
    let silent = [Voice::Wind, Voice::Crowd, Voice::Brakes].repeat(9).into_iter();
    let ids: Vec<_> = silent.map(|voice| crowded.start(0, sound("a", voice).volume(0.0))).collect();
    crowded.stop(500, ids[11], 0.0);
    let mut alone = Rig { next: crowded.next, ..Rig::new() };
    for rig in [&mut crowded, &mut alone] {
        rig.start(1001, sound("a", Voice::Engine));
    }
    assert!(crowded.run_to(9000).out == alone.run_to(9000).out);
}

#[test]
fn struck_voices_have_one_onset_for_every_seed_and_start() {
    for voice in [Voice::Chime, Voice::Impact] {
        let first = rig(voice, 1.0, 0, 64).left();
        assert!(first[0] != 0.0 && peak(&first) > 0.1, "{voice:?}");
        for start in [1, 31, 63, 64, 100] {
            let mut rig = Rig { next: start as u64, ..Rig::new() };
            rig.start(start, sound("a", voice));
            assert_eq!(rig.run_to(start + 64).left(), [vec![0.0; start], first.clone()].concat());
        }
    }
}

#[test]
fn struck_voices_die_away_and_finish_at_their_length() {
    for (voice, length) in [(Voice::Impact, 28_800), (Voice::Chime, 120_000), (Voice::Talk, 57_600)]
    {
        let mut rig = rig(voice, 1.0, 1, length - 1);
        assert!(rig.finished.is_empty());
        let out = rig.run_to(length + 200).left();
        assert!((1e-9..1e-4).contains(&peak(&out[length - 64..length])), "{voice:?}");
        assert_eq!((peak(&out[length..]), rig.finished.len()), (0.0, 1));
    }
}

#[test]
fn an_engine_fires_and_its_exhaust_rings_in_step_with_pitch() {
    for pitch in [1.0, 1.7] {
        let spectrum = Spectrum::of(&hear(Voice::Engine, pitch, 2));
        let (firing, exhaust) = (80.0 * pitch, 400.0 * pitch);
        assert_near(spectrum.strongest(20.0..1.5 * firing), firing, 1.5);
        assert_near(spectrum.strongest(3.5 * firing..9000.0), exhaust, 8.0);
        assert!(spectrum.share_where(|hz| (hz / firing + 0.1).fract() < 0.2) > 0.6);
        assert!(spectrum.share(0.7 * firing..0.8 * firing) > 0.002, "the cylinders are unequal");
    }
}

#[test]
fn tyres_roar_steadily_with_no_note() {
    let out = hear(Voice::Tyres, 1.0, 4);
    let spectrum = Spectrum::of(&out);
    assert!(spectrum.share(30.0..300.0) > 0.25 && spectrum.share(600.0..1400.0) > 0.2);
    let strongest = spectrum.strongest(0.0..24_000.0);
    assert!(spectrum.share(strongest - 2.0..strongest + 2.0) < 0.05);
    assert!(swing(&envelope(&out, SECOND / 2)) < 1.4);
}

#[test]
fn brakes_squeal_with_harmonics() {
    let spectrum = Spectrum::of(&hear(Voice::Brakes, 1.0, 2));
    assert!(spectrum.share(1100.0..1400.0) > 0.6);
    assert!(spectrum.share(2300.0..2700.0) > 8.0 * spectrum.share(1700.0..2100.0));
}

#[test]
fn wind_gusts_and_rises_as_it_does() {
    let out = hear(Voice::Wind, 1.0, 16);
    let levels = envelope(&out, SECOND / 2);
    assert!(swing(&levels) > 2.0);
    let centres: Vec<f32> =
        out.chunks(SECOND / 2).map(|part| Spectrum::of(part).centre()).collect();
    let varying = |values: &[f32]| values.iter().map(|x| x - mean(values)).collect::<Vec<_>>();
    assert!(correlation(&varying(&levels), &varying(&centres)) > 0.7);
}

#[test]
fn a_crowd_murmurs_in_the_band_of_speech_and_never_pauses() {
    let out = hear(Voice::Crowd, 1.0, 4);
    assert!(Spectrum::of(&out).share(250.0..3000.0) > 0.9);
    assert!((1.4..3.5).contains(&swing(&envelope(&out[2400..], 2400))));
}

#[test]
fn music_is_in_c_major_and_comes_round_after_eight_bars() {
    const BAR: usize = 115_200;
    let out = hear(Voice::Music, 1.0, 22);
    let semitones_from_c = |hz: f32| ((12.0 * (hz / 16.3516).log2()).round() as usize) % 12;
    let in_key = |hz: f32| [0, 2, 4, 5, 7, 9, 11].contains(&semitones_from_c(hz));
    let loudest = |quaver| Spectrum::of(quaver).strongest(190.0..1100.0);
    let notes: Vec<f32> = out.chunks_exact(BAR / 8).map(loudest).collect();
    assert!(notes.iter().all(|&hz| in_key(hz)) && swing(&notes) > 2.0, "{notes:?}");
    let bars = out.chunks_exact(BAR).map(Spectrum::of);
    let roots = bars.map(|bar| semitones_from_c(bar.strongest(75.0..140.0)));
    assert_eq!(roots.collect::<Vec<_>>(), [0, 9, 5, 7, 0, 4, 5, 7, 0]);
}

#[test]
fn an_impact_is_a_crunch_and_a_thump_that_outlasts_it() {
    let out = hear(Voice::Impact, 1.0, 1);
    assert!(Spectrum::of(&out[..2400]).share(1000.0..8000.0) > 0.1);
    assert!(Spectrum::of(&out[7200..19_200]).share(40.0..160.0) > 0.4);
    assert!(rms(&out[..2400]) > 20.0 * rms(&out[19_200..21_600]));
}

#[test]
fn a_chime_has_one_clear_note_among_a_bells_partials() {
    for pitch in [0.25, 1.0, 1.5] {
        let spectrum = Spectrum::of(&hear(Voice::Chime, pitch, 1)[..SECOND / 2]);
        let prime = 880.0 * pitch;
        assert_near(spectrum.strongest(0.0..24_000.0), prime, 1.0);
        let near = |ratio: f32| spectrum.share(0.97 * ratio * prime..1.03 * ratio * prime);
        assert!(near(1.0) > 0.75 && [0.5, 1.19, 1.5, 2.0].map(near).iter().all(|&x| x > 0.002));
    }
}

#[test]
fn a_ringing_chime_keeps_its_level_as_its_pitch_moves() {
    let mut bent = Rig { next: 1, ..Rig::new() };
    let id = bent.start(0, sound("a", Voice::Chime));
    for (n, pitch) in [2.0, 0.5, 1.9, 0.6, 2.0].into_iter().enumerate() {
        bent.bend(1000 + n * 1111, id, sound("a", Voice::Chime).pitch(pitch));
    }
    let (bent, plain) = (bent.run_to(SECOND).left(), hear(Voice::Chime, 1.0, 1));
    assert_near(Spectrum::of(&bent[12_000..]).strongest(0.0..9000.0), 1760.0, 1.0);
    assert_near(rms(&bent[12_000..]) / rms(&plain[12_000..]), 1.0, 0.1);
}

#[test]
fn partials_above_hearing_are_dropped_and_not_folded() {
    let spectrum = Spectrum::of(&hear(Voice::Chime, 16.0, 1)[..SECOND / 4]);
    let is_partial =
        |hz: f32| [0.5, 1.0, 1.19].iter().any(|ratio| (hz - 14_080.0 * ratio).abs() < 200.0);
    assert!(decibels(spectrum.share_where(|hz| !is_partial(hz))) < -80.0);
}

#[test]
fn talk_has_syllables_and_changing_vowels_on_a_speaking_pitch() {
    let out = hear(Voice::Talk, 1.0, 2);
    let levels = envelope(&out[..52_800], 960);
    let rises = levels.array_windows().filter(|[a, b]| *a < mean(&levels) && *b >= mean(&levels));
    assert!((4..=8).contains(&rises.count()));
    let vowels = (0..6).map(|n| Spectrum::of(&out[5000 + n * 8727..][..2400]));
    let (notes, formants): (Vec<_>, Vec<_>) =
        vowels.map(|vowel| (vowel.strongest(60.0..190.0), vowel.strongest(790.0..2400.0))).unzip();
    assert!(notes.iter().all(|hz| (100.0..=180.0).contains(hz)), "{notes:?}");
    assert!(swing(&formants) > 1.8, "{formants:?}");
}
