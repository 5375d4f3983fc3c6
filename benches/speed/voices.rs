//! Moving Engine voices: `update`, `view`, reconciling and mixing, all on one thread.

use std::f32::consts::TAU;
use std::process::Command;

use sonorama::prelude::*;

use crate::{best_of, row};

/// Seconds of sound in each try.
const SPAN: f64 = 0.4;

pub fn run() {
    for count in [16, 256, 1024] {
        let mut sim = Program::new(0.0, |time, now| *time = now, move |t| view(*t, count)).sim();
        // Voices in a crowd add in power, so this shows that none is being left out.
        let each = sim.listen(1.0).level() - 10.0 * (count as f32).log10();
        assert!((-62.0..-52.0).contains(&each) && sim.problems().is_empty(), "{each} dB");

        let ours = best_of(|| sim.run(SPAN)) * 1e9 / (f64::from(count) * SPAN * 48_000.0);
        row(&format!("{count} Engine voices"), ours, "ns per voice-sample");
        if let Some(theirs) = fundsp(count) {
            row("  the fastest fundsp graph per voice", theirs, "ns per voice-sample");
            row("  Sonorama is", theirs / ours, "times as fast");
        }
    }
}

/// The orbits and pitches of the peers' workload.
fn view(time: f32, count: u32) -> Scene<f32> {
    let voice = |n: u32| {
        let spread = |step: f32| (n as f32 * step).fract();
        let (sin, cos) = (TAU * spread(0.754_877) + (0.5 + spread(0.569_84)) * time).sin_cos();
        let at = (2 + n % 8) as f32 * vec3(cos, 0.1 * sin, 0.6 * sin);
        let pitch = (0.7 + 0.7 * spread(0.618_034)) * (90.0 + at.x) / 90.0;
        sound(("engine", n), Voice::Engine).at(at).pitch(pitch).volume(0.03)
    };
    scene().with_all((0..count).map(voice)).with(on_frame(|frame| frame.time.seconds() as f32))
}

/// The best `fundsp` row of the peers' benchmark, if `SONORAMA_AUDIO_PEERS` names its executable.
fn fundsp(count: u32) -> Option<f64> {
    let mut peers = Command::new(std::env::var_os("SONORAMA_AUDIO_PEERS")?);
    let printed = peers.args(["--voices", &count.to_string(), "fundsp"]).output();
    let printed = printed.expect("SONORAMA_AUDIO_PEERS names an executable").stdout;
    let rows = serde_json::Deserializer::from_slice(&printed).into_iter::<serde_json::Value>();
    let times = rows.filter_map(|row| row.unwrap()["ns_per_voice_sample"].as_f64());
    Some(times.reduce(f64::min).expect("the peers have a fundsp row"))
}
