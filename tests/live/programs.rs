//! The programs that the tests start.

#[path = "../../examples/race/game/mod.rs"]
pub mod race;

use sonorama::prelude::*;

/// Names the program that this binary should be.
pub const VARIABLE: &str = "SONORAMA_TEST_PROGRAM";

pub fn run(name: &str) -> Result<(), sonorama::Error> {
    match name {
        "race" => race::program().size(480, 270).run(),
        "echo" => echo().run(),
        "ticks" => ticks(|_| {}).sound_only().run(),
        "panics" => ticks(|tick| assert!(tick.index < 3, "the update broke")).run(),
        "assets" => {
            let sim = Program::new((), |(), ()| {}, |()| scene().with(preload("horn.wav"))).sim();
            sim.problems().iter().for_each(|problem| println!("{problem}"));
            Ok(())
        }
        _ => panic!("no program is called {name}"),
    }
}

/// A still picture and a steady horn. It prints its input, and Escape ends it.
fn echo() -> Program<bool, Input> {
    let update = |done: &mut bool, input: Input| {
        println!("{}{}", input.event, if input.modifiers.shift { " +shift" } else { "" });
        *done |= input.event == Event::KeyDown(Key::Escape);
    };
    let view = |done: &bool| {
        scene()
            .with(cuboid(1.0, 1.0, 1.0).at([0.5, -0.5, -3.0]).turn(0.5))
            .with(sound("horn", Voice::Music).track("horn.wav"))
            .with(on_input(|input| input))
            .with(done.then(quit))
    };
    Program::new(false, update, view).title("Echo").size(200, 150)
}

/// Prints the ticks of a 100 ms metro for a second.
fn ticks(check: fn(Tick)) -> Program<bool, Option<Tick>> {
    let update = move |done: &mut bool, tick: Option<Tick>| match tick {
        Some(tick) => {
            check(tick);
            println!("{}", tick.time);
        }
        None => *done = true,
    };
    let view = |done: &bool| {
        scene()
            .with(metro("beat", 0.1, Some))
            .with(after("end", 0.99, |_| None))
            .with(done.then(quit))
    };
    Program::new(false, update, view).size(64, 64)
}
