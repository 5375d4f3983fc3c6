//! A `Sim` follows the scene's window as a desktop would.

use sonorama::prelude::*;

use crate::support::*;

/// A program that keeps the times of its frames, and whose cap is the last that it was sent.
fn capped(first: f64) -> Sim<(f64, Vec<u64>), Result<Frame, f64>> {
    let update = |(cap, frames): &mut (f64, Vec<u64>), msg: Result<Frame, f64>| match msg {
        Ok(frame) => frames.push(frame.time.samples()),
        Err(rate) => *cap = rate,
    };
    let view = |(cap, _): &(f64, _)| scene().window(window().frame_rate(*cap)).with(on_frame(Ok));
    Program::new((first, Vec::new()), update, view).sim()
}

#[test]
fn frames_come_at_the_lesser_of_the_cap_and_the_monitors_rate() {
    for (cap, monitor, gap) in [(20.0, 60.0, 2400), (500.0, 60.0, 800), (20.0, 10.0, 4800)] {
        let mut sim = capped(cap).frame_rate(monitor);
        sim.run(0.5);
        assert_eq!(sim.state().1, Vec::from_iter((0..24_000).step_by(gap)));
    }
}

#[test]
fn a_new_cap_counts_from_the_last_frame_and_a_raised_one_acts_at_once() {
    let mut sim = capped(10.0);
    for (seconds, cap) in [(0.15, 4.0), (0.25, 0.01), (0.61, 20.0)] {
        sim.run(seconds);
        sim.send(Err(cap));
    }
    sim.run(0.1);
    assert_eq!(sim.state().1, [0, 4800, 16_800, 48_481, 50_881]);
}

#[test]
fn a_frame_can_change_the_cap_for_the_next() {
    let mut sim = diary(|frames: &[Time]| {
        let cap = [1.0, 10.0, 5.0, 40.0][frames.len().min(3)];
        scene().window(window().frame_rate(cap)).with(on_frame(|frame| frame.time))
    });
    sim.run(0.34);
    assert_eq!(in_samples(sim.state().clone()), [0, 4800, 14_400, 15_600]);
}

#[test]
fn a_bad_cap_is_a_problem_and_the_last_good_one_holds() {
    let mut sim = capped(10.0);
    sim.send(Err(f64::NAN));
    sim.run(0.25);
    assert_eq!(sim.state().1, [0, 4800, 9600]);
    assert!(sim.problems()[0].to_string().contains("frame_rate"));
}

#[test]
fn each_new_size_arrives_as_a_resize_and_the_persons_own_stands() {
    let update = |(wanted, sizes): &mut (Window, Vec<Vec2>), msg| match msg {
        Ok(Viewport { size, .. }) => sizes.push(size),
        Err(window) => *wanted = window,
    };
    let view = |(wanted, _): &(Window, _)| scene().window(wanted.clone()).with(on_resize(Ok));
    let mut sim = Program::new((window().size(300, 200), Vec::new()), update, view).sim();
    let want = |sim: &mut Sim<_, _>, window: Window| {
        sim.run(0.001);
        sim.send(Err(window));
        sim.run(0.001);
    };
    want(&mut sim, window().size(64, 48));
    sim.resize(50, 50);
    for same in [window().size(64, 48).title("new"), window().size(0, 48), window()] {
        want(&mut sim, same);
    }
    want(&mut sim, window().size(64, 48));
    assert_eq!(sim.state().1, [[300., 200.], [64., 48.], [50., 50.], [64., 48.]].map(Vec2::from));
}

#[test]
fn paused_drawing_keeps_the_last_picture_and_sound_goes_on() {
    let mut sim = steps(|step| {
        let sky = Color::hex(if step == 0 { 0x0000ff } else { 0xff0000 });
        scene().window(window().drawing(step == 2)).background(sky).with(tone(100))
    });
    assert!(step(&mut sim, 1, 0.1).level() > -15.0);
    assert_eq!(sim.picture(8, 8).unwrap().pixel(4, 4), [0, 0, 255, 255]);
    step(&mut sim, 2, 0.001);
    assert_eq!(sim.picture(8, 8).unwrap().pixel(4, 4), [255, 0, 0, 255]);
}

#[test]
fn an_export_has_the_scenes_size_and_repeats_a_picture_until_the_cap_allows_the_next() {
    let view = |ticks: &u32| {
        let sky = Color::hex(0x10 * ticks);
        let window = window().size(8, 6).frame_rate(20.0);
        scene().window(window).background(sky).with(metro("beat", 0.01, |_| ()))
    };
    let folder = tempfile::tempdir().unwrap();
    let mut sim = Program::new(0, |ticks, ()| *ticks += 1, view).sim();
    sim.export(folder.path().join("#.png"), 0.1).unwrap();
    let pictures = [0, 1, 2, 3, 4, 5].map(|n| Image::load(folder.path().join(format!("{n}.png"))));
    let seen = pictures.map(Result::unwrap).map(|it| (it.width(), it.pixel(4, 3)[2]));
    assert_eq!(seen, [0x10, 0x10, 0x10, 0x60, 0x60, 0x60].map(|blue| (8, blue)));
}
