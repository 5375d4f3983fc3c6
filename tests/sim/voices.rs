//! Signals as voices and as controls.

use std::f32::consts::{PI, TAU};

use sonorama::fundsp::prelude32 as dsp;
use sonorama::prelude::*;

use crate::support::*;

/// At the listener's left, where the left channel is the signal itself.
fn beside(signal: Signal) -> Sound {
    sound("it", signal).at([-1.0, 0.0, 0.0]).doppler(0.0)
}

fn heard(sound: Sound, seconds: f64) -> Audio {
    let mut sim = steps(move |_| scene().with(sound.clone()));
    let heard = sim.listen(seconds);
    assert_eq!(problems(&sim), [""; 0]);
    heard
}

/// The amplitude of the sine and of the cosine at a frequency, in the left channel.
fn partial(audio: &Audio, hertz: f32) -> Vec2 {
    let at = |n: usize| {
        Vec2::from_angle(
            TAU * ((audio.start().samples() as f64 + n as f64) * f64::from(hertz) / 48e3).fract()
                as f32,
        )
    };
    let sum: Vec2 = audio.channel(0).iter().enumerate().map(|(n, x)| *x * at(n)).sum();
    vec2(sum.y, sum.x) * 2.0 / audio.len() as f32
}

#[test]
fn each_wave_has_its_partials_in_phase_with_a_sine_and_no_aliases() {
    type Wave = fn(f64) -> Signal;
    let waves: [(Wave, [f32; 3]); 4] = [
        (sine, [1.0, 0.0, 0.0]),
        (saw, [2.0 / PI, -1.0 / PI, 2.0 / (3.0 * PI)]),
        (square, [4.0 / PI, 0.0, 4.0 / (3.0 * PI)]),
        (triangle, [8.0 / (PI * PI), 0.0, -8.0 / (9.0 * PI * PI)]),
    ];
    for (wave, sines) in waves {
        for hertz in [5.0, 15.0, 1700.0] {
            let audio = heard(beside(0.5 * wave(hertz)).fade(0.0), 1.0);
            for (n, sine) in (1..).zip(sines) {
                let found = 2.0 * partial(&audio, hertz as f32 * n as f32);
                // Band-limiting rings, so such a wave is a little smaller, to peak at 1.
                assert!(
                    found.distance(vec2(sine, 0.0)) <= 0.23 * sine.abs() + 0.002,
                    "{} {n}: {found}",
                    wave(hertz)
                );
            }
            // Where the 27th harmonic of 1,700 Hz would fold to.
            assert!(hertz < 99.0 || partial(&audio, 2100.0).length() < 1e-4);
        }
    }
}

#[test]
fn modulation_is_nesting() {
    let tremolo = heard(beside(0.5 * sine(1000.0) * sine(100.0)).fade(0.0), 0.5);
    assert_near(partial(&tremolo, 1100.0).length(), 0.25, 0.001);
    // An index of 1 gives the Bessel values 0.765 and 0.440.
    for signal in
        [sine(1000.0 + 100.0 * sine(100.0)), sine(1000.0).phase(sine(100.0) / f64::from(TAU))]
    {
        let audio = heard(beside(0.5 * signal).fade(0.0), 0.5);
        assert_near(partial(&audio, 1000.0).length(), 0.383, 0.001);
        assert_near(partial(&audio, 900.0).length(), 0.22, 0.001);
    }
}

#[test]
fn filters_and_shapers_have_the_gains_that_they_should() {
    let tone = || 0.5 * sine(1000.0);
    for (signal, hertz, amplitude) in [
        (tone().lowpass(1000.0, 1.5), 1000.0, 0.75),
        (tone().lowpass(100.0, 0.707), 1000.0, 0.005),
        (tone().highpass(100.0, 0.707), 1000.0, 0.5),
        (tone().bandpass(1000.0, 8.0), 1000.0, 0.5),
        (tone().notch(1000.0, 1.0), 1000.0, 0.0),
        // One pole at 0.9, whose gain at 1 kHz is 0.627.
        (tone().iir(&[0.2], &[2.0, -1.8]), 1000.0, 0.3137),
        (tone() + tone().delay(0.0005), 1000.0, 0.0),
        (tone().polynomial(&[0.0, 0.0, 2.0]), 2000.0, 0.25),
        (tone().shape(|x| 4.0 * x.powi(3)), 3000.0, 0.125),
    ] {
        let found = partial(&heard(beside(signal.clone()), 0.5).span(0.1..), hertz).length();
        assert!((found - amplitude).abs() < 0.002, "{signal}: {found}");
    }
}

