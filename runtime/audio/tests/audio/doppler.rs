//! Doppler, measured on a 1 kHz tone.

use std::ops::Range;

use sonorama_dsl::{Sound, Vec3, Voice, sound};

use crate::measure::{Spectrum, assert_near, frequency, peak};
use crate::rig::{Rig, SECOND, placed, sine};

fn ahead(metres: f32) -> Sound {
    placed([0.0, 0.0, -metres]).range(1e4)
}

/// The sample and the seconds of each step in a span.
fn steps(per_second: usize, span: Range<usize>) -> impl Iterator<Item = (usize, f32)> {
    let samples = (1..).map(move |n| span.start + n * SECOND / per_second);
    samples.take_while(move |&n| n <= span.end).map(|n| (n, n as f32 / SECOND as f32))
}

/// Asserts the frequency of every 10 ms of a span.
#[track_caller]
fn assert_hz(rig: &mut Rig, span: Range<usize>, hz: f32) {
    let out = rig.run_to(span.end.max(rig.out.len())).left();
    for stretch in out[span].chunks_exact(480) {
        assert_near(frequency(stretch), hz, 0.5);
    }
}

/// A source that comes nearer for half a second, and then rests.
fn approach(per_second: usize, speed: f32, strength: f32) -> Rig {
    let mut rig = Rig::with(sine(1000.0));
    let id = rig.start(0, ahead(1000.0).doppler(strength));
    for (sample, seconds) in steps(per_second, 0..24_000) {
        rig.bend(sample, id, ahead(1000.0 - speed * seconds).doppler(strength));
    }
    rig
}

#[test]
fn the_shift_is_the_same_at_any_frame_rate() {
    for per_second in [24, 30, 60, 144] {
        assert_hz(&mut approach(per_second, 34.3, 1.0), 9600..24_000, 1111.1);
        assert_hz(&mut approach(per_second, -34.3, 1.0), 9600..24_000, 909.1);
    }
}

#[test]
fn strength_multiplies_the_speed_and_the_ratio_is_held() {
    let cases = [(34.3, 0.0, 1000.0), (34.3, 2.0, 1250.0), (34.3, 10.0, 2000.0)];
    for (speed, strength, hz) in
        cases.into_iter().chain([(900.0, 1.0, 2000.0), (-900.0, 1.0, 500.0)])
    {
        assert_hz(&mut approach(60, speed, strength), 9600..24_000, hz);
    }
}

#[test]
fn the_shift_ends_three_intervals_after_the_last_step_with_no_further_command() {
    let mut rig = approach(30, 34.3, 1.0);
    assert_hz(&mut rig, 24_000..28_800, 1111.1);
    assert_hz(&mut rig, 33_600..40_000, 1000.0);
}

#[test]
fn a_moving_listener_hears_the_shift_too() {
    let mut rig = Rig::with(sine(1000.0));
    rig.start(0, ahead(1000.0));
    for (sample, seconds) in steps(60, 0..24_000) {
        rig.listen(sample, Vec3::NEG_Z * 34.3 * seconds, 0.0);
        if sample == 12_000 {
            // A still sound that begins on the way takes over.
            rig.stop(sample, sonorama_core::VoiceId(0), 0.0);
            rig.start(sample, ahead(1000.0));
        }
    }
    assert_hz(&mut rig, 7200..12_000, 1100.0);
    assert_hz(&mut rig, 16_800..24_000, 1100.0);
}

#[test]
fn a_chase_camera_hears_no_shift_from_the_first_sample_of_a_sound() {
    for (born, speed) in [(0, 60.0), (24_000, 60.0), (36_300, 60.0), (36_000, 343.0)] {
        let (mut rig, mut id, mut gone) = (Rig::with(sine(1000.0)), None, 0.0);
        for (sample, seconds) in steps(60, 0..SECOND) {
            if id.is_none() && born < sample {
                id = Some(rig.start(born, ahead(gone + 8.0).fade_in(0.0)));
            }
            // Both stand for half a second, and then set off.
            gone = speed * (seconds - 0.5).max(0.0);
            rig.listen(sample, Vec3::NEG_Z * gone, 0.0);
            id.inspect(|&id| rig.bend(sample, id, ahead(gone + 8.0)));
        }
        assert_hz(&mut rig, born..SECOND, 1000.0);
    }
}

#[test]
fn a_lone_jump_makes_no_chirp() {
    let mut rig = Rig::with(sine(1000.0));
    let id = rig.start(0, ahead(100.0).fade_in(0.0));
    rig.bend(800, id, ahead(50.0));
    rig.listen(20_000, Vec3::Z * 70.0, 0.0);
    rig.bend(30_000, id, ahead(500.0));
    assert_hz(&mut rig, 0..SECOND, 1000.0);

    let mut rig = Rig::with(sine(1000.0));
    let id = rig.start(0, ahead(1000.0));
    for (sample, seconds) in steps(60, 0..24_000) {
        let jump = if sample > 14_000 { 300.0 } else { 0.0 };
        rig.bend(sample, id, ahead(1000.0 - 34.3 * seconds - jump));
    }
    assert_hz(&mut rig, 9600..24_000, 1111.1);
}

#[test]
fn turning_the_head_and_bending_the_volume_are_not_steps() {
    let (mut rig, mut metres) = (Rig::with(sine(1000.0)), 1000.0);
    let id = rig.start(0, ahead(metres));
    for (sample, seconds) in steps(300, 0..24_000) {
        if sample % 1600 == 0 {
            metres = 1000.0 - 34.3 * seconds;
        }
        rig.listen(sample, Vec3::ZERO, seconds);
        rig.bend(sample, id, ahead(metres).volume(1.0 - 0.1 * seconds));
    }
    assert_hz(&mut rig, 9600..24_000, 1111.1);
}

#[test]
fn a_struck_voice_that_is_carried_is_shifted_and_panned_as_it_rings() {
    let chime = |x: f32| sound("chime", Voice::Chime).at([x, 0.0, 0.0]).range(1e4);
    let mut rig = Rig::new();
    let id = rig.start(0, chime(-2.0));
    for (sample, seconds) in steps(60, 0..SECOND) {
        rig.bend(sample, id, chime(34.3 * seconds - 2.0));
    }
    rig.run_to(SECOND);
    assert_eq!((peak(&rig.ear(1)[..2400]), peak(&rig.left()[12_000..])), (0.0, 0.0));
    assert_near(Spectrum::of(&rig.ear(1)[12_000..]).strongest(0.0..9000.0), 880.0 / 1.1, 1.0);
}
