//! A signal that is run ahead of the present, so that its next event is known.

use sonorama_core::{Cycle, Machine, ROW};
use sonorama_dsl::Signal;

/// Samples that are run at once: few after a change, which may be followed by another, and more
/// while there is none.
const SHORTEST: usize = 256;
const LONGEST: usize = 4096;

/// Its positions are samples of its group's clock.
pub(super) struct Lookahead {
    /// At the start and at the end of `samples`.
    before: Machine,
    after: Machine,
    start: u64,
    samples: Vec<(f64, Cycle)>,
}

impl Lookahead {
    pub fn new(machine: Machine, start: u64) -> Lookahead {
        let mut ahead =
            Lookahead { before: machine.clone(), after: machine, start, samples: Vec::new() };
        ahead.fill(SHORTEST);
        ahead
    }

    /// The first position that has not been run.
    pub fn end(&self) -> u64 {
        self.start + self.samples.len() as u64
    }

    /// The samples from a position on, as far as they have been run.
    pub fn from(&self, position: u64) -> &[(f64, Cycle)] {
        &self.samples[((position.max(self.start) - self.start) as usize).min(self.samples.len())..]
    }

    /// Forgets what has been run, and runs what comes next.
    pub fn move_on(&mut self) {
        self.start = self.end();
        self.before.clone_from(&self.after);
        self.fill((2 * self.samples.len()).min(LONGEST));
    }

    /// Goes back to a position that has been run, and takes new numbers there.
    pub fn retune(&mut self, position: u64, signal: &Signal) {
        while self.start < position {
            self.start +=
                self.before.run(ROW.min((position - self.start) as usize), 1.0).len() as u64;
        }
        self.before.retune(signal, 0);
        self.after.clone_from(&self.before);
        self.fill(SHORTEST);
    }

    fn fill(&mut self, count: usize) {
        self.samples.clear();
        for _ in 0..count / ROW {
            let mut values = [0.0; ROW];
            values.copy_from_slice(self.after.run(ROW, 1.0));
            self.samples.extend(values.into_iter().zip(*self.after.cycles()));
        }
    }
}
