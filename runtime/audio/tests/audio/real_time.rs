//! What an audio thread needs. [`Rig::run_to`] checks every render of every test for allocation.

use std::hint::black_box;

use sonorama_audio::{Builder, Mixer, Reply, Request};
use sonorama_core::VoiceId;
use sonorama_dsl::tree::Hearing;
use sonorama_dsl::{Rng, Sound, Voice, sound, vec3};

use crate::measure::{assert_near, peak};
use crate::rig::{Rig, SECOND, allocations, level, looped, mono, once, time, wav};

fn any_sound(rng: &mut Rng) -> Sound {
    let at = vec3(rng.range(-9.0..9.0), 0.0, rng.range(-9.0..9.0));
    let sound = sound("any", *rng.pick(&Voice::ALL).unwrap()).at(at).pitch(rng.range(0.3..3.0));
    let sound = sound.volume(rng.unit()).fade_in(*rng.pick(&[0.0, 0.0003, 0.02]).unwrap());
    if rng.chance(0.3) { sound.track("a.wav") } else { sound }
}

/// Half a second in which voices of every kind start, bend and stop, and then all end. `between`
/// is called before each command, with its time.
fn bustle(mut between: impl FnMut(&mut Rig, usize)) -> Rig {
    let rng = &mut Rng::new(11);
    let stereo: Vec<f32> = (0..3000).map(|_| rng.range(-0.2..0.2)).collect();
    let mut rig = Rig::with(wav(44_100, 2, &stereo));
    let (mut playing, mut now) = (Vec::new(), 0);
    while now < SECOND / 2 {
        between(&mut rig, now);
        let one = rng.below(playing.len());
        match rng.below(8) {
            0 => rig.listen(now, vec3(rng.unit(), 0.0, 0.0), rng.unit()),
            1 if !playing.is_empty() => {
                let fade = *rng.pick(&[0.0, 0.0007, 0.05]).unwrap();
                rig.stop(now, playing.swap_remove(one), fade);
            }
            2..6 if !playing.is_empty() => rig.bend(now, playing[one], any_sound(rng)),
            _ => playing.push(rig.start(now, any_sound(rng))),
        }
        now += rng.below(2) * rng.below(60);
    }
    assert!(playing.len() > 150, "the mixer's first room is outgrown twice");
    playing.into_iter().for_each(|id| rig.stop(now, id, 0.01));
    rig.run_to(SECOND * 6 / 10);
    rig
}

#[track_caller]
fn assert_each_finished_once(rig: &mut Rig) {
    rig.finished.sort();
    assert!(rig.finished.iter().copied().eq((0..rig.next).map(VoiceId)));
}

#[test]
fn the_check_for_allocation_can_fail() {
    let spare = Box::new(1);
    assert_eq!(allocations(|| drop(black_box(spare))), 1);
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 2);
}

#[test]
fn the_mixer_neither_allocates_nor_frees_while_voices_start_bend_and_stop() {
    let mut rig = bustle(|rig, now| _ = rig.run_to(now));
    assert!(peak(&rig.left()) > 0.5);
    assert_eq!(peak(&rig.left()[SECOND * 55 / 100..]), 0.0);
    assert_each_finished_once(&mut rig);
}

#[test]
fn the_output_is_the_same_however_it_is_divided() {
    let whole = bustle(|_, _| {}).out;
    for longest in [1, 50, 3000] {
        let mut rng = Rng::new(longest as u64);
        let cut = bustle(|rig, now| {
            let mut end = rig.out.len() + rng.below(longest + 1);
            while end < now {
                end = rig.run_to(end).out.len() + rng.below(longest + 1);
            }
        });
        assert!(cut.out == whole, "in calls of up to {longest}");
        assert_eq!(cut.mixer.late(), 0);
    }
}

#[test]
fn full_queues_delay_and_lose_nothing() {
    const VOICES: usize = 20_000;
    let mut rig = Rig::with(level());
    rig.hear(0, Hearing { budget: VOICES, ..Hearing::DEFAULT });
    let quiet = || looped().fade_in(0.0).volume(1.0 / 32_768.0);
    let ids: Vec<VoiceId> = (0..VOICES).map(|_| rig.start(3, quiet())).collect();
    ids.iter().rev().for_each(|&id| rig.stop(5, id, 0.0));
    assert_eq!(rig.builder.flush(), Some(time(3)));

    let sum = VOICES as f32 / 65_536.0;
    assert_eq!(rig.run_to(7).left(), [0.0, 0.0, 0.0, sum, sum, 0.0, 0.0]);
    assert!(rig.finished.len() < VOICES, "the queue back was full");
    (0..VOICES / 500).for_each(|_| _ = rig.run_to(7));
    assert_each_finished_once(&mut rig);
    assert_eq!(rig.mixer.late(), 0);
}

#[test]
fn a_late_command_plays_at_once_and_is_counted() {
    let mut rig = Rig::with(mono(&[0.5, 0.25]));
    rig.run_to(100).start(40, once());
    rig.start(100, once().volume(0.0));
    assert_eq!(rig.run_to(103).left()[99..], [0.0, 0.5, 0.25, 0.0]);
    assert_eq!((rig.mixer.late(), rig.mixer.now()), (1, time(103)));
}

#[test]
fn a_loop_that_starts_late_keeps_to_the_clock() {
    let ramp: Vec<f32> = (0..10_000).map(|n| n as f32 / 10_000.0).collect();
    let mut rig = Rig::with(mono(&ramp));
    rig.run_to(500).start(100, looped());
    assert_near(rig.run_to(2101).left()[2100], ramp[2000], 1e-6);
}

// The halves and their work can cross threads.
const _: () = {
    const fn send<T: Send>() {}
    send::<(Builder, Mixer, Request, Reply)>();
};
