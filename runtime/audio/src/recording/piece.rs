//! A stretch of a file, ready to play.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use sonorama_dsl::Time;

use super::FRAME;
use super::spline::Spline;
use crate::block::{BLOCK, Block, Vectors, load};
use crate::space::DOWNMIX;

/// A recording is kept as half the sum and half the difference of its mix to stereo, and then its
/// channels from the centre on. So a placed voice reads one plane, and stereo at most two.
pub const PLANES: usize = 8;

/// Which stretch of which file: its id, the first frame, and a frame that is past the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub file: u64,
    pub from: u64,
    pub to: u64,
}

pub struct Piece {
    pub cut: Cut,
    /// The size of its largest sample.
    pub peak: f32,
    /// `None` is silence.
    planes: [Option<Plane>; PLANES],
}

struct Plane {
    spline: Spline,
    /// The samples themselves, if they are at the engine's rate and so can be played untouched.
    samples: Box<[f32]>,
}

impl Piece {
    /// From one, two or eight channels.
    pub fn new(cut: Cut, mut channels: Vec<Vec<f32>>, rate: u32) -> Piece {
        let peak =
            channels.iter().flatten().map(|x| x.abs().to_bits()).max().map_or(0.0, f32::from_bits);
        if channels.len() > 1 {
            let (mut mid, mut side) = (vec![0.0; channels[0].len()], vec![0.0; channels[0].len()]);
            for (channel, [left, right]) in channels.iter().zip(DOWNMIX) {
                for ((mid, side), sample) in mid.iter_mut().zip(&mut side).zip(channel) {
                    *mid += sample * (0.5 * (left + right));
                    *side += sample * (0.5 * (left - right));
                }
            }
            (channels[0], channels[1]) = (mid, side);
        }
        let mut channels = channels.into_iter();
        let planes = std::array::from_fn(|_| {
            let samples = channels.next().filter(|samples| samples.iter().any(|x| *x != 0.0))?;
            let spline = Spline::new(&samples, rate);
            Some(Plane {
                spline,
                samples: if rate == Time::RATE { samples.into() } else { [].into() },
            })
        });
        Piece { cut, peak, planes }
    }

    pub fn bytes(&self) -> usize {
        let size = |plane: &Plane| plane.spline.bytes() + size_of_val(&*plane.samples);
        self.planes.iter().flatten().map(size).sum()
    }

    /// Brings into the cache what a block of its first plane will need.
    #[inline(always)]
    pub fn warm<S: Simd>(&self, simd: S, position: i64) {
        self.planes[0].iter().for_each(|plane| plane.spline.warm(simd, position));
    }

    /// A block of one plane from `position`, which counts from the piece's start.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, plane: usize, position: i64, step: i64) -> Vectors<S> {
        match &self.planes[plane] {
            Some(plane)
                if step == FRAME as i64 && position as u32 == 0 && !plane.samples.is_empty() =>
            {
                load(simd, &plane.copy(position >> 32))
            }
            Some(plane) => plane.spline.read(simd, position, step),
            None => load(simd, &[0.0; BLOCK]),
        }
    }

    /// The same, from outside a dispatch.
    pub fn block(&self, simd: Level, plane: usize, position: i64, step: i64) -> Block {
        let mut out = [0.0; BLOCK];
        dispatch!(simd, simd => {
            for (vector, out) in self.read(simd, plane, position, step).iter().zip(out.as_chunks_mut().0) {
                vector.store_array(out);
            }
        });
        out
    }
}

impl Plane {
    #[inline(never)]
    fn copy(&self, first: i64) -> Block {
        let mut out = [0.0; BLOCK];
        let from = self.samples.get(first.max(0) as usize..).unwrap_or_default();
        let to = out.get_mut((-first).max(0) as usize..).unwrap_or_default();
        to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
        out
    }
}
