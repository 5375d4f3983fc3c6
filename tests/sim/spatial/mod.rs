//! Outputs, space, buses and recordings.

mod budget;
mod buses;
mod corpus;
mod headphones;
mod hearing_back;
mod outputs;
mod playback;
mod rooms;
mod sources;
mod streams;
mod walls;

use std::path::{Path, PathBuf};
use std::process::Command;

use sonorama::prelude::*;

use crate::support::steps;

/// A scene that never changes.
fn still(scene: Scene<u32>) -> Sim<u32, u32> {
    steps(move |_| scene.clone())
}

/// The second half second of a scene, by when all has settled.
fn settled(scene: Scene<u32>) -> Audio {
    let mut sim = still(scene);
    let audio = sim.listen(1.0).span(0.5..);
    assert_eq!(sim.problems(), []);
    audio
}

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|x| f64::from(*x).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
        as f32
}

/// The amplitude in each channel, as a multiple of that of the sines in the assets.
fn gains(audio: &Audio) -> Vec<f32> {
    (0..audio.channels()).map(|channel| rms(audio.channel(channel)) * 8_f32.sqrt()).collect()
}

#[track_caller]
fn assert_gains(audio: &Audio, expected: &[f32]) {
    let found = gains(audio);
    let is_near =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 2e-3);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// A sustained sine of amplitude 0.5, of any frequency.
fn hum(name: impl Into<Name>, hertz: f64) -> Sound {
    sound(name, 0.5 * sine(hertz))
}

/// A sound that counts as loud, and makes none: its volume is a signal that stays at zero.
fn hush(name: impl Into<Name>, amplitude: f64) -> Sound {
    sound(name, amplitude * square(50.0)).volume(0.0 * sine(1.0)).at(Vec3::Y)
}

/// The amplitude of one frequency in a channel, likewise as a multiple of 0.5.
fn amount(samples: &[f32], hertz: f64) -> f32 {
    let turn = |n: usize| (std::f64::consts::TAU * hertz * n as f64 / 48_000.0).sin_cos();
    let add = |(a, b), (n, x): (usize, &f32)| {
        (a + turn(n).0 * f64::from(*x), b + turn(n).1 * f64::from(*x))
    };
    let (a, b): (f64, f64) = samples.iter().enumerate().fold((0.0, 0.0), add);
    (4.0 * a.hypot(b) / samples.len() as f64) as f32
}

/// The largest difference between two runs of samples, in dB from an amplitude of 0.5.
fn error(found: &[f32], expected: impl IntoIterator<Item = f32>) -> f32 {
    20.0 * (2.0 * found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max))
        .log10()
}

/// Files of a test's own.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, rate: u32, samples: impl IntoIterator<Item = f32>) -> &Folder {
        let sample_format = hound::SampleFormat::Float;
        let spec =
            hound::WavSpec { channels: 1, sample_rate: rate, bits_per_sample: 32, sample_format };
        let mut wav = hound::WavWriter::create(self.path(file), spec).unwrap();
        samples.into_iter().for_each(|sample| wav.write_sample(sample).unwrap());
        wav.finalize().unwrap();
        self
    }

    /// A file in which each sample is a hundredth of its time in seconds.
    fn clock(&self, file: &str, seconds: u32) -> &Folder {
        self.write(file, 48_000, (0..48_000 * seconds).map(|n| n as f32 / 4_800_000.0))
    }

    fn convert(&self, from: &str, options: &str, to: &str) {
        ffmpeg(&self.path(from), &[], options, self.path(to).as_os_str()).unwrap();
    }

    /// A program whose state is the last number that it was sent.
    fn steps(&self, view: impl Fn(u32) -> Scene<u32> + Send + 'static) -> Sim<u32, u32> {
        Program::new(0, |state, step| *state = step, move |step| view(*step))
            .assets(self.0.path())
            .sim()
    }
}

/// What it writes to its standard output, or `None` if it fails.
fn ffmpeg(
    input: &Path,
    before: &[&str],
    options: &str,
    output: &std::ffi::OsStr,
) -> Option<Vec<u8>> {
    let mut command = Command::new("ffmpeg");
    command.args(["-loglevel", "error", "-nostdin", "-y"]).args(before).arg("-i").arg(input);
    let done = command.args(options.split_whitespace()).arg(output).output().unwrap();
    done.status.success().then_some(done.stdout)
}

/// The samples that ffmpeg makes of a file, interleaved.
fn decode(file: &Path, before: &[&str], options: &str) -> Option<Vec<f32>> {
    let raw = ffmpeg(file, before, &format!("{options} -f f32le"), "-".as_ref())?;
    Some(raw.as_chunks().0.iter().map(|x| f32::from_le_bytes(*x)).collect())
}

/// A sine of amplitude 0.5 at some frames of a file.
fn sine_of(hertz: f64, rate: u32, frames: std::ops::Range<u32>) -> impl Iterator<Item = f32> {
    frames.map(move |n| {
        (0.5 * (std::f64::consts::TAU * hertz * f64::from(n) / f64::from(rate)).sin()) as f32
    })
}

/// A placeless recording at its full level from its first sample.
fn music(file: &'static str) -> Sound {
    sound("music", Voice::Music).track(file).fade_in(0.0)
}

/// The time that a [`Folder::clock`] shows at the end of some sound.
fn shown(audio: &Audio) -> f32 {
    100.0 * audio.channel(0)[audio.len() - 1]
}
