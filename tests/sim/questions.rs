//! Waiting for a condition, and asking after one sound.

use sonorama::prelude::*;

use crate::support::*;

#[test]
fn run_until_stops_just_after_the_instant_that_met_the_condition() {
    let mut sim = steps(|count| scene().with(metro("beat", 0.0011, move |_| count + 1)));
    assert_eq!(sim.run_until(1.0, |count| *count == 4), Ok(Time::from_samples(158)));
    assert_eq!((*sim.state(), sim.now()), (4, Time::from_samples(159)));
    assert_eq!(sim.run_until(0.0, |count| *count == 4), Ok(sim.now()));
}

#[test]
fn run_until_gives_up_at_its_limit() {
    let mut sim = film(|_| scene());
    let error = sim.run_until(0.51, |time| *time > 9.0).unwrap_err();
    assert_eq!(error.to_string(), "the condition did not hold within 0.51 s");
    assert_eq!((sim.now(), *sim.state()), (Time::from_seconds(0.51), 0.5));
}

fn street() -> Sim<u32, u32> {
    steps(|_| {
        let car =
            |n: i32| group(("car", n)).at([0.0, 0.0, 20.0 * n as f32]).with(tone(100).volume(0.8));
        (scene().aim(std::f32::consts::FRAC_PI_2, 0.0).with_all([car(1), car(-9)]))
            .with(sound("music", Voice::Music).volume(0.0))
    })
}

#[test]
fn a_named_sound_has_a_gain_a_direction_and_a_distance() {
    let sim = street();
    let near = sim.heard("car:1/tone").unwrap();
    assert_eq!((near.gain, near.distance), (0.2, 20.0));
    assert!(near.direction.abs_diff_eq(Vec3::NEG_X, 1e-6), "{}", near.direction);
    let music = sim.heard("music").unwrap();
    assert_eq!((music.gain, music.distance, music.direction), (0.0, 0.0, Vec3::ZERO));
    assert_eq!(sim.heard("bus"), None);
}

#[test]
fn the_gain_of_a_named_sound_is_what_the_mixer_gives_it() {
    for z in [-1.0, -7.0, -60.0] {
        let mut sim =
            steps(move |_| scene().with(tone(100).at([2.0, 1.0, z]).volume(0.7).range(3.0)));
        let level = sim.listen(0.3).span(0.1..).level();
        assert_near(level + 12.04, 20.0 * sim.heard("tone").unwrap().gain.log10(), 0.05);
    }
}

#[test]
#[should_panic = "`tone` matches several sounds: car:-9/tone, car:1/tone"]
fn a_name_that_fits_several_sounds_is_refused() {
    street().heard("tone");
}
