//! Sounds on the window.

use super::*;
use crate::support::{ASSETS, assert_near, assert_smooth, film, joined, tone};

fn playing(scene: Scene<()>) -> Diary<()> {
    program(move |_| scene.clone()).assets(&*ASSETS).sim()
}

/// The pan that gives this sound of a [`tone`], whose power must be that of one within its range.
#[track_caller]
fn side(audio: &Audio) -> f32 {
    let power = |channel| {
        let samples = audio.channel(channel);
        samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32
    };
    assert_near(power(0) + power(1), 0.125, 0.003);
    (power(1) - power(0)) / (power(1) + power(0))
}

#[track_caller]
fn settled<State, Msg: 'static>(sim: &mut Sim<State, Msg>) -> f32 {
    sim.run(0.2);
    side(&sim.listen(0.1))
}

#[test]
fn a_sound_pans_by_its_place_across_the_window_or_the_canvas() {
    let hum = || tone(1000);
    let wall = cuboid(9.0, 9.0, 9.0).at([9.0, 0.0, 0.0]).blocks(1.0);
    for (scene, expected) in [
        (scene().with(hum().at([200.0, 500.0])), -0.5),
        (scene().with(hum().at([5000.0, 0.0])).with(wall).eye([0.0, 0.0, 1.0]), 1.0),
        (scene().with(group("ship").at([500.0, 0.0]).scale(2.0).with(hum().at([50.0, 0.0]))), 0.5),
        (scene().with(group("ship").at([100.0, 0.0]).with(hum())), -0.75),
        (scene().with(group("hud").anchor(Anchor::Right).with(hum().at([-100.0, 0.0]))), 0.75),
        (scene().canvas(100.0, 100.0).with(hum().at([25.0, 0.0])), -0.5),
        (scene().with(hum().at([0.0, 0.0]).pan(0.5)), 0.5),
        (scene().with(group("ship").at([0.0, 0.0]).with(hum().relative().at(Vec3::X))), 1.0),
    ] {
        assert_near(settled(&mut playing(scene)), expected, 0.01);
    }
    let mut music = playing(scene().with(hum().placeless().at([0.0, 0.0])));
    let audio = music.listen(0.1);
    assert_eq!(audio.channel(0), audio.channel(1));
}

#[test]
fn a_sound_starts_at_its_pan_and_follows_a_resize_smoothly_in_a_frozen_group() {
    let mut sim = playing(scene().with(group("g").with(tone(100).at([800.0, 0.0])).freeze()));
    let first = sim.listen(0.2);
    assert!(first.channel(0).iter().all(|it| *it == 0.0));
    sim.resize(3200, 600);
    assert_smooth(&joined(&[first, sim.listen(0.2)]));
    assert_near(settled(&mut sim), -0.5, 0.01);
}

#[test]
fn a_struck_sound_follows_its_group_after_its_name_has_gone() {
    let mut sim = film(|time| {
        let ping = sound("ping", Voice::Chime).track("1000.wav");
        let x = [0.0, 640.0, 960.0, 960.0][(time / 0.3) as usize];
        scene().with(group("ball").at([x, 0.0]).with((time < 0.4).then_some(ping)))
    });
    for expected in [-1.0, 0.0, 0.5] {
        assert_near(settled(&mut sim), expected, 0.01);
    }
}

#[test]
fn a_moving_sound_has_no_doppler_and_can_go_back_into_the_world() {
    let mut sim = film(|time| match time < 0.5 {
        true => scene().with(tone(1000).at([2000.0 * time, 0.0])),
        false => scene().with(tone(1000).at(Vec3::NEG_X)),
    });
    sim.run(0.2);
    let left = sim.listen(0.2).channel(0).to_vec();
    let cycles = left.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    assert!(cycles.abs_diff(200) <= 1, "{cycles}");
    sim.run(0.1);
    assert_near(settled(&mut sim), -1.0, 0.01);
}
