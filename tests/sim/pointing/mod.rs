//! The pointer, the targets that it picks, widgets, and sounds on the window.

mod blocking;
mod by_name;
mod forms;
mod gestures;
mod motion;
mod order;
mod sounds;
mod widgets;

use sonorama::prelude::*;

type Diary<Msg> = Sim<Vec<Msg>, Msg>;

/// A program in a window of 800 by 600, whose state is every message that it has had.
fn program<Msg: 'static>(
    view: impl Fn(&[Msg]) -> Scene<Msg> + Send + 'static,
) -> Program<Vec<Msg>, Msg> {
    Program::new(Vec::new(), Vec::push, move |seen: &Vec<Msg>| view(seen)).size(800, 600)
}

fn show<Msg: 'static>(view: impl Fn(&[Msg]) -> Scene<Msg> + Send + 'static) -> Diary<Msg> {
    program(view).sim()
}

/// A scene with 100 pixels to the metre, seen from 10 m along Z.
fn plan<Msg>() -> Scene<Msg> {
    scene().eye([0.0, 0.0, 10.0]).orthographic(6.0)
}

/// The pixel that shows these metres in a [`plan`].
fn over(x: f32, y: f32) -> Vec2 {
    vec2(400.0 + 100.0 * x, 300.0 - 100.0 * y)
}

/// The messages of the next tenth of a second.
fn news<Msg: Clone + 'static>(sim: &mut Diary<Msg>) -> Vec<Msg> {
    let before = sim.state().len();
    sim.run(0.1);
    sim.state()[before..].to_vec()
}

/// The one message of a click, if it sends any.
fn clicked<Msg: Clone + 'static>(sim: &mut Diary<Msg>, at: impl Into<Vec2>) -> Option<Msg> {
    sim.click(at);
    let mut news = news(sim);
    assert!(news.len() <= 1, "one click sent {} messages", news.len());
    news.pop()
}

#[track_caller]
fn assert_at(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 2e-3), "{found} is not {expected:?}");
}
