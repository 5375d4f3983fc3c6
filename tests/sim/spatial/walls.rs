//! Shapes that block sound.

use sonorama::prelude::*;

use super::{hum, settled, still};
use crate::support::{
    assert_near, assert_smooth, brightness, film, joined, night, step, steps, tone,
};

fn wall(share: f32) -> Shape {
    cuboid(20.0, 20.0, 0.2).at([0.0, 0.0, -2.0]).blocks(share)
}

fn behind(hertz: u32) -> Sound {
    tone(hertz).at([0.0, 0.0, -4.0])
}

#[test]
fn a_wall_takes_the_highs_more_than_the_lows() {
    let loss = |hertz: f64, wall: Shape| {
        let sound = hum("a", hertz).at([0.0, 0.0, -4.0]);
        settled(scene().with(sound.clone()).with(wall)).level()
            - settled(scene().with(sound)).level()
    };
    for (share, lows, highs) in [(0.2, -1.0, -4.0), (0.7, -5.0, -21.0), (0.95, -13.0, -48.5)] {
        assert_near(loss(40.0, wall(share)), lows, 0.5);
        assert_near(loss(16_000.0, wall(share)), highs, 1.0);
    }
    assert_eq!(loss(1000.0, wall(1.0)), f32::NEG_INFINITY);
    assert_eq!(loss(1000.0, wall(1.0).at([0.0, 0.0, -5.0])), 0.0);
}

#[test]
fn a_hidden_wall_blocks_and_is_not_drawn() {
    let look = |wall: Shape| {
        let mut sim = still(night().with(behind(1000)).with(wall));
        (sim.heard("tone").unwrap().blocked, brightness(&mut sim) > 0.0)
    };
    assert_eq!(
        [look(wall(0.5)), look(wall(0.5).hidden()), look(wall(0.0))],
        [(0.5, true), (0.5, false), (0.0, true)]
    );
}

#[test]
fn walking_out_from_behind_a_wall_is_gradual_and_does_not_click() {
    let half = || cuboid(20.0, 20.0, 0.2).at([-10.0, 0.0, -2.0]).blocks(0.9);
    let walk = move |hertz| {
        film(move |time| {
            scene().eye([1.5 * time - 4.0, 0.0, 0.0]).with(half()).with(behind(hertz).range(9.0))
        })
        .listen(3.0)
    };
    assert_smooth(&walk(100));
    let audio = walk(1000);
    let levels = Vec::from_iter(
        (2..60).map(|n| audio.span(0.05 * f64::from(n)..0.05 * f64::from(n + 1)).level()),
    );
    assert!(levels[57] - levels[0] > 20.0);
    assert!(levels.array_windows().all(|[a, b]| (-0.1..4.0).contains(&(b - a))), "{levels:?}");
}

#[test]
fn a_wall_that_comes_and_goes_does_not_click_and_leaves_no_trace() {
    let mut sim = steps(|n| scene().with(behind(100)).with((n == 1).then(|| wall(0.9))));
    let parts = [sim.listen(0.2025), step(&mut sim, 1, 0.2), step(&mut sim, 2, 0.2975)];
    assert_smooth(&joined(&parts));
    assert!(parts[1].span(0.1..).level() < parts[0].span(0.1..).level() - 9.0);
    let untouched = still(scene().with(behind(100))).listen(0.7);
    assert_eq!(parts[2].span(0.1975..), untouched.span(0.6..));
}

#[test]
fn walls_move_with_their_groups_their_glides_and_their_lives() {
    let blocked = |sim: &Sim<u32, u32>| sim.heard("tone").unwrap().blocked;
    let frozen = group("house").with(wall(0.5)).freeze();
    let mut moved = steps(move |n| {
        scene().with(behind(1000)).with(frozen.clone().at([30.0 * n as f32, 0.0, 0.0]))
    });
    assert_eq!(blocked(&moved), 0.5);
    step(&mut moved, 1, 0.01);
    assert_eq!(blocked(&moved), 0.0);

    let door = |n| wall(0.5).named("door").at([30.0 * n as f32, 0.0, -2.0]).glide(2.0);
    let mut sliding = steps(move |n| scene().with(behind(1000)).with(door(n)));
    let audio = step(&mut sliding, 1, 2.0);
    assert!(audio.span(0.05..0.1).level() < audio.span(1.5..).level() - 6.0);

    let mut brief =
        still(scene().with(behind(1000)).with(wall(0.5).named("shield").hidden().lasting(0.3)));
    brief.run(0.29);
    assert_eq!(blocked(&brief), 0.5);
    brief.run(0.02);
    assert_eq!(blocked(&brief), 0.0);
}

#[test]
fn a_strike_behind_a_wall_is_muffled_from_its_first_sample_and_what_has_no_place_is_not() {
    let peak = |sound: Sound| {
        still(scene().with(sound.at([0.0, 0.0, -4.0])).with(wall(0.9))).listen(0.1).peak()
    };
    let click = || crate::support::click("click");
    assert!(peak(click().placed()) < -35.0);
    assert!(peak(click()) > -6.1 && peak(click().relative()) > -9.1);
}
