//! A phase, and the waves that are read from it.

use std::sync::Arc;

use fundsp::wavetable::{Wavetable, saw_table, square_table, triangle_table};
use sonorama_dsl::tree::op::Wave;

use super::unit::Run;
use super::{Edge, RATE, tame};

/// Hertz. Below this a wave has its exact corners, and above twice this it is band-limited.
const SLOW: f64 = 10.0;

/// An oscillator at one sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cycle {
    /// From 0 up to 1.
    pub phase: f32,
    /// With all modulation.
    pub hertz: f32,
    /// Whether this is the first sample of a cycle.
    pub begins: bool,
}

#[derive(Clone)]
pub(super) struct Oscillator {
    wave: Wave,
    table: Option<Arc<Wavetable>>,
    /// The table that was last read.
    hint: usize,
    /// The sum of its hertz, which is a whole cycle at [`RATE`]. So a round frequency adds exactly.
    turned: f64,
    /// The whole cycles in its phase at the last sample, or `None` after a reset.
    whole: Option<i64>,
    reset: Edge,
}

impl Oscillator {
    pub fn new(wave: Wave) -> Oscillator {
        let table = match wave {
            Wave::Saw => Some(saw_table()),
            Wave::Square => Some(square_table()),
            Wave::Triangle => Some(triangle_table()),
            Wave::Sine | Wave::Phasor | Wave::Impulse => None,
        };
        Oscillator { wave, table, hint: 0, turned: 0.0, whole: None, reset: Edge::default() }
    }

    pub fn take_over(&mut self, old: &Oscillator) {
        (self.turned, self.whole, self.reset) = (old.turned, old.whole, old.reset);
    }

    pub fn skip(&mut self, samples: u64, run: &Run) {
        let turned = self.turned + hertz(run.out[0], run.pitch) * samples as f64;
        self.turned = turned.rem_euclid(RATE);
        self.whole = self.whole.map(|whole| whole - turned.div_euclid(RATE) as i64);
    }

    pub fn run(&mut self, Run { out, others, pitch, mut cycles, .. }: Run) {
        for (n, ((out, offset), reset)) in
            out.iter_mut().zip(&others[0]).zip(&others[1]).enumerate()
        {
            let hertz = hertz(*out, pitch);
            if self.reset.rises(*reset) {
                (self.turned, self.whole) = (0.0, None);
            }
            // A sum that falls short of a cycle only by rounding has got there.
            let position = (self.turned + 1e-6_f64.copysign(hertz)) / RATE + tame(*offset);
            let whole = position as i64 - i64::from(position < 0.0);
            let phase = position - whole as f64;
            let begins = self.whole.map_or(phase.min(1.0 - phase) < 1e-9, |last| last != whole);
            *out = self.read(phase, hertz.abs(), begins);
            if let Some(cycles) = &mut cycles {
                cycles[n] = Cycle { phase: phase as f32, hertz: hertz as f32, begins };
            }

            self.turned += hertz;
            let wrapped = i64::from(self.turned >= RATE) - i64::from(self.turned < 0.0);
            self.turned -= wrapped as f64 * RATE;
            self.whole = Some(whole - wrapped);
        }
    }

    #[inline]
    fn read(&mut self, phase: f64, hertz: f64, begins: bool) -> f64 {
        let triangle =
            || 1.0 - 4.0 * (if phase < 0.75 { phase - 0.25 } else { phase - 1.25 }).abs();
        let exact = match self.wave {
            Wave::Sine => quarter_sine(triangle()),
            Wave::Saw => 2.0 * if phase < 0.5 { phase } else { phase - 1.0 },
            Wave::Square => 1.0 - 2.0 * f64::from(phase >= 0.5),
            Wave::Triangle => triangle(),
            Wave::Phasor => phase,
            Wave::Impulse => begins.into(),
        };
        let Some(table) = self.table.as_ref().filter(|_| hertz > SLOW) else { return exact };
        let smooth;
        (smooth, self.hint) = table.read(self.hint, hertz as f32, phase as f32);
        exact + (f64::from(smooth) - exact) * (hertz / SLOW - 1.0).min(1.0)
    }
}

#[inline]
fn hertz(input: f64, pitch: f64) -> f64 {
    tame(input * pitch).clamp(-RATE / 2.0, RATE / 2.0)
}

/// `sin(x π/2)` for `x` from −1 to 1, within 1e-9. It is the same on every platform.
#[inline]
fn quarter_sine(x: f64) -> f64 {
    const TAYLOR: [f64; 7] = [
        1.0 / 6_227_020_800.0,
        -1.0 / 39_916_800.0,
        1.0 / 362_880.0,
        -1.0 / 5040.0,
        1.0 / 120.0,
        -1.0 / 6.0,
        1.0,
    ];
    let x = x * std::f64::consts::FRAC_PI_2;
    x * TAYLOR.iter().fold(0.0, |sum, term| sum * (x * x) + term)
}
