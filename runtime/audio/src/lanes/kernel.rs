//! The loop that plays sixteen [recipes](super::recipe) at once.
//!
//! It is written once and compiled for each instruction set. For that, all that touches a vector
//! has to be inlined into the dispatch, hence `inline(always)` and no closures.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use sonorama_dsl::Rng;

use super::recipe::{BANDS, Recipe, WANDERS};
use crate::block::{Aligned, BLOCK, Block, LANES, Row};
use crate::{HIGHEST_HZ, LOWEST_PITCH, RATE};

type V<S> = f32x16<S>;

/// Sixteen lanes. One that has never been used is all zeros, and plays zeros.
#[derive(Default)]
pub struct Bank {
    /// A bit for each lane that a voice holds.
    pub(super) taken: u16,
    recipe: Recipe<Row>,
    pitch: Row,
    random: [u32; LANES],
    noise: Row,
    /// A point on the unit circle, which goes round once in four pulses.
    crank: [Row; 2],
    /// The two integrators of each state-variable filter.
    bands: [[Row; 2]; BANDS],
    wanders: [Walk; WANDERS],
    /// At the start and the end of the block.
    level: [Row; 2],
    /// What each lane last played.
    pub(super) out: Aligned<[Block; LANES]>,
}

impl Default for Aligned<[Block; LANES]> {
    fn default() -> Self {
        Aligned([[0.0; BLOCK]; LANES])
    }
}

/// Where a wander is, on its way from one random value to the next.
#[derive(Default)]
struct Walk {
    from: Row,
    to: Row,
    /// From 0 to 1.
    progress: Row,
    value: Row,
}

/// The coefficients of the pulses for one block.
///
/// The pulse is `sin θ / (1 − 2r cos θ + r²)`, the sum of every harmonic `k` at `r^(k−1)`. It has
/// no DC, and lowering `r` is all it takes to keep it from aliasing.
struct Pulse<S: Simd> {
    /// The crank's turn for each sample.
    turn: [V<S>; 2],
    r: V<S>,
    gain: V<S>,
}

/// The coefficients and the state of a band.
#[derive(Clone, Copy)]
struct Filter<S: Simd> {
    pulses: V<S>,
    noise: V<S>,
    /// The gain of each integrator.
    g: V<S>,
    /// What solves the loop through both.
    solve: V<S>,
    state: [V<S>; 2],
}

impl Bank {
    pub(super) fn start(&mut self, lane: usize, mut recipe: Recipe, rng: &mut Rng) {
        // Two of a kind must not gust or flutter in step.
        recipe.wanders.iter_mut().for_each(|wander| wander.hz *= rng.range(0.85..1.15));
        self.recipe.numbers().zip(recipe.numbers()).for_each(|(row, number)| row.0[lane] = *number);
        self.random[lane] = (rng.bits() as u32).max(1);
        (self.crank[1].0[lane], self.crank[0].0[lane]) = rng.range(0.0..TAU).sin_cos();
        for row in self.bands.as_flattened_mut().iter_mut().chain([&mut self.noise]) {
            row.0[lane] = 0.0;
        }
        for Walk { from, to, progress, value } in &mut self.wanders {
            [from, progress, value].into_iter().for_each(|row| row.0[lane] = 0.0);
            to.0[lane] = rng.range(-1.0..1.0);
        }
        self.level.iter_mut().for_each(|row| row.0[lane] = 1.0);
    }

    #[inline]
    pub(super) fn steer(&mut self, lane: usize, pitch: f32) {
        self.pitch.0[lane] = pitch;
    }

