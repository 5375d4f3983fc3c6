//! The programs that the tests start.

#[path = "../../examples/race/game/mod.rs"]
pub mod race;

use sonorama::prelude::*;

/// Names the program that this binary should be.
pub const VARIABLE: &str = "SONORAMA_TEST_PROGRAM";

pub fn run(name: &str) -> Result<(), sonorama::Error> {
    match name {
        "race" => telling_race().main(),
        "endless" => endless(u64::MAX).main(),
        "endless that panics" => endless(3).main(),
        "mistaken" => Program::new((), |(), ()| {}, |()| scene().with(preload("missing.ogg")))
            .sound_only()
            .main(),
        "chores" => chores().main(),
        "aborts" => aborts().main(),
        "six tones" => six_tones().main(),
        "streamer" => streamer().main(),
        "echo" => echo().run(),
        "puppet" => crate::puppet::program().main(),
        "target" => target().run(),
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

/// The race, which prints its cars when it is over.
fn telling_race() -> Program<Telling, race::Msg> {
    let update = |telling: &mut Telling, msg| race::update(&mut telling.0, msg);
    let view = |telling: &Telling| race::view(&telling.0);
    Program::new(Telling(race::Race::new(0)), update, view).title("Race").size(480, 270)
}

struct Telling(race::Race);

impl Drop for Telling {
    fn drop(&mut self) {
        println!("{:?}", self.0.cars);
    }
}

/// Prints the ticks of a 100 ms metro, and panics at the one with this index.
fn endless(fatal: u64) -> Program<(), Tick> {
    let update = move |(): &mut (), tick: Tick| {
        assert_ne!(tick.index, fatal);
        println!("{}", tick.time);
    };
    Program::new((), update, |()| scene().with(metro("beat", 0.1, |tick| tick))).sound_only()
}

/// Computes slowly while a metro runs, asks for its process id, and saves both as it quits. It
/// always records.
fn chores() -> Program<Vec<u32>, Option<u32>> {
    let slowly = || {
        std::thread::sleep(std::time::Duration::from_millis(400));
        42
    };
    let update = |results: &mut Vec<u32>, result: Option<u32>| {
        results.extend(result.inspect(|result| println!("{result}")));
    };
    let view = move |results: &Vec<u32>| {
        let save = write_file("save", "saved.txt", format!("{results:?}"), |_| None);
        scene()
            .with(action("ask", || Ok::<_, String>(std::process::id()), Result::ok))
            .with(task("sum", slowly, Result::ok))
            .with(metro("beat", 0.05, |_| None))
            .with((results.len() == 2).then(|| group("end").with(save).with(quit())))
    };
    Program::new(Vec::new(), update, view).sound_only().record("chores.tape")
}

/// Ends with no unwinding at its tenth frame.
fn aborts() -> Program<(), Frame> {
    let update = |(): &mut (), frame: Frame| {
        if frame.index == 9 {
            std::process::exit(70);
        }
    };
    Program::new((), update, |()| scene().with(on_frame(|frame| frame))).sound_only()
}

/// 100 Hz in the first channel of 5.1, 200 Hz in the second, and so on.
fn six_tones() -> Program<(), ()> {
    let tone = |n: u8| sound(("tone", n), 0.2 * sine(100.0 * f64::from(n + 1))).channel(n);
    let view = move |(): &()| scene().output(Output::Surround51).with_all((0..6).map(tone));
    Program::new((), |(), ()| {}, view).sound_only()
}

/// Plays `long.ogg` from its third tick on, and prints at each the frames so far and where that is.
fn streamer() -> Program<(u64, u64, f64), Result<Tick, Meter>> {
    let update =
        |(ticks, frames, position): &mut (u64, u64, f64), msg: Result<Tick, Meter>| match msg {
            Ok(tick) => {
                *ticks = tick.index;
                println!("{ticks} {frames} {position}");
            }
            Err(meter) => (*frames, *position) = (*frames + 1, meter.position),
        };
    let view = |(ticks, ..): &(u64, u64, f64)| {
        let music = (*ticks >= 2).then(|| sound("music", Voice::Music).track("long.ogg"));
        scene().with(music).with(metro("beat", 0.25, Ok)).with(on_meter("music", Err))
    };
    Program::new((0, 0, 0.0), update, view).sound_only().assets(".")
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

/// A small shape in the middle of the window. It prints where each click is, and each that hits.
fn target() -> Program<(), String> {
    let view = |(): &()| {
        scene()
            .with(sphere(0.1).named("ball").at([0.0, 0.0, -5.0]).on_click(|_| "hit".to_owned()))
            .with(on_pointer_down(|click| format!("click {},{}", click.at.x, click.at.y)))
            .with(on_resize(|viewport| format!("{} at {}", viewport.size, viewport.scale)))
    };
    Program::new((), |(), line| println!("{line}"), view).title("Target").size(800, 600)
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
