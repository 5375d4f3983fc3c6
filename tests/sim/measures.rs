//! The questions that can be asked of sound, on sounds whose answers are known.

use sonorama::prelude::*;

use crate::support::*;

fn changed(audio: &Audio, change: impl Fn(usize, [f32; 2]) -> [f32; 2]) -> Audio {
    Audio::new(audio.frames().enumerate().map(|(n, frame)| change(n, frame)))
}

#[test]
fn level_peak_and_balance_of_a_sine() {
    let both = wave(1000.0, 1.0, 0.1);
    assert_near(both.level(), -3.01, 0.01);
    let uneven = changed(&both, |_, [left, right]| [0.25 * left, 0.5 * right]);
    assert_near(uneven.peak(), -6.02, 0.01);
    assert_near(uneven.balance(), 0.6, 1e-4);
}

#[test]
fn silence_has_no_level_pitch_or_onset() {
    for silence in [Audio::new::<2>([]), Audio::new([[0.0; 2]; 4800])] {
        assert_eq!([silence.level(), silence.peak()], [f32::NEG_INFINITY; 2]);
        assert_eq!((silence.balance(), silence.pitch()), (0.0, None));
        assert_eq!((silence.onsets(), silence.clicks()), (vec![], vec![]));
    }
}

#[test]
fn pitch_is_within_a_thousandth_even_when_the_channels_cancel() {
    for (hertz, seconds) in [(55.0, 0.1), (440.0, 0.1), (1234.5, 3.0), (15_000.0, 0.2)] {
        let opposed = changed(&wave(hertz, 0.1, seconds), |_, [left, right]| [left, -right]);
        assert_near(opposed.pitch().unwrap(), hertz as f32, hertz as f32 / 1000.0);
    }
}

#[test]
fn strikes_are_found_over_one_another_and_over_music() {
    for voice in [Voice::Chime, Voice::Impact] {
        let mut sim = diary(move |ticks: &[Tick]| {
            let strikes = ticks.iter().map(|tick| sound(("hit", tick.index), voice));
            scene()
                .with_all(strikes)
                .with(metro("beat", 0.3, |tick| tick))
                .with(tone(100).volume(0.2))
        });
        let onsets = in_samples(sim.listen(1.5).onsets());
        let late: Vec<u64> = onsets.iter().map(|onset| onset % 14_400).collect();
        assert!(onsets.len() == 5 && late.iter().all(|late| *late < 96), "{voice:?}: {onsets:?}");
    }
}

#[test]
fn a_span_keeps_program_time_and_has_no_onset_where_it_was_cut() {
    let gated = changed(&wave(440.0, 0.5, 1.0), |n, frame| {
        if (24_010..30_000).contains(&n) { [0.0; 2] } else { frame }
    });
    let span = gated.span(0.251..0.9);
    assert_eq!(span.start(), Time::from_seconds(0.251));
    assert_eq!(in_samples(span.onsets()).last(), Some(&30_001));
    assert!(span.onsets()[0] > Time::from_seconds(0.5));
}

#[test]
#[should_panic = "the span 0.5..2 is not within 1 seconds of sound"]
fn a_span_past_the_end_is_refused() {
    let _ = wave(440.0, 0.5, 1.0).span(0.5..2.0);
}

#[test]
fn a_small_step_is_a_click_and_tones_and_noise_are_not() {
    let tone = wave(440.0, 0.5, 0.5);
    let stepped = changed(&tone, |n, [left, right]| [left, right + 0.002 * f32::from(n >= 9000)]);
    assert_eq!(in_samples(stepped.clicks()), [9000]);
    assert_eq!(tone.clicks(), []);
    assert_eq!(wave(9000.0, 0.9, 0.5).clicks(), []);
    for voice in Voice::ALL.into_iter().filter(|voice| !voice.is_struck()) {
        let heard = steps(move |_| scene().with(sound("it", voice))).listen(2.0);
        assert_eq!(heard.clicks(), [], "{voice:?}");
    }
}

#[test]
fn saved_sound_loads_the_same() {
    let (audio, folder) = (wave(440.0, 0.5, 0.1), tempfile::tempdir().unwrap());
    audio.save(folder.path().join("a.wav")).unwrap();
    assert!(Audio::load(folder.path().join("a.wav")).unwrap() == audio);
}

#[test]
fn a_strike_on_the_first_sample_of_a_later_listen_is_an_onset() {
    let mut sim =
        steps(|step| scene().with((step > 0).then(|| sound(("bell", step), Voice::Chime))));
    sim.run(0.5);
    assert_eq!(step(&mut sim, 1, 0.5).onsets(), [Time::from_seconds(0.5)]);
    assert_eq!(sim.listen(0.5).onsets(), []);
    assert_eq!(step(&mut sim, 2, 0.5).span(0.0..0.1).onsets(), [Time::from_seconds(1.5)]);
}
