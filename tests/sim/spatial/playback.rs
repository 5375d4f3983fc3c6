//! Loops, seeking, pausing and queues.

use sonorama::prelude::*;

use super::{Folder, decode, error, music, shown, sine_of};
use crate::support::{assert_near, assert_smooth, joined, problems, step, steps, tone};

/// A short file is kept whole and a long one streams. Each test of a position is run on both.
fn clocks() -> [Folder; 2] {
    [10, 30].map(|seconds| {
        let folder = Folder::new();
        folder.clock("a.wav", seconds);
        folder
    })
}

#[test]
fn a_recording_starts_from_an_offset_and_jumps_when_that_or_its_count_changes() {
    for folder in clocks() {
        let mut sim =
            folder.steps(|n| scene().with(music("a.wav").seek(n / 2, [7.0, 2.0, 2.0][n as usize])));
        let shown = [0, 1, 1, 2].map(|n| shown(&step(&mut sim, n, 0.5)));
        shown
            .into_iter()
            .zip([7.5, 2.5, 3.0, 2.5])
            .for_each(|(found, at)| assert_near(found, at, 1e-4));
        assert_eq!(sim.trace().len(), 1);
    }
}

#[test]
fn a_jump_does_not_click_even_when_it_comes_at_every_frame() {
    let mut sim = steps(|n| scene().with(tone(100).placeless().from(0.005 * f64::from(n))));
    let parts =
        Vec::from_iter((0..8).map(|n| step(&mut sim, n, if n < 3 { 0.1025 } else { 1.0 / 60.0 })));
    assert_smooth(&joined(&parts));
}

#[test]
fn a_region_repeats_after_its_introduction_and_once_lets_it_play_out() {
    for folder in clocks() {
        let mut sim = folder.steps(|n| {
            let music =
                if n == 0 { music("a.wav").looping(1.0..3.0) } else { music("a.wav").once() };
            scene().with(music).with(on_end("music", |_| 9))
        });
        let audio = sim.listen(8.0);
        for (time, at) in [(0.5, 0.5), (3.0, 3.0), (3.5, 1.5), (5.0, 3.0), (8.0, 2.0)] {
            assert_near(shown(&audio.span(..time)), at, 1e-4);
        }
        assert_near(shown(&step(&mut sim, 1, 5.0)), 7.0, 1e-4);
        assert!(sim.listen(24.0).span(23.1..).is_silent() && *sim.state() == 9);
    }
}

#[test]
fn a_region_can_move_while_it_plays() {
    for folder in clocks() {
        let mut sim = folder.steps(|n| {
            scene().with(music("a.wav").looping([1.0..3.0, 2.0..6.0, 0.0..1.0][n as usize].clone()))
        });
        assert_near(shown(&sim.listen(2.5)), 2.5, 1e-4);
        assert_near(shown(&step(&mut sim, 1, 4.0)), 2.5, 1e-4);
        assert_near(shown(&step(&mut sim, 2, 0.25)), 0.75, 1e-4);
    }
}

#[test]
fn the_seam_of_a_region_is_clean_at_any_rate_and_pitch() {
    let folder = Folder::new();
    // What lies outside the region must not leak into it.
    let samples = [-0.7; 4410].into_iter().chain(sine_of(1000.0, 44_100, 0..441)).chain([0.7; 500]);
    folder.write("a.wav", 44_100, samples);
    let audio =
        folder.steps(|_| scene().with(music("a.wav").looping(0.1..0.11).pitch(1.25))).listen(0.5);
    assert!(error(audio.span(0.1..).channel(0), sine_of(1250.0, 48_000, 960..24_000)) < -80.0);
}

#[test]
fn a_region_past_the_end_of_the_file_is_a_problem() {
    let mut sim = steps(|_| scene().with(tone(100).looping(5.0..6.0)));
    assert!(sim.listen(1.5).span(1.0..).is_silent());
    assert!(problems(&sim)[0].starts_with("tone: its loop begins after its recording has ended"));
}

#[test]
fn any_voice_can_loop_or_play_once() {
    let struck = || sound("a", Voice::Impact).track("100.wav");
    let mut looped = steps(move |n| scene().with((n == 0).then(|| struck().looping(..))));
    assert_near(looped.listen(2.5).span(2.0..).level(), -12.04, 0.01);
    assert!(step(&mut looped, 1, 0.2).span(0.1..).is_silent());
    let once = steps(|_| scene().with(tone(100).once())).listen(1.5);
    assert!(!once.span(0.99..1.0).is_silent() && once.span(1.0..).is_silent());
}

#[test]
fn a_pause_holds_a_recording_and_a_seek_within_it_is_kept() {
    for folder in clocks() {
        let mut sim = folder.steps(|n| {
            scene().with(music("a.wav").paused(n % 2 == 1).from(if n >= 3 { 8.0 } else { 0.0 }))
        });
        sim.run(1.0);
        assert!(step(&mut sim, 1, 3.0).span(0.01..).is_silent());
        assert_near(shown(&step(&mut sim, 2, 1.0)), 2.0, 1e-4);
        step(&mut sim, 1, 0.5);
        assert!(step(&mut sim, 3, 0.5).is_silent());
        assert_near(shown(&step(&mut sim, 4, 1.0)), 9.0, 0.011);
    }
}

