//! Ends, meters and loading, as messages.

use sonorama::prelude::*;

use super::{Folder, hum, music};
use crate::support::{assert_near, click, diary, fired, steps, tone};

fn ends(part: impl Fn(usize) -> Group<Name> + Send + 'static, seconds: f64) -> Vec<(String, u64)> {
    let mut sim = diary(move |seen: &[Name]| scene().with(part(seen.len())));
    sim.run(seconds);
    sim.state().iter().map(ToString::to_string).zip(fired(&sim, "on_end")).collect()
}

#[test]
fn an_end_comes_once_within_seven_milliseconds() {
    let ending = |sound: Sound| {
        ends(move |_| group("a").with(sound.clone()).with(on_end("it", |name| name)), 3.0)
    };
    let recorded = || sound("it", Voice::Impact).track("100.wav");
    let sustained = sound("it", Voice::Music).track("100.wav").queue(["1000.wav"]).once();
    for (sound, end) in [
        (recorded(), 48_000),
        (recorded().pitch(2.0), 24_000),
        (sustained, 96_000),
        (sound("it", Voice::Chime), 120_000),
    ] {
        let found = ending(sound);
        assert!(matches!(&found[..], [(_, time)] if (end..end + 336).contains(time)), "{found:?}");
    }
    assert_eq!(ending(sound("it", sine(440.0) * decay(0.2)).struck()).len(), 1);
}

#[test]
fn a_name_with_no_numbers_hears_of_each_even_after_it_has_gone_but_only_in_its_own_group() {
    let hits = |seen: usize| {
        let own = group("a").with(click(("hit", seen.min(2)))).with(click("other"));
        own.with(group("inner").with(click("hit"))).with(on_end("hit", |name| name))
    };
    assert!(ends(hits, 1.0).into_iter().map(|(name, _)| name).eq(["hit:0", "hit:1", "hit:2"]));
    let mut gone = steps(|n| {
        scene().with((n == 0).then(|| sound("bell", Voice::Chime))).with(on_end("bell", |_| 7))
    });
    gone.send(1);
    gone.run(3.0);
    assert_eq!(*gone.state(), 7);
}

#[test]
fn a_loop_and_a_sound_that_is_faded_out_send_no_end() {
    let mut sim = steps(|n| {
        let sounds =
            [tone(100), sound(("tone", 1), Voice::Impact).track("100.wav").cut().fade(2.0)];
        scene().with_all(sounds.into_iter().filter(|_| n == 0)).with(on_end("tone", |_| 7))
    });
    sim.run(0.5);
    sim.send(1);
    sim.run(3.0);
    assert_eq!(*sim.state(), 1);
}

#[test]
fn news_comes_at_the_same_times_however_a_run_is_divided_and_whatever_the_frame_rate() {
    let run = |step: f64, rate: f64| {
        let bell = |seen: &[Name]| sound(("bell", seen.len()), Voice::Impact).pitch(1.1);
        let mut sim = diary(move |seen| scene().with(bell(seen)).with(on_end("bell", |name| name)))
            .frame_rate(rate);
        (0..(3.0 / step).round() as usize).for_each(|_| sim.run(step));
        sim.trace().to_string()
    };
    assert_eq!(run(3.0, 60.0).matches("fired").count(), 4);
    assert_eq!(
        [run(0.001, 60.0), run(0.25, 7.0), run(3.0, 144.0)],
        [(); 3].map(|()| run(3.0, 60.0))
    );
}

#[test]
fn a_meter_gives_the_level_and_the_position_at_each_frame_whatever_the_distance() {
    let far = || tone(1000).at([50.0, 0.0, 0.0]).volume(0.5).from(0.25);
    let mut sim =
        diary(move |_| scene().with(far()).with(on_meter("tone", |meter| meter))).frame_rate(50.0);
    sim.run(1.01);
    let meters = sim.state();
    assert_eq!(meters.len(), 51);
    let Meter { rms, peak, position, length, track, playing, .. } = meters[25];
    assert_near(rms, 0.25 / 2_f32.sqrt(), 1e-4);
    assert_eq!((peak, position, length, track, playing), (0.25, 0.75, Some(1.0), 0, true));
    assert_eq!((meters[50].position, meters[50].spectrum.len()), (0.25, 0));
    assert_near(meters[50].level(), -15.05, 0.01);
}

