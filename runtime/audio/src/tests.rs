//! What cannot be reached from outside the crate: the choice of instruction set.

use std::io::Cursor;

use glam::vec3;
use sonorama_core::{Action, Command, Problems, Start, VoiceId};
use sonorama_dsl::tree::Hearing;
use sonorama_dsl::{Output, Path, Rng, Voice, sound};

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

fn noise_file() -> Box<dyn Bytes> {
    let (sample_rate, sample_format) = (44_100, hound::SampleFormat::Float);
    let spec = hound::WavSpec { channels: 2, sample_rate, bits_per_sample: 32, sample_format };
    let (mut bytes, mut rng) = (Vec::new(), Rng::new(1));
    let mut wav = hound::WavWriter::new(Cursor::new(&mut bytes), spec).unwrap();
    (0..2000).for_each(|_| wav.write_sample(rng.range(-0.1..0.1)).unwrap());
    wav.finalize().unwrap();
    Box::new(Cursor::new(bytes))
}

fn play(simd: Level, voice: Voice, recorded: bool, output: Output) -> Vec<f32> {
    let (mut builder, mut mixer) = channel_on(simd, Time::ZERO);
    let sound = sound("a", voice).at(vec3(1.0, 0.0, -2.0)).pitch(1.3);
    let start =
        Start::new(Path::default(), 5, &if recorded { sound.track("noise") } else { sound });
    let hear = Action::Hear(Box::new(Hearing { output, ..Hearing::DEFAULT }));
    for action in [hear, Action::Start(VoiceId(0), Box::new(start))] {
        let problems = &mut Problems::default();
        builder.apply(Command { time: Time::ZERO, action }, problems);
        while let Some(request) = builder.next_request() {
            builder.loaded(request.run(&|_| Ok(noise_file())), Time::ZERO, problems);
        }
    }
    let mut out = Vec::new();
    mixer.render(9600, &mut |stretch| out.extend(stretch.channels().flatten()));
    out
}

#[test]
fn every_instruction_set_gives_the_same_within_rounding() {
    let made = Voice::ALL.map(|voice| (voice, false, Output::Stereo));
    let recorded = [
        (Voice::Music, true, Output::Stereo),
        (Voice::Engine, true, Output::Headphones),
        (Voice::Engine, true, Output::Ambix(3)),
    ];
    for (voice, recorded, output) in made.into_iter().chain(recorded) {
        let best = play(Level::new(), voice, recorded, output);
        let power: f32 = best.iter().map(|x| x * x).sum();
        assert!(power > 1.0, "{voice:?} is not heard");
        for level in levels() {
            let other = play(level, voice, recorded, output);
            let error: f32 = best.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum();
            assert!(error < 1e-7 * power, "{voice:?} on {level:?}: {}", error / power);
        }
    }
}
