//! Takes from measurements what the ears use, and moves it from their directions to the grid's.

use glam::Vec3;

use super::grid;
use super::sofa::{Measurement, Measurements};
use super::spectrum::{BINS, Fourier, Powers, bin, taper};
use crate::RATE;
use crate::decode::Unusable;

/// The fewest measurements that can tell ahead, behind, left and right apart.
const FEWEST: usize = 4;

/// Distances within this ratio count as one.
const SHELL: f32 = 1.25;

/// What tells the ears where a sound is.
#[derive(Clone)]
pub struct Cues {
    /// Left and right.
    pub powers: [Powers; 2],
    /// Samples at the mixer's rate by which the left ear is later.
    pub lag: f32,
}

pub struct Survey {
    /// For each point of the grid.
    pub cues: Vec<Cues>,
    /// The first bin that is too high to have been measured well.
    pub top: usize,
}

pub fn survey(set: &Measurements) -> Result<Survey, Unusable> {
    let chosen = one_distance(set);
    let directions: Vec<Vec3> = chosen.iter().map(|it| it.position.normalize()).collect();
    let on = |side: f32| directions.iter().any(|direction| side * direction.x > 0.25);
    if chosen.len() < FEWEST || !on(-1.0) || !on(1.0) {
        let remedy = "Use a set that was measured all round the head";
        return Err(Unusable::new("has sound from too few directions", remedy));
    }
    let fourier = Fourier::new(set.rate);
    let measured: Vec<Cues> = chosen.iter().map(|it| cues(&fourier, set.rate, it)).collect();

    // The lag grows with the distance from the middle plane. Only what departs from that is
    // blended, so that it still shrinks towards the pole where nothing was measured.
    let slope = directions.iter().zip(&measured).map(|(to, it)| to.x * it.lag).sum::<f32>()
        / directions.iter().map(|to| to.x * to.x).sum::<f32>();
    let cues = grid::points().map(|point| {
        let mut sum = Cues { powers: [[0.0; BINS]; 2], lag: slope * point.direction.x };
        for (i, weight) in neighbours(point.direction, &directions) {
            let powers = measured[i].powers.as_flattened();
            for (sum, power) in sum.powers.as_flattened_mut().iter_mut().zip(powers) {
                *sum += weight * power;
            }
            sum.lag += weight * (measured[i].lag - slope * directions[i].x);
        }
        // Files disagree on which receiver is which, but the nearer ear always hears first.
        if slope < -1.0 {
            sum.powers.reverse();
            sum.lag = -sum.lag;
        }
        sum
    });
    Ok(Survey { cues: cues.collect(), top: bin((0.43 * set.rate).min(19_000.0)) })
}

/// The measurements that sound in both ears, at the farthest distance that has at least half as
/// many as any other. The mixer makes its own cues of distance.
fn one_distance(set: &Measurements) -> Vec<&Measurement> {
    let sounds = |it: &Measurement| it.responses.iter().all(|ear| peak(ear) > 1e-9);
    let distance = |it: &Measurement| it.position.length();
    let mut all: Vec<_> = set.all.iter().filter(|it| distance(it) > 1e-6 && sounds(it)).collect();
    all.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    let shells = (0..all.len()).map(|first| {
        let nearest = distance(all[first]) / SHELL;
        &all[first..all.partition_point(|it| distance(it) >= nearest)]
    });
    let most = shells.clone().map(<[_]>::len).max().unwrap_or(0);
    shells.into_iter().find(|shell| 2 * shell.len() >= most).unwrap_or_default().to_vec()
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn cues(fourier: &Fourier, rate: f32, measurement: &Measurement) -> Cues {
    let Measurement { responses, delays, .. } = measurement;
    let onset = |ear: &Vec<f32>| {
        let loud = 0.1 * peak(ear);
        ear.iter().position(|sample| sample.abs() > loud).unwrap_or(0)
    };
    // From 1 ms before the sound arrives, for the length of a transform: the head, not the room.
    let start = onset(&responses[0]).min(onset(&responses[1])).saturating_sub(rate as usize / 1000);
    let spectra = responses.each_ref().map(|ear| {
        let mut samples: Vec<f32> = ear[start..].iter().take(fourier.size()).copied().collect();
        samples.resize(fourier.size(), 0.0);
        taper(&mut samples, fourier.size() / 2);
        fourier.spectrum(&samples)
    });
    Cues {
        powers: spectra.map(|spectrum| spectrum.map(|value| value.norm_sqr())),
        lag: fourier.lag(&spectra) + (delays[0] - delays[1]) * RATE / rate,
    }
}

/// Which of `directions` to blend for `to`, with weights that sum to 1.
///
/// A weight falls with distance to nothing at the edge of a circle. The circle holds a few
/// neighbours where the set is dense, and widens over a hole so that its sides meet smoothly.
fn neighbours(to: Vec3, directions: &[Vec3]) -> impl Iterator<Item = (usize, f32)> {
    let distances: Vec<f32> = directions.iter().map(|it| it.distance(to).max(1e-4)).collect();
    let mut ranked = distances.clone();
    let (nearer, &mut few, _) = ranked.select_nth_unstable_by(FEWEST - 1, f32::total_cmp);
    let nearest = nearer.iter().copied().fold(few, f32::min);
    let radius = (1.2 * few).max(2.0 * nearest);
    let weight = move |distance: f32| (radius / distance - 1.0).max(0.0);
    let total: f32 = distances.iter().copied().map(weight).sum();
    let weights = distances.into_iter().map(move |distance| weight(distance) / total);
    weights.enumerate().filter(|&(_, weight)| weight > 0.0)
}
