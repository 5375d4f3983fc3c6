//! Exports, read back as a player would.

use std::path::Path;
use std::process::Command;

use sonorama::prelude::*;

use crate::support::*;

const ORANGE: u32 = 0xe07020;

/// At 0.51 s, a click and an orange flash.
fn clapper() -> Sim<u32, u32> {
    let view = |step: &u32| {
        scene()
            .background(Color::hex(if *step == 1 { ORANGE } else { 0 }))
            .with((*step == 1).then(|| click("clap")))
            .with_all([after("on", 0.51, |_| 1), after("off", 0.7, |_| 2)])
    };
    let program = Program::new(0, |state, step| *state = step, view);
    program.assets(&*ASSETS).size(65, 49).sim().frame_rate(25.0)
}

fn decode(file: &Path, options: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-loglevel", "error", "-copyts", "-i"]).arg(format!("file:{}", file.display()));
    let output = ffmpeg.args(options.split(' ')).arg("-").output().expect("ffmpeg is installed");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    output.stdout
}

/// The colour of each frame, at 25 a second from time zero.
fn colours(file: &Path) -> Vec<[u8; 3]> {
    let options = "-vf fps=25:start_time=0,format=rgb24,scale=1:1 -f rawvideo -pix_fmt rgb24";
    decode(file, options).as_chunks().0.to_vec()
}

/// The time at which a player shows a frame.
fn shown_at(file: &Path, frame: usize) -> f64 {
    let ask = "-v error -select_streams v -show_entries frame=pts_time -of default=nw=1:nk=1";
    let times = Command::new("ffprobe").args(ask.split(' ')).arg(file).output().unwrap().stdout;
    String::from_utf8(times).unwrap().lines().nth(frame).unwrap().parse().unwrap()
}

fn files(folder: &Path) -> Vec<String> {
    let names =
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

#[test]
fn in_a_video_a_flash_and_its_click_are_within_one_frame() {
    let folder = tempfile::tempdir().unwrap();
    for (name, from) in [("a.mp4", 0.0), ("b.webm", 0.0), ("c.MP4", 0.2), ("d.gif", 0.0)] {
        let (mut sim, file) = (clapper(), folder.path().join(name));
        sim.run(from);
        sim.export(&file, 1.0).unwrap();
        let colours = colours(&file);
        let flash = colours.iter().position(|[red, ..]| *red > 100).unwrap();
        assert_eq!((colours.len(), flash), (25, 13 - (from * 25.0) as usize), "{name}");
        let mut channels = colours[flash + 1].into_iter().zip(Color::hex(ORANGE).bytes());
        assert!(channels.all(|(a, b)| a.abs_diff(b) <= 4), "{name}: {:?}", colours[flash + 1]);
        if !name.ends_with("gif") {
            let bytes = decode(&file, "-af aresample=async=1:first_pts=0 -f f32le -ac 1");
            let samples = bytes.as_chunks().0.iter().map(|x| f32::from_le_bytes(*x).abs());
            let click =
                samples.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0 as f64 / 48e3;
            assert!((click - (0.51 - from)).abs() < 0.002, "{name}: {click}");
            assert!((0.0..0.04).contains(&(shown_at(&file, flash) - click)), "{name}");
        }
    }
    assert_eq!(files(folder.path()), ["a.mp4", "b.webm", "c.MP4", "d.gif"]);
}

#[test]
fn a_wav_holds_what_listen_gives_and_a_png_the_frame_at_its_time() {
    let folder = tempfile::tempdir().unwrap();
    let [wav, png] = ["a.wav", "a.png"].map(|name| folder.path().join(name));
    clapper().export(&wav, 1.0).unwrap();
    assert!(Audio::load(wav).unwrap() == clapper().listen(1.0));
    for (seconds, red) in [(0.0, 0), (0.509, 0), (0.51, 0xe0)] {
        clapper().export(&png, seconds).unwrap();
        let picture = Image::load(&png).unwrap();
        assert_eq!((picture.width(), picture.height(), picture.pixel(0, 0)[0]), (65, 49, red));
    }
}

#[test]
fn a_sequence_has_a_numbered_file_for_each_frame() {
    let (mut sim, folder) = (clapper(), tempfile::tempdir().unwrap());
    // A longer set, which the next replaces.
    sim.export(folder.path().join("take 1-###.png"), 0.48).unwrap();
    sim.export(folder.path().join("take 1-###.png"), 0.12).unwrap();
    assert_eq!(files(folder.path()), ["take 1-000.png", "take 1-001.png", "take 1-002.png"]);
    let red = |name: &String| Image::load(folder.path().join(name)).unwrap().pixel(0, 0)[0];
    assert_eq!(files(folder.path()).iter().map(red).collect::<Vec<_>>(), [0, 0xe0, 0xe0]);
}

#[test]
fn an_export_ends_when_the_program_has_quit_and_faded() {
    let folder = tempfile::tempdir().unwrap();
    let mut sim = steps(|step| {
        scene().with(tone(100)).with(after("end", 0.33, |_| 1)).with((step == 1).then(quit))
    });
    sim.export(folder.path().join("a.wav"), 60.0).unwrap();
    assert_eq!(Audio::load(folder.path().join("a.wav")).unwrap().seconds(), 0.38);
    let after_the_end = sim.export(folder.path().join("a.wav"), 1.0).unwrap_err().to_string();
    assert!(after_the_end.ends_with("the program quit at 0.33000 s, before its start"));
}

#[test]
fn a_name_that_looks_like_an_option_a_protocol_or_a_pattern_is_only_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let odd = folder.path().join("-f %d: $(x) 'é'");
    let names = ["-y.mp4", "concat:a|b%02d.gif", "pipe:1.webm"];
    for name in names {
        clapper().export(odd.join(name), 0.2).unwrap();
        assert!(odd.join(name).metadata().unwrap().len() > 100);
    }
    assert_eq!(files(&odd), names);
}

#[test]
fn a_failed_export_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.mp4", "a.wav"] {
        let file = folder.path().join(name);
        std::fs::write(&file, "good").unwrap();
        let mut sim = film(|time| if time < 0.3 { scene() } else { panic!("half way") });
        sim.resize(32, 32);
        let export = std::panic::AssertUnwindSafe(|| sim.export(&file, 1.0));
        assert!(std::panic::catch_unwind(export).is_err());
        assert_eq!(std::fs::read(&file).unwrap(), b"good");
    }
    assert_eq!(files(folder.path()), ["a.mp4", "a.wav"]);
}

#[test]
fn what_cannot_be_made_is_refused_before_any_time_passes() {
    let (mut sim, folder) = (clapper(), tempfile::tempdir().unwrap());
    for (name, seconds, expected) in [
        ("a.avi", 1.0, "its name must end in .wav, .png, .mp4, .webm or .gif"),
        ("a.wav", 1e5, "at most 3 hours of sound fit in one file of 2 channels"),
        ("a.mp4", 0.0, "zero seconds have no frames"),
    ] {
        let error = sim.export(folder.path().join(name), seconds).unwrap_err().to_string();
        assert!(error.ends_with(expected), "{error}");
    }
    assert_eq!((sim.now(), files(folder.path()).len()), (Time::ZERO, 0));
}
