//! Moving voices: `update`, `view`, reconciling and mixing, all on one thread.

use std::f32::consts::TAU;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use sonorama::prelude::*;

use crate::{best_of, row};

/// Seconds of sound in each try.
const SPAN: f64 = 0.4;
const CLIPS: usize = 32;

/// One of the peers' workloads.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    Stereo,
    Headphones,
    Engines,
}

impl Load {
    /// What it is called here, and the peers' cases for it.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Load::Stereo => (
                "recordings in stereo",
                &["kira", "oddio", "rodio", "firewheel", "openal-linear", "openal-cubic"],
            ),
            Load::Headphones => ("recordings on headphones", &["openal-hrtf", "sofar"]),
            Load::Engines => ("Engine voices", &["fundsp"]),
        }
    }
}

pub fn run() {
    let folder = clips();
    for load in [Load::Stereo, Load::Headphones, Load::Engines] {
        // Voices in a crowd add in power, so a level that falls short shows that some are left out.
        let level = |count| {
            orbits(load, count, folder.path(), |it| it).listen(1.0).level()
                - 10.0 * (count as f32).log10()
        };
        let usual = level(64);
        for count in [16, 256, 1024] {
            assert!((level(count) - usual).abs() < 1.0, "{} dB, not {usual}", level(count));
            let (name, cases) = load.names();
            let ours = cost(orbits(load, count, folder.path(), |it| it), count);
            row(&format!("{count} {name}"), ours, "ns per voice-sample");
            if let Some((case, theirs)) = fastest_peer(cases, count) {
                row(&format!("  {case}"), theirs, "ns per voice-sample");
                row("  Sonorama is", theirs / ours, "times as fast");
            }
        }
    }
}

/// Nanoseconds for each sample of each voice.
pub fn cost(mut sim: Sim<f32, f32>, count: usize) -> f64 {
    sim.run(SPAN);
    let seconds = best_of(|| sim.run(SPAN));
    assert_eq!(sim.problems(), []);
    seconds * 1e9 / (count as f64 * SPAN * 48_000.0)
}

/// The peers' recordings: two seconds of dull noise in mono at 44.1 kHz.
pub fn clips() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (index, file) in files().iter().enumerate() {
        let (mut rng, mut low) = (Rng::new(index as u64), 0.0);
        let noise = (0..88_200).map(|_| {
            low += 0.3 * (rng.range(-1.0..1.0) - low);
            0.03 * low
        });
        write(&folder.path().join(file.path()), noise);
    }
    folder
}

pub fn write(file: &Path, samples: impl Iterator<Item = f32>) {
    let (sample_rate, sample_format) = (44_100, hound::SampleFormat::Float);
    let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 32, sample_format };
    let mut wav = hound::WavWriter::create(file, spec).unwrap();
    samples.for_each(|sample| wav.write_sample(sample).unwrap());
    wav.finalize().unwrap();
}

pub fn files() -> Arc<[Asset]> {
    (0..CLIPS).map(|index| format!("{index}.wav").into()).collect()
}

/// The path of a voice and its pitch, as the peers have them.
pub struct Orbit {
    radius: f32,
    phase: f32,
    speed: f32,
    pub pitch: f32,
}

impl Orbit {
    pub fn new(n: usize) -> Orbit {
        let spread = |step: f32| (n as f32 * step).fract();
        let (phase, speed) = (TAU * spread(0.754_877), 0.5 + spread(0.569_84));
        Orbit { radius: (2 + n % 8) as f32, phase, speed, pitch: 0.7 + 0.7 * spread(0.618_034) }
    }

    pub fn at(&self, time: f32) -> Vec3 {
        let (sin, cos) = (self.phase + self.speed * time).sin_cos();
        self.radius * vec3(cos, 0.1 * sin, 0.6 * sin)
    }
}

/// `more` adds to each scene.
pub fn orbits(
    load: Load,
    count: usize,
    folder: &Path,
    more: impl Fn(Scene<f32>) -> Scene<f32> + Send + 'static,
) -> Sim<f32, f32> {
    let (files, orbits) = (files(), Vec::from_iter((0..count).map(Orbit::new)));
    let view = move |time: &f32| {
        let voice = |n: usize| {
            let (at, pitch) = (orbits[n].at(*time), orbits[n].pitch);
            let voice = sound(("voice", n), Voice::Engine).at(at).range(1.0);
            match load {
                Load::Engines => voice.pitch(pitch * (90.0 + at.x) / 90.0).volume(0.1),
                _ => voice.pitch(pitch).track(files[n % CLIPS].clone()),
            }
        };
        let output = if load == Load::Headphones { Output::Headphones } else { Output::Stereo };
        let frames = on_frame(|frame| frame.time.seconds() as f32);
        more(scene().output(output).with_all((0..count).map(voice)).with(frames))
    };
    Program::new(0.0, |time, now| *time = now, view).assets(folder).sim()
}

/// The best of some cases of the peers' benchmark, if `SONORAMA_AUDIO_PEERS` names its executable.
fn fastest_peer(cases: &[&str], count: usize) -> Option<(String, f64)> {
    let mut peers = Command::new(std::env::var_os("SONORAMA_AUDIO_PEERS")?);
    let printed = peers.args(["--voices", &count.to_string()]).args(cases).output();
    let printed = printed.expect("SONORAMA_AUDIO_PEERS names an executable").stdout;
    let rows = serde_json::Deserializer::from_slice(&printed).into_iter::<serde_json::Value>();
    let times = rows.map(Result::unwrap).filter_map(|row| {
        Some((row["case"].as_str()?.to_owned(), row["ns_per_voice_sample"].as_f64()?))
    });
    Some(times.min_by(|a, b| a.1.total_cmp(&b.1)).expect("the peers have those cases"))
}
