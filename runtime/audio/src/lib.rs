//! Sonorama's voices, spatialiser and mixer, for the host that drives them.
//!
//! Audio has two halves, made together by [`channel`]. The [`Builder`] turns the engine's stamped
//! commands into voices, and may allocate. The [`Mixer`] plays them, and is safe on an audio
//! thread. Neither touches a file, a device or a clock: the builder makes [`Request`]s, and the host
//! runs them where it likes.
//!
//! ```
//! use sonorama_core::{Action, Command, Problems, Start, VoiceId};
//! use sonorama_dsl::{Path, Time, Voice, sound};
//!
//! let (mut builder, mut mixer) = sonorama_audio::channel(Time::ZERO);
//! let start = Box::new(Start::new(Path::default(), 1, &sound("bell", Voice::Chime)));
//! let (time, action) = (Time::from_samples(100), Action::Start(VoiceId(0), start));
//! builder.apply(Command { time, action }, &mut Problems::default());
//! builder.flush();
//!
//! let mut left: Vec<f32> = Vec::new();
//! mixer.render(256, &mut |stretch| left.extend(stretch.channel(0)));
//! assert_eq!(left.iter().position(|&sample| sample != 0.0), Some(100));
//! ```

mod block;
mod builder;
mod decode;
mod effects;
mod fade;
mod fir;
mod glide;
mod harmonics;
mod hrtf;
mod lanes;
mod message;
mod meter;
mod mixer;
mod recording;
mod signals;
mod space;
mod spectrum;
mod sums;
mod synth;
#[cfg(test)]
mod tests;
mod voice;

use fearless_simd::Level;
use rtrb::RingBuffer;
use sonorama_dsl::Time;

pub use builder::{Builder, Opener, Reply, Request};
pub use decode::{Bytes, Unusable};
pub use hrtf::Hrtf;
pub use mixer::{Channels, Mixer, Stretch};
pub use space::{Arrival, DOWNMIX};
pub use spectrum::Spectrum;

const RATE: f32 = Time::RATE as f32;

/// Below this pitch a sound gets quieter, to silence at 0, and a made one gets no lower.
const LOWEST_PITCH: f32 = 1.0 / 32.0;

/// No filter is tuned above this, and a partial that nears it fades out.
const HIGHEST_HZ: f32 = 20_000.0;

/// Messages on their way to the mixer: 100 ms of 1,024 voices that all move 144 times a second.
const QUEUE: usize = 16_384;

/// Finished voices on their way back.
const RETURNS: usize = 1024;

/// A builder and its mixer, whose first sample is at `start`. Each can be sent to a thread of its own.
pub fn channel(start: Time) -> (Builder, Mixer) {
    channel_on(Level::new(), start)
}

fn channel_on(simd: Level, start: Time) -> (Builder, Mixer) {
    let (to_mixer, from_builder) = RingBuffer::new(QUEUE);
    let (to_builder, from_mixer) = RingBuffer::new(RETURNS);
    let (ending, ended) = RingBuffer::new(RETURNS);
    let (outbox, storage) = builder::Outbox::new(to_mixer, start);
    let mixer = Mixer::new(from_builder, to_builder, ending, storage, simd, start);
    (Builder::new(outbox, from_mixer, ended), mixer)
}

/// The whole number of samples nearest to a duration.
fn samples(seconds: f64) -> u64 {
    Time::from_seconds(seconds).samples()
}
