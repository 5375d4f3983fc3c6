//! The `soundwalk` example.

#[allow(dead_code)]
#[path = "../../examples/soundwalk/main.rs"]
mod example;

use sonorama::prelude::*;

use crate::support::*;
use example::{Msg, Walk, hall, street};

/// The walk with its scenery and one of its sounds, so that this can be measured alone.
fn alone(part: fn(&Walk) -> Group<Msg>) -> Sim<Walk, Msg> {
    let view = move |walk: &Walk| {
        let ears = scene().eye(walk.walker.eye()).aim(walk.walker.yaw, 0.0);
        ears.with_all(walk.scenery.clone()).with(part(walk)).with(on_frame(Msg::Frame))
    };
    Program::new(example::start(), example::update, view).sim()
}

/// The level of the changes from sample to sample, against that of the samples. Duller is lower.
fn brightness(audio: &Audio) -> f32 {
    let steps = audio.frames().zip(audio.frames().skip(1));
    Audio::new(steps.map(|(a, b)| [b[0] - a[0], b[1] - a[1]])).level() - audio.level()
}

/// Holds a key for so many seconds, and gives where that leaves the walker.
fn hold(sim: &mut Sim<Walk, Msg>, key: Key, seconds: f64) -> Vec3 {
    sim.press(key);
    sim.run(seconds);
    sim.release(key);
    sim.state().walker.place
}

#[test]
fn it_walks_by_itself_past_the_fountain_and_into_the_hall() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    sim.run(1.0);
    let outside = sim.picture(160, 90)?;
    sim.run(4.0);
    let water = sim.heard("fountain/water").unwrap();
    assert!(water.direction.x < -0.8 && water.blocked == 0.0, "{water:?}");
    sim.run(12.0);
    assert!(sim.state().walker.place.z < -10.0);
    let inside = sim.picture(160, 90)?;
    let heard = sim.listen(0.25);
    assert_eq!(sim.problems(), []);

    outside.assert_snapshot("soundwalk_square");
    inside.assert_snapshot("soundwalk_hall");
    heard.assert_snapshot("soundwalk");
    Ok(())
}

#[test]
fn the_round_trip_is_clean_on_speakers_and_on_headphones() {
    let [speakers, headphones] = [false, true].map(|headphones| {
        let mut sim = example::program().sim();
        if headphones {
            sim.tap(Key::H);
        }
        let heard = sim.listen(36.0);
        assert_clean(&heard);
        assert!(sim.state().walker.place.z > 0.0, "it is out of the hall again");
        assert_eq!(sim.problems(), []);
        heard
    });
    assert!(speakers != headphones);
    assert!((speakers.level() - headphones.level()).abs() < 3.0);
}

#[test]
fn h_switches_the_output_and_its_sign_without_a_click() {
    let mut sim = example::program().sim();
    let mut parts = vec![sim.listen(3.0)];
    for sign in ["headphones", "speakers"] {
        sim.tap(Key::H);
        parts.push(sim.listen(0.7));
        assert!(sim.scene().only("panel").to_string().contains(sign));
    }
    assert_clean(&Audio::new(parts.iter().flat_map(Audio::frames)));
}

#[test]
fn traffic_is_quieter_and_duller_indoors() {
    let heard = alone(|walk| street::traffic(walk.seconds)).listen(28.0);
    let (outside, inside) = (heard.span(1.0..9.0), heard.span(13.0..28.0));
    assert!(inside.level() < outside.level() - 8.0);
    assert!(brightness(&inside) < brightness(&outside) - 5.0);
}

#[test]
fn steps_ring_in_the_hall_and_not_in_the_square() {
    let mut sim = alone(|walk| group("walker").with(walk.walker.footsteps()));
    let heard = sim.listen(13.0);
    let steps = strikes(&sim, "step");
    // A step is over in 0.12 s. This is how far the sound has fallen at 0.3 s.
    let fall = |step: usize| {
        let at = steps[step].seconds();
        heard.span(at..at + 0.1).level() - heard.span(at + 0.3..at + 0.4).level()
    };
    assert!(fall(4) > 60.0, "{}", fall(4));
    assert!(fall(22) < 24.0, "{}", fall(22));
}

#[test]
fn the_gramophone_is_a_quarter_as_loud_behind_its_horn() {
    let gain = |z: f32| {
        let view = move |_: &()| scene().eye([0.0, 1.7, z]).with(hall::gramophone(0.0, &[]));
        Program::new((), |(), _| {}, view).sim().heard("music").unwrap().gain
    };
    assert!((gain(-16.0) / gain(-12.0) - 0.25).abs() < 1e-3);
}

#[test]
fn a_key_ends_the_tour_and_walls_stop_the_walker() {
    let mut sim = example::program().sim();
    sim.run(12.5);
    // The hall is 12 m by 20, its walls are 0.4 m thick, and the walker keeps 0.35 m from them.
    assert!((5.4..5.45).contains(&hold(&mut sim, Key::D, 5.0).x));
    assert!((-19.45..-19.4).contains(&hold(&mut sim, Key::W, 10.0).z));
    let stopped = hold(&mut sim, Key::S, 14.0);
    assert!((-0.6..-0.55).contains(&stopped.z));

    let yaw = sim.state().walker.yaw;
    assert_eq!(hold(&mut sim, Key::Left, 1.0), stopped);
    assert!((sim.state().walker.yaw - yaw - 1.6).abs() < 0.05);
}