#[test]
fn noise_differs_from_use_to_use_unless_it_is_seeded() {
    assert!(heard(beside(0.3 * (noise() - noise())), 0.1).level() > -20.0);
    assert!(heard(beside(seeded_noise(4) - seeded_noise(4)), 0.1).is_silent());
    let named = |name, signal| heard(sound(name, signal).volume(0.3), 0.1);
    assert!(named("a", noise()) != named("b", noise()));
    assert!(named("a", seeded_noise(4)) == named("b", seeded_noise(4)));
}

#[test]
fn a_held_key_is_a_held_note_whose_envelope_is_its_only_fade() {
    let mut sim =
        steps(|step| scene().with((step == 0).then(|| beside(0.8 * adsr(0.1, 0.2, 0.5, 0.4)))));
    let heard = joined(&[sim.listen(1.0), step(&mut sim, 1, 1.0)]);
    let level = |seconds: f64| heard.channel(0)[(seconds * 48e3).round() as usize] / 0.8;
    for (seconds, expected) in
        [(0.01, 0.1), (0.1, 1.0), (0.2, 0.5625), (0.99, 0.5), (1.2, 0.0625), (1.4, 0.0)]
    {
        assert_near(level(seconds), expected, 1e-4);
    }
}

#[test]
fn an_envelope_on_a_filter_alone_does_not_keep_a_sound_alive() {
    let buzz = || 0.3 * saw(200.0).lowpass(500.0 + 900.0 * decay(5.0), 1.0);
    let mut sim = steps(move |step| scene().with((step == 0).then(|| beside(buzz()))));
    sim.run(0.1);
    assert!(step(&mut sim, 1, 0.3).span(0.1..).is_silent());
}

#[test]
fn a_struck_signal_starts_on_its_sample_rings_out_and_ends() {
    let mut sim = steps(|step| {
        let blow = || 0.5 * sine(300.0 + 99.0 * f64::from(step)).phase(0.25) * decay(0.1);
        scene().with((1..3).contains(&step).then(|| beside(blow() + blow().delay(0.6)).struck()))
    });
    let heard =
        joined(&[(0, 0.1001), (1, 0.01), (2, 0.01), (3, 1.0)].map(|(n, s)| step(&mut sim, n, s)));
    assert_eq!(in_samples(heard.onsets()), [4805, 33_605]);
    assert_near(heard.span(0.1..0.2).pitch().unwrap(), 399.0, 2.0);
}

#[test]
fn a_signal_that_never_falls_silent_ends_at_twenty_seconds() {
    let drone = heard(beside(0.5 * sine(100.0)).struck(), 20.1);
    assert_smooth(&drone.span(19.0..));
    assert!(drone.span(19.9..20.0).level() > -13.0 && drone.span(20.03..).is_silent());
    // This one would sound again after 0.9 s, but it has been silent for too long.
    assert!(
        heard(beside(0.5 * sine(300.0) * phasor(1.0).below(0.1)).struck(), 2.0)
            .span(0.2..)
            .is_silent()
    );
}

