//! Sonorama's voices, spatialiser and mixer, for the host that drives them.
//!
//! Audio has two halves, made together by [`channel`]. The [`Builder`] turns the engine's stamped
//! commands into voices, and may allocate. The [`Mixer`] plays them, and is safe on an audio
//! thread. Neither touches a file, a device or a clock: the builder asks for recordings, and the
//! host reads them and calls [`decode`].
//!
//! ```
//! use sonorama_core::{Action, Command, Problems, Start, VoiceId};
//! use sonorama_dsl::{Path, Time, Voice, tree::Tone};
//!
//! let (mut builder, mut mixer) = sonorama_audio::channel(Time::ZERO);
//! let (path, voice, tone) = (Path::default(), Voice::Chime, Tone::REST);
//! let start = Box::new(Start { path, seed: 1, voice, track: None, signals: None, tone, fade_in: 0.0, played: 0.0 });
//! let (time, action) = (Time::from_samples(100), Action::Start(VoiceId(0), start));
//! builder.apply(Command { time, action }, &mut Problems::default());
//! builder.flush();
//!
//! let mut out = [[0.0; 2]; 256];
//! mixer.render(&mut out);
//! assert_eq!(out.iter().position(|&frame| frame != [0.0; 2]), Some(100));
//! ```

mod block;
mod builder;
mod clip;
mod gate;
mod lanes;
mod library;
mod limiter;
mod message;
mod mixer;
mod motion;
mod playing;
mod ramps;
mod signals;
mod space;
mod synth;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use rtrb::RingBuffer;
use sonorama_dsl::Time;

pub use builder::Builder;
pub use clip::{Clip, Unplayable, decode};
pub use mixer::Mixer;
pub use space::gain;

const RATE: f32 = Time::RATE as f32;

/// Below this pitch a sound gets quieter, to silence at 0, and a made one gets no lower.
const LOWEST_PITCH: f32 = 1.0 / 32.0;

/// No filter is tuned above this, and a partial that nears it fades out.
const HIGHEST_HZ: f32 = 20_000.0;

/// Messages on their way to the mixer: 100 ms of 1,024 voices that all move 144 times a second.
const QUEUE: usize = 16_384;

/// Finished voices on their way back.
const RETURNS: usize = 1024;

/// The voices that a new mixer has room for. The builder sends it more as they are needed.
const FIRST_ROOM: usize = 64;

/// A builder and its mixer, whose first sample is at `start`. Each can be sent to a thread of its own.
pub fn channel(start: Time) -> (Builder, Mixer) {
    channel_on(Level::new(), start)
}

fn channel_on(simd: Level, start: Time) -> (Builder, Mixer) {
    let (to_mixer, from_builder) = RingBuffer::new(QUEUE);
    let (to_builder, from_mixer) = RingBuffer::new(RETURNS);
    let builder = Builder::new(to_mixer, from_mixer, FIRST_ROOM);
    let room = message::Room::new(FIRST_ROOM);
    (builder, Mixer::new(from_builder, to_builder, room, simd, start))
}

/// The whole number of samples nearest to a duration.
fn samples(seconds: f64) -> u64 {
    Time::from_seconds(seconds).samples()
}