#[test]
fn a_sine_that_is_split_over_two_queued_tracks_is_whole() {
    for (rate, pitch) in [(48_000, 1.0), (44_100, 1.0), (44_100, 1.25), (96_000, 1.0)] {
        let folder = Folder::new();
        folder.write("a.wav", rate, sine_of(1000.0, rate, 0..10_007));
        folder.write("b.wav", rate, sine_of(1000.0, rate, 10_007..rate));
        let audio = folder
            .steps(move |_| scene().with(music("a.wav").queue(["b.wav"]).pitch(pitch)))
            .listen(2.0);
        let whole = sine_of(1000.0 * f64::from(pitch), 48_000, 480..96_000);
        assert!(error(audio.span(0.01..).channel(0), whole) < -80.0, "{rate} at {pitch}");
    }
}

#[test]
fn tracks_of_different_rates_follow_on_in_time() {
    let folder = Folder::new();
    folder.write("a.wav", 22_050, sine_of(100.0, 22_050, 0..2205)).write(
        "b.wav",
        48_000,
        sine_of(100.0, 48_000, 0..4800),
    );
    let audio =
        folder.steps(|_| scene().with(music("a.wav").queue(["b.wav"]))).listen(5.0).span(0.01..);
    assert!(error(audio.channel(0), sine_of(100.0, 48_000, 480..240_000)) < -50.0);
}

/// Files of half a second, each of which holds a hundredth of its number.
fn numbered(count: u32) -> Folder {
    let folder = Folder::new();
    (1..=count)
        .for_each(|n| _ = folder.write(&format!("{n}.wav"), 48_000, [n as f32 / 100.0; 24_000]));
    folder
}

fn playlist(tracks: impl IntoIterator<Item = u32>) -> Scene<u32> {
    let files = tracks.into_iter().map(|n| format!("{n}.wav"));
    scene().with(sound("radio", Voice::Music).queue(files).once().fade(0.0))
}

/// The track that is playing at the end of each quarter of a second.
fn tracks(audio: &Audio) -> Vec<u32> {
    audio.channel(0).chunks(12_000).map(|it| (100.0 * it[it.len() - 1]).round() as u32).collect()
}

#[test]
fn a_queue_that_changes_goes_on_with_the_present_track() {
    let lists = [&[1, 2][..], &[2, 3], &[2, 3, 4], &[4, 1, 1], &[2, 1], &[]];
    let folder = numbered(4);
    let mut sim = folder.steps(move |n| playlist(lists[n as usize].to_vec()));
    assert_eq!(tracks(&sim.listen(0.75)), [1, 1, 2]);
    assert_eq!(tracks(&step(&mut sim, 1, 1.25)), [2, 3, 3, 0, 0]);
    assert_eq!(tracks(&step(&mut sim, 2, 0.25)), [4], "what is added follows what had run out");
    assert_eq!(tracks(&step(&mut sim, 3, 1.0)), [4, 1, 1, 1]);
    assert_eq!(tracks(&step(&mut sim, 4, 0.5)), [1, 0]);
    assert!(step(&mut sim, 5, 0.5).is_silent());
    assert_eq!(sim.problems(), []);
}

#[test]
fn a_long_queue_plays_in_order_skips_what_is_missing_and_can_be_entered_part_way() {
    let folder = numbered(40);
    let mut sim = folder.steps(|_| playlist((1..=20).chain([99]).chain(21..=40)));
    assert!(tracks(&sim.listen(20.0)).into_iter().eq((1..=40).flat_map(|n| [n, n])));
    assert_eq!(sim.problems().len(), 1);
    let late =
        || sound("radio", Voice::Music).queue((1..=40).map(|n| format!("{n}.wav"))).from(39.25);
    assert_eq!(tracks(&folder.steps(move |_| scene().with(late())).listen(1.0)), [39, 40, 40, 1]);
}

#[test]
fn a_compressed_loop_has_exactly_the_period_of_what_was_encoded() {
    let folder = Folder::new();
    folder.write("a.wav", 48_000, sine_of(440.0, 48_000, 0..48_000));
    for file in ["a.mp3", "a.ogg", "a.opus", "a.m4a", "a.flac", "a.aiff"] {
        folder.convert("a.wav", "-af pan=mono|c0=c0", file);
        let audio = folder.steps(move |_| scene().with(music(file))).listen(3.0);
        assert_eq!(audio.span(1.0..2.0).channel(0), audio.span(2.0..).channel(0), "{file}");
        let decoded = decode(&folder.path(file), &[], "").unwrap();
        let error = error(audio.span(1.1..1.9).channel(0), decoded[4800..].iter().copied());
        assert!(error < -50.0, "{file}: {error} dB");
    }
}
