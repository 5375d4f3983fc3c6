//! What happens when the direction, the set or the spans change.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::Vec3;

use super::rig::*;
use crate::RATE;
use crate::block::{BLOCK, Block};
use crate::hrtf::{Hrtf, TAIL};

/// Blocks in a second.
const SECOND: usize = RATE as usize / BLOCK;

fn sine(hertz: f64, blocks: usize) -> Vec<f32> {
    let sample = |i: usize| 0.5 * (TAU * hertz * i as f64 / f64::from(RATE)).sin() as f32;
    (0..blocks * BLOCK).map(sample).collect()
}

fn circling(turns_a_second: f32, block: usize) -> Vec3 {
    bearing(360.0 * turns_a_second * block as f32 / SECOND as f32)
}

/// A number below `count`, from a linear congruential generator.
fn draw(seed: &mut u32, count: usize) -> usize {
    *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    (*seed >> 16) as usize % count
}

#[track_caller]
fn assert_no_click<'a>(route: Route, scene: impl Fn(usize) -> (&'a Arc<Hrtf>, Vec3)) {
    let ears = render(route, &sine(100.0, 2 * SECOND), scene);
    // The sine itself begins with a corner.
    let threes = || ears.iter().flat_map(|ear| ear[TAIL..].array_windows());
    assert_within("step", 0.01, threes().map(|[a, b, _]| b - a));
    assert_within("bend", 0.001, threes().map(|[a, b, c]| a - 2.0 * b + c));
}

#[test]
fn a_source_that_circles_fast_does_not_click() {
    let set = Hrtf::built_in();
    for turns in [2.0, 11.0] {
        assert_no_click(Route::Own, |block| (&set, circling(turns, block)));
        let overhead = |to: Vec3| Vec3::new(to.x, to.z, 0.0);
        assert_no_click(Route::Own, |block| (&set, overhead(circling(turns, block))));
    }
}

#[test]
fn a_jump_from_left_to_right_does_not_click() {
    let set = Hrtf::built_in();
    for blocks in [1, 7, 61] {
        assert_no_click(Route::Own, |block| (&set, [Vec3::NEG_X, Vec3::X][block / blocks % 2]));
    }
}

#[test]
fn a_change_of_set_does_not_click() {
    let sets = [Hrtf::built_in(), LOPSIDED.clone()];
    for route in ROUTES {
        for blocks in [1, 7, 61] {
            assert_no_click(route, |block| (&sets[block / blocks % 2], bearing(-60.0)));
        }
    }
}

#[test]
fn a_jump_and_a_new_set_are_followed_within_30_ms_and_exactly_within_60() {
    let (old, input) = (Hrtf::built_in(), sine(500.0, 80));
    for route in ROUTES {
        let scene = |block| if block < 10 { (&old, Vec3::NEG_X) } else { (&*LOPSIDED, Vec3::X) };
        let jumped = render(route, &input, scene);
        let still = render(route, &input, |_| (&LOPSIDED, Vec3::X));
        let after = |ms: usize| 10 * BLOCK + 48 * ms..;
        for (jumped, still) in jumped.iter().zip(&still) {
            let errors = jumped[after(30)].iter().zip(&still[after(30)]).map(|(a, b)| a - b);
            assert_within("after 30 ms", 0.02, errors);
            assert_eq!(jumped[after(60)], still[after(60)]);
        }
    }
}

/// Motion itself spreads a tone by some hertz. Steps would add sidebands at multiples of their
/// rate, which is 750 Hz for blocks.
#[test]
fn a_high_tone_that_circles_has_no_sidebands() {
    let set = Hrtf::built_in();
    // Turns a second, blocks between new directions, and the limit in decibels.
    for (turns, held, limit) in [(0.5, 1, -70.0), (2.0, 1, -50.0), (0.5, 12, -60.0)] {
        for hertz in [4e3, 8e3, 12e3] {
            let scene = |block| (&set, circling(turns, block / held * held));
            let [left, _] = render(Route::Own, &sine(hertz, 2 * SECOND), scene);
            let size = left.len();
            let hann = |i: usize| 1.0 - (TAU * i as f64 / size as f64).cos() as f32;
            let windowed = Vec::from_iter(left.iter().enumerate().map(|(i, it)| it * hann(i)));
            let (mut far, mut whole) = (0.0, 0.0);
            for (bin, value) in transform(&windowed, size).iter().enumerate() {
                whole += value.norm_sqr();
                far += value.norm_sqr() * f32::from((bin as f64 / 2.0 - hertz).abs() > 300.0);
            }
            let sidebands = decibels(far / whole);
            println!("{hertz} Hz, {turns} turns, held {held}: {sidebands} dB");
            assert!(sidebands < limit);
        }
    }
}

#[test]
fn how_blocks_are_divided_leaves_no_trace() {
    let (sets, input) = ([Hrtf::built_in(), LOPSIDED.clone()], sine(3210.0, 300));
    for route in ROUTES {
        let run = |longest: usize| {
            let (mut player, mut heard, mut seed) = (Player::new(route), Vec::new(), 1);
            for (block, input) in input.as_chunks::<BLOCK>().0.iter().enumerate() {
                let (set, to) = (&sets[block / 70 % 2], circling(3.0, block.clamp(20, 150)));
                let mut start = 0;
                if block % 130 == 0 {
                    player.reset();
                    start = 37;
                }
                while start < BLOCK {
                    let length = if longest == BLOCK { BLOCK } else { draw(&mut seed, longest) };
                    let span = start..BLOCK.min(start + length);
                    let mut only = [f32::NAN; BLOCK];
                    only[span.clone()].copy_from_slice(&input[span.clone()]);
                    let ears = player.play(set, to, span.clone(), &only);
                    assert!(ears.as_flattened().iter().all(|sample| sample.is_finite()));
                    heard.extend(span.clone().map(|i| ears.map(|ear| ear[i].to_bits())));
                    start = span.end;
                }
            }
            heard
        };
        assert!(run(BLOCK) == run(40) && run(BLOCK) == run(3), "{route:?}");
    }
}

#[test]
fn a_reset_forgets_everything_and_lets_go_of_the_set() {
    let (set, input): (_, Block) = (changed(|_| ()), std::array::from_fn(|i| (i as f32).sin()));
    for route in ROUTES {
        let mut player = Player::new(route);
        player.play(&set, Vec3::X, 0..BLOCK, &input);
        player.play(&LOPSIDED, Vec3::Y, 0..20, &input);
        player.reset();
        assert_eq!(Arc::strong_count(&set), 1);
        let [used, fresh] = [player, Player::new(route)]
            .map(|mut player| player.play(&LOPSIDED, Vec3::NEG_X, 30..BLOCK, &input));
        assert_eq!(used, fresh);
    }
}

#[test]
fn a_vector_with_no_direction_is_heard_from_ahead() {
    let response = |to| impulse_response(Route::Own, &Hrtf::built_in(), to);
    for to in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        let (odd, ahead) = (response(to).concat(), response(Vec3::NEG_Z).concat());
        assert_within("no direction", 1e-6, odd.iter().zip(ahead).map(|(a, b)| a - b));
    }
}