#[test]
fn a_meter_follows_a_queue_a_pause_and_a_new_holder_of_the_name() {
    let view = |seen: &[Meter]| {
        let radio = match seen.len() {
            ..100 => Some(music("100.wav").queue(["1000.wav"]).paused(seen.len() > 80)),
            100..110 => None,
            _ => Some(sound("music", Voice::Music)),
        };
        scene().with(radio).with(on_meter("music", |meter| meter))
    };
    let mut sim = diary(view).frame_rate(50.0);
    sim.run(3.0);
    let at = |frame: usize| {
        let Meter { track, position, playing, rms, .. } = sim.state()[frame];
        (track, (position * 50.0).round() as u32, playing, rms > 0.0)
    };
    assert_eq!([at(75), at(95)], [(1, 25, true, true), (1, 31, false, false)]);
    assert_eq!([at(108), at(139)], [(0, 0, false, false), (0, 30, true, true)]);
}

#[test]
fn a_spectrum_puts_each_tone_in_its_band_and_a_bus_is_measured_after_its_effects() {
    let view = |_: &[(bool, Meter)]| {
        let tones =
            [hum("low", 120.0).placeless().bus("fx"), hum("high", 5000.0).placeless().volume(0.5)];
        let meters =
            [on_bus_meter("fx", |it| (false, it)), on_bus_meter("master", |it| (true, it))];
        scene()
            .with(bus("fx").volume(0.5))
            .with_all(tones)
            .with_all(meters.map(|it| it.spectrum(8)))
    };
    let mut sim = diary(view);
    sim.run(0.5);
    let each = 0.25 / 2_f32.sqrt();
    for (is_master, meter) in &sim.state()[sim.state().len() - 2..] {
        let expected = [0.0, each, 0.0, 0.0, 0.0, 0.0, each * f32::from(*is_master), 0.0];
        meter
            .spectrum
            .iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(*found, expected, 0.02));
    }
}

#[test]
fn loading_tells_of_each_file_once_and_again_when_it_is_mended() {
    let folder = Folder::new();
    folder.clock("short.wav", 1).clock("long.wav", 13);
    let view =
        |_: &Vec<Loading>| scene().with(on_load(["short.wav", "long.wav", "bad.wav"], |news| news));
    let mut sim = Program::new(Vec::new(), Vec::push, view).assets(folder.path("")).sim();
    sim.run(0.1);
    folder.clock("bad.wav", 2);
    sim.run(0.1);
    let mut news = Vec::from_iter(
        sim.state().iter().map(|it| (it.file.path(), it.result.clone().ok().flatten())),
    );
    news[..3].sort_by_key(|(file, _)| *file);
    assert_eq!(
        news,
        [
            ("bad.wav", None),
            ("long.wav", Some(13.0)),
            ("short.wav", Some(1.0)),
            ("bad.wav", Some(2.0))
        ]
    );
    assert!(sim.state().iter().map(|it| (3.0 * it.progress) as u32).eq([1, 2, 3, 3]));
    assert!(sim.state().iter().any(|it| {
        it.result.as_ref().is_err_and(|why| why.starts_with("\"bad.wav\" was not found"))
    }));
}

#[test]
fn a_click_between_two_frames_shows_on_its_meter() {
    let view = |_: &[Meter]| scene().with(click("click")).with(on_meter("click", |meter| meter));
    let mut sim = diary(view).frame_rate(10.0);
    sim.run(0.25);
    assert!(sim.state().iter().map(|it| (it.peak, it.playing)).eq([
        (0.0, false),
        (0.5, false),
        (0.0, false)
    ]));
}
