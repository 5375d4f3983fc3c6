//! What two ears hear, against the measurements that Debian's `libmysofa1` installs.

use std::f32::consts::TAU;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;
use sonorama::prelude::*;

use super::{Folder, hush, rms, settled, still};
use crate::support::{assert_near, assert_smooth, film, problems, step, steps, tone};

const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

/// An impulse response for each ear, and its rate.
struct Ears([Vec<f32>; 2], f32);

impl Ears {
    /// Decibels by which the right is louder.
    fn level(&self) -> f32 {
        20.0 * (rms(&self.0[1]) / rms(&self.0[0])).log10()
    }

    /// Each bin's frequency, and its value in each ear.
    fn spectra(&self) -> Vec<(f32, Complex32, Complex32)> {
        let fft = RealFftPlanner::new().plan_fft_forward(2048);
        let [left, right] = self.0.clone().map(|mut samples| {
            let mut bins = fft.make_output_vec();
            samples.resize(2048, 0.0);
            fft.process(&mut samples, &mut bins).unwrap();
            bins
        });
        (0..)
            .zip(left)
            .zip(right)
            .map(|((n, left), right)| (n as f32 * self.1 / 2048.0, left, right))
            .collect()
    }

    /// Milliseconds by which the right is sooner: the peak of their correlation below 1.5 kHz.
    fn lead(&self) -> f32 {
        let low: Vec<_> =
            self.spectra().into_iter().filter(|(hertz, ..)| *hertz < 1500.0).collect();
        let fit = |lag: &f32| -> f32 {
            low.iter()
                .map(|(hz, left, right)| {
                    (left * right.conj() * Complex32::cis(TAU * hz * lag / 1e3)).re
                })
                .sum()
        };
        (-100..=100).map(|n| n as f32 / 100.0).max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap()
    }

    fn band(&self, hertz: std::ops::Range<f32>) -> f32 {
        let inside = self.spectra().into_iter().filter(|(at, ..)| hertz.contains(at));
        10.0 * inside
            .map(|(_, left, right)| left.norm_sqr() + right.norm_sqr())
            .sum::<f32>()
            .log10()
    }
}

/// Degrees to the right of straight ahead.
fn toward(degrees: f32) -> Vec3 {
    vec3(degrees.to_radians().sin(), 0.0, -degrees.to_radians().cos())
}

/// Through the whole runtime. If it is `crowded`, eight louder sounds have the filters.
fn response(
    folder: &Folder,
    degrees: f32,
    crowded: bool,
    more: fn(Scene<u32>) -> Scene<u32>,
) -> Ears {
    let hush = |n| hush(("hush", n), 100.0);
    let audio = folder
        .steps(move |_| {
            let click = sound("click", Voice::Impact).track("click.wav").at(2.0 * toward(degrees));
            more(
                scene()
                    .output(Output::Headphones)
                    .with(click)
                    .with_all((0..8).filter(|_| crowded).map(hush)),
            )
        })
        .listen(0.01);
    Ears([0, 1].map(|ear| audio.channel(ear).to_vec()), 48_000.0)
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("click.wav", 48_000, [0.25]);
    folder
}

#[test]
fn the_ears_differ_as_the_measured_heads_do_round_the_whole_circle() {
    let raw = sofar::reader::OpenOptions::new()
        .sample_rate(44_100.0)
        .normalized(false)
        .open(KEMAR)
        .unwrap();
    let (folder, file) = (folder(), raw.hrtf());
    let (places, taps) = (&file.source_position.values, file.filter_len());
    let horizon = places
        .chunks(3)
        .zip(file.data_ir.values.chunks(2 * taps))
        .filter(|(place, _)| place[2].abs() < 1e-3);
    let mut count = 0;
    for (place, pair) in horizon {
        let measured = Ears([pair[..taps].to_vec(), pair[taps..].to_vec()], 44_100.0);
        let [lone, shared] = [false, true].map(|crowded| {
            response(&folder, -place[1].atan2(place[0]).to_degrees(), crowded, |it| it)
        });
        assert_ne!(lone.0, shared.0);
        for (ours, decibels, milliseconds) in [(lone, 2.0, 0.1), (shared, 4.0, 0.2)] {
            assert_near(ours.level(), measured.level(), decibels);
            assert_near(ours.lead(), measured.lead(), milliseconds);
        }
        count += 1;
    }
    assert_eq!(count, 72);
}

