//! What the rest of sound costs, and how clean the timed path is.

use std::f64::consts::TAU;
use std::path::Path;
use std::time::Instant;

use sonorama::prelude::*;

use crate::voices::{Load, Orbit, clips, cost, files, orbits, write};
use crate::{best_of, row};

pub fn run() {
    let folder = clips();
    quality(folder.path());
    features(folder.path());
    for output in [Output::Stereo, Output::Headphones] {
        burst(folder.path(), output);
    }
    an_hour(folder.path());
}

/// A placed recording at 44.1 kHz, as in the timed workloads.
fn quality(folder: &Path) {
    let play = |hertz: f64, pitch: f32| {
        let file = format!("{hertz}.wav");
        write(
            &folder.join(&file),
            (0..88_200).map(|n| (0.5 * (TAU * hertz * f64::from(n) / 44_100.0).sin()) as f32),
        );
        let tone = sound("tone", Voice::Engine).track(file).at([1.0, 0.0, 0.0]).pitch(pitch);
        let mut sim = Program::new((), |(), ()| {}, move |()| scene().with(tone.clone()))
            .assets(folder)
            .sim();
        sim.run(0.5);
        sim.listen(2.0)
    };
    for (hertz, pitch) in [(1000.0, 1.2), (10_000.0, 1.2), (1000.0, 2.0), (10_000.0, 2.0)] {
        let audio = play(hertz, pitch);
        let rest = distortion(audio.channel(1), hertz * f64::from(pitch));
        row(&format!("THD+N of {hertz} Hz at pitch {pitch}"), rest, "dB");
    }
    let folded = play(15_000.0, 2.0).level() - play(1000.0, 1.0).level();
    row("15000 Hz at pitch 2, which folds to 18 kHz", folded.into(), "dB");
}

/// What is left when the best sine of this frequency is taken away, in each 100 ms.
fn distortion(samples: &[f32], hertz: f64) -> f64 {
    let (mut rest, mut all) = (0.0, 0.0);
    for stretch in samples.chunks_exact(4800) {
        let waves =
            || (0..).map(|n| (TAU * hertz * f64::from(n) / 48_000.0).sin_cos()).zip(stretch);
        let (a, b) = waves().fold((0.0, 0.0), |(a, b), ((sin, cos), x)| {
            (a + sin * f64::from(*x) / 2400.0, b + cos * f64::from(*x) / 2400.0)
        });
        rest +=
            waves().map(|((sin, cos), x)| (f64::from(*x) - a * sin - b * cos).powi(2)).sum::<f64>();
        all += stretch.iter().map(|x| f64::from(*x).powi(2)).sum::<f64>();
    }
    10.0 * (rest / all).log10()
}

fn features(folder: &Path) {
    let each = |what: &str, count: usize, more: fn(Scene<f32>) -> Scene<f32>| {
        let ours = cost(orbits(Load::Stereo, count, folder, more), count);
        row(&format!("{count} recordings {what}"), ours, "ns per voice-sample");
    };
    each("in 7.1", 1024, |it| it.output(Output::Surround71));
    each("in third-order AmbiX", 1024, |it| it.output(Output::Ambix(3)));
    each("in a room", 1024, |it| it.with(room("hall", [30.0, 8.0, 30.0]).decay(2.0)));
    each("among 100 walls", 1024, |it| {
        let wall = |n: usize| {
            cuboid(1.5, 3.0, 0.2).at(3.0 * Orbit::new(n).at(0.0)).turn(n as f32).blocks(0.8)
        };
        it.with_all((0..100).map(wall))
    });
    each("of which 1 is mixed", 10_000, |it| it.budget(1));
    each("of which 1,024 are mixed", 10_000, |it| it);
    each("of which 1,024 are mixed", 100_000, |it| it);
}

/// 256 voices play, and 200 more are struck at once. Each step is a block of 256 frames.
fn burst(folder: &Path, output: Output) {
    let (mut worst, mut usual) = (f64::MAX, f64::MAX);
    for _ in 0..20 {
        let files = files();
        let view = move |struck: &bool| {
            let voice = |n: usize| {
                let (voice, orbit) =
                    (if n < 256 { Voice::Engine } else { Voice::Impact }, Orbit::new(n));
                sound(("voice", n), voice)
                    .track(files[n % files.len()].clone())
                    .at(orbit.at(0.0))
                    .pitch(orbit.pitch)
            };
            scene().output(output).with_all((0..if *struck { 456 } else { 256 }).map(voice))
        };
        let mut sim =
            Program::new(false, |state, struck| *state = struck, view).assets(folder).sim();
        sim.run(0.256);
        sim.send(true);
        let block = |_| {
            let began = Instant::now();
            sim.run(256.0 / 48_000.0);
            began.elapsed().as_secs_f64()
        };
        let times: Vec<f64> = (0..30).map(block).collect();
        worst = worst.min(times.iter().copied().fold(0.0, f64::max));
        usual = usual.min(times.iter().sum::<f64>() / 30.0);
    }
    row(&format!("{output:?}: the worst block as 200 voices join 256"), worst * 1e3, "ms of 5.33");
    row("  the mean block", usual * 1e3, "ms of 5.33");
}

fn an_hour(folder: &Path) {
    write(&folder.join("hour.wav"), (0..44_100 * 3600).map(|n| (n % 100) as f32 / 1000.0));
    let start = || {
        let view = |(): &()| scene().with(sound("music", Voice::Music).track("hour.wav"));
        let mut sim = Program::new((), |(), ()| {}, view).assets(folder).sim();
        assert!(!sim.listen(0.001).is_silent());
        sim
    };
    row("an hour of WAV, from nothing to its first sound", best_of(|| drop(start())) * 1e3, "ms");
    row("  its decoded sound takes", start().sound_memory() as f64 / 1e6, "MB");
}