#[test]
fn new_numbers_glide_and_keep_the_phase() {
    let after_a_change = |glide: f64| {
        let mut sim = steps(move |step| {
            let (hertz, size) = [(100.0, 0.5), (50.0, 0.25)][step as usize];
            scene().with(beside(size * sine(hertz)).glide(glide))
        });
        joined(&[sim.listen(0.2025), step(&mut sim, 1, 0.3)])
    };
    assert_smooth(&after_a_change(0.02));
    // At its peak, and then an eighth of a cycle of the new pitch later.
    let sudden = after_a_change(0.0);
    assert_near(sudden.channel(0)[9719], 0.5, 1e-3);
    assert_near(sudden.channel(0)[9720], 0.25, 1e-6);
    assert_near(sudden.channel(0)[9840], 0.25 * (PI / 4.0).cos(), 1e-6);
    assert_near(after_a_change(0.2).span(0.29..0.31).peak(), 20.0 * 0.385_f32.log10(), 0.3);
}

#[test]
fn a_new_structure_crossfades_however_fast_it_comes_and_a_held_note_stays_held() {
    let mut sim = steps(|step| {
        let wave = (0..step).fold(sine(100.0), |wave, _| -wave);
        scene().with(beside(0.5 * wave * adsr(0.3, 0.0, 1.0, 0.1)))
    });
    let parts: Vec<Audio> =
        (0..9).map(|n| step(&mut sim, n, [0.5, 0.007, 0.013][n as usize % 3])).collect();
    assert_smooth(&joined(&parts));
    assert_near(parts[3].span(0.05..0.07).peak(), -6.02, 0.01);
    assert_eq!(sim.trace().len(), 1);
}

#[test]
fn a_signal_is_placed_and_shifted_like_any_voice() {
    let mut sim = film(|t| {
        scene().with(sound("it", 0.5 * sine(500.0)).pitch(2.0).at([100.0 - 34.3 * t, 0.0, 0.0]))
    });
    let heard = sim.listen(1.0).span(0.5..);
    assert_near(heard.pitch().unwrap(), 1111.1, 1.0);
    assert!(heard.balance() > 0.99 && heard.level() < -30.0);
}

#[test]
fn pitch_and_volume_can_be_signals_on_any_voice() {
    let steps_up = || 1.0 + elapsed().above(0.5);
    let siren = heard(tone(1000).pitch(steps_up()), 1.0);
    assert_eq!(
        [siren.span(..0.5), siren.span(0.5..)].map(|it| it.pitch().unwrap().round()),
        [1000.0, 2000.0]
    );
    for voice in [tone(100), sound("it", Voice::Engine), sound("it", Voice::Music)] {
        let (plain, doubled) =
            (heard(voice.clone(), 1.0), heard(voice.volume(0.5 * steps_up()), 1.0));
        assert_near(doubled.span(..0.5).level() - plain.span(..0.5).level(), -6.02, 0.05);
        assert_eq!(doubled.span(0.51..).difference(&plain.span(0.51..)), None);
    }
}

#[test]
fn a_control_can_come_and_go_without_restarting_a_recording() {
    let plain = heard(tone(100), 1.0);
    let mut sim = steps(|step| {
        scene().with(if step == 1 { tone(100).volume(0.5 + 0.0 * sine(1.0)) } else { tone(100) })
    });
    let heard = joined(&[(0, 0.2025), (1, 0.2), (2, 0.5975)].map(|(n, s)| step(&mut sim, n, s)));
    assert_smooth(&heard);
    assert_near(heard.span(0.3..0.4).level() - plain.span(0.3..0.4).level(), -6.02, 0.01);
    assert_eq!(heard.span(0.5..).difference(&plain.span(0.5..)), None);
}

#[test]
fn an_envelope_on_its_volume_releases_a_made_voice() {
    let mut sim =
        steps(|step| scene().with((step == 0).then(|| tone(100).volume(adsr(0.1, 0.0, 1.0, 0.5)))));
    let heard = [sim.listen(0.3), step(&mut sim, 1, 1.0)];
    assert_smooth(&joined(&heard));
    assert!(heard[1].span(0.2..0.3).level() > -35.0 && heard[1].span(0.51..).is_silent());
}

