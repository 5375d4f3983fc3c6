//! A builder and a mixer driven as an offline run drives them, and recordings to give them.

use std::f64::consts::TAU;
use std::io::Cursor;

use sonorama_audio::{Builder, Bytes, Mixer, Stretch, Unusable, channel};
use sonorama_core::{Action, Command, Problems, Start, VoiceId};
use sonorama_dsl::tree::{Hearing, Pose};
use sonorama_dsl::{Path, Quat, Sound, Time, Vec3, Voice, sound};

/// The bytes of a file.
pub type Clip = Vec<u8>;

/// Samples in a second.
pub const SECOND: usize = Time::RATE as usize;

pub fn time(sample: usize) -> Time {
    Time::from_samples(sample as u64)
}

pub struct Rig {
    pub builder: Builder,
    pub mixer: Mixer,
    pub problems: Problems,
    pub finished: Vec<VoiceId>,
    /// Everything rendered so far.
    pub out: Vec<[f32; 2]>,
    /// What every request is answered with at once. Without it, requests are left to the test.
    pub clip: Option<Clip>,
    /// The next voice's id, and its seed.
    pub next: u64,
}

impl Rig {
    pub fn new() -> Rig {
        let (builder, mixer) = channel(Time::ZERO);
        let problems = Problems::default();
        Rig { builder, mixer, problems, finished: vec![], out: vec![], clip: None, next: 0 }
    }

    pub fn with(clip: Clip) -> Rig {
        Rig { clip: Some(clip), ..Rig::new() }
    }

    pub fn apply(&mut self, sample: usize, action: Action) {
        self.builder.apply(Command { time: time(sample), action }, &mut self.problems);
        if let Some(clip) = self.clip.take() {
            self.serve(sample, Ok(&clip));
            self.clip = Some(clip);
        }
    }

    /// Does all the builder's work on files with this one, and says how many requests that was.
    pub fn serve(&mut self, sample: usize, clip: Result<&Clip, Unusable>) -> usize {
        let open = |_: &_| Ok(Box::new(Cursor::new(clip.clone()?.clone())) as Box<dyn Bytes>);
        let mut count = 0;
        while let Some(request) = self.builder.next_request() {
            self.builder.loaded(request.run(&open), time(sample), &mut self.problems);
            count += 1;
        }
        count
    }

    pub fn hear(&mut self, sample: usize, hearing: Hearing) {
        self.apply(sample, Action::Hear(Box::new(hearing)));
    }

    pub fn start(&mut self, sample: usize, sound: Sound) -> VoiceId {
        let fade_in = sound.fade_in.unwrap_or(if sound.is_struck() { 0.0 } else { 0.02 });
        let (id, path) = (VoiceId(self.next), Path::default().join(&sound.name));
        self.next += 1;
        let start = Start { fade_in, ..Start::new(path, id.0, &sound) };
        self.apply(sample, Action::Start(id, Box::new(start)));
        id
    }

    pub fn bend(&mut self, sample: usize, id: VoiceId, sound: Sound) {
        self.apply(sample, Action::Recolour(id, Box::new(sound.tone)));
        self.apply(sample, Action::Bend(id, (&sound.tone).into()));
    }

    pub fn stop(&mut self, sample: usize, id: VoiceId, fade: f64) {
        self.apply(sample, Action::Stop(id, fade));
    }

    pub fn listen(&mut self, sample: usize, at: Vec3, yaw: f32) {
        self.apply(sample, Action::Listen(Pose { at, turn: Quat::from_rotation_y(yaw) }));
    }

    /// Renders up to a sample, and checks that the mixer neither allocates nor frees.
    pub fn run_to(&mut self, end: usize) -> &mut Rig {
        loop {
            let done = self.out.len();
            let held_up = self.builder.flush().map(|time| time.samples() as usize);
            self.out.resize(held_up.map_or(end, |time| time.clamp(done, end)), [f32::NAN; 2]);
            let (mixer, out) = (&mut self.mixer, &mut self.out[done..]);
            let (length, mut frames) = (out.len(), out.iter_mut());
            let sink = &mut |stretch: Stretch| {
                let samples = stretch.channel(0).iter().zip(stretch.channel(1));
                samples
                    .zip(&mut frames)
                    .for_each(|((left, right), frame)| *frame = [*left, *right]);
            };
            assert_eq!(allocations(|| mixer.render(length, sink)), 0);
            self.builder.collect(|id| self.finished.push(id));
            if held_up.is_none_or(|time| time > end) {
                return self;
            }
        }
    }

    pub fn ear(&self, ear: usize) -> Vec<f32> {
        self.out.iter().map(|frame| frame[ear]).collect()
    }

    pub fn left(&self) -> Vec<f32> {
        self.ear(0)
    }

    pub fn problem_texts(&self) -> Vec<String> {
        self.problems.list().iter().map(ToString::to_string).collect()
    }
}

/// How many times this thread allocates or frees during `work`.
pub fn allocations(work: impl FnOnce()) -> u32 {
    assert_no_alloc::reset_violation_count();
    assert_no_alloc::assert_no_alloc(work);
    assert_no_alloc::violation_count()
}

/// A looped recording that is heard the same from everywhere.
pub fn looped() -> Sound {
    sound("loop", Voice::Music).track("a.wav")
}

/// A looped recording with a place.
pub fn placed(at: impl sonorama_dsl::IntoPlace) -> Sound {
    sound("placed", Voice::Engine).track("a.wav").at(at)
}

/// A recording that plays once, and is heard the same from everywhere.
pub fn once() -> Sound {
    sound("once", Voice::Talk).track("a.wav")
}

/// A float WAV file of interleaved samples.
pub fn wav(rate: u32, channels: u16, samples: &[f32]) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec { channels, sample_rate: rate, bits_per_sample: 32, sample_format };
    let mut bytes = Vec::new();
    let mut writer = hound::WavWriter::new(Cursor::new(&mut bytes), spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes
}

pub fn mono(samples: &[f32]) -> Clip {
    wav(Time::RATE, 1, samples)
}

/// A tenth of a second of a sine of amplitude 0.5, which loops if `hz` is a multiple of 10.
pub fn sine_at(rate: u32, hz: f64) -> Clip {
    let sample = |n| (0.5 * (TAU * hz * f64::from(n) / f64::from(rate)).sin()) as f32;
    wav(rate, 1, &(0..rate / 10).map(sample).collect::<Vec<_>>())
}

pub fn sine(hz: f64) -> Clip {
    sine_at(Time::RATE, hz)
}

/// A constant 0.5, so that the output is half the gain.
pub fn level() -> Clip {
    mono(&[0.5; 1000])
}
