//! The early reflections of a box room, for sounds near the listener.
//!
//! A small change of distance glides, as it does in a real room. Crossfading it would beat, since
//! the two delays are nearly alike. A change too large to glide unheard is crossfaded.

use std::array;
use std::ops::Range;

use super::activity::Activity;
use super::line::Line;
use super::smooth::Smooth;
use super::{FAINT, PER_METRE, SILENCE, flush};
use crate::RATE;
use crate::block::{BLOCK, Block};

/// The least delay for each bounce, in samples. It is more than a block, so a block's reflections
/// are all known at its start.
const EARLIEST: f32 = 0.003 * RATE;
/// The greatest delay, in samples: a path of 171 m, which arrives 35 dB down.
const LATEST: f32 = 0.5 * RATE;
/// The samples that a line must hold, with those that are interpolated from.
const MEMORY: usize = LATEST as usize + 4;
/// The path, in metres, beyond which a reflection is quieter than the sound.
const NEAR: f32 = 3.0;
/// The samples by which a delay may glide in a block: 1%, or 17 cents, or a walk at 1.7 m/s.
const FASTEST: f32 = 0.01 * BLOCK as f32;
/// The samples by which a delay may be wrong before it is crossfaded.
const JUMP: f32 = 0.002 * RATE;

pub struct Reflections {
    /// The input, and the same dulled, which is a sample late.
    sharp: Line,
    dull: Line,
    /// The first and second order from each wall.
    paths: [[Path; 2]; 6],
    out: [Block; 6],
    activity: Activity,
}

impl Reflections {
    pub fn new() -> Reflections {
        Reflections {
            sharp: Line::new(BLOCK),
            dull: Line::new(MEMORY),
            paths: [[Path::at(Echo { delay: LATEST, gain: 0.0 }); 2]; 6],
            out: [SILENCE; 6],
            activity: Activity::default(),
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.activity.is_quiet()
    }

    /// Overwrites each of `out` with what comes from one wall. `walls` are the metres from the
    /// listener towards −X, +X, −Y, +Y, −Z and +Z, and `reflectance` is the gain of a bounce.
    pub fn play(
        &mut self,
        walls: [f32; 6],
        reflectance: f32,
        span: Range<usize>,
        input: &Block,
        out: &mut [Block; 6],
    ) {
        if span.start == 0 && !self.is_quiet() {
            self.out = [SILENCE; 6];
            for (wall, (paths, out)) in self.paths.iter_mut().zip(&mut self.out).enumerate() {
                for (path, echo) in paths.iter_mut().zip(echoes(walls, reflectance, wall)) {
                    path.add(echo, &self.dull, out);
                }
            }
        }
        if self.activity.hear(&input[span.clone()]) {
            self.paths = array::from_fn(|wall| echoes(walls, reflectance, wall).map(Path::at));
        }
        for (out, made) in out.iter_mut().zip(&self.out) {
            out[span.clone()].copy_from_slice(&made[span.clone()]);
        }
        if !self.is_quiet() {
            self.sharp.write(span.clone(), input);
            if span.end == BLOCK {
                self.end_block();
            }
        }
    }

    fn end_block(&mut self) {
        // 3 dB down at 8.7 kHz.
        let sharp: &[f32; BLOCK + 2] = self.sharp.window(2);
        let dull = array::from_fn(|i| flush(0.25 * (sharp[i] + sharp[i + 2]) + 0.5 * sharp[i + 1]));
        self.dull.write(0..BLOCK, &dull);
        self.dull.advance();
        self.sharp.advance();
        if self.activity.falls_quiet(MEMORY) {
            self.sharp.forget();
            self.dull.forget();
            self.out = [SILENCE; 6];
        }
    }
}

impl Default for Reflections {
    fn default() -> Reflections {
        Reflections::new()
    }
}

#[derive(Clone, Copy)]
struct Echo {
    /// In samples.
    delay: f32,
    gain: f32,
}

/// What comes straight back from a wall, and what comes by way of the opposite one.
fn echoes(walls: [f32; 6], reflectance: f32, wall: usize) -> [Echo; 2] {
    let echo = |metres: f32, bounces: f32, reflected: f32| {
        let gain = reflected * NEAR / metres.max(NEAR);
        let delay = (metres * PER_METRE).clamp(bounces * EARLIEST, LATEST);
        Echo { delay, gain: if gain < FAINT { 0.0 } else { gain } }
    };
    let across = walls[wall] + walls[wall ^ 1];
    [echo(2.0 * walls[wall], 1.0, reflectance), echo(2.0 * across, 2.0, reflectance * reflectance)]
}

/// One way from the sound to the listener.
#[derive(Clone, Copy)]
struct Path {
    tap: Tap,
    /// What it was before a jump, fading out.
    old: Tap,
}

impl Path {
    fn at(echo: Echo) -> Path {
        Path { tap: Tap::at(echo), old: Tap::at(Echo { gain: 0.0, ..echo }) }
    }

    fn add(&mut self, mut echo: Echo, line: &Line, sum: &mut Block) {
        if (echo.delay - self.tap.aim).abs() > JUMP {
            if self.old.gain.rests_at(0.0) {
                (self.old, self.tap) = (self.tap, Tap::at(Echo { gain: 0.0, ..echo }));
            } else {
                // A far wall's delay must not be heard at a near one's gain while it waits.
                echo.gain *= (echo.delay / self.tap.aim).min(1.0);
            }
        }
        self.tap.add(echo, line, sum);
        if !self.old.gain.rests_at(0.0) {
            self.old.add(Echo { delay: self.old.aim, gain: 0.0 }, line, sum);
        }
    }
}

/// A place on the line that can glide.
#[derive(Clone, Copy)]
struct Tap {
    /// The delay that it is asked for, held to [`FASTEST`].
    aim: f32,
    /// That, smoothed twice: once leaves the steps of 60 frames a second audible in high tones.
    delay: [Smooth; 2],
    gain: Smooth,
}

impl Tap {
    fn at(Echo { delay, gain }: Echo) -> Tap {
        Tap { aim: delay, delay: [Smooth::at(delay); 2], gain: Smooth::at(gain) }
    }

    fn add(&mut self, echo: Echo, line: &Line, sum: &mut Block) {
        self.aim = echo.delay.clamp(self.aim - FASTEST, self.aim + FASTEST);
        self.delay[0].follow(self.aim);
        self.delay[1].follow(self.delay[0].value());
        self.gain.follow(echo.gain);
        if self.gain.rests_at(0.0) {
            return;
        }
        // The delay moves so little that one cubic's four points serve for the whole block.
        let (gain, mut fraction) = (self.gain.ramp(), self.delay[1].ramp());
        let whole = fraction.at(BLOCK / 2) as usize;
        fraction.base -= whole as f32;
        let window: &[f32; BLOCK + 3] = line.window(whole + 1);
        for (i, (sum, &[oldest, older, here, newer])) in
            sum.iter_mut().zip(window.array_windows()).enumerate()
        {
            let square = 0.5 * (older + newer) - here;
            let cube = (oldest - newer) * (1.0 / 6.0) + 0.5 * (here - older);
            let (linear, t) = (older - here - square - cube, fraction.at(i));
            *sum += gain.at(i) * (here + t * (linear + t * (square + t * cube)));
        }
    }
}
