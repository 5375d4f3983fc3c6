//! The `race` example.

#[path = "../../examples/race/game/mod.rs"]
mod game;

use sonorama::prelude::*;

#[test]
fn it_counts_down_in_chimes_and_drives_itself_round() {
    let mut sim = game::program().sim();
    let heard = sim.listen(45.0);
    assert_eq!(sim.trace().only("chime").times(), [0.0, 1.0, 2.0, 3.0].map(Time::from_seconds));
    assert!(sim.state().cars.iter().all(|car| car.along > 800.0), "{:?}", sim.state().cars);
    for name in ["engine", "tyres", "brakes", "hit", "crowd", "wind", "music", "announcer"] {
        assert!(!sim.trace().only(name).is_empty(), "no {name}");
    }
    assert!((-30.0..-14.0).contains(&heard.level()), "{}", heard.level());
    assert_eq!(sim.problems(), []);
}

#[test]
fn a_key_takes_the_wheel_and_r_starts_again() {
    let mut sim = game::program().sim();
    sim.run(5.0);
    sim.press(Key::Up);
    sim.press(Key::Left);
    sim.run(3.0);
    assert!(sim.state().cars[0].position.x < -6.0);
    assert!(!sim.trace().only("car:0/hit").is_empty());
    sim.tap(Key::R);
    sim.run(0.5);
    assert_eq!(sim.state().cars[0].speed(), 0.0);
    assert_eq!(sim.trace().only("run:1/countdown/chime").times(), [Time::from_seconds(8.0)]);
}

#[test]
fn it_sounds_the_same_however_the_time_is_divided() {
    let whole = game::program().sim().listen(5.0);
    let (mut sim, mut rng, mut parts) = (game::program().sim(), Rng::new(2), Vec::new());
    while sim.now() < Time::from_seconds(5.0) {
        parts.push(sim.listen(rng.range(0.0..0.03).into()));
    }
    let parts = Audio::new(parts.iter().flat_map(Audio::frames));
    let apart = whole.frames().flatten().zip(parts.frames().flatten()).map(|(a, b)| (a - b).abs());
    assert!(apart.fold(0.0, f32::max) < 1e-5);
    assert!(whole == game::program().sim().listen(5.0));
}

#[test]
fn the_cars_stand_on_the_grid_during_the_countdown() -> Result<(), sonorama::Error> {
    let mut sim = game::program().sim();
    sim.run(1.5);
    assert!(sim.state().cars.iter().all(|car| car.speed() == 0.0));
    sim.picture(160, 90)?.assert_snapshot("race");
    Ok(())
}
