//! A struck thing: eight resonators, side by side in one fundsp filter bank.

use std::f32::consts::TAU;

use fundsp::biquad::BiquadCoefs;
use fundsp::biquad_bank::BiquadBank;
use fundsp::prelude32::{AudioNode, Frame, U8};
use fundsp::{F32x, Float};

use crate::block::{BLOCK, Block};
use crate::{HIGHEST_HZ, RATE};

/// Below this a resonator in `f32` cannot be trusted to be stable, and is not heard anyway.
const LOWEST_HZ: f32 = 20.0;

/// One way in which a thing rings.
#[derive(Clone, Copy)]
pub struct Mode {
    pub hz: f32,
    /// The amplitude at the strike. The sign is the way that it first swings.
    pub size: f32,
    /// To fall by 60 dB. A thing must be dropped before six times its shortest has passed, or
    /// that mode would go on into the slow denormal numbers.
    pub seconds: f32,
}

pub const fn mode(hz: f32, size: f32, seconds: f32) -> Mode {
    Mode { hz, size, seconds }
}

pub struct Modes {
    bank: BiquadBank<F32x>,
    hz: F32x,
    size: F32x,
    /// What is left of each after one sample.
    keep: F32x,
    /// The pitch that the bank is tuned to, and the gains that go with it.
    pitch: Option<f32>,
    gains: F32x,
    struck: bool,
}

impl Modes {
    pub fn new(modes: [Mode; 8]) -> Modes {
        let each = |number: fn(Mode) -> f32| F32x::from(modes.map(number));
        Modes {
            bank: BiquadBank::new(),
            hz: each(|mode| mode.hz),
            size: each(|mode| mode.size),
            keep: each(|mode| 0.001_f32.powf(1.0 / (mode.seconds * RATE))),
            pitch: None,
            gains: F32x::ZERO,
            struck: false,
        }
    }

    /// Multiplies each frequency by its own factor.
    pub fn detune(&mut self, factors: [f32; 8]) {
        self.hz *= F32x::from(factors);
        self.pitch = None;
    }

    /// The next block. The strike is at the first sample of the first.
    pub fn ring(&mut self, pitch: f32) -> Block {
        let mut gains = self.gains;
        if self.pitch != Some(pitch) {
            self.tune(pitch);
        }
        let mut blow = 0.0;
        if !self.struck {
            (self.struck, gains, blow) = (true, self.gains, 1.0);
        }
        let slope = (self.gains - gains) / BLOCK as f32;
        // A copy can stay in registers.
        let mut bank = self.bank.clone();
        let block = std::array::from_fn(|_| {
            let input = Frame::<f32, U8>::from([std::mem::take(&mut blow); 8]);
            gains += slope;
            (F32x::from_frame(&bank.tick(&input)) * gains).reduce_add()
        });
        self.bank = bank;
        block
    }

    fn tune(&mut self, pitch: f32) {
        let within = |x: F32x, low: f32, high: f32| x.max(low.into()).min(high.into());
        let hz = within(self.hz * pitch, LOWEST_HZ, HIGHEST_HZ);
        let (sin, cos) = (hz * (TAU / RATE)).sin_cos();
        // A resonator that is retuned as it rings keeps its amplitude times this. Half of the
        // scaling goes before it and half after, so the amplitude heard stays the same.
        let scale = sin.sqrt();
        let in_hearing = within(hz * (2.0 / LOWEST_HZ) - 2.0, 0.0, 1.0)
            * within(10.0 - hz * (10.0 / HIGHEST_HZ), 0.0, 1.0);
        let (a1, a2) = (self.keep * cos * -2.0, self.keep * self.keep);
        self.bank.set_coefs(BiquadCoefs::arbitrary(a1, a2, scale, F32x::ZERO, F32x::ZERO));
        self.gains = self.size * scale * in_hearing;
        self.pitch = Some(pitch);
    }
}
