//! The three signals of a voice in the mixer, and when they have fallen silent.

use sonorama_core::Machine;

use super::Retuning;
use super::layer::Layer;
use crate::block::{BLOCK, Ramp, next_block, offset};

/// A wave that stays within this is silent: −80 dB.
const SILENT: f32 = 1e-4;
/// For how many samples it must, beyond its delays: 0.25 s.
const QUIET: u64 = 12_000;
/// The most samples for which a struck or released signal rings: 20 s.
const LONGEST: u64 = 960_000;
/// No sample of a signal is taken as larger than this, so the mix stays far from overflow.
const LOUDEST: f32 = 1e4;

/// What is left of a peak after each sample: half after 0.36 s.
const FORGETTING: f32 = 1.0 - 4e-5;

/// Safe on the audio thread, apart from [`new`](Self::new).
pub struct Layers {
    voice: Layer,
    pitch: Layer,
    volume: Layer,
    /// The volume and the pitch, until the end of a block.
    controls: (Ramp, f32),
    until: u64,
    /// The volume at that time.
    last_volume: f32,
    ringing: Option<Ringing>,
    /// The largest recent sample of the voice. It begins as a guess.
    pub peak: f32,
}

/// The watch that is kept on a signal that is to end by itself.
struct Ringing {
    samples: u64,
    /// For how many samples the voice has stayed at one level, and the volume at nothing. A struck
    /// one that has not yet sounded has `None`.
    quiet: [Option<u64>; 2],
    level: f32,
}

impl Ringing {
    fn hear(&mut self, which: usize, silent: bool) {
        let quiet = &mut self.quiet[which];
        *quiet = if silent { quiet.map(|samples| samples + 1) } else { Some(0) };
    }
}

impl Layers {
    pub fn new(machines: [Option<Box<Machine>>; 3], struck: bool) -> Layers {
        let ringing = (struck && machines[0].is_some()).then_some(Ringing {
            samples: 0,
            quiet: [None; 2],
            level: 0.0,
        });
        let [voice, pitch, volume] = machines.map(Layer::new);
        let controls = (Ramp::across(1.0, 1.0), 1.0);
        Layers { voice, pitch, volume, controls, until: 0, last_volume: 1.0, ringing, peak: 0.25 }
    }

    pub fn retune(&mut self, Retuning { signals, glide, machines }: &mut Retuning) {
        let layers = [&mut self.voice, &mut self.pitch, &mut self.volume];
        for ((layer, machine), signal) in layers.into_iter().zip(machines).zip(signals.each()) {
            match (machine, signal) {
                (Some(machine), _) => layer.replace(machine),
                (None, Some(signal)) => layer.retune(signal, *glide),
                (None, None) => {}
            }
        }
    }

    pub fn release(&mut self) {
        [&mut self.voice, &mut self.pitch, &mut self.volume].into_iter().for_each(Layer::release);
        self.ringing = Some(Ringing { samples: 0, quiet: [Some(0); 2], level: 0.0 });
    }

    /// Whether it was to end by itself, and now should.
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.ringing.as_ref().is_some_and(|Ringing { samples, quiet: [voice, volume], .. }| {
            *samples >= LONGEST
                || *voice >= Some(QUIET + self.voice.memory())
                || *volume >= Some(QUIET + self.volume.memory())
        })
    }

    /// Whether it leaves the volume and the pitch alone, and has no end to watch for.
    pub fn is_idle(&self) -> bool {
        self.pitch.is_idle() && self.volume.is_idle() && self.ringing.is_none()
    }

    /// The last multiple of the volume, but never so small that a swell would go unnoticed.
    pub fn volume(&self) -> f32 {
        if self.volume.is_idle() { 1.0 } else { self.last_volume.max(0.05) }
    }

    /// Moves on unheard, and gives the multiple of the pitch. The last few samples are made, to tell
    /// whether it has fallen silent.
    pub fn skip(&mut self, samples: u64, pitch: f32) -> f32 {
        if self.is_idle() && self.voice.is_idle() {
            return 1.0;
        }
        let glimpse = &mut [0.0; 8][..samples.min(8) as usize];
        let skipped = samples - glimpse.len() as u64;
        self.peak *= FORGETTING.powf(skipped as f32);
        self.pitch.skip(skipped, 1.0);
        self.volume.skip(skipped, 1.0);
        if let Some(Ringing { samples, quiet, .. }) = &mut self.ringing {
            *samples += skipped;
            quiet.iter_mut().flatten().for_each(|quiet| *quiet += skipped);
        }
        let (_, multiple) = self.follow(glimpse);
        self.voice.skip(skipped, pitch * multiple);
        self.read(pitch * multiple, glimpse);
        multiple
    }

    /// The next samples of the voice.
    pub fn read(&mut self, pitch: f32, out: &mut [f32]) {
        self.voice.read(pitch, out);
        for sample in out {
            // What is left of a filter's tail would be slow to mix.
            *sample = if sample.abs() < 1e-12 { 0.0 } else { sample.clamp(-LOUDEST, LOUDEST) };
            self.peak = sample.abs().max(self.peak * FORGETTING).max(SILENT);
            if let Some(ringing) = &mut self.ringing {
                let silent = (*sample - ringing.level).abs() <= SILENT;
                ringing.level = if silent { ringing.level } else { *sample };
                ringing.hear(0, silent);
            }
        }
    }

    /// The multiples of the volume and of the pitch, from `now` to the end of its block.
    #[inline]
    pub fn controls(&mut self, now: u64) -> (Ramp, f32) {
        if now >= self.until && !self.is_idle() {
            self.work_out(now);
        }
        if now < self.until { self.controls } else { (Ramp::across(1.0, 1.0), 1.0) }
    }

    fn work_out(&mut self, now: u64) {
        let (first, last, mut block) = (offset(now), self.last_volume, [0.0; BLOCK]);
        let (opening, pitch) = self.follow(&mut block[first..]);
        let from = if now == self.until && now > 0 { last } else { opening };
        let slope = (self.last_volume - from) / (BLOCK - first) as f32;
        self.controls = (Ramp { base: from - slope * first as f32, slope }, pitch);
        self.until = next_block(now);
    }

    /// Runs the volume and the pitch for some samples, and gives the first of one and the mean of the
    /// other.
    fn follow(&mut self, samples: &mut [f32]) -> (f32, f32) {
        self.pitch.read(1.0, samples);
        let pitch = (samples.iter().sum::<f32>() / samples.len() as f32).clamp(0.0, 16.0);
        self.volume.read(1.0, samples);
        let held = |volume: f32| if volume < 1e-9 { 0.0 } else { volume.min(100.0) };
        self.last_volume = held(samples[samples.len() - 1]);
        if let Some(ringing) = &mut self.ringing {
            ringing.samples += samples.len() as u64;
            samples.iter().for_each(|volume| ringing.hear(1, *volume <= SILENT));
        }
        (held(samples[0]), pitch)
    }
}