    /// Writes a span of the block.
    #[inline(always)]
    pub(super) fn play<S: Simd>(&mut self, simd: S, span: Range<usize>, out: &mut [Row; BLOCK]) {
        if span.start == 0 {
            self.begin_block(simd);
        }
        let pitch = self.pitch.load(simd).max(LOWEST_PITCH);
        let Pulse { turn, r, gain } = self.pulse(simd, pitch);
        let mut filters = [self.filter(simd, 0, pitch, gain); BANDS];
        for (band, filter) in filters.iter_mut().enumerate().skip(1) {
            *filter = self.filter(simd, band, pitch, gain);
        }
        let one = V::splat(simd, 1.0);
        let (mean, swing) = (r.mul_add(r, 1.0), r * -2.0);
        let rasp = self.recipe.rasp.load(simd) * (one - r) * (one - r);
        let (uneven, dry) = (self.recipe.uneven.load(simd), self.recipe.dry.load(simd) * gain);
        let corner = self.recipe.noise_hz.load(simd) * pitch * (TAU / RATE);
        let follow = corner / (corner + 1.0);
        let level = self.level[0].load(simd);
        let level_slope = (self.level[1].load(simd) - level) * (1.0 / BLOCK as f32);

        let mut random = u32x16::load_array(simd, self.random);
        let mut noise = self.noise.load(simd);
        let mut crank = [self.crank[0].load(simd), self.crank[1].load(simd)];
        for i in span {
            noise = follow.mul_add(white(&mut random) - noise, noise);
            crank = rotate(crank, turn);
            let twice = rotate(crank, crank);
            let [cos, sin] = rotate(twice, twice);
            let burst = one / cos.mul_add(swing, mean);
            let pulse = sin * burst * uneven.mul_add(twice[1].mul_add(0.6, crank[0]), 1.0);
            let hiss = noise * rasp.mul_add(burst, 1.0);

            let mut sound = pulse * dry;
            for Filter { pulses, noise, g, solve, state } in &mut filters {
                let input = pulse.mul_add(*pulses, hiss * *noise);
                let band = g.mul_add(input - state[1], state[0]) * *solve;
                *state = [band.mul_sub(2.0, state[0]), (*g + *g).mul_add(band, state[1])];
                sound += band;
            }

            let place = i as i32 as f32;
            out[i].store(sound * level_slope.mul_add(place, level));
        }
        self.random = random.to_array();
        self.noise.store(noise);
        for n in 0..2 {
            self.crank[n].store(crank[n]);
            for (band, filter) in self.bands.iter_mut().zip(&filters) {
                band[n].store(filter.state[n]);
            }
        }
    }

    /// Moves the wanders on, and mends the rounding that has changed the crank's length.
    #[inline(always)]
    fn begin_block<S: Simd>(&mut self, simd: S) {
        let mut random = u32x16::load_array(simd, self.random);
        let mut level = V::splat(simd, 1.0);
        for (walk, wander) in self.wanders.iter_mut().zip(&self.recipe.wanders) {
            let progress = walk.progress.load(simd) + wander.hz.load(simd) * (BLOCK as f32 / RATE);
            let arrived = progress.simd_ge(1.0);
            let progress = arrived.select(progress - 1.0, progress);
            let from = arrived.select(walk.to.load(simd), walk.from.load(simd));
            let to = arrived.select(white(&mut random), walk.to.load(simd));
            let value =
                (to - from).mul_add(progress * progress * progress.mul_add(-2.0, 3.0), from);
            walk.from.store(from);
            walk.to.store(to);
            walk.progress.store(progress);
            walk.value.store(value);
            level = value.mul_add(wander.level.load(simd), level);
        }
        self.random = random.to_array();
        self.level[0] = self.level[1];
        self.level[1].store(level.max(0.0));

        let [x, y] = [self.crank[0].load(simd), self.crank[1].load(simd)];
        let mend = x.mul_add(x, y * y).mul_add(-0.5, 1.5);
        self.crank[0].store(x * mend);
        self.crank[1].store(y * mend);
    }

