//! How a sound carries.

use std::f32::consts::{FRAC_1_SQRT_2 as H, FRAC_PI_2, PI};

use sonorama::prelude::*;

use super::{assert_gains, hum, settled, still};
use crate::support::{
    assert_near, assert_smooth, click, film, in_samples, problems, step, steps, tone,
};

/// The gain that is heard, once it is known to be the one that `Sim::heard` tells of.
fn gain(part: impl Part<u32>) -> f32 {
    let mut sim = still(scene().with(part));
    let (told, audio) = (sim.heard("tone").unwrap().gain, sim.listen(0.2).span(0.1..));
    assert_near(
        super::gains(&audio).iter().map(|gain| gain * gain).sum::<f32>().sqrt(),
        told,
        1e-3,
    );
    told
}

fn ahead(metres: f32) -> Sound {
    tone(1000).at([0.0, 0.0, -metres])
}

#[test]
fn each_rolloff_follows_its_formula() {
    let at = |metres, rolloff| gain(ahead(metres).range(2.0).rolloff(rolloff));
    assert_eq!([1.0, 4.0, 8.0].map(|x| at(x, Rolloff::Inverse)), [1.0, 0.5, 0.25]);
    assert_eq!([1.0, 4.0, 8.0].map(|x| at(x, Rolloff::Power(2.0))), [1.0, 0.25, 0.0625]);
    assert_eq!(at(900.0, Rolloff::Power(0.0)), 1.0);
    assert_eq!([2.0, 4.0, 10.0, 50.0].map(|x| at(x, Rolloff::Linear(8.0))), [1.0, 0.75, 0.0, 0.0]);
}

#[test]
fn a_cone_is_loud_in_front_and_its_group_turns_it() {
    let horn = |yaw: f32| ahead(3.0).turn(yaw).cone(FRAC_PI_2, 1.5 * PI, 0.2);
    for (yaw, expected) in
        [(PI, 1.0), (0.8 * PI, 1.0), (FRAC_PI_2, 0.6), (0.2 * PI, 0.2), (0.0, 0.2)]
    {
        assert_near(gain(horn(yaw)), expected, 1e-3);
    }
    let mounted = || group("mast").at([0.0, 0.0, -3.0]).with(horn(0.0).at(Vec3::ZERO));
    assert_near(gain(mounted().turn(PI)), 1.0, 1e-3);
    assert_near(gain(mounted().scale([1.0, 1.0, -1.0])), 1.0, 1e-3);
}

#[test]
fn a_river_is_as_far_as_its_nearest_bank_and_wider_than_a_point() {
    let river = || tone(1000).at([13.0, 0.0, 150.0]).size([6.0, 0.0, 400.0]);
    assert_eq!(gain(river()), 0.5);
    let beside = settled(scene().with(river())).balance();
    assert!((0.5..0.8).contains(&beside), "{beside}");
    assert_near(settled(scene().eye([13.0, 0.0, 0.0]).with(river())).balance(), 0.0, 1e-3);
    let across = group("valley").turn(FRAC_PI_2).scale(2.0).with(river());
    assert_near(still(scene().with(across)).heard("tone").unwrap().distance, 20.0, 1e-3);

    let wading =
        move |time: f32| scene().eye([8.0 + 10.0 * time, 0.1, 0.0]).with(river().track("100.wav"));
    assert_smooth(&film(wading).listen(1.0));
}

#[test]
fn air_takes_the_highs_with_distance() {
    let loss = |hertz: f64, metres: f32, air: f32| {
        let far =
            |air| settled(scene().with(hum("a", hertz).at([metres, 0.0, 0.0]).range(1e3).air(air)));
        far(air).level() - far(0.0).level()
    };
    assert_near(loss(250.0, 100.0, 1.0), 0.0, 0.1);
    assert_near(loss(4000.0, 100.0, 1.0), -3.0, 0.5);
    assert_near(loss(8000.0, 100.0, 1.0), -9.0, 1.0);
    assert_near(loss(8000.0, 10.0, 10.0), -9.0, 1.0);
}

#[test]
fn a_travelling_sound_begins_and_ends_late_by_its_distance() {
    let far = |sound: Sound| sound.placed().at([343.0, 0.0, 0.0]).range(400.0).travel();
    let bang = still(scene().with(far(click("bang")))).listen(1.5);
    assert_eq!(in_samples(bang.onsets()), [48_000]);

    let mut sim = steps(move |n| scene().with((n == 0).then(|| far(tone(100)).fade(0.0))));
    let (before, after) = (sim.listen(0.5), step(&mut sim, 1, 1.5));
    assert!(before.is_silent() && after.span(..0.5).is_silent() && after.span(1.0..).is_silent());
    assert_gains(&after.span(0.5..1.0), &[0.0, 1.0]);
}

