//! What walls and air take out of a sound.

use std::ops::Range;

use crate::block::{BLOCK, Block, Ramp};

/// How far a wall's lags follow in a sample: a corner at 400 Hz.
const WALL: f32 = 0.051;

/// Two shelves for the walls and two lags for the air. With `highs` at 1 and `air` at 0 it changes
/// nothing, so it can come and go unheard.
#[derive(Default)]
pub struct Muffler {
    walls: [f32; 2],
    air: [f32; 2],
}

impl Muffler {
    /// The share of high frequencies that each shelf takes out, where walls let `clear` through.
    pub fn cut(clear: f32) -> f32 {
        if clear == 1.0 { 0.0 } else { 1.0 - clear.powf(0.75) }
    }

    /// The pole that dulls a sound as so many metres of air do: at 20 °C and half humidity, about
    /// 3 dB at 4 kHz and 9 dB at 8 kHz for 100 m.
    pub fn pole(metres: f32) -> f32 {
        let k = (0.065 * metres).min(1e5);
        if k == 0.0 { 0.0 } else { k / (k + 2.0 + 2.0 * (k + 1.0).sqrt()) }
    }

    #[inline(always)]
    pub fn play(&mut self, cut: Ramp, pole: Ramp, span: Range<usize>, sound: &mut Block) {
        let Muffler { mut walls, mut air } = *self;
        for i in span.clone() {
            let (cut, pole, mut x) = (cut.at(i), pole.at(i), sound[i]);
            for low in &mut walls {
                *low = *low * (1.0 - WALL) + x * WALL;
                x += (*low - x) * cut;
            }
            for last in &mut air {
                *last = *last * pole + x * (1.0 - pole);
                x = *last;
            }
            sound[i] = x;
        }
        let tidy = |x: f32| if span.end == BLOCK && x.abs() < 1e-15 { 0.0 } else { x };
        *self = Muffler { walls: walls.map(tidy), air: air.map(tidy) };
    }
}
