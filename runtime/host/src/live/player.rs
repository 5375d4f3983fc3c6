//! The mixer, as the audio device and the logic thread share it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sonorama_audio::{Channels, Mixer};
use sonorama_dsl::{Output, Time};

use super::clock::{Beat, STALL};

/// The step in gain from one sample to the next when the mixer stops or goes on: 10 ms in all.
const RAMP: f32 = 1.0 / 480.0;

/// Plays the mixer for whichever device is open, and stops it while the logic thread is far behind.
pub(super) struct Player {
    /// Nobody ever waits for this. The device has it, and the logic thread only without a device.
    turntable: Mutex<Turntable>,
    epoch: Instant,
    /// No command is still to come for any sample before this one, as far as is known.
    horizon: AtomicU64,
    muted: AtomicBool,
    /// A device has asked for sound, or none could be opened.
    settled: AtomicBool,
    late: AtomicU64,
    /// How often a device has said that it ran dry.
    pub underruns: AtomicU64,
}

struct Turntable {
    mixer: Mixer,
    beats: rtrb::Producer<Beat>,
    waiting: bool,
    gain: f32,
    /// The last callback mixed all that it asked for.
    unbroken: bool,
}

impl Player {
    /// A player that waits at time zero, and the beats that it will send.
    pub fn new(mixer: Mixer) -> (Arc<Player>, rtrb::Consumer<Beat>) {
        let (beats, consumer) = rtrb::RingBuffer::new(1024);
        let turntable = Turntable { mixer, beats, waiting: true, gain: 0.0, unbroken: false };
        let player = Player {
            turntable: Mutex::new(turntable),
            epoch: Instant::now(),
            horizon: AtomicU64::new(0),
            muted: AtomicBool::new(false),
            settled: AtomicBool::new(false),
            late: AtomicU64::new(0),
            underruns: AtomicU64::new(0),
        };
        (Arc::new(player), consumer)
    }

    /// The wall time of a moment, as beats give it.
    pub fn wall(&self, moment: Instant) -> f64 {
        moment.saturating_duration_since(self.epoch).as_secs_f64()
    }

    /// Fills an interleaved buffer, whose first sample will be heard in `latency` seconds. It fades out
    /// for a device that is `leaving`. It never allocates, frees or blocks.
    #[cfg_attr(not(feature = "sound"), allow(dead_code))]
    pub fn play(&self, out: &mut [f32], layout: Output, latency: f64, leaving: bool) {
        self.settled.store(true, Relaxed);
        let Ok(mut turntable) = self.turntable.try_lock() else { return out.fill(0.0) };
        let Turntable { mixer, beats, waiting, gain, unbroken } = &mut *turntable;
        let (from, horizon) = (mixer.now(), Time::from_samples(self.horizon.load(Acquire)));
        let (channels, frames) = (layout.channels(), out.len() / layout.channels());
        let length = Time::from_samples(frames as u64).seconds();
        let wall = self.wall(Instant::now());
        // Beats are lost only while the logic thread is stalled, and later ones say as much.
        let _ =
            beats.push(Beat { wall, from: from.seconds(), length, latency, afresh: !*unbroken });

        *waiting = if *waiting { horizon < from + length } else { from > horizon + STALL };
        let silent = *waiting || leaving || self.muted.load(Relaxed);
        if !silent && from == Time::ZERO {
            // Nothing is under way that needs a fade, and a first strike keeps its attack.
            *gain = 1.0;
        }
        *unbroken = !silent || *gain > 0.0;
        if !*unbroken {
            return out.fill(0.0);
        }
        mixer.fill(Channels::Of(layout));
        let mut unfilled = out.chunks_exact_mut(channels);
        mixer.render(frames, &mut |stretch| {
            for (index, frame) in (0..stretch.frames()).zip(&mut unfilled) {
                frame.iter_mut().zip(stretch.channels()).for_each(|(to, from)| *to = from[index]);
            }
        });
        self.late.store(mixer.late(), Relaxed);
        if silent || *gain < 1.0 {
            for frame in out.chunks_exact_mut(channels) {
                *gain = (*gain + if silent { -RAMP } else { RAMP }).clamp(0.0, 1.0);
                frame.iter_mut().for_each(|sample| *sample *= *gain);
            }
        }
    }

    /// Mixes up to `end` for nobody, so that a device that comes later finds each voice where it
    /// should be.
    pub fn skip_to(&self, end: Time) {
        let Ok(mut turntable) = self.turntable.try_lock() else { return };
        let frames = end.samples().saturating_sub(turntable.mixer.now().samples());
        turntable.mixer.render(frames as usize, &mut |_| {});
        (turntable.waiting, turntable.gain, turntable.unbroken) = (true, 0.0, false);
    }

    /// Promises that the commands for all time before `horizon` are in the queue.
    pub fn allow(&self, horizon: Time) {
        self.horizon.store(horizon.samples(), Release);
    }

    /// Fades to silence, for good.
    pub fn mute(&self) {
        self.muted.store(true, Relaxed);
    }

    /// Says that the run need not wait for a device.
    pub fn give_up(&self) {
        self.settled.store(true, Relaxed);
    }

    pub fn is_settled(&self) -> bool {
        self.settled.load(Relaxed)
    }

    /// How many commands have reached a device's mixer after their time.
    pub fn late(&self) -> u64 {
        self.late.load(Relaxed)
    }
}
