//! From the mixer's channels at 48 kHz to a device's rate, channels and samples.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use cpal::{FromSample, Sample};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, Resizable, SincInterpolationParameters, WindowFunction,
};
use sonorama_dsl::{Output, Time};

use super::Plug;

/// The most frames of the device's that are made at once.
const CHUNK: usize = 2048;

/// Which of the mixer's channels each of a device's is. ALSA has the back pair before the centre.
const ORDER: [usize; 8] =
    if cfg!(target_os = "linux") { [0, 1, 4, 5, 2, 3, 6, 7] } else { [0, 1, 2, 3, 4, 5, 6, 7] };

/// The whole of the audio callback. It never allocates, frees or blocks.
pub(in crate::live) struct Edge {
    plug: Plug,
    rate: f64,
    channels: usize,
    /// The first of those that are used.
    layout: Output,
    /// With its input, unless the device runs at 48 kHz.
    resampler: Option<(Async<f32>, Vec<f32>)>,
    /// Interleaved.
    mixed: Vec<f32>,
    opened: Instant,
    /// Seconds of sound that the device has taken.
    taken: f64,
}

impl Edge {
    pub fn new(plug: Plug, rate: u32, channels: usize) -> Result<Edge, String> {
        if rate == 0 || channels == 0 {
            return Err(format!("it has {channels} channels at {rate} Hz"));
        }
        let layout = match channels {
            1 => Output::Mono,
            ..6 => Output::Stereo,
            6 | 7 => Output::Surround51,
            _ => Output::Surround71,
        };
        let used = layout.channels();
        let resampler = if rate == Time::RATE {
            None
        } else {
            let ratio = f64::from(rate) / f64::from(Time::RATE);
            let sinc = SincInterpolationParameters::new(128, WindowFunction::BlackmanHarris2);
            let resampler = Async::new_sinc(ratio, 1.0, &sinc, CHUNK, used, FixedAsync::Output)
                .map_err(|cause| cause.to_string())?;
            let input = vec![0.0; used * resampler.input_frames_max()];
            Some((resampler, input))
        };
        let (mixed, opened) = (vec![0.0; used * CHUNK], Instant::now());
        Ok(Edge { plug, rate: rate.into(), channels, layout, resampler, mixed, opened, taken: 0.0 })
    }

    /// Fills an interleaved buffer, whose first frame will be heard in `latency` seconds.
    pub fn fill<T: Sample + FromSample<f32>>(&mut self, out: &mut [T], mut latency: f64) {
        out.fill(T::EQUILIBRIUM);
        self.plug.health.callbacks.fetch_add(1, Relaxed);
        if !self.keeps_time((out.len() / self.channels) as f64 / self.rate) {
            return self.plug.health.unpaced.store(true, Relaxed);
        }
        let used = self.layout.channels();
        for chunk in out.chunks_mut(CHUNK * self.channels) {
            let frames = chunk.len() / self.channels;
            self.make(frames, latency);
            latency += frames as f64 / self.rate;
            for (frame, mixed) in
                chunk.chunks_exact_mut(self.channels).zip(self.mixed.chunks_exact(used))
            {
                for (sample, channel) in frame.iter_mut().zip(&ORDER[..used]) {
                    // A resampled peak can pass full scale, where an integer would wrap.
                    *sample = T::from_sample(mixed[*channel].clamp(-1.0, 0.999_999_9));
                }
            }
        }
    }

    /// Whether the device has taken no more than real time and a full buffer would explain.
    fn keeps_time(&mut self, callback: f64) -> bool {
        self.taken += callback;
        self.taken <= 1.1 * self.opened.elapsed().as_secs_f64() + 4.0 * callback + 0.4
    }

    /// Puts this many frames at the start of `mixed`.
    fn make(&mut self, frames: usize, latency: f64) {
        let (Plug { player, health }, used) = (&self.plug, self.layout.channels());
        let (mixed, leaving) = (&mut self.mixed[..frames * used], health.leaving.load(Relaxed));
        let Some((resampler, input)) = &mut self.resampler else {
            return player.play(mixed, self.layout, latency, leaving);
        };
        let mut resample = || {
            resampler.set_chunk_size(frames).ok()?;
            let needed = resampler.input_frames_next();
            let input = input.get_mut(..needed * used)?;
            player.play(
                input,
                self.layout,
                latency + resampler.output_delay() as f64 / self.rate,
                leaving,
            );
            let from = InterleavedSlice::new(&*input, used, needed).ok()?;
            let mut to = InterleavedSlice::new_mut(&mut *mixed, used, frames).ok()?;
            resampler.process_into_buffer(&from, &mut to, None).ok()
        };
        // Only a size of zero is refused. Silence is still a better answer here than a panic.
        if resample().is_none() {
            mixed.fill(0.0);
        }
    }
}