#[test]
fn front_differs_from_back() {
    let folder = folder();
    for crowded in [false, true] {
        let [front, back] =
            [0.0, 180.0].map(|degrees| response(&folder, degrees, crowded, |it| it));
        assert!(front.band(3e3..5e3) > back.band(3e3..5e3) + 2.0);
    }
}

#[test]
fn a_source_that_circles_passes_through_the_head_or_jumps_does_not_click() {
    let paths: [fn(f32) -> Vec3; 3] = [
        |time| 2.0 * toward(720.0 * time),
        |time| vec3(4.0 * time - 2.0, 0.0, 0.0),
        |time| vec3(if time % 0.3 < 0.15 { -2.0 } else { 2.0 }, 0.0, 0.0),
    ];
    for path in paths {
        let audio =
            film(move |time| scene().output(Output::Headphones).with(tone(100).at(path(time))))
                .listen(1.0);
        assert_smooth(&audio);
        assert!(audio.level() > -15.0);
    }
}

#[test]
fn a_sound_moves_to_the_shared_bus_and_back_with_no_click_or_dip() {
    let folder = folder();
    folder.write("100.wav", 48_000, super::sine_of(100.0, 48_000, 0..4800));
    let audio = folder
        .steps(|n| {
            let hush = |k| hush(("hush", k), 100.0);
            let turns = metro("turn", 0.3013, |tick| tick.index as u32 % 2);
            let scene = scene().output(Output::Headphones).with(tone(100).at([2.0, 0.0, -1.0]));
            scene.with(turns).with_all((0..8 * n).map(hush))
        })
        .listen(1.5);
    assert_smooth(&audio);
    for start in (3..149).map(|n| 0.01 * f64::from(n)) {
        assert_near(audio.span(start..start + 0.01).level(), audio.span(0.1..0.2).level(), 1.0);
    }
}

#[test]
fn a_sound_ends_in_silence_and_a_placeless_one_is_not_filtered() {
    let mut sim =
        steps(|n| scene().output(Output::Headphones).with((n == 0).then(|| tone(100).at(Vec3::X))));
    sim.run(0.2);
    let ending = step(&mut sim, 1, 0.2);
    assert_smooth(&ending);
    assert!(ending.span(0.11..).is_silent());
    let [speakers, headphones] = [Output::Stereo, Output::Headphones]
        .map(|it| settled(scene().output(it).with(tone(1000).placeless())));
    assert_eq!(speakers, headphones);
}

#[test]
fn a_wide_sound_is_about_as_loud_as_a_point_and_on_neither_side() {
    let level = |size: f32| {
        let river = sound("river", Voice::Tyres).at([1.0, 0.0, -1.0]).size(size);
        settled(scene().output(Output::Headphones).with(river))
    };
    assert!(level(0.0).balance() > 0.3 && level(50.0).balance().abs() < 0.05);
    assert_near(level(50.0).level(), level(0.0).level(), 2.5);
}

#[test]
fn a_sofa_file_is_used_and_a_bad_one_is_a_problem_that_leaves_the_built_in_head() {
    let folder = folder();
    let built_in = response(&folder, 50.0, false, |it| it);
    let loaded = response(&folder, 50.0, false, |it| it.hrtf(Asset::external(KEMAR)));
    // The table is that file's, rounded.
    assert_ne!(loaded.0, built_in.0);
    assert!(super::error(&loaded.0[1], built_in.0[1].clone()) < -60.0);
    assert_eq!(response(&folder, 50.0, false, |it| it.hrtf("click.wav")).0, built_in.0);
    let sim = still(scene().hrtf("100.wav"));
    assert!(
        problems(&sim)[0].starts_with("scene: \"100.wav\" is no SOFA file"),
        "{:?}",
        problems(&sim)
    );
}
