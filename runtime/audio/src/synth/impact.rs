//! A thump and a crunch.

use fundsp::prelude32::{AudioNode, FixedSvf, LowpassMode, Noise, lowpass_hz, noise};
use sonorama_dsl::Rng;

use super::modes::{Mode, Modes, mode};
use super::{Synth, TICK, at_rate};
use crate::HIGHEST_HZ;
use crate::block::{MidSide, Ramp};

/// The body, and above it the panels. The signs balance, so that the blow leaves no DC.
const BODY: [Mode; 8] = [
    mode(58.0, -0.17, 0.65),
    mode(87.0, 0.14, 0.55),
    mode(139.0, 0.1, 0.45),
    mode(233.0, 0.08, 0.38),
    mode(417.0, 0.06, 0.32),
    mode(731.0, 0.05, 0.27),
    mode(1310.0, 0.04, 0.22),
    mode(2270.0, 0.03, 0.16),
];

pub struct Impact {
    body: Modes,
    noise: Noise,
    filter: FixedSvf<f32, LowpassMode<f32>>,
    rng: Rng,
    /// The size of the last crack, as it dies away.
    crack: f32,
    gain: f32,
}

impl Impact {
    pub fn new(mut rng: Rng) -> Impact {
        Impact {
            body: Modes::new(BODY),
            noise: at_rate(noise().seed(rng.bits())),
            filter: at_rate(lowpass_hz(1000.0, 0.8)),
            rng,
            crack: 1.0,
            gain: 0.0,
        }
    }
}

impl Synth for Impact {
    fn seconds(&self) -> Option<f32> {
        Some(0.6)
    }

    fn skip(&mut self, blocks: u64) {
        self.body.skip(blocks);
    }

    fn play(&mut self, index: u64, pitch: f32, [mid, _]: &mut MidSide) {
        *mid = self.body.ring(pitch);
        // The first block is the same for every seed, so the onset is too.
        match index {
            0 => return,
            1 => self.body.detune(std::array::from_fn(|_| self.rng.range(0.9..1.1))),
            _ => {}
        }

        // Things break thick and fast at first, and then more seldom, more softly and duller.
        let age = index as f32 * TICK;
        let force = (-age / 0.1).exp();
        self.crack *= 0.75;
        if self.rng.chance(0.05 + 0.3 * force) {
            self.crack = self.rng.range(0.4..1.0);
        }
        self.filter.set_cutoff(((700.0 + 3000.0 * force * self.crack) * pitch).min(HIGHEST_HZ));
        let gain = 0.9 * force * (0.35 + 0.65 * self.crack) / pitch.clamp(0.25, 4.0).sqrt();
        let ramp = Ramp::across(std::mem::replace(&mut self.gain, gain), gain);
        for (i, sample) in mid.iter_mut().enumerate() {
            *sample += self.filter.filter_mono(self.noise.get_mono()) * ramp.at(i);
        }
    }
}
