//! A struck thing: eight resonators, side by side in one fundsp filter bank.

use std::f32::consts::TAU;

use fundsp::biquad::BiquadCoefs;
use fundsp::biquad_bank::BiquadBank;
use fundsp::prelude32::AudioNode;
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
    /// What is left of each after one sample.
    keep: F32x,
    /// The sine and the cosine part of each mode at the last sample. Only these, and not the
    /// bank's own state, mean the same at another frequency.
    swing: [F32x; 2],
    /// The pitch that the bank is tuned to, and the sine and cosine of each turn per sample.
    pitch: Option<f32>,
    turn: [F32x; 2],
    /// What [`Modes::audible`] gave for the last block.
    gains: Option<F32x>,
}

impl Modes {
    /// Just struck, with every mode at the start of its first swing.
    pub fn new(modes: [Mode; 8]) -> Modes {
        Modes::with_phases(modes, [0.0; 8])
    }

    /// With each mode this many turns into its swing. That clicks unless it is faded in.
    pub fn with_phases(modes: [Mode; 8], turns: [f32; 8]) -> Modes {
        let each = |number: fn(Mode) -> f32| F32x::from(modes.map(number));
        let (size, (sin, cos)) = (each(|mode| mode.size), (F32x::from(turns) * TAU).sin_cos());
        Modes {
            bank: BiquadBank::new(),
            hz: each(|mode| mode.hz),
            keep: each(|mode| 0.001_f32.powf(1.0 / (mode.seconds * RATE))),
            swing: [size * sin, size * cos],
            pitch: None,
            turn: [F32x::ZERO; 2],
            gains: None,
        }
    }

    /// Multiplies each frequency by its own factor.
    pub fn detune(&mut self, factors: [f32; 8]) {
        self.hz *= F32x::from(factors);
        self.pitch = None;
    }

    /// Lets it die away unheard.
    pub fn skip(&mut self, blocks: u64) {
        let left = |keep: f32| keep.powf((blocks * BLOCK as u64) as f32).max(1e-6);
        let left = F32x::from(self.keep.to_array().map(left));
        (self.swing, self.pitch) = (self.swing.map(|part| part * left), None);
    }

    /// The next block.
    pub fn ring(&mut self, pitch: f32) -> Block {
        let mut pushes = if self.pitch == Some(pitch) { [F32x::ZERO; 2] } else { self.tune(pitch) };
        let audible = self.audible(pitch);
        let mut gains = self.gains.replace(audible).unwrap_or(audible);
        let slope = (audible - gains) * (1.0 / BLOCK as f32);
        // Copies can stay in registers.
        let (mut bank, mut past) = (self.bank.clone(), [F32x::ZERO; 2]);
        let mut block = [0.0; BLOCK];
        for sample in &mut block {
            past = [F32x::from_frame(&bank.tick(&pushes[0].to_frame())), past[0]];
            pushes = [pushes[1], F32x::ZERO];
            gains += slope;
            *sample = (past[0] * gains).reduce_add();
        }
        let [sin, cos] = self.turn;
        self.swing = [past[0], (past[0] * cos - past[1] * self.keep) / sin];
        self.bank = bank;
        block
    }

    /// Gains that fade out the modes at the ends of hearing.
    fn audible(&self, pitch: f32) -> F32x {
        let hz = self.hz * pitch;
        within(hz * (2.0 / LOWEST_HZ) - 2.0, 0.0, 1.0)
            * within(10.0 - hz * (10.0 / HIGHEST_HZ), 0.0, 1.0)
    }

    /// Empties the bank and tunes it. Returns the two inputs that set it swinging on from where
    /// it was, with no change of amplitude or phase.
    fn tune(&mut self, pitch: f32) -> [F32x; 2] {
        let hz = within(self.hz * pitch, LOWEST_HZ, HIGHEST_HZ);
        let (sin, cos) = (hz * (TAU / RATE)).sin_cos();
        let (a1, a2) = (self.keep * cos * -2.0, self.keep * self.keep);
        let coefs = BiquadCoefs::arbitrary(a1, a2, F32x::ONE, F32x::ZERO, F32x::ZERO);
        (self.bank, self.pitch, self.turn) =
            (BiquadBank::with_coefs(coefs), Some(pitch), [sin, cos]);
        let [now, ahead] = self.swing;
        [self.keep * (now * cos + ahead * sin), -a2 * now]
    }
}

fn within(x: F32x, low: f32, high: f32) -> F32x {
    x.max(low.into()).min(high.into())
}
