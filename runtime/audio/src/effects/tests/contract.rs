//! The promises that every effect makes.

use super::*;

/// One of each, with values that jump about. Those with tails are quiet within 0.9 s.
fn every_effect(at_once: bool) -> [(&'static str, Box<dyn Rig>); 7] {
    let cutoffs = [[Some(12e3), Some(80.0)], [None, Some(2e4)], [Some(300.0), Some(90.0)]];
    let echoes = [Some([0.001, 0.9, 1.0]), None, Some([0.03, 0.3, 0.5])];
    let tails = [[0.3, 0.0, 0.5], [0.05, 1.0, 30.0], [0.1, 0.5, 4.0]];
    let rooms = [([0.0; 6], 1.0), ([1e9; 6], 0.0), ([1.0, 2.0, 3.0, 40.0, 1e9, 0.1], 0.7)];
    let squeezes = [Some([-30.0, 4.0]), None, Some([-80.0, 100.0])];
    [
        ("filter", Box::new(filter(at_once, in_turn(0.07, cutoffs)))),
        ("delay", Box::new(delay(at_once, in_turn(0.07, echoes)))),
        ("compressor", Box::new(compressor(at_once, in_turn(0.07, squeezes)))),
        ("ducker", Box::new(ducker(in_turn(0.07, [[0.5, 0.2], [0.003, 0.6], [0.0, 0.0]])))),
        ("reverb", Box::new(reverb(in_turn(0.07, tails)))),
        ("reflections", Box::new(reflections(in_turn(0.07, rooms)))),
        ("convolver", Box::new(convolver(&[noise(1, 17_000), noise(2, 9_000)]))),
    ]
}

#[test]
fn how_blocks_are_divided_and_silence_is_skipped_leaves_no_trace() {
    // The second burst wakes each effect in mid-block.
    let input = [padded(noise(3, 12_000), 1.5007), padded(noise(4, 3_000), 0.5)].concat();
    for (at_once, start) in [(true, 0), (true, 37), (false, 0), (false, 37)] {
        for ((name, whole), (_, divided)) in
            every_effect(at_once).into_iter().zip(every_effect(at_once))
        {
            let mut lengths = noise(5, 999).into_iter().cycle();
            let most = || (lengths.next().unwrap().abs() * 50.0) as usize + 1;
            let whole = play_spans(&input, start, || BLOCK, whole).concat();
            let divided = play_spans(&input, start, most, divided).concat();
            assert!(whole.iter().zip(divided).all(|(a, b)| a.to_bits() == b.to_bits()), "{name}");
        }
    }
}

#[test]
fn tails_end_in_zeros_and_pass_no_denormals() {
    let loudest = noise(6, 9_000).iter().map(|sample| sample * 1e6).collect();
    let input = padded(loudest, 1.5);
    for (name, rig) in every_effect(true) {
        for row in play(&input, rig) {
            assert!(row.iter().all(|&sample| sample == 0.0 || sample.is_normal()), "{name}");
            assert_eq!(peak(&row[samples(1.3)..]), 0.0, "{name}");
        }
    }
}

#[test]
fn an_effect_that_has_fallen_quiet_remembers_nothing() {
    let (burst, gap) = (noise(7, 5_000), samples(2.0));
    let twice = [padded(noise(8, 9_000), 2.0), padded(burst.clone(), 0.6)].concat();
    let once = [vec![0.0; gap], padded(burst, 0.6)].concat();
    for ((name, used), (_, fresh)) in every_effect(true).into_iter().zip(every_effect(true)) {
        // Its release only tends to its end.
        if name == "compressor" {
            continue;
        }
        for (used, fresh) in play(&twice, used).iter().zip(play(&once, fresh)) {
            assert!(used[gap..] == fresh[gap..], "{name}");
        }
    }
}

#[test]
fn effects_say_that_they_are_quiet_once_their_tails_are_over() {
    let (mut delay, mut reverb) = (Delay::new(true, 0.1, 1), Reverb::new());
    let mut reflections = Reflections::new();
    let mut convolver = Convolver::new(Arc::new(Response::new(&[noise(9, 9_000)])));
    let (simd, tail) = (Level::new(), Tail { decay: 0.2, damping: 0.5, free_path: 5.0 });
    play(&impulse(1.1), |time, span: Range<usize>, rows: &mut [Block; 8]| {
        let quiet =
            [delay.is_quiet(), reverb.is_quiet(), reflections.is_quiet(), convolver.is_quiet()];
        if !(0.1..1.0).contains(&time) {
            assert_eq!(quiet, [time == 0.0 || time >= 1.0; 4]);
        }
        let input = rows[0];
        delay.play(Some([0.1, 0.1, 1.0]), span.clone(), rows);
        reverb.play(simd, tail, span.clone(), &input, rows);
        reflections.play([3.0; 6], 0.8, span.clone(), &input, rows.first_chunk_mut().unwrap());
        convolver.play(simd, span, &input, rows.first_chunk_mut().unwrap());
    });
}

#[test]
fn an_effect_that_is_out_passes_its_input_untouched() {
    let input = noise(10, samples(1.0));
    let outs = [
        play(&input, filter(true, in_turn(0.1, [[Some(500.0); 2], [None; 2]]))),
        play(&input, delay(true, in_turn(0.1, [Some([0.02, 0.3, 1.0]), None]))),
        play(&input, compressor(true, in_turn(0.1, [Some([-60.0, 20.0]), None]))),
        play(&input, ducker(in_turn(0.1, [[1.0, 0.0], [0.0, 0.0]]))),
    ];
    for ([out, ..], seconds) in outs.into_iter().zip([0.25, 0.6, 0.25, 0.8]) {
        assert!(out[..samples(0.1)] != input[..samples(0.1)]);
        assert!(out[samples(seconds)..] == input[samples(seconds)..]);
    }
}
