//! The `breakout` example.

#[allow(dead_code)]
#[path = "../../examples/breakout.rs"]
mod example;

use example::{Game, Msg, Phase};
use sonorama::prelude::*;

/// Just served.
fn started() -> Sim<Game, Msg> {
    let mut sim = example::program().sim();
    sim.run(0.1);
    sim.click_on("go");
    sim.run(0.1);
    assert_eq!(sim.state().phase, Phase::Serving);
    sim.tap(Key::Space);
    sim
}

/// Keeps the bat near the ball, for some seconds or until the game is over.
fn play(sim: &mut Sim<Game, Msg>, seconds: u32) {
    let mut rng = Rng::new(1);
    for _ in 0..30 * seconds {
        sim.point([sim.state().ball.x + rng.range(-30.0..30.0), 500.0]);
        sim.run(1.0 / 30.0);
    }
}

#[test]
fn it_has_a_title_and_a_field() -> Result<(), sonorama::Error> {
    example::program().sim().picture(200, 150)?.assert_snapshot("breakout-title");
    let mut sim = started();
    play(&mut sim, 20);
    assert!(sim.state().score >= 60 && sim.state().lives == 3);
    assert_eq!(sim.problems(), []);
    sim.picture(200, 150)?.assert_snapshot("breakout");
    Ok(())
}

#[test]
fn a_knock_is_heard_on_the_side_of_the_window_where_it_was() {
    for (x, side) in [(60.0, -1.0), (560.0, 1.0)] {
        let mut sim = example::program().sim();
        sim.tap(Key::Space);
        sim.run(0.1);
        sim.click([x, 500.0]);
        sim.run_until(3.0, |game| game.score > 0).unwrap();
        assert!(side * sim.listen(0.1).balance() > 0.4);
    }
}

#[test]
fn p_holds_the_ball_and_three_misses_end_the_game_which_starts_again() {
    let mut sim = started();
    sim.run(0.3);
    sim.tap(Key::P);
    sim.run(0.1);
    let held = sim.state().ball;
    sim.run(1.0);
    assert!(sim.state().ball == held && sim.scene().to_string().contains("Paused"));
    sim.tap(Key::P);
    for lives in [2, 1, 0] {
        sim.point([0.0, 500.0]);
        sim.run_until(60.0, |game| game.lives == lives).unwrap();
        sim.click([400.0, 580.0]);
        sim.run(0.1);
    }
    assert_eq!(sim.state().phase, Phase::Over);
    insta::assert_snapshot!("card", sim.scene().only("card"));
    sim.click_on("go");
    sim.run(0.1);
    assert_eq!((sim.state().score, sim.state().lives, sim.state().phase), (0, 3, Phase::Serving));
}

#[test]
fn it_can_be_won() {
    let mut sim = started();
    play(&mut sim, 400);
    assert!(sim.state().score == 2100 && sim.scene().to_string().contains("You won"));
}

#[test]
fn it_is_under_250_lines() {
    assert!(include_str!("../../examples/breakout.rs").lines().count() < 250);
}
