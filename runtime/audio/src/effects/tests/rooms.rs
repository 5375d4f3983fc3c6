use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;

use super::*;

/// The sound with each bin of its spectrum changed, given its hertz. The result is twice as long.
fn reshaped(sound: &[f32], change: impl Fn(f32, Complex32) -> Complex32) -> Vec<f32> {
    let (length, mut planner) = ((2 * sound.len()).next_power_of_two(), RealFftPlanner::new());
    let (mut samples, mut bins) = (sound.to_vec(), vec![Complex32::ZERO; length / 2 + 1]);
    samples.resize(length, 0.0);
    planner.plan_fft_forward(length).process(&mut samples, &mut bins).unwrap();
    for (n, bin) in bins.iter_mut().enumerate() {
        *bin = change(n as f32 * RATE / length as f32, *bin) / length as f32;
    }
    planner.plan_fft_inverse(length).process(&mut bins, &mut samples).unwrap();
    samples
}

/// What lies within about half an octave of `centre`.
fn band(sound: &[f32], centre: f32) -> Vec<f32> {
    let gain = |hertz: f32| (-(2.0 * (hertz / centre).log2()).powi(4)).exp();
    reshaped(sound, |hertz, bin| bin * gain(hertz))[..sound.len()].to_vec()
}

/// The seconds to fall 60 dB, from the time that Schroeder's integral takes from −5 to −35 dB.
fn decay_time(tails: &[Vec<f32>], centre: f32) -> f32 {
    let bands: Vec<_> = tails.iter().map(|tail| band(tail, centre)).collect();
    let mut left = vec![0.0; bands[0].len() + 1];
    for i in (0..bands[0].len()).rev() {
        left[i] = left[i + 1] + bands.iter().map(|band| band[i] * band[i]).sum::<f32>();
    }
    let time = |level: f32| left.partition_point(|&energy| decibels(energy / left[0]) > level);
    2.0 * (time(-35.0) - time(-5.0)) as f32 / RATE
}

/// An undamped impulse response of 0.6 s, with its decay of 2 s undone.
fn level_tails(free_path: f32) -> [Vec<f32>; 8] {
    let undone = |(i, sample): (usize, f32)| sample * 1e3f32.powf(i as f32 / (2.0 * RATE));
    play(&impulse(0.6), reverb(|_| [2.0, 0.0, free_path]))
        .map(|tail| tail.into_iter().enumerate().map(undone).collect())
}

#[test]
fn a_tail_takes_its_decay_to_fall_60_db_and_damping_hurries_the_highs() {
    for (decay, damping, free_path) in [(0.1, 0.0, 50.0), (0.4, 0.5, 2.0), (1.5, 1.0, 12.0)] {
        let tails = play(&impulse(decay + 0.2), reverb(|_| [decay, damping, free_path]));
        let (mid, high) = (decay_time(&tails, 707.0), decay_time(&tails, 5e3));
        assert!((mid / decay - 1.0).abs() < 0.1, "{mid} for {decay}");
        assert!((high * (1.0 + 2.0 * damping) / decay - 1.0).abs() < 0.2, "{high} for {decay}");
    }
}

#[test]
fn tails_share_the_power_of_the_input_and_are_not_correlated() {
    for decay in [0.05, 0.5, 4.0] {
        let tails = play(&impulse(0.1 + decay / 2.0), reverb(|_| [decay, 0.0, 4.0]));
        for (n, tail) in tails.iter().enumerate() {
            assert!(decibels(8.0 * energy(tail)).abs() < 1.0);
            for other in &tails[..n] {
                let shared: f32 = tail.iter().zip(other).map(|(a, b)| a * b).sum();
                assert!(8.0 * shared.abs() < 0.2, "{shared} at {decay}");
            }
        }
    }
}

#[test]
fn a_tail_begins_after_the_free_path_and_is_soon_as_dense_as_noise() {
    for free_path in [0.5, 5.0, 40.0] {
        let [tail, ..] = level_tails(free_path);
        let wait = (free_path * PER_METRE) as usize;
        assert_eq!(tail.iter().position(|&sample| sample != 0.0), Some(wait));
        for window in tail[2 * wait + 480..].as_chunks::<960>().0 {
            // It is 3 for Gaussian noise, and 48 for a thousand echoes a second.
            let squares = window.map(|sample| sample * sample);
            let kurtosis = 960.0 * energy(&squares) / energy(window).powi(2);
            assert!(kurtosis < 5.0, "{kurtosis} at {free_path}");
        }
    }
}

#[test]
fn a_tail_neither_flutters_nor_repeats_itself() {
    let tails = level_tails(3.0).map(|tail| tail[samples(0.03)..].to_vec());
    let power = |n: usize| tails.iter().map(|tail| energy(&tail[960 * n..][..960])).sum::<f32>();
    assert!((0..28).all(|n| decibels(power(n) / power(27)).abs() < 1.5));
    for tail in &tails {
        let likeness = reshaped(tail, |_, bin| bin.norm_sqr().into());
        let most = peak(&likeness[1..tail.len()]) / likeness[0];
        assert!(most < 0.15, "{most}");
    }
}

