//! Recordings that come late or not at all.

use sonorama_audio::Unusable;
use sonorama_core::Action;
use sonorama_dsl::{Path, Voice, sound};

use crate::measure::{assert_near, assert_smooth, peak};
use crate::rig::{Clip, Rig, level, looped, mono, once, sine};

fn load(rig: &mut Rig, sample: usize, clip: Result<Clip, Unusable>) {
    assert_eq!(rig.serve(sample, clip.as_ref().map_err(Clone::clone)), 1);
}

fn missing() -> Result<Clip, Unusable> {
    Err(Unusable { cause: "is missing".into(), remedy: "Find it".into() })
}

fn preload(rig: &mut Rig) {
    rig.apply(0, Action::Preload(vec![(Path::default().join(&"early".into()), "a.wav".into())]));
}

#[test]
fn a_preloaded_file_is_asked_for_once_and_plays_on_its_sample() {
    let mut rig = Rig::new();
    preload(&mut rig);
    preload(&mut rig);
    load(&mut rig, 9000, Ok(level()));
    rig.start(9100, once());
    assert!(rig.builder.next_request().is_none());
    assert_eq!(rig.run_to(9101).left()[9099..], [0.0, 0.5]);
}

#[test]
fn a_failed_file_falls_back_to_the_made_voice_and_is_a_problem_for_each_node() {
    let (mut rig, mut made) = (Rig::new(), Rig::new());
    preload(&mut rig);
    rig.start(5, sound("before", Voice::Engine).track("a.wav"));
    load(&mut rig, 5, missing());
    rig.start(90, sound("after", Voice::Chime).track("a.wav"));
    made.start(5, sound("before", Voice::Engine));
    made.start(90, sound("after", Voice::Chime));
    assert_eq!(rig.run_to(2000).out, made.run_to(2000).out);
    assert!(peak(&rig.left()) > 0.05);
    let texts =
        ["early", "before", "after"].map(|node| format!("{node}: \"a.wav\" is missing. Find it."));
    assert_eq!(rig.problem_texts(), texts);
    assert!(rig.builder.next_request().is_none());
}

#[test]
fn a_struck_recording_may_start_50_ms_late() {
    let mut rig = Rig::new();
    rig.start(100, once());
    load(&mut rig, 2500, Ok(mono(&[0.5, 0.25])));
    assert_eq!(rig.run_to(2503).left()[2499..], [0.0, 0.5, 0.25, 0.0]);
    assert!(rig.problems.list().is_empty());
}

#[test]
fn any_later_it_is_not_heard_and_the_problem_names_preload() {
    for cut in [false, true] {
        let mut rig = Rig::new();
        let id = rig.start(100, once());
        if cut {
            rig.stop(2501, id, 0.1);
        }
        load(&mut rig, 2501, Ok(level()));
        assert_eq!(peak(&rig.run_to(5000).left()), 0.0);
        assert_eq!(rig.finished, [id]);
        let [problem] = &rig.problem_texts()[..] else { panic!("{:?}", rig.problems.list()) };
        assert!(problem.starts_with("once: \"a.wav\"") && problem.contains("preload(\"a.wav\")"));
    }
}

#[test]
fn a_late_loop_fades_in_where_it_would_have_been() {
    let (mut late, mut prompt) = (Rig::new(), Rig::with(sine(100.0)));
    for rig in [&mut late, &mut prompt] {
        rig.start(50, looped().pitch(1.25).fade_in(0.0));
    }
    load(&mut late, 7777, Ok(sine(100.0)));
    let (late, prompt) = (late.run_to(12_000).left(), prompt.run_to(12_000).left());
    assert_eq!(peak(&late[..7777]), 0.0);
    assert_smooth(&late);
    (7777 + 960..12_000).for_each(|n| assert_near(late[n], prompt[n], 1e-5));
}

#[test]
fn it_takes_the_bends_that_came_while_it_waited() {
    let mut rig = Rig::new();
    let id = rig.start(0, looped());
    rig.bend(1000, id, looped().pitch(2.0).volume(0.5));
    let ramp: Vec<f32> = (0..10_000).map(|n| n as f32 / 10_000.0).collect();
    load(&mut rig, 2000, Ok(mono(&ramp)));
    assert_near(rig.run_to(3001).left()[3000], 0.5 * ramp[1000 + 2 * 2000], 1e-6);
}

#[test]
fn a_voice_that_is_stopped_while_it_waits_is_finished_and_never_heard() {
    let mut rig = Rig::new();
    let id = rig.start(0, looped());
    rig.stop(9000, id, 0.1);
    load(&mut rig, 9100, Ok(level()));
    assert_eq!(peak(&rig.run_to(12_000).left()), 0.0);
    assert_eq!((&rig.finished[..], rig.problems.list()), (&[id][..], &[][..]));
}
