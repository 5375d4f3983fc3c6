//! Attack, decay, sustain and release.

use super::unit::Run;
use super::{Edge, RATE, tame};

#[derive(Clone, Copy)]
pub(super) struct Envelope {
    stage: Stage,
    /// The share of the stage that is done, so that a new length makes no jump.
    done: f64,
    /// The level at the start of the stage, and at the last sample.
    from: f64,
    level: f64,
    reset: Edge,
    /// It has no sustain, and releases as soon as it has decayed.
    struck: bool,
    /// Its name has gone, so nothing opens it again.
    released: bool,
}

#[derive(Clone, Copy)]
enum Stage {
    Attack,
    Decay,
    Release,
}

impl Envelope {
    pub fn new(struck: bool) -> Envelope {
        let reset = Edge::default();
        Envelope {
            stage: Stage::Attack,
            done: 0.0,
            from: 0.0,
            level: 0.0,
            reset,
            struck,
            released: false,
        }
    }

    pub fn release(&mut self) {
        if !std::mem::replace(&mut self.released, true) {
            self.begin(Stage::Release, self.level);
        }
    }

    fn begin(&mut self, stage: Stage, from: f64) {
        (self.stage, self.done, self.from) = (stage, 0.0, from);
    }

    pub fn skip(&mut self, samples: u64, Run { out, others, .. }: &Run) {
        let (seconds, mut left) = ([out[0], others[0][0], others[2][0]], samples as f64);
        for _stage in 0..3 {
            let length = (tame(seconds[self.stage as usize]) * RATE).max(1.0);
            let passed = left.min((1.0 - self.done) * length).max(0.0);
            self.done += passed / length;
            left -= passed;
            if left < 1.0 {
                return;
            }
            // A sample at the end of a stage begins the next.
            self.next(seconds, tame(others[1][0]));
            left -= 1.0;
        }
    }

    pub fn run(&mut self, Run { out, others, .. }: Run) {
        for (n, out) in out.iter_mut().enumerate() {
            if self.reset.rises(others[3][n]) && !self.released {
                self.begin(Stage::Attack, self.level);
            }
            *out = self.next([*out, others[0][n], others[2][n]], tame(others[1][n]));
            self.level = *out;
        }
    }

    #[inline]
    fn next(&mut self, seconds: [f64; 3], sustain: f64) -> f64 {
        loop {
            let length = tame(seconds[self.stage as usize]) * RATE;
            let done = if length < 1.0 || self.done > 1.0 - 1e-9 { 1.0 } else { self.done };
            self.done = if done < 1.0 { done + length.recip() } else { 1.0 };
            let left = (1.0 - done).powi(3);
            match self.stage {
                Stage::Attack if done == 1.0 => self.begin(Stage::Decay, 1.0),
                Stage::Attack => return self.from + (1.0 - self.from) * done,
                Stage::Decay if done == 1.0 && self.struck => self.begin(Stage::Release, sustain),
                Stage::Decay => return sustain + (1.0 - sustain) * left,
                Stage::Release => return self.from * left,
            }
        }
    }
}