#[test]
fn a_room_changes_with_no_click() {
    // A sine that set in at once would bring a click of its own.
    let rise = |(i, sample): (usize, f32)| sample * (i as f32 / 2_400.0).min(1.0);
    let input: Vec<_> = sine(100.0, 2.0).into_iter().enumerate().map(rise).collect();
    let tails = [[1.0, 0.0, 0.5], [1.0, 1.0, 100.0], [60.0, 0.0, 7.0], [0.05, 1.0, 2.0], [1.0; 3]];
    for tail in play(&input, reverb(in_turn(0.4, tails))) {
        assert_no_click(&tail, 1.0);
    }
    let rooms =
        [([1.0; 6], 1.0), ([1e9; 6], 1.0), ([0.0; 6], 1.0), ([0.7; 6], 0.0), ([9.0; 6], 1.0)];
    for seconds in [0.05, 0.4] {
        assert_no_click(&play(&input, reflections(in_turn(seconds, rooms)))[0], 2.0);
    }
}

#[test]
fn each_wall_reflects_at_the_time_and_gain_of_its_paths() {
    let walls = [3.43, 6.86, 0.0, 1.0, 1e9, 17.15];
    let outs = play(&impulse(0.6), reflections(|_| (walls, 0.5)));
    let (across, near) = ((0.06, 0.25 * 3.0 / 20.58), (0.006, 0.25));
    let expected: [&[(f32, f32)]; 6] = [
        &[(0.02, 0.5 * 3.0 / 6.86), across],
        &[(0.04, 0.5 * 3.0 / 13.72), across],
        &[(0.003, 0.5), near],
        &[(2.0 / 343.0, 0.5), near],
        &[],
        &[(0.1, 0.5 * 3.0 / 34.3)],
    ];
    for (mut out, echoes) in outs.into_iter().zip(expected) {
        for &(seconds, gain) in echoes {
            let around = &mut out[samples(seconds) - 3..][..7];
            assert!((around.iter().sum::<f32>() - gain).abs() < 1e-4);
            assert_eq!(peak(around), around[3]);
            around.fill(0.0);
        }
        assert_eq!(peak(&out), 0.0);
    }
}

#[test]
fn a_reflection_is_one_steady_tone_to_a_listener_who_walks() {
    let walked = |time: f32| 1.4 * (time * 60.0).floor() / 60.0;
    let walls = |time| ([2.0 + walked(time), 1e9, 1.0, 1.0, 1.0, 1.0], 1.0);
    let [out, ..] = play(&sine(4e3, 1.0), reflections(walls));
    let window = |i: usize| (std::f32::consts::PI * i as f32 / 32_768.0).sin().powi(4);
    let windowed: Vec<_> = (0..32_768).map(|i| out[15_000 + i] * window(i)).collect();
    let doppler = 4e3 * (1.0 - 2.8 / 343.0);
    let rest = reshaped(&windowed, |hertz, bin| bin * f32::from((hertz - doppler).abs() > 8.0));
    let level = decibels(energy(&rest) / energy(&windowed));
    assert!(level < -45.0, "{level}");
}

#[test]
fn a_convolver_matches_direct_convolution() {
    // The lengths lie on each side of where the sections and their partitions begin.
    let input = [padded(noise(1, 9_000), 0.4), padded(noise(2, 700), 0.5)].concat();
    for length in [1, 64, 65, 129, 960, 961, 8_128, 8_129, 21_000] {
        let channels = [noise(3, length), noise(4, length.div_ceil(2))];
        let scale = energy(&channels.concat()).sqrt();
        for (out, taps) in play(&input, convolver(&channels)).iter().zip(&channels) {
            let error = |n: usize| {
                let terms = taps.iter().zip(input[..=n].iter().rev());
                out[n] - terms.map(|(&a, &b)| f64::from(a * b / scale)).sum::<f64>() as f32
            };
            let errors: Vec<_> = (0..input.len()).step_by(61).map(error).collect();
            assert!(peak(&errors) < 1e-5, "{length}");
        }
    }
}

#[test]
fn a_mono_response_keeps_its_timing_and_is_shared_by_both_outputs() {
    let [left, right, ..] = play(&impulse(0.01), convolver(&[vec![0.0, 0.0, 3e-30, -4e-30]]));
    assert_eq!(left, right);
    for (out, tap) in left.iter().zip([0.0, 0.0, 0.6, -0.8, 0.0]) {
        assert!((out - tap * 0.5f32.sqrt()).abs() < 1e-6);
    }
}

#[test]
fn a_response_with_no_sound_gives_silence() {
    for channels in [vec![vec![0.0; 2_000]], vec![vec![f32::NAN], vec![]], vec![]] {
        assert_eq!(peak(&play(&noise(5, 4_800), convolver(&channels)).concat()), 0.0);
    }
}
