//! Audio devices, and sound that has to keep up with one.

use std::path::Path;
use std::process::Command;

use sonorama::Audio;

use crate::running::{Running, program, wait_for};
use crate::speakers::{self, Speakers};

pub fn surround_reaches_each_speaker_of_a_six_channel_device() {
    let folder = tempfile::tempdir().unwrap();
    let speakers = Speakers::<6>::start(folder.path());
    let running = Running::start(speakers::connect(&mut program("six tones"), folder.path()));
    speakers.wait_for_sound();
    let heard = speakers.listen(0.5);
    for channel in 0..6 {
        let pitch = Audio::new(heard.channel(channel).iter().map(|x| [*x])).pitch().unwrap();
        assert!(
            (pitch - 100.0 * (channel + 1) as f32).abs() < 5.0,
            "{pitch} Hz in channel {channel}"
        );
    }
    assert_eq!(running.stderr(), "");
}

pub fn devices_are_listed_and_chosen_and_an_absent_one_is_one_warning() {
    let (usual, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let [default, second] = [&usual, &other].map(|folder| Speakers::<2>::start(folder.path()));
    let start = |arguments: &[&str]| {
        let mut command = program("six tones");
        speakers::connect(command.args(arguments), usual.path());
        let server = other.path().join("socket");
        let config = format!(
            "pcm.!default {{ type pulse }}\n\
             pcm.second {{ type pulse server \"unix:{}\" hint {{ description \"Second Speakers\" }} }}\n",
            server.display()
        );
        std::fs::write(usual.path().join("alsa.conf"), config).unwrap();
        Running::start(&mut command)
    };
    let mut listing = start(&["--devices"]);
    assert!(
        listing.wait().success() && listing.stdout().contains("alsa:second\tSecond Speakers\n"),
        "{}",
        listing.stdout()
    );

    let chosen = start(&["--device", "second sp", "--buffer", "2048"]);
    second.wait_for_sound();
    assert!(default.recording().is_silent());
    assert_eq!(chosen.stderr(), "");

    let absent = start(&["--device", "third"]);
    default.wait_for_sound();
    assert_eq!(
        absent.stderr(),
        "sonorama: there is no audio device \"third\", so the default is used until there is\n"
    );
}

pub fn a_long_ogg_arrives_mid_run_and_is_reloaded_while_timers_and_frames_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let encode = |hertz: u32, seconds: u32| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args([
            "-loglevel",
            "error",
            "-y",
            "-f",
            "lavfi",
            "-i",
            &format!("sine={hertz}:d={seconds}"),
        ]);
        Running::complete(ffmpeg.arg(folder.path().join("long.ogg")));
    };
    encode(440, 180);
    let speakers = Speakers::<2>::start(folder.path());
    let mut running =
        Running::start(speakers::connect(program("streamer").current_dir(&folder), folder.path()));
    speakers.wait_for_sound();
    assert!((speakers.listen(0.5).pitch().unwrap() - 440.0).abs() < 2.0);
    encode(660, 20);
    wait_for("the new file", || speakers.listen(0.2).pitch().filter(|it| (it - 660.0).abs() < 5.0));
    running.kill();

    // Each line is a tick: its index, the frames so far, and where the music is.
    let lines: Vec<Vec<f64>> = running
        .stdout()
        .lines()
        .map(|line| line.split(' ').map(|it| it.parse().unwrap()).collect())
        .collect();
    assert!(lines.array_windows().all(|[a, b]| b[0] == a[0] + 1.0 && b[1] > a[1]), "{lines:?}");
    let last = &lines[lines.len() - 1];
    assert!((last[2] - (last[0] - 2.0) * 0.25).abs() < 0.2, "{last:?}");
}

/// A crate with no profile of its own, so that nothing in it is optimised.
pub fn sixteen_oscillators_do_not_drop_out_in_a_users_debug_build() {
    let (project, user) =
        (env!("CARGO_MANIFEST_DIR"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("user"));
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
         sonorama = {{ path = {project:?}, default-features = false, features = [\"sound\"] }}\n"
    );
    let main = "use sonorama::prelude::*;
        fn main() {
            let hum = |n: u32| sound((\"hum\", n), 0.03 * sine(50.0 * f64::from(n))).at([1.0, 0.0, -2.0]);
            Program::new((), |(), ()| {}, move |()| scene().with_all((1..=16).map(hum))).main()
        }";
    std::fs::create_dir_all(user.join("src")).unwrap();
    std::fs::write(user.join("Cargo.toml"), manifest).unwrap();
    std::fs::write(user.join("src/main.rs"), main).unwrap();
    std::fs::copy(Path::new(project).join("Cargo.lock"), user.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--quiet", "--target-dir", "target"]).current_dir(&user);
    // Symbols change nothing that runs, and take long to write.
    assert!(cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").status().unwrap().success());

    let folder = tempfile::tempdir().unwrap();
    let speakers = Speakers::<2>::start(folder.path());
    let _running = Running::start(speakers::connect(
        &mut Command::new(user.join("target/debug/user")),
        folder.path(),
    ));
    speakers.wait_for_sound();
    // Each 20 ms is one whole cycle, unless sound was lost. The machine itself can hold a thread up, but
    // a mixer that is too slow would break every try.
    let is_unbroken = |audio: Audio| {
        audio.channel(1).iter().zip(&audio.channel(1)[960..]).all(|(a, b)| (a - b).abs() < 1e-3)
            && !audio.is_silent()
    };
    assert!((0..4).any(|_| is_unbroken(speakers.listen(2.0))));
}
