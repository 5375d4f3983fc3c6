//! From a file's own channels to 1, 2 or 8 planes of clean samples.

use symphonia::core::audio::{ChannelLabel, Channels, Position};

/// A float file can hold any number. Beyond this size it is clipped.
const LOUDEST: f32 = 16.0;
/// Below this size a sample is zero, which keeps its products out of the denormal numbers.
const FAINTEST: f32 = 1e-15;

const FL: usize = 0;
const FR: usize = 1;
const C: usize = 2;
const LFE: usize = 3;
const BL: usize = 4;
const BR: usize = 5;
const SL: usize = 6;
const SR: usize = 7;

/// The planes that share a channel, at equal power.
type Route = &'static [usize];

/// Takes one or more channels of one length, in the order of `labels`.
pub fn arrange(mut channels: Vec<Vec<f32>>, labels: &Channels) -> Vec<Vec<f32>> {
    if is_ambisonic(labels) {
        // The first channel hears all round.
        channels.truncate(1);
    }
    clean(&mut channels);
    if channels.len() <= 2 {
        return channels;
    }
    let mut planes = vec![vec![0.0; channels[0].len()]; 8];
    for (channel, route) in channels.iter().zip(routes(labels)) {
        let gain = (route.len() as f32).sqrt().recip();
        for &plane in route {
            planes[plane].iter_mut().zip(channel).for_each(|(sum, sample)| *sum += gain * sample);
        }
    }
    clean(&mut planes);
    planes
}

fn clean(planes: &mut [Vec<f32>]) {
    for plane in planes {
        for sample in plane {
            let usable = sample.is_finite() && sample.abs() >= FAINTEST;
            *sample = if usable { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 };
        }
    }
}

fn is_ambisonic(labels: &Channels) -> bool {
    use ChannelLabel::{Ambisonic, AmbisonicBFormat};
    match labels {
        Channels::Custom(labels) => matches!(labels[..], [Ambisonic(_) | AmbisonicBFormat(_), ..]),
        labels => matches!(labels, Channels::Ambisonic(_)),
    }
}

fn routes(labels: &Channels) -> Vec<Route> {
    let Channels::Positioned(positions) = labels else {
        return usual(labels.count());
    };
    let rear = Position::REAR_LEFT | Position::REAR_RIGHT | Position::REAR_CENTER;
    positions.iter().map(|position| route(position, positions.intersects(rear))).collect()
}

/// Unlabelled channels are taken for 3.0, quad, 5.0, 5.1, 6.1 or 7.1, and then left and right.
fn usual(count: usize) -> Vec<Route> {
    let layout: &[Route] = match count {
        4 => &[&[FL], &[FR], &[BL], &[BR]],
        5 => &[&[FL], &[FR], &[C], &[BL], &[BR]],
        7 => &[&[FL], &[FR], &[C], &[LFE], &[BL, BR], &[SL], &[SR]],
        _ => &[&[FL], &[FR], &[C], &[LFE], &[BL], &[BR], &[SL], &[SR]],
    };
    layout.iter().chain(layout[..2].iter().cycle()).take(count).copied().collect()
}

/// A file with nothing at the rear has one surround pair, even if it calls them sides.
fn route(position: Position, has_rear: bool) -> Route {
    match position {
        Position::SIDE_LEFT | Position::TOP_SIDE_LEFT if has_rear => &[SL],
        Position::SIDE_RIGHT | Position::TOP_SIDE_RIGHT if has_rear => &[SR],
        Position::SIDE_LEFT | Position::TOP_SIDE_LEFT => &[BL],
        Position::SIDE_RIGHT | Position::TOP_SIDE_RIGHT => &[BR],
        Position::FRONT_LEFT | Position::TOP_FRONT_LEFT | Position::BOTTOM_FRONT_LEFT => &[FL],
        Position::FRONT_RIGHT | Position::TOP_FRONT_RIGHT | Position::BOTTOM_FRONT_RIGHT => &[FR],
        Position::LFE1 | Position::LFE2 => &[LFE],
        Position::REAR_LEFT | Position::TOP_REAR_LEFT => &[BL],
        Position::REAR_RIGHT | Position::TOP_REAR_RIGHT => &[BR],
        Position::REAR_CENTER | Position::TOP_REAR_CENTER => &[BL, BR],
        Position::FRONT_LEFT_CENTER => &[FL, C],
        Position::FRONT_RIGHT_CENTER => &[FR, C],
        Position::FRONT_LEFT_WIDE => &[FL, SL],
        Position::FRONT_RIGHT_WIDE => &[FR, SR],
        Position::TOP_CENTER => &[FL, FR, BL, BR],
        _ => &[C],
    }
}
