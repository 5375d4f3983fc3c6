//! Recordings, from decoded samples to a voice at any speed.
//!
//! A file is cut into [pieces](piece), each filtered as if there were silence all round it. Filters
//! are linear, so pieces that are laid end to end and added give just what the whole would. That one
//! rule joins a loop to itself, a track to the next, and the pages of a stream.

mod piece;
mod player;
mod reel;
mod spline;
mod taps;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sonorama_dsl::Asset;

pub use self::piece::{Cut, PLANES, Piece};
pub use self::player::Player;
pub use self::reel::{Place, Reel};

/// Positions count frames in fixed point, so that they add up exactly. This is one frame.
const FRAME: i128 = 1 << 32;

/// What is known of one version of a file.
pub struct File {
    /// A file that is loaded again gets another.
    pub id: u64,
    pub asset: Asset,
    /// Hertz.
    pub rate: u32,
    /// How many of the [`PLANES`] it can have.
    pub planes: usize,
    /// Whether it is played a page at a time, instead of being kept whole.
    pub streams: bool,
    /// Frames, as its header has it.
    pub stated_length: Option<u64>,
    /// Frames, or `u64::MAX` until a stream has been read to its end. That is seconds before it is
    /// played to there.
    pub length: AtomicU64,
}

impl File {
    /// Its length, or the best guess at that.
    pub fn seconds(&self) -> Option<f64> {
        let known = Some(self.length.load(Relaxed)).filter(|length| *length != u64::MAX);
        Some(known.or(self.stated_length)? as f64 / f64::from(self.rate))
    }

    /// The most frames in a piece: a quarter of a second for a stream.
    fn page(&self) -> u64 {
        if self.streams { u64::from(self.rate / 4).max(256) } else { u64::MAX }
    }
}

/// The position that a file moves on by for each sample.
#[inline(always)]
pub fn step(rate: u32, pitch: f32) -> i64 {
    /// From here up a float's last bit is 1, so adding it rounds, and sooner than a cast does.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let per_pitch = f64::from(rate) * (FRAME as f64 / f64::from(crate::RATE));
    ((f64::from(pitch) * per_pitch + WHOLE).to_bits() - WHOLE.to_bits()) as i64
}
