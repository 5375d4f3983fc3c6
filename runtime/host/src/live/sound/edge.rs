//! From the mixer's stereo at 48 kHz to a device's rate, channels and samples.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use cpal::{FromSample, Sample};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, Resizable, SincInterpolationParameters, WindowFunction,
};
use sonorama_dsl::Time;

use super::Plug;

/// The most frames of the device's that are made at once.
const CHUNK: usize = 2048;

/// The whole of the audio callback. It never allocates, frees or blocks.
pub(in crate::live) struct Edge {
    plug: Plug,
    rate: f64,
    channels: usize,
    /// With its input, unless the device runs at 48 kHz.
    resampler: Option<(Async<f32>, Vec<[f32; 2]>)>,
    stereo: Vec<[f32; 2]>,
    opened: Instant,
    /// Seconds of sound that the device has taken.
    taken: f64,
}

impl Edge {
    pub fn new(plug: Plug, rate: u32, channels: usize) -> Result<Edge, String> {
        if rate == 0 || channels == 0 {
            return Err(format!("it has {channels} channels at {rate} Hz"));
        }
        let resampler = if rate == Time::RATE {
            None
        } else {
            let ratio = f64::from(rate) / f64::from(Time::RATE);
            let sinc = SincInterpolationParameters::new(128, WindowFunction::BlackmanHarris2);
            let resampler = Async::new_sinc(ratio, 1.0, &sinc, CHUNK, 2, FixedAsync::Output)
                .map_err(|cause| cause.to_string())?;
            let input = vec![[0.0; 2]; resampler.input_frames_max()];
            Some((resampler, input))
        };
        let (stereo, opened) = (vec![[0.0; 2]; CHUNK], Instant::now());
        Ok(Edge { plug, rate: rate.into(), channels, resampler, stereo, opened, taken: 0.0 })
    }

    /// Fills an interleaved buffer, whose first frame will be heard in `latency` seconds.
    pub fn fill<T: Sample + FromSample<f32>>(&mut self, out: &mut [T], mut latency: f64) {
        out.fill(T::EQUILIBRIUM);
        self.plug.health.callbacks.fetch_add(1, Relaxed);
        if !self.keeps_time((out.len() / self.channels) as f64 / self.rate) {
            return self.plug.health.unpaced.store(true, Relaxed);
        }
        for chunk in out.chunks_mut(CHUNK * self.channels) {
            let frames = chunk.len() / self.channels;
            self.make(frames, latency);
            latency += frames as f64 / self.rate;
            // A resampled peak can pass full scale, where an integer would wrap.
            let sample = |x: f32| T::from_sample(x.clamp(-1.0, 0.999_999_9));
            for (frame, &[left, right]) in chunk.chunks_exact_mut(self.channels).zip(&self.stereo) {
                match frame {
                    [mono] => *mono = sample(0.5 * (left + right)),
                    [first, second, ..] => (*first, *second) = (sample(left), sample(right)),
                    [] => {}
                }
            }
        }
    }

    /// Whether the device has taken no more than real time and a full buffer would explain.
    fn keeps_time(&mut self, callback: f64) -> bool {
        self.taken += callback;
        self.taken <= 1.1 * self.opened.elapsed().as_secs_f64() + 4.0 * callback + 0.4
    }

    /// Puts this many frames at the start of `stereo`.
    fn make(&mut self, frames: usize, latency: f64) {
        let (player, stereo) = (&self.plug.player, &mut self.stereo[..frames]);
        let Some((resampler, input)) = &mut self.resampler else {
            return player.play(stereo, latency);
        };
        let mut resample = || {
            resampler.set_chunk_size(frames).ok()?;
            let needed = resampler.input_frames_next();
            let input = input.get_mut(..needed)?;
            player.play(input, latency + resampler.output_delay() as f64 / self.rate);
            let from = InterleavedSlice::new(input.as_flattened(), 2, needed).ok()?;
            let mut to = InterleavedSlice::new_mut(stereo.as_flattened_mut(), 2, frames).ok()?;
            resampler.process_into_buffer(&from, &mut to, None).ok()
        };
        // Only a size of zero is refused. Silence is still a better answer here than a panic.
        if resample().is_none() {
            stereo.fill([0.0; 2]);
        }
    }
}
