//! The past of a signal.

use fundsp::math::spline;

use super::{RATE, tame};

/// It keeps twice its longest delay, so that a longer line which takes over has a past to read.
#[derive(Clone)]
pub(super) struct Line {
    samples: Vec<f32>,
    newest: usize,
}

impl Line {
    pub fn new(seconds: u16) -> Line {
        Line { samples: vec![0.0; 2 * usize::from(seconds.max(1)) * RATE as usize], newest: 0 }
    }

    /// Its longest delay, in samples.
    pub fn longest(&self) -> usize {
        self.samples.len() / 2
    }

    /// Takes as much of another's past as it has room for.
    pub fn take_over(&mut self, old: &Line) {
        let (newer, older) = old.samples.split_at(old.newest + 1);
        let past = older.iter().chain(newer).rev();
        self.samples.iter_mut().rev().zip(past).for_each(|(sample, old)| *sample = *old);
        self.newest = self.samples.len() - 1;
    }

    /// Takes a sample, and gives that of some seconds ago.
    #[inline]
    pub fn pass(&mut self, sample: f64, seconds: f64) -> f64 {
        let length = self.samples.len();
        self.newest = (self.newest + 1) % length;
        self.samples[self.newest] = tame(sample) as f32;
        let at = |back: usize| f64::from(self.samples[(self.newest + length - back) % length]);
        // A whole number of samples comes out exactly, as an edge must.
        let back = (tame(seconds) * RATE).clamp(0.0, self.longest() as f64) + 1e-7;
        match (back as usize, back - (back as usize) as f64) {
            (whole, ..1e-6) => at(whole),
            (whole, part) => {
                spline(at(whole.saturating_sub(1)), at(whole), at(whole + 1), at(whole + 2), part)
            }
        }
    }
}
