//! Nothing clicks, and every change is on time.

use sonorama_dsl::Sound;

use crate::measure::{assert_near, assert_smooth};
use crate::rig::{Rig, level, looped, once, placed, sine};

/// Samples at which to try a change: all round a cycle of 100 Hz, and all over the mixer's block.
fn phases(from: usize) -> impl Iterator<Item = usize> {
    (from..from + 480).step_by(29)
}

#[test]
fn fades_begin_and_end_on_their_samples() {
    let mut rig = Rig::with(level());
    let id = rig.start(37, looped());
    rig.stop(2011, id, 0.1);
    let out = rig.run_to(8000).left();
    for (n, &sample) in out.iter().enumerate() {
        let gain = ((n as f32 - 37.0) / 960.0).min((6811.0 - n as f32) / 4800.0).clamp(0.0, 1.0);
        assert_near(sample, 0.5 * gain, 1e-6);
    }
    assert!(out[6810] > 0.0 && out[6811..].iter().all(|&sample| sample == 0.0));
    assert_eq!(rig.finished, [id]);
}

#[test]
fn a_fade_of_zero_is_no_fade_and_a_short_one_is_as_short_as_it_says() {
    let mut rig = Rig::with(level());
    let id = rig.start(70, looped().fade_in(0.0));
    rig.stop(75, id, 0.0);
    let id = rig.start(77, looped().fade_in(2.0 / 48_000.0));
    rig.stop(80, id, 2.0 / 48_000.0);
    let expected = [0.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.0, 0.0, 0.0, 0.25, 0.5, 0.5, 0.25, 0.0, 0.0];
    assert_eq!(rig.run_to(84).left()[69..], expected);
}

#[test]
fn a_stop_is_smooth_at_any_phase_and_in_the_midst_of_a_fade_in() {
    for stop in phases(300).chain(phases(3000)) {
        let mut rig = Rig::with(sine(100.0));
        let id = rig.start(0, looped());
        rig.stop(stop, id, 0.1);
        assert_smooth(&rig.run_to(9000).left());
    }
}

#[test]
fn a_voice_stopped_during_a_long_fade_in_gets_no_louder() {
    let mut rig = Rig::with(level());
    let id = rig.start(0, looped().fade_in(1.0));
    rig.stop(4800, id, 1.0);
    let out = rig.run_to(30_000).left();
    assert_near(out[4800], 0.05, 1e-6);
    assert_near(out[28_800], 0.025, 1e-6);
}

#[test]
fn a_struck_voice_keeps_its_attack_and_fades_if_it_is_cut() {
    let mut rig = Rig::with(level());
    let id = rig.start(10, once());
    rig.stop(100, id, 0.01);
    let out = rig.run_to(1000).left();
    assert_eq!((out[9], out[10], out[580]), (0.0, 0.5, 0.0));
    assert_near(out[340], 0.25, 1e-6);
}

#[test]
fn bends_are_smooth_even_when_one_undoes_another() {
    let left = || placed([-2.0, 0.0, -1.0]);
    let changes: [(Sound, Sound); 7] = [
        (placed([-2.0, 0.0, 0.0]), placed([2.0, 0.0, 0.0])),
        (left(), placed([-900.0, 0.0, 0.0])),
        (left(), left().range(0.01)),
        (looped(), looped().volume(0.0)),
        (looped(), looped().pitch(1.4)),
        (looped(), looped().pitch(0.0)),
        (looped(), looped().pan(1.0)),
    ];
    for (from, to) in changes {
        for change in phases(2000) {
            let mut rig = Rig::with(sine(100.0));
            let id = rig.start(0, from.clone().doppler(0.0));
            rig.bend(change, id, to.clone().doppler(0.0));
            rig.bend(change + 400, id, from.clone().doppler(0.0));
            rig.bend(change + 800, id, to.clone().doppler(0.0));
            rig.run_to(8000);
            (0..2).for_each(|ear| assert_smooth(&rig.ear(ear)));
        }
    }
}

#[test]
fn a_bend_changes_nothing_early_and_has_settled_after_100_ms() {
    for volume in [0.0, 0.25] {
        let mut rig = Rig::with(level());
        let id = rig.start(0, looped().fade_in(0.0));
        rig.bend(1001, id, looped().volume(volume));
        let out = rig.run_to(7000).left();
        assert!(out[..=1001].iter().all(|&sample| sample == 0.5));
        assert!(out[1300] < 0.48);
        assert!(out[5801..].iter().all(|&sample| sample == 0.5 * volume));
    }
}

#[test]
fn a_voice_starts_at_its_right_gain_and_pan_even_if_they_are_set_in_a_later_round() {
    let mut rig = Rig::with(level());
    let id = rig.start(21, placed([-1.0, 0.0, 0.0]).fade_in(0.0));
    rig.bend(21, id, placed([10.0, 0.0, 0.0]));
    assert!(rig.run_to(500).out[21..].iter().all(|&frame| frame == [0.0, 0.25]));
}
