//! Plays signals through either renderer, and measures them with none of the code under test.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use fearless_simd::Level;
use glam::Vec3;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;

use crate::RATE;
use crate::block::{BLOCK, Block, Ears};
use crate::harmonics::harmonics;
use crate::hrtf::sofa::{self, Measurements};
use crate::hrtf::{Binaural, Decoder, Hrtf, TAIL};

pub static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    std::fs::read("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa").expect("install libmysofa1")
});

pub static KEMAR: LazyLock<Measurements> =
    LazyLock::new(|| sofa::read(&FILE).unwrap_or_else(|why| panic!("{}", why.cause)));

/// A head unlike the built-in one: its left ear is 6 dB weaker and 10 samples later.
pub static LOPSIDED: LazyLock<Arc<Hrtf>> = LazyLock::new(|| {
    changed(|set| {
        for measurement in &mut set.all {
            measurement.responses[0].iter_mut().for_each(|sample| *sample *= 0.5);
            measurement.delays[0] = 10.0;
        }
    })
});

/// The set made from KEMAR's measurements after a change to them.
pub fn changed(change: impl FnOnce(&mut Measurements)) -> Arc<Hrtf> {
    let mut set = KEMAR.clone();
    change(&mut set);
    Arc::new(Hrtf::from_measurements(&set).unwrap_or_else(|why| panic!("{}", why.cause)))
}

/// On the horizon, so many degrees to the right of ahead.
pub fn bearing(degrees: f32) -> Vec3 {
    let (right, ahead) = degrees.to_radians().sin_cos();
    Vec3::new(right, 0.0, -ahead)
}

/// Directions spread evenly over the sphere, on a spiral.
pub fn sphere() -> impl Iterator<Item = Vec3> {
    (0..300).map(|i| {
        let up = (i as f32 + 0.5) / 150.0 - 1.0;
        bearing(137.508 * i as f32) * (1.0 - up * up).sqrt() + Vec3::Y * up
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Own,
    Bus,
}

pub const ROUTES: [Route; 2] = [Route::Own, Route::Bus];

pub struct Player {
    route: Route,
    binaural: Binaural,
    decoder: Decoder,
}

impl Player {
    pub fn new(route: Route) -> Player {
        Player { route, binaural: Binaural::new(), decoder: Decoder::new() }
    }

    pub fn reset(&mut self) {
        self.binaural.reset();
        self.decoder.reset();
    }

    pub fn play(&mut self, set: &Arc<Hrtf>, to: Vec3, span: Range<usize>, input: &Block) -> Ears {
        let mut ears = [[0.0; BLOCK]; 2];
        match self.route {
            Route::Own => self.binaural.play(Level::new(), set, to, span, input, &mut ears),
            Route::Bus => {
                let bus = harmonics(to).map(|gain| input.map(|sample| gain * sample));
                self.decoder.play(Level::new(), set, span, &bus, &mut ears);
            }
        }
        ears
    }
}

/// Both ears' samples. `scene` gives the set and the direction for each block.
pub fn render<'a>(
    route: Route,
    input: &[f32],
    scene: impl Fn(usize) -> (&'a Arc<Hrtf>, Vec3),
) -> [Vec<f32>; 2] {
    let (mut player, mut heard) = (Player::new(route), [Vec::new(), Vec::new()]);
    for (block, input) in input.as_chunks().0.iter().enumerate() {
        let (set, to) = scene(block);
        let ears = player.play(set, to, 0..BLOCK, input);
        heard.iter_mut().zip(ears).for_each(|(heard, ear)| heard.extend(ear));
    }
    heard
}

pub fn impulse_response(route: Route, set: &Arc<Hrtf>, to: Vec3) -> [Vec<f32>; 2] {
    let mut impulse = [0.0; TAIL + BLOCK];
    impulse[0] = 1.0;
    render(route, &impulse, |_| (set, to))
}

pub fn decibels(ratio: f32) -> f32 {
    10.0 * ratio.log10()
}

pub fn transform(samples: &[f32], size: usize) -> Vec<Complex32> {
    thread_local!(static PLANNER: std::cell::RefCell<RealFftPlanner<f32>> = Default::default());
    let fft = PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(size));
    let (mut input, mut output) = (samples.to_vec(), fft.make_output_vec());
    input.resize(size, 0.0);
    fft.process(&mut input, &mut output).unwrap();
    output
}

/// Hertz between the bins of [`Heard`].
pub const STEP: f32 = 50.0;

pub fn white(_hertz: f32) -> f32 {
    1.0
}

pub fn pink(hertz: f32) -> f32 {
    if (50.0..16e3).contains(&hertz) { 1.0 / hertz } else { 0.0 }
}

/// The spectra of a pair of impulse responses.
pub struct Heard(pub [Vec<Complex32>; 2]);

impl Heard {
    pub fn of(responses: &[Vec<f32>; 2], rate: f32) -> Heard {
        Heard(responses.each_ref().map(|ear| transform(ear, (rate / STEP) as usize)))
    }

    pub fn through(route: Route, set: &Arc<Hrtf>, to: Vec3) -> Heard {
        Heard::of(&impulse_response(route, set, to), RATE)
    }

    /// Each ear's power, for noise with this power at each frequency.
    pub fn powers(&self, noise: impl Fn(f32) -> f32) -> [f32; 2] {
        let power = |(i, value): (usize, &Complex32)| value.norm_sqr() * noise(i as f32 * STEP);
        self.0.each_ref().map(|ear| ear.iter().enumerate().map(power).sum())
    }

    pub fn power(&self, noise: impl Fn(f32) -> f32) -> f32 {
        self.powers(noise).iter().sum()
    }

    /// Both ears' power at one frequency.
    pub fn power_at(&self, hertz: f32) -> f32 {
        self.0.iter().map(|ear| ear[(hertz / STEP).round() as usize].norm_sqr()).sum()
    }

    /// Decibels by which the right ear is louder.
    pub fn level_difference(&self, noise: impl Fn(f32) -> f32) -> f32 {
        let [left, right] = self.powers(noise);
        decibels(right / left)
    }

    /// Milliseconds by which the right ear is sooner: the peak of the correlation below 1.5 kHz.
    pub fn time_difference(&self) -> f32 {
        let correlation = |ms: f32| -> f32 {
            let turn = |i: usize| Complex32::cis(TAU * i as f32 * STEP * ms / 1e3);
            let bins = 0..=(1500.0 / STEP) as usize;
            bins.map(|i| (self.0[0][i] * self.0[1][i].conj() * turn(i)).re).sum()
        };
        let lags = (-240..=240).map(|i| i as f32 * 0.005).map(|ms| (correlation(ms), ms));
        lags.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
    }
}

/// Checks the largest of the errors, and prints it for `--nocapture`.
#[track_caller]
pub fn assert_within(what: &str, limit: f32, errors: impl IntoIterator<Item = f32>) {
    let worst = errors.into_iter().map(f32::abs).max_by(f32::total_cmp).unwrap();
    println!("{what}: {worst}");
    assert!(worst <= limit, "{what}: {worst} is over {limit}");
}
