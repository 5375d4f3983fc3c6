//! The master limiter.

use crate::measure::{Spectrum, assert_near, decibels, peak};
use crate::rig::{Rig, SECOND, looped, mono, once, sine};

#[test]
fn it_is_transparent_up_to_minus_one_dbfs() {
    let samples = [0.89, -0.89, 0.3, 0.0, 0.891];
    let mut rig = Rig::with(mono(&samples));
    rig.start(0, once());
    assert_eq!(rig.run_to(5).left(), samples);
}

#[test]
fn nothing_passes_full_scale_and_a_steady_tone_stays_clean() {
    for volume in [1.9, 4.0, 100.0] {
        let mut rig = Rig::with(sine(70.0));
        rig.start(0, looped().volume(volume).fade_in(0.0));
        let out = rig.run_to(SECOND).left();
        assert!((0.9..=1.0).contains(&peak(&out)));
        let spectrum = Spectrum::of(&out[4800..]);
        assert!(decibels(spectrum.share_where(|hz| (hz - 70.0).abs() > 15.0)) < -70.0);
    }
}

#[test]
fn it_keeps_the_pan_and_lets_go_afterwards() {
    let mut rig = Rig::with(sine(100.0));
    let id = rig.start(0, looped().volume(8.0).pan(0.6));
    rig.bend(9600, id, looped());
    rig.run_to(SECOND);
    assert_near(peak(&rig.ear(1)[..9600]) / peak(&rig.left()[..9600]), 2.0, 1e-4);
    assert_eq!(peak(&rig.left()[24_000..]), 0.5);
}
