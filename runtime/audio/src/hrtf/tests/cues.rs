//! What a still source sounds like.

use glam::Vec3;

use super::rig::*;
use crate::block::BLOCK;
use crate::hrtf::{Hrtf, TAIL, grid};

/// For each degree round the horizon, how far a cue is from the raw file's. Between measurements,
/// which are 5° apart, the file's cue is taken to change steadily.
fn errors(route: Route, ours: impl Fn(&Heard) -> f32, raw: impl Fn(&Heard) -> f32) -> Vec<f32> {
    let raw = Vec::from_iter((0..=72).map(|i| {
        let to = bearing(5.0 * i as f32);
        let measurement = KEMAR.all.iter().find(|it| it.position.normalize().distance(to) < 1e-3);
        raw(&Heard::of(&measurement.unwrap().responses, KEMAR.rate))
    }));
    Vec::from_iter((0..360).map(|degrees| {
        let (before, after) = (raw[degrees / 5], raw[degrees / 5 + 1]);
        let heard = Heard::through(route, &Hrtf::built_in(), bearing(degrees as f32));
        ours(&heard) - (before + (after - before) * (degrees % 5) as f32 / 5.0)
    }))
}

#[test]
fn a_source_on_the_right_is_louder_and_sooner_in_the_right_ear() {
    for route in ROUTES {
        let heard = Heard::through(route, &Hrtf::built_in(), Vec3::X);
        assert!(heard.level_difference(white) > 10.0, "{route:?}");
        assert!((0.55..0.8).contains(&heard.time_difference()), "{route:?}");
    }
}

#[test]
fn white_noise_has_the_level_difference_of_the_raw_file() {
    let level = |heard: &Heard| heard.level_difference(white);
    for (route, limit) in ROUTES.into_iter().zip([2.0, 4.0]) {
        assert_within(&format!("{route:?} white dB"), limit, errors(route, level, level));
    }
}

/// The raw file has a weak bass and a resonance of 20 dB at 2.5 kHz, so noise is pink at its
/// eardrums only once that is taken out of it.
#[test]
fn noise_that_is_pink_at_the_eardrums_has_the_level_difference_of_the_raw_file() {
    let all = Vec::from_iter(KEMAR.all.iter().map(|it| Heard::of(&it.responses, KEMAR.rate)));
    let common = |bin: usize| all.iter().map(|it| it.power_at(bin as f32 * STEP)).sum::<f32>();
    let common = Vec::from_iter((0..all[0].0[0].len()).map(common));
    let raw = |it: &Heard| it.level_difference(|at| pink(at) / common[(at / STEP) as usize]);
    for (route, limit) in ROUTES.into_iter().zip([2.0, 4.0]) {
        let errors = errors(route, |heard| heard.level_difference(pink), raw);
        assert_within(&format!("{route:?} pink dB"), limit, errors);
    }
}

#[test]
fn the_time_difference_is_that_of_the_raw_file() {
    for (route, limit) in ROUTES.into_iter().zip([0.1, 0.2]) {
        let errors = errors(route, Heard::time_difference, Heard::time_difference);
        assert_within(&format!("{route:?} ms"), limit, errors);
    }
}

#[test]
fn ahead_differs_from_behind_and_from_above() {
    for route in ROUTES {
        let [ahead, behind, above] =
            [Vec3::NEG_Z, Vec3::Z, Vec3::Y].map(|to| Heard::through(route, &Hrtf::built_in(), to));
        let band = |low: f32, high: f32| move |at: f32| f32::from((low..high).contains(&at));
        let (presence, notch) = (band(3e3, 5e3), band(7e3, 9e3));
        assert!(decibels(ahead.power(presence) / behind.power(presence)) > 2.0, "{route:?}");
        assert!(decibels(above.power(notch) / ahead.power(notch)) > 5.0, "{route:?}");
    }
}

#[test]
fn the_ears_powers_sum_to_one_over_all_directions_from_the_lowest_bass_up() {
    for route in ROUTES {
        let all = Vec::from_iter(sphere().map(|to| Heard::through(route, &Hrtf::built_in(), to)));
        let mean = |at: f32| all.iter().map(|it| it.power_at(at)).sum::<f32>() / all.len() as f32;
        let errors = (0..=340).map(|i| decibels(mean(i as f32 * STEP)));
        assert_within(&format!("{route:?} diffuse dB"), 0.5, errors);
    }
}

#[test]
fn the_two_routes_agree_in_level_and_in_the_phase_of_the_bass() {
    let both = |to| ROUTES.map(|route| Heard::through(route, &Hrtf::built_in(), to));
    let level = |[own, bus]: &[Heard; 2], noise: fn(f32) -> f32| {
        decibels(own.power(noise) / bus.power(noise))
    };
    let horizon = Vec::from_iter((0..180).map(|i| both(bearing(2.0 * i as f32))));
    assert_within("routes white dB", 1.5, horizon.iter().map(|it| level(it, white)));
    let all = Vec::from_iter(sphere().map(both));
    assert_within("routes pink dB", 1.5, all.iter().map(|it| level(it, pink)));
    let phases = all.iter().flat_map(|[own, bus]| {
        let bass = (0..2).flat_map(|ear| (1..=(500.0 / STEP) as usize).map(move |bin| (ear, bin)));
        bass.map(|(ear, bin)| (own.0[ear][bin] / bus.0[ear][bin]).arg().to_degrees())
    });
    assert_within("routes degrees", 20.0, phases);
}

#[test]
fn the_nearer_ear_begins_within_five_samples() {
    for route in ROUTES {
        let onsets = sphere().map(|to| {
            let [left, right] = impulse_response(route, &Hrtf::built_in(), to);
            left.iter().zip(right).position(|(l, r)| l.abs().max(r.abs()) > 0.15).unwrap() as f32
        });
        assert_within(&format!("{route:?} onset"), 5.0, onsets);
    }
}

#[test]
fn nothing_sounds_after_the_tail() {
    for (route, to) in ROUTES.into_iter().flat_map(|route| sphere().map(move |to| (route, to))) {
        let ears = impulse_response(route, &LOPSIDED, to);
        assert!(ears.iter().all(|ear| ear[TAIL..] == [0.0; BLOCK]));
    }
}

#[test]
fn order_shares_foretell_the_power_of_a_wide_source() {
    let set = Hrtf::built_in();
    let power = |length: f32| -> f32 {
        sphere().map(|to| Heard::through(Route::Bus, &set, to * length).power(pink)).sum()
    };
    let (shares, point) = (set.order_shares(), power(1.0));
    assert!((shares.iter().sum::<f32>() - 1.0).abs() < 1e-6);
    let errors = [0.0f32, 0.5, 0.8].map(|length| {
        let foretold: f32 = (0..4).map(|l| shares[l] * length.powi(2 * l as i32)).sum();
        decibels(power(length) / point / foretold)
    });
    assert_within("shares dB", 0.3, errors);
}

#[test]
fn the_grid_finds_its_own_points_and_blends_to_any_direction() {
    let points = Vec::from_iter(grid::points().map(|point| point.direction));
    let errors = points.iter().copied().chain(sphere()).map(|to| {
        let blend: Vec3 = grid::around(to).iter().map(|&(i, weight)| points[i] * weight).sum();
        blend.normalize().distance(to).to_degrees()
    });
    assert_within("grid degrees", 0.4, errors);
}
