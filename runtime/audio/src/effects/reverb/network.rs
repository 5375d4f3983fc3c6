//! The delays of the reverb, and how they are joined.
//!
//! ```text
//! rows → mix → spread → absorb → mix → blur → + → mix → mix → tails
//!                                             ↑       ↓
//!                                turn ← absorb ← loops
//! ```
//!
//! But for the absorbers nothing gains or loses energy, and they take in proportion to their
//! delays. So a tail is steady noise times an exponential, even where it is shorter than a loop.
//! That lets the loops be long, for dense modes, and never change, in a room of any size.

use std::array;

use fearless_simd::Simd;

use super::absorber::Absorber;
use super::matrix::{Turns, mix};
use super::{LATE, Rows, WIDTH};
use crate::block::BLOCK;
use crate::effects::SILENCE;
use crate::effects::line::Line;

/// The loops, in samples. They are primes, unevenly spaced, and add up to 1.04 s, which makes
/// about one mode for each hertz.
const LOOPS: [usize; WIDTH] = [
    1693, 3079, 2269, 4127, 1973, 3559, 2647, 4801, 1811, 3343, 2423, 4447, 2141, 3847, 2833, 5147,
];
/// The longest delay of the blur, in samples.
const BLUR: usize = 120;
/// The most samples for which sound can be in the network unheard.
pub const MEMORY: usize = LOOPS[WIDTH - 1] + BLUR;

pub struct Network {
    spread: Delays,
    spread_absorber: Absorber,
    blur: Delays,
    loops: Delays,
    loop_absorber: Absorber,
    turns: Turns,
    returned: Rows,
}

impl Network {
    pub fn new() -> Network {
        Network {
            spread: Delays::new(scatter(2).map(remaining)),
            spread_absorber: Absorber::default(),
            blur: Delays::new(scatter(3).map(|share| (share * BLUR as f32) as usize)),
            loops: Delays::new(LOOPS),
            loop_absorber: Absorber::default(),
            turns: Turns::new(),
            returned: Rows([SILENCE; WIDTH]),
        }
    }

    /// Empties it, and takes these values with no glide.
    pub fn start(&mut self, decay: f32, damping: f32) {
        for delays in [&mut self.spread, &mut self.blur, &mut self.loops] {
            delays.lines.iter_mut().for_each(Line::forget);
        }
        self.turns = Turns::new();
        self.tune(decay, damping);
        self.spread_absorber.start();
        self.loop_absorber.start();
    }

    /// Sets the values that the next block ends at.
    pub fn tune(&mut self, decay: f32, damping: f32) {
        let entering = self.spread_absorber.tune(&self.spread.lengths, decay, damping);
        let returning = self.loop_absorber.tune(&self.loops.lengths, decay, damping);
        // Each row brings the input's power, and each tail is one row. The level is set on the way
        // in, so that a shorter decay does not turn up what is already ringing.
        self.spread_absorber.scale(((1.0 - returning) / (entering * LATE as f32)).sqrt());
    }

    /// Turns a block of input on each row into a block of tail on each.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, rows: &mut Rows) {
        mix(simd, rows);
        self.spread.pass(rows);
        self.spread_absorber.play(simd, rows);
        mix(simd, rows);
        self.blur.pass(rows);

        for (n, row) in self.returned.0.iter_mut().enumerate() {
            *row = *self.loops.lines[n].window(LOOPS[n]);
        }
        self.loop_absorber.play(simd, &mut self.returned);
        self.turns.add(simd, &self.returned, rows);
        mix(simd, rows);
        for (line, row) in self.loops.lines.iter_mut().zip(&rows.0) {
            line.write(0..BLOCK, row);
            line.advance();
        }
        // A tail that was one loop's input would hold an echo of itself, 12 dB down.
        mix(simd, rows);
    }
}

/// A delay for each row.
struct Delays {
    lines: [Line; WIDTH],
    lengths: [usize; WIDTH],
}

impl Delays {
    fn new(lengths: [usize; WIDTH]) -> Delays {
        Delays { lines: lengths.map(Line::new), lengths }
    }

    #[inline(always)]
    fn pass(&mut self, rows: &mut Rows) {
        for ((line, &length), row) in self.lines.iter_mut().zip(&self.lengths).zip(&mut rows.0) {
            line.pass(row, length);
        }
    }
}

/// The samples in which this share of the sound in evenly filled loops would come out of them.
/// Sound that enters at these delays fills the loops evenly, so the tail does not flutter.
fn remaining(share: f32) -> usize {
    let wanted = (share * LOOPS.iter().sum::<usize>() as f32) as usize;
    let out = |time: usize| LOOPS.iter().map(|&length| length.min(time)).sum::<usize>();
    let mut time = 0;
    while out(time) + WIDTH <= wanted {
        time += (wanted - out(time)) / WIDTH;
    }
    time
}

/// Shares from 0 to 1, one in each sixteenth, out of order. They are unevenly spaced, since an
/// even spacing would be heard as a pitch.
pub fn scatter(seed: u32) -> [f32; WIDTH] {
    array::from_fn(|row| {
        let step = row as u32 * (4 * seed + 3) % WIDTH as u32;
        let jitter = (step * step * (step + seed)).wrapping_mul(0x9e37_79b9) as f32;
        (step as f32 + 0.8 * jitter / u32::MAX as f32) / WIDTH as f32
    })
}
