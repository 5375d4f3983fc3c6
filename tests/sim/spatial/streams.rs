//! Long files, the cache, and files that change.

use std::io::{Seek, Write};

use sonorama::prelude::*;

use super::{Folder, amount, error, music, shown, sine_of};
use crate::support::{assert_near, assert_smooth, joined, problems, step};

#[test]
fn a_stream_is_as_clean_as_a_short_file_across_its_pages_and_its_loop() {
    let folder = Folder::new();
    folder.write("a.wav", 44_100, sine_of(1000.0, 44_100, 0..44_100 * 14));
    folder.convert("a.wav", "-sample_fmt s32", "a.flac");
    for (file, pitch) in [("a.wav", 1.0), ("a.flac", 16.0)] {
        let audio =
            folder.steps(move |_| scene().with(music(file).pitch(pitch).from(12.0))).listen(4.0);
        let whole = sine_of(1000.0 * f64::from(pitch), 48_000, 0..192_000);
        assert!(error(audio.channel(0), whole) < -80.0, "{file}");
    }
}

#[test]
fn an_hour_of_music_takes_a_few_megabytes_wherever_it_is_played_from() {
    let (folder, sample_format) = (Folder::new(), hound::SampleFormat::Int);
    let spec =
        hound::WavSpec { channels: 2, sample_rate: 48_000, bits_per_sample: 16, sample_format };
    // All but ten seconds at each end is a hole, which takes no room on the disk.
    let (mut file, sound) =
        (std::fs::File::create(folder.path("hour.wav")).unwrap(), [0, 16, 0, 32].repeat(480_000));
    file.write_all(&spec.into_header_for_infinite_file()).unwrap();
    file.write_all(&sound).unwrap();
    file.seek_relative(3580 * 4 * 48_000).unwrap();
    file.write_all(&sound).unwrap();

    let mut sim = folder
        .steps(|n| scene().with((n < 2).then(|| music("hour.wav").from(3595.0 * f64::from(n)))));
    for n in [0, 1] {
        assert_eq!(step(&mut sim, n, 8.0).frames().next_back(), Some([0.125, 0.25]));
        assert!((1_000_000..8_000_000).contains(&sim.sound_memory()), "{}", sim.sound_memory());
    }
    step(&mut sim, 2, 0.5);
    assert_eq!((sim.sound_memory(), sim.problems()), (0, &[][..]));
}

#[test]
fn two_sounds_stream_one_file_from_different_places() {
    let folder = Folder::new();
    folder.clock("a.wav", 30);
    let second = || sound("second", Voice::Talk).track("a.wav").from(20.0);
    let mut sim = folder.steps(move |_| scene().with(music("a.wav")).with(second()));
    assert_near(shown(&sim.listen(5.0)), 30.0, 1e-3);
    assert_near(shown(&sim.listen(6.0)), 11.0, 1e-3);
}

#[test]
fn the_cache_keeps_to_its_limit_but_for_what_is_playing_or_preloaded() {
    let folder = Folder::new();
    (0..10).for_each(|n| _ = folder.write(&format!("{n}.wav"), 48_000, [0.5; 48_000]));
    let strike = |n| sound(("strike", n), Voice::Talk).track(format!("{}.wav", n % 10));
    let memory = |megabytes: u32, kept: u32| {
        let preloads = move || (0..kept).map(|n| preload(format!("{n}.wav")));
        let mut sim =
            folder.steps(move |n| scene().cache(megabytes).with(strike(n)).with_all(preloads()));
        (0..12).for_each(|n| assert_eq!(step(&mut sim, n, 1.1).channel(0)[0], 0.5));
        sim.sound_memory() / 576_000
    };
    assert_eq!([memory(256, 0), memory(2, 0), memory(0, 0), memory(0, 4)], [10, 3, 0, 4]);
}

#[test]
fn a_changed_file_is_crossfaded_to_at_the_same_position() {
    for seconds in [1, 14] {
        let folder = Folder::new();
        folder.write("a.wav", 48_000, sine_of(100.0, 48_000, 0..48_000 * seconds));
        let mut sim = folder.steps(|_| scene().with(music("a.wav")));
        let before = sim.listen(0.2025);
        folder.write(
            "a.wav",
            44_100,
            sine_of(100.0, 44_100, 0..44_100 * seconds).map(|x| -0.5 * x),
        );
        let audio = joined(&[before, sim.listen(0.7975)]);
        assert_smooth(&audio);
        let expected = sine_of(100.0, 48_000, 14_400..48_000).map(|x| -0.5 * x);
        assert!(error(audio.span(0.3..).channel(0), expected) < -80.0);
    }
}

#[test]
fn a_file_that_appears_replaces_the_made_voice_and_one_that_is_spoilt_is_kept() {
    let folder = Folder::new();
    let mut sim =
        folder.steps(|_| scene().with(sound("hum", Voice::Engine).track("a.wav").placeless()));
    assert!(sim.listen(0.2).pitch().unwrap() < 900.0);
    folder.write("a.wav", 48_000, sine_of(1000.0, 48_000, 0..4800));
    assert_near(amount(sim.listen(0.2).span(0.1..).channel(0), 1000.0), 1.0, 1e-3);
    std::fs::write(folder.path("a.wav"), "half a file").unwrap();
    assert_near(amount(sim.listen(0.2).channel(0), 1000.0), 1.0, 1e-3);
    let found = problems(&sim);
    assert!(
        found.len() == 2
            && found[1].starts_with(
                "scene: \"a.wav\" is in no format that can be played, so its last good version"
            ),
        "{found:?}"
    );
}

#[test]
fn a_stream_whose_file_is_deleted_ends_with_a_problem() {
    let folder = Folder::new();
    folder.clock("a.wav", 14);
    let mut sim = folder.steps(|_| scene().with(music("a.wav")));
    sim.run(1.0);
    std::fs::remove_file(folder.path("a.wav")).unwrap();
    assert!(!sim.listen(16.0).span(15.0..).is_silent(), "the made voice stands in");
    assert!(problems(&sim).iter().any(|it| it.starts_with("music: \"a.wav\" was not found")));
}

#[test]
fn a_file_that_appears_is_joined_where_it_would_have_been() {
    let folder = Folder::new();
    let mut sim = folder.steps(|_| scene().with(music("a.wav").from(2.0)));
    sim.run(1.0);
    folder.clock("a.wav", 10);
    assert_near(shown(&sim.listen(0.5)), 3.5, 1e-4);
}

#[test]
fn a_struck_stream_whose_file_goes_comes_to_an_end() {
    let folder = Folder::new();
    folder.clock("a.wav", 14);
    let line = |n| sound("line", Voice::Talk).track("a.wav").paused(n == 1);
    let mut sim = folder.steps(move |n| scene().with(line(n)).with(on_end("line", |_| 7)));
    step(&mut sim, 1, 4.0);
    std::fs::remove_file(folder.path("a.wav")).unwrap();
    step(&mut sim, 2, 3.0);
    assert_eq!((*sim.state(), sim.sound_memory()), (7, 0));
}

#[test]
fn a_long_queue_is_not_decoded_ahead_of_its_time() {
    let folder = Folder::new();
    (0..30).for_each(|n| _ = folder.write(&format!("{n}.wav"), 48_000, [0.5; 48_000]));
    let files = || (0..30).map(|n| format!("{n}.wav"));
    let mut sim = folder.steps(move |_| scene().with(sound("radio", Voice::Music).queue(files())));
    assert!(!sim.listen(0.1).is_silent());
    assert!(sim.sound_memory() < 4 * 576_000, "{}", sim.sound_memory());
}
