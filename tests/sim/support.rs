//! Small programs and files that many tests share.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use sonorama::prelude::*;

/// A program whose state is the last number that it was sent.
pub fn steps(view: impl Fn(u32) -> Scene<u32> + Send + 'static) -> Sim<u32, u32> {
    Program::new(0, |state, step| *state = step, move |step| view(*step)).assets(&*ASSETS).sim()
}

/// A program whose state is the time of the last frame, in seconds.
pub fn film(view: impl Fn(f32) -> Scene<f32> + Send + 'static) -> Sim<f32, f32> {
    let view = move |time: &f32| view(*time).with(on_frame(|frame| frame.time.seconds() as f32));
    Program::new(0.0, |state, time| *state = time, view).assets(&*ASSETS).sim()
}

/// A program whose state is every message that it has had.
pub fn diary<Msg: 'static>(
    view: impl Fn(&[Msg]) -> Scene<Msg> + Send + 'static,
) -> Sim<Vec<Msg>, Msg> {
    Program::new(Vec::new(), Vec::push, move |seen: &Vec<Msg>| view(seen)).assets(&*ASSETS).sim()
}

/// Gives a [`steps`] program a number, and listens.
pub fn step(sim: &mut Sim<u32, u32>, step: u32, seconds: f64) -> Audio {
    sim.send(step);
    sim.listen(seconds)
}

pub fn wave(hertz: f64, amplitude: f64, seconds: f64) -> Audio {
    let sample =
        |n: u64| (amplitude * (TAU * hertz * Time::from_samples(n).seconds()).sin()) as f32;
    Audio::new((0..Time::from_seconds(seconds).samples()).map(|n| [sample(n); 2]))
}

/// Holds `100.wav` and `1000.wav` (sines of amplitude 0.5), `click.wav` and `garbage.ogg`.
pub static ASSETS: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("assets");
    wave(100.0, 0.5, 1.0).save(folder.join("100.wav")).unwrap();
    wave(1000.0, 0.5, 1.0).save(folder.join("1000.wav")).unwrap();
    let click = (0..48).map(|n| [0.5 * 0.8_f32.powi(n); 2]);
    Audio::new(click).save(folder.join("click.wav")).unwrap();
    std::fs::write(folder.join("garbage.ogg"), "not a recording at all").unwrap();
    folder
});

/// A placed, sustained sine.
pub fn tone(hertz: u32) -> Sound {
    sound("tone", Voice::Engine).track(format!("{hertz}.wav"))
}

/// A struck, placeless click, a millisecond long.
pub fn click(name: impl Into<Name>) -> Sound {
    sound(name, Voice::Talk).track("click.wav")
}

pub fn in_samples(times: impl IntoIterator<Item = Time>) -> Vec<u64> {
    times.into_iter().map(Time::samples).collect()
}

pub fn joined(parts: &[Audio]) -> Audio {
    Audio::new(parts.iter().flat_map(Audio::frames))
}

pub fn problems<State, Msg: 'static>(sim: &Sim<State, Msg>) -> Vec<String> {
    sim.problems().iter().map(ToString::to_string).collect()
}

/// The bounds that a 100 Hz sine of amplitude 0.5 keeps to while nothing clicks.
#[track_caller]
pub fn assert_smooth(audio: &Audio) {
    for channel in (0..audio.channels()).map(|index| audio.channel(index)) {
        for (n, [a, b, c]) in channel.array_windows().enumerate() {
            assert!((c - b).abs() <= 0.01, "a step of {} at sample {n}", c - b);
            assert!((c - 2.0 * b + a).abs() < 0.001, "a kink of {} at {n}", c - 2.0 * b + a);
        }
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// The samples at which something happened to the nodes that match a pattern.
pub fn times<State, Msg: 'static>(
    sim: &Sim<State, Msg>,
    pattern: &str,
    kind: Happened,
) -> Vec<u64> {
    in_samples(sim.trace().only(pattern).kind(kind).times())
}

pub fn fired<State, Msg: 'static>(sim: &Sim<State, Msg>, pattern: &str) -> Vec<u64> {
    times(sim, pattern, Happened::Fired)
}

pub fn night<Msg>() -> Scene<Msg> {
    scene().background(Color::BLACK)
}

pub fn ball(x: f32) -> Shape {
    sphere(1.0).at([x, 0.0, -5.0]).paint(Color::WHITE)
}

/// The mean of the green channel.
pub fn brightness<State, Msg: 'static>(sim: &mut Sim<State, Msg>) -> f32 {
    let picture = sim.picture(48, 32).unwrap();
    picture.pixels().iter().map(|pixel| f32::from(pixel[1])).sum::<f32>() / (48.0 * 32.0)
}
