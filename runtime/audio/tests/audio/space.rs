//! Distance and pan.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};

use sonorama_dsl::{Sound, Vec3, Voice, sound, vec3};

use crate::measure::{assert_near, assert_smooth, peak, rms};
use crate::rig::{Rig, SECOND, level, looped, placed, sine};

fn gains_from(listener: Vec3, yaw: f32, sound: Sound) -> [f32; 2] {
    let mut rig = Rig::with(level());
    rig.listen(0, listener, yaw);
    rig.start(0, sound.fade_in(0.0));
    rig.run_to(1).out[0].map(|sample| 2.0 * sample)
}

fn gains(sound: Sound) -> [f32; 2] {
    gains_from(Vec3::ZERO, 0.0, sound)
}

#[test]
fn gain_is_one_within_range_and_halves_with_each_doubling() {
    for (x, gain) in [(1.0, 1.0), (5.0, 1.0), (10.0, 0.5), (20.0, 0.25), (640.0, 1.0 / 128.0)] {
        assert_eq!(gains(placed([x, 0.0, 0.0])), [0.0, gain]);
    }
    assert_eq!(gains(placed([-40.0, 0.0, 0.0]).range(20.0).volume(0.5)), [0.25, 0.0]);
}

#[test]
fn panning_is_equal_power_all_round() {
    for step in 0..24 {
        let (x, z) = (step as f32 * TAU / 24.0).sin_cos();
        let [left, right] = gains(placed([2.0 * x, 0.0, 2.0 * z]));
        assert_near(left.hypot(right), 1.0, 1e-6);
        assert_near(right * right - left * left, x, 1e-6);
    }
}

#[test]
fn ahead_behind_above_and_inside_the_head_are_centred() {
    for at in [Vec3::NEG_Z, Vec3::Z, Vec3::Y, Vec3::ZERO] {
        assert_eq!(gains(placed(at * 3.0)), [FRAC_1_SQRT_2; 2]);
    }
    let [left, right] = gains(placed([0.2, 0.0, 0.0]));
    assert!(right > 2.0 * left);
}

#[test]
fn the_listener_has_a_place_and_a_turn() {
    // Having turned left, it has −Z on its right.
    let [left, right] = gains_from(Vec3::X * 7.0, FRAC_PI_2, placed([7.0, 0.0, -10.0]));
    assert_near(left, 0.0, 1e-3);
    assert_near(right, 0.5, 1e-6);
}

#[test]
fn a_playing_voice_follows_a_turn_of_the_head() {
    let mut rig = Rig::with(level());
    rig.start(0, placed([0.0, 0.0, -2.0]));
    rig.listen(2000, Vec3::ZERO, -FRAC_PI_2);
    assert_near(rig.run_to(7000).out[6999][0], 0.5, 1e-6);
}

#[test]
fn a_placeless_voice_ignores_its_place_and_a_placed_one_its_pan() {
    assert_eq!(gains(looped().at([500.0, 0.0, 0.0])), [1.0, 1.0]);
    assert_eq!(gains(looped().pan(-1.0)), [1.0, 0.0]);
    assert_eq!(gains(looped().pan(0.0)), [FRAC_1_SQRT_2; 2]);
    assert_eq!(gains(placed([1.0, 0.0, 0.0]).pan(-1.0)), [0.0, 1.0]);
}

#[test]
fn made_voices_are_placed_as_their_kind_says() {
    for voice in Voice::ALL {
        let hear = |at: Vec3| {
            let mut rig = Rig::new();
            rig.start(0, sound("a", voice).at(at));
            rig.run_to(4800);
            [0, 1].map(|ear| rms(&rig.ear(ear)))
        };
        let (near, far) = (hear(Vec3::X), hear(Vec3::X * 20.0));
        if voice.is_placeless() {
            assert!(near == far && near[0] > 0.01, "{voice:?}");
        } else {
            assert_eq!((near[0], far[0]), (0.0, 0.0));
            assert_near(far[1] / near[1], 0.25, 1e-4);
        }
    }
}

#[test]
fn passing_through_the_listener_is_smooth() {
    let mut rig = Rig::with(sine(100.0));
    let id = rig.start(0, placed([-10.0, 0.0, 0.0]));
    for frame in 1..60 {
        rig.bend(frame * 800, id, placed([(frame as f32 - 30.0) / 3.0, 0.0, 0.0]));
    }
    rig.run_to(SECOND);
    (0..2).for_each(|ear| assert_smooth(&rig.ear(ear)));
}

#[test]
fn the_furthest_places_are_silent_and_spoil_nothing() {
    let mut rig = Rig::with(sine(100.0));
    let far = |n: usize| vec3(3e18, -3e18, 3e18) * if n % 4 < 2 { 1.0 } else { -1.0 };
    let id = rig.start(0, placed(far(0)).doppler(10.0));
    for n in 1..2000 {
        rig.listen(n, -far(n), 1.0);
        rig.bend(n, id, placed(far(n)).doppler(10.0));
    }
    rig.listen(2000, Vec3::ZERO, 0.0);
    rig.bend(2000, id, placed(Vec3::NEG_X));
    let out = rig.run_to(9600).left();
    assert_eq!(peak(&out[..2000]), 0.0);
    assert_near(peak(&out[8000..]), 0.5, 1e-3);
}
