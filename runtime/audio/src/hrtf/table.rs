//! The compact form in which the built-in set is kept.
//!
//! It is a run of little-endian 16-bit numbers: the taps and then the lag of each point of the
//! grid, and after those the taps of each channel of the bus. Only the left ear is stored, as the
//! right is its mirror image.

use glam::Vec3;

use super::fit::BUS_TAPS;
use super::response::{Response, TAPS};
use super::{Hrtf, grid};
use crate::harmonics::{HARMONICS, harmonics};

/// Steps in a tap of 1, which leaves room up to 4.
const TAP: f32 = 8192.0;

/// Steps in a sample of lag.
const LAG: f32 = 512.0;

pub fn write(hrtf: &Hrtf) -> Vec<u8> {
    let points = hrtf.responses.iter().flat_map(|response| {
        response.taps[0].map(|tap| tap * TAP).into_iter().chain([response.lag * LAG])
    });
    let bus = hrtf.bus.iter().flat_map(|[left, _]| left.map(|tap| tap * TAP));
    points.chain(bus).flat_map(|number| (number.round() as i16).to_le_bytes()).collect()
}

pub fn read(table: &[u8]) -> Hrtf {
    let number = |at: usize| f32::from(i16::from_le_bytes([table[2 * at], table[2 * at + 1]]));
    let responses = grid::points().enumerate().map(|(i, point)| {
        let firsts = [i, point.mirror].map(|point| point * (TAPS + 1));
        let taps = firsts.map(|first| std::array::from_fn(|tap| number(first + tap) / TAP));
        Response { taps, lag: number(firsts[0] + TAPS) / LAG }
    });
    // In a mirror, each harmonic stays as it is or changes its sign.
    let [here, there] = [0.3, -0.3].map(|x| harmonics(Vec3::new(x, 0.5, 0.7)));
    let bus: [_; HARMONICS] = std::array::from_fn(|channel| {
        let first = grid::POINTS * (TAPS + 1) + channel * BUS_TAPS;
        let left: [f32; BUS_TAPS] = std::array::from_fn(|tap| number(first + tap) / TAP);
        [left, left.map(|tap| tap * (here[channel] * there[channel]).signum())]
    });
    Hrtf::new(responses.collect(), Box::new(bus))
}
