use super::*;

/// The dB by which a sine of amplitude 0.5 has been changed, in the last 0.1 s.
fn change(out: &[f32]) -> f32 {
    decibels(energy(&out[out.len() - samples(0.1)..]) / (0.125 * samples(0.1) as f32))
}

#[test]
fn filters_are_butterworths_of_twelve_decibels_an_octave() {
    let warped = |hertz: f32| (std::f32::consts::PI * hertz / RATE).tan();
    for (cutoff, hertz) in [(10.0, 10.0), (10.0, 40.0), (1e3, 250.0), (1e3, 1e3), (2e4, 2e4)] {
        let ratio = (warped(hertz) / warped(cutoff)).powi(4);
        let [low, ..] = play(&sine(hertz, 0.6), filter(true, |_| [Some(cutoff), None]));
        let [high, ..] = play(&sine(hertz, 0.6), filter(true, |_| [None, Some(cutoff)]));
        assert!((change(&low) + decibels(1.0 + ratio)).abs() < 0.05);
        assert!((change(&high) + decibels(1.0 + 1.0 / ratio)).abs() < 0.05);
    }
}

#[test]
fn cutoffs_jump_from_end_to_end_with_no_click() {
    let cutoffs =
        [10.0, 2e4, 10.0, 0.0, 2e4, 100.0, 0.0].map(|hertz| (hertz > 0.0).then_some(hertz));
    // The jumps meet the sine at every phase.
    for seconds in [0.03, 0.2, 0.201, 0.2025, 0.204] {
        let cutoff = in_turn(seconds, cutoffs);
        for rig in [[true, false], [false, true]]
            .map(|used| filter(false, move |time| used.map(|used| cutoff(time).filter(|_| used))))
        {
            assert_no_click(&play(&sine(100.0, 1.5), rig)[0], 1.0);
        }
    }
}

#[test]
fn rows_are_filtered_alike_however_many_there_are() {
    let mut many = Filter::new(true);
    let input = noise(1, 4_800);
    let [first, ..] = play(&input, |time, span, rows: &mut [Block; 8]| {
        let (mut all, count) = ([rows[0]; 20], in_turn(0.02, [20, 19, 6, 1])(time));
        many.play(Some(900.0), Some(90.0), span, &mut all[..count]);
        rows[0] = all[count - 1];
    });
    assert!(first == play(&input, filter(true, |_| [Some(900.0), Some(90.0)]))[0]);
}

#[test]
fn echoes_fall_on_the_exact_sample() {
    for seconds in [0.001, 0.00131, 0.0123, 0.5] {
        let [out, ..] = play(&impulse(1.6), delay(true, |_| Some([seconds, 0.5, 0.8])));
        let heard = out.into_iter().enumerate().filter(|&(_, sample)| sample != 0.0);
        let n = samples(seconds);
        assert!(heard.take(4).eq([(0, 1.0), (n, 0.8), (2 * n, 0.4), (3 * n, 0.2)]));
    }
}

#[test]
fn a_delay_comes_changes_and_goes_with_no_click() {
    let values =
        [None, Some([0.1025, 0.0, 1.0]), Some([0.4, 0.5, 0.1]), Some([0.001, 0.0, 1.0]), None];
    for seconds in [0.05, 0.3025] {
        assert_no_click(&play(&sine(100.0, 2.0), delay(false, in_turn(seconds, values)))[0], 2.0);
    }
}

/// A delay of 0.05 s that is replaced in mid-block, at 0.2 s, and then set to `seconds`.
fn outgrown(seconds: f32) -> impl Rig {
    let (mut small, mut large) = (Delay::new(false, 0.05, 1), Delay::new(false, 0.5, 2));
    let mut replaced = false;
    move |time, span: Range<usize>, rows: &mut [Block; 8]| {
        if !replaced && time >= 0.2 && span.start > 0 {
            large.take_over(&small);
            replaced = true;
        }
        let (delay, seconds) = if replaced { (&mut large, seconds) } else { (&mut small, 0.05) };
        delay.play(Some([seconds, 0.5, 0.5]), span, rows);
    }
}

#[test]
fn echoes_go_on_in_a_delay_that_takes_over() {
    let input = noise(2, samples(0.5));
    let steady = play(&input, delay(false, |_| Some([0.05, 0.5, 0.5])));
    assert!(play_spans(&input, 0, || 40, outgrown(0.05)) == steady);
    assert_no_click(&play_spans(&sine(100.0, 1.0), 0, || 40, outgrown(0.4))[0], 2.0);
}

#[test]
fn a_compressor_follows_its_curve_and_does_not_distort_a_low_sine() {
    let (input, level) = (sine(20.0, 0.5), decibels(0.25));
    // At the threshold, the knee has taken an eighth of its 6 dB.
    for (threshold, over) in [(level - 20.0, 20.0), (level, 0.75), (level + 3.1, 0.0)] {
        let [out, ..] = play(&input, compressor(true, |_| Some([threshold, 4.0])));
        let gain = 10f32.powf(-0.75 * over / 20.0);
        let mut pairs = out.iter().zip(&input).skip(samples(0.2));
        assert!(pairs.all(|(out, input)| (out - input * gain).abs() < 1e-5));
    }
}

#[test]
fn a_compressor_attacks_in_5_ms_and_releases_in_150() {
    let input = [vec![1.0; samples(0.2)], vec![0.01; samples(0.3)]].concat();
    let [out, ..] = play(&input, compressor(true, |_| Some([-20.0, 2.0])));
    let share =
        |seconds| decibels((out[samples(seconds)] / input[samples(seconds)]).powi(2)) / -10.0;
    assert!((share(0.005) - 0.63).abs() < 0.03);
    assert!((share(0.2 + 0.027 + 0.15) - 0.37).abs() < 0.03);
}

#[test]
fn a_compressor_comes_changes_and_goes_with_no_click() {
    let (hard, open) = (Some([-80.0, 100.0]), Some([0.0, 100.0]));
    let values = [hard, open, hard, Some([-80.0, 1.0]), hard, None];
    for seconds in [0.2, 0.201, 0.2025, 0.204] {
        let [out, ..] = play(&sine(100.0, 1.3), compressor(false, in_turn(seconds, values)));
        assert_no_click(&out, 1.0);
        assert!(change(&out[..samples(0.4)]) > -0.1);
    }
}

#[test]
fn a_ducker_goes_down_holds_through_a_gap_and_comes_back() {
    let key = in_turn(0.2, [0.0009, 0.01, 0.0, 0.5, 0.0]);
    let [gain, ..] = play(&vec![1.0; samples(1.6)], ducker(|time| [key(time), 0.25]));
    let during = |from, to| &gain[samples(from)..samples(to)];
    assert!(during(0.0, 0.2).iter().chain(during(1.46, 1.6)).all(|&gain| gain == 1.0));
    assert!(during(0.235, 1.04).iter().all(|&gain| (gain - 0.25).abs() < 1e-4));
    assert!((gain[samples(1.25)] - 0.625).abs() < 0.02);
}

#[test]
fn a_ducker_makes_no_click() {
    let values = in_turn(0.2025, [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
    assert_no_click(&play(&sine(100.0, 1.6), ducker(values))[0], 1.0);
}