#[test]
fn a_hand_written_graph_follows_its_named_parameters() {
    let made =
        || graph("tone", |it| (it.get("hertz") * it.pitch()) >> (dsp::sine() * it.get("size")));
    let mut sim = steps(move |step| {
        let signal = made().parameter("size", 0.5).parameter("hertz", 200.0 * f64::from(step + 1));
        scene().with(beside(signal).pitch(1.5))
    });
    let heard = [0, 1].map(|n| step(&mut sim, n, 0.3).span(0.1..));
    assert_eq!(heard.each_ref().map(|part| part.pitch().unwrap().round()), [300.0, 600.0]);
    assert_near(heard[1].peak(), -6.02, 0.01);

    for (signal, cause) in [
        (made().parameter("size", 1.0), "has no value for \"hertz\""),
        (graph("noise", |_| dsp::noise()).parameter("sise", 1.0), "has no parameter \"sise\""),
        (graph("filter", |_| dsp::lowpass_hz(1.0, 1.0)), "has inputs"),
    ] {
        let mut sim = steps(move |_| scene().with(beside(signal.clone())));
        assert!(
            sim.listen(0.1).is_silent() && problems(&sim)[0].contains(cause),
            "{:?}",
            sim.problems()
        );
    }
}

#[test]
fn wild_signals_stay_within_full_scale_and_harm_no_later_sound() {
    fn wild(rng: &mut Rng, depth: u32) -> Signal {
        let (choice, number) =
            (rng.below(16), *rng.pick(&[0.0, 1.0, -1.0, 0.01, 440.0, 1e9, -1e9]).unwrap());
        let mut any = || if depth == 0 { number.into() } else { wild(rng, depth - 1) };
        match choice {
            0 => saw(any()).phase(any()).reset(any()),
            1 => any() * any() * any(),
            2 => any() / any(),
            3 => any().pow(any()),
            4 => any().lowpass(any(), any()),
            5 => any().bandpass(any(), any()),
            6 => adsr(any(), any(), any(), any()).reset(any()),
            7 => any().delay(any() + 0.0),
            8 => any().iir(&[1e9, -1e9], &[1.0, -0.999]),
            9 => any().polynomial(&[1e9; 40]),
            10 => any().shape(|x| 1e30 * x),
            11 => any().within(any()),
            12 => square(any()) + noise(),
            _ => any(),
        }
    }
    let mut sim = steps(|step| {
        let rng = &mut Rng::new(step.into());
        let noise = sound(("it", step / 3), wild(rng, 3)).pitch(wild(rng, 2)).volume(wild(rng, 2));
        let made = sound("made", Voice::Engine).pitch(wild(rng, 2));
        let all = group("all").with(noise.fade(0.01)).with(made).with(on_value(
            "value",
            wild(rng, 3),
            |it| it.value,
        ));
        scene().with(
            (step < 301)
                .then(|| all.map(move |value| if value.is_finite() { step } else { panic!() })),
        )
    });
    for n in 0..=301 {
        assert!(step(&mut sim, n, 0.02).frames().flatten().all(|x| x.abs() <= 1.0), "at step {n}");
    }
    assert!(sim.listen(0.3).span(0.2..).is_silent());
    assert_eq!(problems(&sim), [""; 0]);
}

#[test]
fn a_shaping_function_that_changes_at_every_frame_glides() {
    let mut sim =
        film(|t| scene().with(beside(sine(110.0).shape(|x| x * (0.2 + 0.2 * t.min(1.0))))));
    let heard = sim.listen(1.5);
    assert_smooth(&heard);
    assert_near(heard.span(0.1..0.9).pitch().unwrap(), 110.0, 0.1);
    assert_near(heard.span(1.1..).peak(), 20.0 * 0.4_f32.log10(), 0.01);
}

#[test]
fn a_delay_that_outgrows_its_line_keeps_what_was_in_it() {
    let mut sim =
        steps(|step| scene().with(beside(0.5 * sine(100.0).delay([0.98, 1.01][step as usize]))));
    sim.run(1.5);
    let heard = step(&mut sim, 1, 1.0);
    assert_smooth(&heard);
    assert_near(heard.span(0.1..0.5).peak(), -6.02, 0.01);
}