    #[inline(always)]
    fn pulse<S: Simd>(&self, simd: S, pitch: V<S>) -> Pulse<S> {
        let one = V::splat(simd, 1.0);
        let mut bend = one;
        for (walk, wander) in self.wanders.iter().zip(&self.recipe.wanders) {
            bend = walk.value.load(simd).mul_add(wander.pulses.load(simd), bend);
        }
        let hz = (self.recipe.hz.load(simd) * pitch * bend).min(HIGHEST_HZ);
        let tangent = tan(hz * (PI / 4.0 / RATE));
        let scale = one / tangent.mul_add(tangent, 1.0);

        // Just under exp(−9.2 hz / 24 kHz), which puts the harmonics 80 dB down at the fold.
        let mut most = hz.mul_add(-9.2 / 8.0 / (RATE / 2.0), 1.0).max(0.0);
        for _ in 0..3 {
            most *= most;
        }
        let r = self.recipe.bright.load(simd).min(most);
        let in_hearing = hz.mul_add(-10.0 / HIGHEST_HZ, 10.0).clamp(0.0, 1.0);
        Pulse {
            turn: [(one - tangent * tangent) * scale, (tangent + tangent) * scale],
            r,
            gain: (one - r * r).sqrt() * in_hearing,
        }
    }

    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, index: usize, pitch: V<S>, pulse_gain: V<S>) -> Filter<S> {
        let one = V::splat(simd, 1.0);
        let mut bend = one;
        for (walk, wander) in self.wanders.iter().zip(&self.recipe.wanders) {
            bend = walk.value.load(simd).mul_add(wander.bands[index].load(simd), bend);
        }
        let (band, state) = (&self.recipe.bands[index], &self.bands[index]);
        let g = tan((band.hz.load(simd) * pitch * bend).min(HIGHEST_HZ) * (PI / RATE));
        let width = band.width.load(simd);
        Filter {
            pulses: band.pulses.load(simd) * width * pulse_gain,
            // A band grows wider with pitch, and would let through more of the noise.
            noise: band.noise.load(simd) * width / pitch.sqrt(),
            g,
            solve: one / g.mul_add(g + width, 1.0),
            state: [state[0].load(simd), state[1].load(simd)],
        }
    }
}

/// White noise from −1 to 1, by xorshift.
#[inline(always)]
fn white<S: Simd>(random: &mut u32x16<S>) -> V<S> {
    *random ^= *random << 13;
    *random ^= *random >> 17;
    *random ^= *random << 5;
    V::float_from(random.bitcast::<i32x16<S>>()) * (1.0 / (1_u32 << 31) as f32)
}

/// The product of two complex numbers.
#[inline(always)]
fn rotate<S: Simd>([a, b]: [V<S>; 2], [c, d]: [V<S>; 2]) -> [V<S>; 2] {
    [a.mul_sub(c, b * d), a.mul_add(d, b * c)]
}

/// The tangent, by a Padé approximant: within 2% at the highest frequency, and far closer below.
#[inline(always)]
fn tan<S: Simd>(x: V<S>) -> V<S> {
    x * (x * x - 15.0) / (x * x).mul_sub(6.0, 15.0)
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::super::{Part, play};
    use super::*;

    /// The share of the power of bare, bright pulses that lies off their harmonics, in decibels.
    fn aliasing(hz: f32) -> f32 {
        const LENGTH: usize = 8192;
        let recipe = Recipe { hz, bright: 0.95, dry: 0.1, ..Recipe::default() };
        let (mut part, mut banks) = (Part::new([recipe], Rng::new(1)), Vec::with_capacity(1));
        part.seat(&mut banks);
        part.steer(&mut banks, 1.0);
        let mut samples = Vec::new();
        while samples.len() < LENGTH {
            play(Level::new(), &mut banks, 0..BLOCK);
            samples.extend(banks[0].out.0[0]);
        }
        for (n, sample) in samples.iter_mut().enumerate() {
            *sample *= (PI * n as f32 / LENGTH as f32).sin().powi(6);
        }
        let fft = realfft::RealFftPlanner::new().plan_fft_forward(LENGTH);
        let mut bins = fft.make_output_vec();
        fft.process(&mut samples, &mut bins).unwrap();
        let (mut on, mut off) = (0.0, 0.0);
        for (bin, value) in bins.iter().enumerate() {
            let at = bin as f32 * RATE / LENGTH as f32;
            let near = (at - (at / hz).round().max(1.0) * hz).abs() < 40.0;
            *if near { &mut on } else { &mut off } += value.norm_sqr();
        }
        10.0 * (off / on).log10()
    }

    #[test]
    fn pulses_are_harmonic_with_no_aliasing_or_dc_at_any_frequency() {
        for hz in [171.0, 613.0, 1283.0, 2567.0, 5003.0, 11_111.0, 17_777.0] {
            assert!(aliasing(hz) < -70.0, "{hz} Hz: {} dB", aliasing(hz));
        }
    }
}
