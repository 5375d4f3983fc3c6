//! Recordings: decoding them, holding them and playing them at any speed.

mod decode;
mod player;
mod sinc;

use std::fmt;
use std::sync::Arc;

pub use decode::decode;
pub use player::Player;

/// A decoded recording, ready to play. It clones in O(1).
#[derive(Clone)]
pub struct Clip(Arc<Samples>);

/// A recording at its own rate. A placed voice needs only `mid`, and so reads half as much.
struct Samples {
    /// Hertz.
    rate: u32,
    /// Half the sum of left and right. It is never empty.
    mid: Vec<f32>,
    /// Half their difference, or empty if they have none.
    side: Vec<f32>,
    /// Got when the clip is made, so that the mixer never waits for it to be built.
    table: &'static sinc::Table,
}

impl Clip {
    fn new(rate: u32, mut mid: Vec<f32>, mut side: Vec<f32>) -> Clip {
        if side.iter().all(|&sample| sample == 0.0) {
            side.clear();
        }
        for channel in [&mut mid, &mut side] {
            sinc::remove_ultrasound(channel, rate);
            channel.shrink_to_fit();
        }
        Clip(Arc::new(Samples { rate, mid, side, table: sinc::table() }))
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Clip({} frames at {} Hz)", self.0.mid.len(), self.0.rate)
    }
}

/// Why a file cannot be played. Neither text ends in a full stop.
#[derive(Clone, Debug)]
pub struct Unplayable {
    /// What is wrong, worded to follow the file's name: "holds no sound".
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}
