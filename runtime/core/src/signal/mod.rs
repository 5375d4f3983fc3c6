//! The one compiler of signals, which the mixer uses for sound and the engine for messages.
//!
//! A signal's steps become a list of units over a stack of rows. Filters, noise, band-limited
//! waves and hand-written graphs are fundsp's. Phases, envelopes and conditions are kept in `f64`,
//! since they decide the exact sample of a message.

mod delay;
mod envelope;
mod graph;
mod oscillator;
mod table;
mod unit;

use sonorama_dsl::{Path, Rng, Signal, Time};

pub use self::graph::{Parameters, graph};
pub use self::oscillator::Cycle;
use self::unit::{Run, Unit};
use crate::Problem;

/// The most samples in one run of a [`Machine`].
pub const ROW: usize = 64;

const RATE: f64 = Time::RATE as f64;

type Row = [f64; ROW];

/// A running signal. Only [`new`](Self::new) and a clone allocate, and the samples do not depend on
/// how they are divided into runs.
#[derive(Clone)]
pub struct Machine {
    /// Each with the number of its inputs.
    units: Vec<(Unit, usize)>,
    stack: Vec<Row>,
    lead: Option<usize>,
    cycles: Box<[Cycle; ROW]>,
    elapsed: u64,
}

impl Machine {
    /// Compiles a good signal for the node at `path`. If it is `struck`, its envelopes release by
    /// themselves. A hand-written graph that cannot be used is silent, and is given to `report`.
    pub fn new(
        signal: &Signal,
        path: &Path,
        seed: u64,
        struck: bool,
        mut report: impl FnMut(Problem),
    ) -> Machine {
        let (mut rng, mut depth, mut deepest) = (Rng::new(seed), 0, 1);
        let mut units = Vec::with_capacity(signal.ops().len());
        for op in signal.ops() {
            depth = depth + 1 - op.arity();
            deepest = deepest.max(depth);
            let unit = Unit::new(op, &mut rng, struck).unwrap_or_else(|(cause, remedy)| {
                report(Problem::new(path.clone(), cause, remedy));
                Unit::Silence
            });
            units.push((unit, op.arity()));
        }
        let (stack, cycles) = (vec![[0.0; ROW]; deepest], Box::new([Cycle::default(); ROW]));
        Machine { units, stack, lead: signal.lead(), cycles, elapsed: 0 }
    }

    /// The next `count` samples, at most [`ROW`], with every frequency multiplied by `pitch`. Each
    /// is a number within ±1e9.
    pub fn run(&mut self, count: usize, pitch: f64) -> &[f64] {
        self.skip_and_run(0, count, pitch)
    }

    fn skip_and_run(&mut self, skipped: u64, count: usize, pitch: f64) -> &[f64] {
        self.elapsed += skipped;
        let mut depth = 0;
        for (index, (unit, arity)) in self.units.iter_mut().enumerate() {
            depth = depth + 1 - *arity;
            let Some((out, others)) = self.stack[depth - 1..].split_first_mut() else { break };
            let cycles = (self.lead == Some(index)).then_some(&mut *self.cycles);
            let run = Run { out: &mut out[..count], others, pitch, elapsed: self.elapsed, cycles };
            if skipped > 0 {
                unit.skip(skipped, &run);
            }
            unit.run(run);
        }
        self.elapsed += count as u64;
        let out = &mut self.stack[0][..count];
        out.iter_mut().for_each(|sample| *sample = tame(*sample));
        out
    }

    /// Lets some samples go by at little cost, by the values that it has at their end.
    pub fn skip(&mut self, samples: u64, pitch: f64) {
        // There is no telling what a delay or a graph would have come to hold.
        if self.units.iter().any(|(unit, _)| matches!(unit, Unit::Delay(_) | Unit::Graph(_))) {
            for done in (0..samples).step_by(ROW) {
                self.run((samples - done).min(ROW as u64) as usize, pitch);
            }
        } else if let Some(skipped) = samples.checked_sub(1) {
            self.skip_and_run(skipped, 1, pitch);
        }
    }

    /// Where its outermost oscillator was at each sample of the last run.
    pub fn cycles(&self) -> &[Cycle; ROW] {
        &self.cycles
    }

    /// Takes the numbers of a signal with the same structure, in a straight line over some samples.
    pub fn retune(&mut self, signal: &Signal, samples: u64) {
        self.units
            .iter_mut()
            .zip(signal.ops())
            .for_each(|((unit, _), op)| unit.retune(op, samples));
    }

    /// Releases its envelopes.
    pub fn release(&mut self) {
        self.each(Unit::envelope).for_each(envelope::Envelope::release);
    }

    /// Goes on from where the envelopes, oscillators and delays of `old` are, each in their order.
    /// So a held note stays held, and a crossfade does not cancel.
    pub fn take_over(&mut self, old: &mut Machine) {
        self.elapsed = old.elapsed;
        self.each(Unit::envelope).zip(old.each(Unit::envelope)).for_each(|(new, old)| *new = *old);
        self.each(Unit::oscillator)
            .zip(old.each(Unit::oscillator))
            .for_each(|(new, old)| new.take_over(old));
        self.each(Unit::delay).zip(old.each(Unit::delay)).for_each(|(new, old)| new.take_over(old));
    }

    /// For how many samples it can be silent and then sound again by its delays.
    pub fn memory(&self) -> u64 {
        self.units.iter().map(|(unit, _)| unit.memory()).sum()
    }

    fn each<'a, T: 'a>(
        &'a mut self,
        kind: fn(&mut Unit) -> Option<&mut T>,
    ) -> impl Iterator<Item = &'a mut T> {
        self.units.iter_mut().filter_map(move |(unit, _)| kind(unit))
    }
}

/// Makes a value fit to be kept or heard. What is not a number is 0.
#[inline]
fn tame(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }
}

/// Finds the samples at which a condition becomes true.
#[derive(Clone, Copy, Default)]
struct Edge(bool);

impl Edge {
    #[inline]
    fn rises(&mut self, value: f64) -> bool {
        !std::mem::replace(&mut self.0, value > 0.0) && self.0
    }
}
