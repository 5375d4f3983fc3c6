//! What cannot be reached from outside the crate: the choice of instruction set.

use std::io::Cursor;

use glam::vec3;
use sonorama_core::{Action, Command, Problems, Start, VoiceId};
use sonorama_dsl::tree::Tone;
use sonorama_dsl::{Path, Rng, Voice};

use super::*;

/// Every level that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    between.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

fn noise_clip() -> Clip {
    let (sample_rate, sample_format) = (44_100, hound::SampleFormat::Float);
    let spec = hound::WavSpec { channels: 2, sample_rate, bits_per_sample: 32, sample_format };
    let (mut bytes, mut rng) = (Vec::new(), Rng::new(1));
    let mut wav = hound::WavWriter::new(Cursor::new(&mut bytes), spec).unwrap();
    (0..2000).for_each(|_| wav.write_sample(rng.range(-0.1..0.1)).unwrap());
    wav.finalize().unwrap();
    decode(bytes).unwrap()
}

fn play(simd: Level, voice: Voice, recorded: bool) -> Vec<f32> {
    let ((mut builder, mut mixer), problems) =
        (channel_on(simd, Time::ZERO), &mut Problems::default());
    let tone = Tone { at: vec3(1.0, 0.0, -2.0), pitch: 1.3, ..Tone::REST };
    let track = recorded.then(|| "noise".into());
    let start = Start {
        path: Path::default(),
        seed: 5,
        voice,
        track,
        signals: None,
        tone,
        fade_in: 0.02,
        played: 0.0,
    };
    let action = Action::Start(VoiceId(0), Box::new(start));
    builder.apply(Command { time: Time::ZERO, action }, problems);
    if let Some(file) = builder.next_request() {
        builder.loaded(&file, Ok(noise_clip()), Time::ZERO, problems);
    }
    builder.flush();
    let mut out = vec![[0.0; 2]; 9600];
    mixer.render(&mut out);
    out.into_flattened()
}

#[test]
fn every_instruction_set_gives_the_same_within_rounding() {
    let made = Voice::ALL.map(|voice| (voice, false));
    for (voice, recorded) in made.into_iter().chain([(Voice::Music, true)]) {
        let best = play(Level::new(), voice, recorded);
        let power: f32 = best.iter().map(|x| x * x).sum();
        assert!(power > 1.0, "{voice:?} is not heard");
        for level in levels() {
            let other = play(level, voice, recorded);
            let error: f32 = best.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum();
            assert!(error < 1e-7 * power, "{voice:?} on {level:?}: {}", error / power);
        }
    }
}