#[test]
fn a_travelling_sound_has_the_same_doppler_shift_and_is_heard_where_it_was() {
    let passing = |time: f32| tone(1000).at([200.0 - 34.3 * time, 0.0, 0.0]).range(300.0);
    let pitch =
        film(move |time| scene().with(passing(time).travel())).listen(2.0).span(1.5..).pitch();
    assert_near(pitch.unwrap(), 1111.1, 1.0);

    let overhead =
        |time: f32| tone(1000).at([100.0 * (time - 2.0), 343.0, 0.0]).range(900.0).travel();
    let audio = film(move |time| scene().with(overhead(time))).listen(3.1);
    assert!(audio.span(2.0..2.1).balance() < -0.2);
    assert_near(audio.span(2.97..3.07).balance(), 0.0, 0.02);
}

#[test]
fn a_relative_sound_keeps_its_side_wherever_the_listener_and_its_group_go() {
    let whisper =
        || group("far").at([90.0, 0.0, 0.0]).with(tone(1000).at([-1.0, 0.0, 0.0]).relative());
    let audio =
        film(move |time| scene().eye([40.0 * time, 0.0, 0.0]).aim(9.0 * time, 0.0).with(whisper()))
            .listen(1.0);
    assert_gains(&audio.span(0.1..), &[1.0, 0.0]);
    assert_near(audio.pitch().unwrap(), 1000.0, 0.5);
}

#[test]
fn any_voice_can_be_placed_or_placeless_and_can_change_smoothly() {
    assert_gains(&settled(scene().with(ahead(80.0).placeless())), &[1.0, 1.0]);
    let radio = sound("radio", Voice::Music).track("1000.wav").placed().at([0.0, 0.0, -10.0]);
    assert_gains(&settled(scene().with(radio)), &[H / 2.0; 2]);
    let kinds = [Sound::placed, Sound::placeless, Sound::relative, |it: Sound| it.channel(0)];
    let turns = || metro("turn", 0.1503, |tick| tick.index as u32 % 4);
    let mut sim = steps(move |n| {
        scene().with(turns()).with(kinds[n as usize](tone(100).at([9.0, 0.0, 0.0])))
    });
    assert_smooth(&sim.listen(1.0));
    assert_eq!(sim.trace().only("tone").len(), 1);
}

#[test]
fn bad_values_are_problems_that_name_their_attribute() {
    let nan = f32::NAN;
    let cases: [(Scene<u32>, &str); 14] = [
        (
            scene().with(ahead(1.0).rolloff(Rolloff::Linear(0.0))),
            "tone: this sound has a bad rolloff",
        ),
        (scene().with(ahead(1.0).cone(2.0, 1.0, 0.5)), "tone: this sound has a bad cone"),
        (scene().with(ahead(1.0).size(-1.0)), "tone: this sound has a bad size"),
        (scene().with(ahead(1.0).air(nan)), "tone: this sound has a bad air"),
        (
            scene().with(ahead(1.0).looping(2.0..1.0)),
            "tone: this sound has a bad from, seek or looping",
        ),
        (scene().with(ahead(1.0).from(-1.0)), "tone: this sound has a bad from, seek or looping"),
        (scene().with(bus("b").delay(0.1, 1.0, 0.5)), "b: this bus has a bad delay"),
        (scene().with(bus("b").lowpass(nan)), "b: this bus has a bad lowpass"),
        (scene().with(room("r", 0.0)), "r: this room has a bad size"),
        (scene().with(room("r", 1.0).decay(0.0)), "r: this room has a bad decay"),
        (
            scene().with(sphere(1.0).hidden().blocks(2.0)),
            "scene: an unnamed sphere has a bad share for `blocks`",
        ),
        (scene().output(Output::Ambix(4)), "scene: the scene has a bad output"),
        (scene().budget(0), "scene: the scene has a bad budget"),
        (
            scene().with(on_meter("a", |_| 0).spectrum(9999)),
            "on_meter: this on_meter has a bad spectrum",
        ),
    ];
    for (scene, expected) in cases {
        let mut sim = still(scene);
        assert!(sim.listen(0.05).is_silent());
        assert!(
            matches!(&problems(&sim)[..], [it] if it.starts_with(expected)),
            "{:?}",
            problems(&sim)
        );
    }
}

#[test]
fn the_new_values_are_in_the_text_of_a_scene() {
    let sound =
        ahead(1.0).relative().cone(1.0, 2.0, 0.5).queue(["b.ogg"]).looping(1.0..2.0).bus("fx");
    let scene: Scene<()> = scene().output(Output::Headphones).volume(0.5).with(sound);
    let scene = scene.with(bus("fx").reverb(2.0, 0.3)).with(room("hall", 4.0).decay(2.0));
    let expected = "\
scene output=Headphones volume=0.5
  sphere radius=1 blocks=0.5 hidden
  room hall size=4,4,4 decay=2
  bus fx reverb=2,0.3
  sound tone Engine track=\"1000.wav\" queue=[\"b.ogg\"] looping=1 to=2 relative at=0,0,-1 cone=1,2,0.5 bus=fx
  on_end tone
";
    let scene = scene.with(sphere(1.0).blocks(0.5).hidden()).with(on_end("tone", drop));
    assert_eq!(scene.to_string(), expected);
}
