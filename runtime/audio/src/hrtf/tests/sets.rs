//! Making a set from measurements of every kind.

use std::sync::Arc;

use glam::Vec3;

use super::rig::*;
use crate::hrtf::Hrtf;
use crate::hrtf::sofa::{MOST_BYTES, Measurement, Measurements};

/// Checks that a set has the built-in one's cues round the horizon, give or take the offsets.
#[track_caller]
fn assert_like_kemar(set: &Arc<Hrtf>, decibels: f32, ms: f32) {
    let pair = |i: usize| {
        [set, &Hrtf::built_in()].map(|set| Heard::through(Route::Own, set, bearing(7.0 * i as f32)))
    };
    let pairs = Vec::from_iter((0..52).map(pair));
    let level = |[a, b]: &[Heard; 2]| a.level_difference(pink) - b.level_difference(pink);
    assert_within("dB", 1.5, pairs.iter().map(|pair| level(pair) - decibels));
    let time = |[a, b]: &[Heard; 2]| a.time_difference() - b.time_difference();
    assert_within("ms", 0.06, pairs.iter().map(|pair| time(pair) - ms));
}

fn refusal(bytes: &[u8]) -> String {
    Hrtf::from_sofa(bytes).err().expect("a refusal").cause
}

/// Rounding differs between processors, so the last step or two may.
#[test]
fn the_embedded_table_is_what_the_script_makes() {
    let made = Arc::new(Hrtf::from_sofa(&FILE).unwrap_or_else(|why| panic!("{}", why.cause)));
    let numbers = |bytes: &[u8]| {
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f32::from(i16::from_le_bytes(it))))
    };
    let (new, kept) = (numbers(&made.table()), numbers(include_bytes!("../kemar.bin")));
    assert!(new.len() == kept.len() && 2 * kept.len() < 150_000);
    assert_within("steps, so run scripts/make-hrtf", 4.0, new.iter().zip(kept).map(|(a, b)| a - b));
    for route in ROUTES {
        let errors = sphere().flat_map(|to| {
            let [a, b] = [&made, &Hrtf::built_in()].map(|set| impulse_response(route, set, to));
            a.concat().into_iter().zip(b.concat()).map(|(a, b)| a - b)
        });
        assert_within("the table read back", 0.005, errors);
    }
}

#[test]
fn a_lopsided_head_with_delays_stays_lopsided() {
    assert_like_kemar(&LOPSIDED, 6.0, 10.0 / 44.1);
    let bus = Heard::through(Route::Bus, &LOPSIDED, Vec3::NEG_Z);
    assert!((bus.level_difference(pink) - 6.0).abs() < 1.5);
}

#[test]
fn the_rate_the_gain_and_silence_at_both_ends_make_no_difference() {
    let set = changed(|set| {
        set.rate *= 2.0;
        for ear in set.all.iter_mut().flat_map(|it| &mut it.responses) {
            // The zeros between the samples add only an image above 22 kHz.
            let doubled = ear.iter().flat_map(|sample| [sample * 1e-4, 0.0]);
            *ear = [0.0; 2000].into_iter().chain(doubled).chain([0.0; 2000]).collect();
        }
    });
    let errors = sphere().flat_map(|to| {
        let [a, b] = [&set, &Hrtf::built_in()].map(|set| impulse_response(Route::Own, set, to));
        a.concat().into_iter().zip(b.concat()).map(|(a, b)| a - b)
    });
    assert_within("samples", 0.05, errors);
}

#[test]
fn a_sparse_ring_is_enough() {
    let kept = |to: Vec3| (0..24).any(|i| bearing(15.0 * i as f32).distance(to) < 1e-3);
    assert_like_kemar(&changed(|set| set.all.retain(|it| kept(it.position.normalize()))), 0.0, 0.0);
}

#[test]
fn of_several_distances_the_farthest_that_is_well_covered_is_used() {
    let set = changed(|set| {
        let deaf = |scale: f32| {
            move |it: &Measurement| Measurement {
                position: it.position * scale,
                responses: [vec![1.0], vec![0.01]],
                delays: [0.0; 2],
            }
        };
        set.all.extend(KEMAR.all.iter().map(deaf(0.5)));
        set.all.extend(KEMAR.all.iter().step_by(10).map(deaf(2.0)));
    });
    assert_like_kemar(&set, 0.0, 0.0);
}

#[test]
fn ears_in_the_other_order_are_put_right() {
    let set = changed(|set| set.all.iter_mut().for_each(|it| it.responses.reverse()));
    assert_like_kemar(&set, 0.0, 0.0);
}

#[test]
fn the_cues_fade_with_no_jump_across_the_hole_below() {
    let cues = Vec::from_iter((3..=9).map(|tens| {
        let (down, right) = (10.0 * tens as f32).to_radians().sin_cos();
        let heard = Heard::through(Route::Own, &Hrtf::built_in(), Vec3::new(right, -down, 0.0));
        [heard.level_difference(pink), 10.0 * heard.time_difference()]
    }));
    for [above, below] in cues.array_windows() {
        assert!((0..2).all(|cue| (-0.2..3.5).contains(&(above[cue] - below[cue]))), "{cues:?}");
    }
    assert_within("straight down", 0.05, cues[6]);
}

#[test]
fn bare_impulses_at_a_low_rate_make_a_flat_set() {
    let set = changed(|set| {
        set.rate = 8000.0;
        set.all.iter_mut().for_each(|it| it.responses = [vec![1.0], vec![1.0]]);
    });
    for route in ROUTES {
        let heard = Heard::through(route, &set, bearing(40.0));
        assert_within("dB", 0.2, [100.0, 3e3, 15e3].map(|at| decibels(heard.power_at(at))));
    }
}

#[test]
fn too_few_directions_are_refused() {
    let only = |kept: fn(Vec3) -> bool| {
        let all = KEMAR.all.iter().filter(|it| kept(it.position)).cloned().collect();
        Hrtf::from_measurements(&Measurements { rate: KEMAR.rate, all }).err().map(|why| why.cause)
    };
    for refusal in [only(|_| false), only(|to| to.x > 0.0), only(|to| to.x.abs() < 0.01)] {
        assert_eq!(refusal.as_deref(), Some("has sound from too few directions"));
    }
}

#[test]
fn other_files_and_broken_ones_are_refused() {
    assert_eq!(refusal(b""), "is no SOFA file");
    assert_eq!(refusal(b"RIFF....WAVEfmt "), "is no SOFA file");
    assert_eq!(refusal(&vec![0; MOST_BYTES + 1]), "is larger than 256 MiB");
    for length in [8, 100, FILE.len() / 2] {
        assert!(refusal(&FILE[..length]).starts_with("is damaged"));
    }
    let mut holed = FILE.clone();
    holed[500_000..600_000].fill(0);
    assert!(refusal(&holed).starts_with("is damaged"));
}
