//! One step of a running signal.

use fundsp::prelude64::{AudioUnit, bandpass, highpass, lowpass, noise, notch};
use sonorama_dsl::Rng;
use sonorama_dsl::tree::op::{Binary, Op, Pass};

use super::delay::Line;
use super::envelope::Envelope;
use super::graph::Built;
use super::oscillator::{Cycle, Oscillator};
use super::table::Table;
use super::{Edge, RATE, ROW, Row, tame};

/// Added to what a filter takes, so that its state never decays into the slow denormal numbers.
const HISS: f64 = 1e-20;

/// Takes that out again, with the last of a tail, so that a filter's silence is not true.
fn hush(value: f64) -> f64 {
    if value.abs() < 1e-14 { 0.0 } else { value }
}

/// One unit's part in a run.
pub(super) struct Run<'a> {
    /// Its first input, to be overwritten with its output.
    pub out: &'a mut [f64],
    /// Its other inputs.
    pub others: &'a [Row],
    pub pitch: f64,
    /// Samples before this run.
    pub elapsed: u64,
    /// Where the outermost oscillator says what it does.
    pub cycles: Option<&'a mut [Cycle; ROW]>,
}

#[derive(Clone)]
pub(super) enum Unit {
    Silence,
    Number(Number),
    Oscillator(Oscillator),
    Envelope(Envelope),
    Noise(Box<dyn AudioUnit>),
    Filter(Pass, Box<dyn AudioUnit>),
    Graph(Built),
    /// The state of the transposed direct form, with a zero at its end.
    Iir {
        b: usize,
        a: usize,
        state: Vec<f64>,
    },
    Delay(Line),
    Rises(Edge),
    /// Samples since its input was true, or the start.
    Since(u64),
    /// Samples since its input was true, if it has been.
    Within(Option<u64>),
    Elapsed,
    Table(Table),
    Polynomial(usize),
    Binary(Binary),
    Map(fn(f64) -> f64),
}

/// A number that goes to each new value in a straight line.
#[derive(Clone)]
pub(super) struct Number {
    target: f64,
    slope: f64,
    /// Samples to go.
    left: u64,
}

impl Number {
    pub fn at(target: f64) -> Number {
        Number { target, slope: 0.0, left: 0 }
    }

    pub fn aim(&mut self, target: f64, samples: u64) {
        if target != self.target {
            let slope = (target - self.value()) / samples.max(1) as f64;
            *self = Number { target, slope, left: samples };
        }
    }

    pub fn value(&self) -> f64 {
        self.target - self.slope * self.left as f64
    }

    pub fn run(&mut self, out: &mut [f64]) {
        out.fill(self.target);
        for out in out.iter_mut().take(self.left.min(ROW as u64) as usize) {
            *out = self.value();
            self.left -= 1;
        }
    }
}

impl Unit {
    /// The error is a cause and a remedy.
    pub fn new(op: &Op, rng: &mut Rng, struck: bool) -> Result<Unit, (String, String)> {
        let at_rate = |mut unit: Box<dyn AudioUnit>| {
            unit.set_sample_rate(RATE);
            unit
        };
        Ok(match *op {
            Op::Number(target) => Unit::Number(Number::at(target)),
            Op::Oscillator(wave) => Unit::Oscillator(Oscillator::new(wave)),
            Op::Envelope => Unit::Envelope(Envelope::new(struck)),
            Op::Noise(seed) => {
                let seed = seed.map_or_else(|| rng.bits(), |seed| Rng::new(seed).bits());
                Unit::Noise(at_rate(Box::new(noise().seed(seed))))
            }
            Op::Filter(pass) => Unit::Filter(
                pass,
                at_rate(match pass {
                    Pass::Lowpass => Box::new(lowpass()),
                    Pass::Highpass => Box::new(highpass()),
                    Pass::Bandpass => Box::new(bandpass()),
                    Pass::Notch => Box::new(notch()),
                }),
            ),
            Op::Graph(ref graph) => Unit::Graph(Built::new(graph, rng.bits())?),
            Op::Iir(b, a) => {
                let (b, a) = (usize::from(b), usize::from(a));
                Unit::Iir { b, a, state: vec![0.0; b.max(a + 1)] }
            }
            Op::Delay(seconds) => Unit::Delay(Line::new(seconds)),
            Op::Rises => Unit::Rises(Edge::default()),
            Op::Since => Unit::Since(0),
            Op::Within => Unit::Within(None),
            Op::Elapsed => Unit::Elapsed,
            Op::Table(ref table) if table.len() > 1 => Unit::Table(Table::new(table)),
            Op::Polynomial(terms) => Unit::Polynomial(terms.into()),
            Op::Binary(op) => Unit::Binary(op),
            Op::Abs => Unit::Map(f64::abs),
            Op::Saturate => Unit::Map(fundsp::math::tanh),
            Op::Not => Unit::Map(|x| 1.0 - f64::from(x > 0.0)),
            Op::Table(_) | Op::Bad(_) => Unit::Silence,
        })
    }

    /// Takes the values of a step of its own kind, over some samples.
    pub fn retune(&mut self, op: &Op, samples: u64) {
        match (self, op) {
            (Unit::Number(number), Op::Number(target)) => number.aim(*target, samples),
            (Unit::Table(table), Op::Table(points)) => table.aim(points, samples),
            _ => {}
        }
    }

    pub fn oscillator(&mut self) -> Option<&mut Oscillator> {
        if let Unit::Oscillator(oscillator) = self { Some(oscillator) } else { None }
    }

    pub fn delay(&mut self) -> Option<&mut Line> {
        if let Unit::Delay(line) = self { Some(line) } else { None }
    }

    pub fn envelope(&mut self) -> Option<&mut Envelope> {
        if let Unit::Envelope(envelope) = self { Some(envelope) } else { None }
    }

    /// The samples that it can hold back.
    pub fn memory(&self) -> u64 {
        if let Unit::Delay(line) = self { line.longest() as u64 } else { 0 }
    }

    /// Moves on what keeps time, by the inputs at the first sample of the run that follows.
    pub fn skip(&mut self, samples: u64, run: &Run) {
        match self {
            Unit::Number(number) => number.left = number.left.saturating_sub(samples),
            Unit::Oscillator(oscillator) => oscillator.skip(samples, run),
            Unit::Envelope(envelope) => envelope.skip(samples, run),
            Unit::Since(since) | Unit::Within(Some(since)) => *since += samples,
            _ => {}
        }
    }

    pub fn run(&mut self, run: Run) {
        let Run { others, pitch, elapsed, .. } = run;
        match self {
            Unit::Silence => run.out.fill(0.0),
            Unit::Number(number) => number.run(run.out),
            Unit::Oscillator(oscillator) => oscillator.run(run),
            Unit::Envelope(envelope) => envelope.run(run),
            Unit::Graph(graph) => graph.run(run),
            Unit::Noise(noise) => each(run.out, |_, _| noise.get_mono().into()),
            Unit::Filter(pass, filter) => each(run.out, |n, x| {
                let hertz = tame(others[0][n] * pitch).clamp(0.01, 0.48 * RATE);
                let (q, mut y) = (tame(others[1][n]).clamp(0.05, 100.0), [0.0]);
                filter.tick(&[tame(x) + HISS, hertz, q].map(|input| input as f32), &mut y);
                // fundsp's band rises with its Q.
                hush(y[0].into()) / if *pass == Pass::Bandpass { q } else { 1.0 }
            }),
            Unit::Iir { b, a, state } => each(run.out, |n, x| {
                let (b, a, x) = (&others[..*b], &others[*b..][..*a], tame(x));
                let at = |rows: &[Row], k: usize| rows.get(k).map_or(0.0, |row| row[n]);
                let y = hush(tame(at(b, 0) * x + state[0]));
                for k in 1..state.len() {
                    state[k - 1] = state[k] + at(b, k) * x - at(a, k - 1) * y;
                }
                y
            }),
            Unit::Delay(line) => each(run.out, |n, x| line.pass(x, others[0][n])),
            Unit::Rises(edge) => each(run.out, |_, x| edge.rises(x).into()),
            Unit::Since(samples) => each(run.out, |_, x| {
                let since = if x > 0.0 { 0 } else { *samples };
                *samples = since + 1;
                since as f64 / RATE
            }),
            Unit::Within(since) => each(run.out, |n, x| {
                *since = if x > 0.0 { Some(0) } else { since.map(|since| since + 1) };
                since.is_some_and(|since| since as f64 <= others[0][n] * RATE + 1e-6).into()
            }),
            Unit::Elapsed => each(run.out, |n, _| (elapsed + n as u64) as f64 / RATE),
            Unit::Table(table) => table.run(run.out),
            Unit::Polynomial(terms) => each(run.out, |n, x| {
                others[..*terms].iter().rev().fold(0.0, |sum, term| sum * x + term[n])
            }),
            Unit::Binary(op) => binary(*op, run.out, &others[0]),
            Unit::Map(map) => each(run.out, |_, x| map(x)),
        }
    }
}

/// Replaces each sample with a function of its place and its value.
#[inline(always)]
fn each(out: &mut [f64], mut f: impl FnMut(usize, f64) -> f64) {
    for (n, out) in out.iter_mut().enumerate().take(ROW) {
        *out = f(n, *out);
    }
}

fn binary(op: Binary, out: &mut [f64], right: &Row) {
    match op {
        Binary::Add => each(out, |n, x| x + right[n]),
        Binary::Sub => each(out, |n, x| x - right[n]),
        Binary::Mul => each(out, |n, x| x * right[n]),
        Binary::Div => each(out, |n, x| if right[n] == 0.0 { 0.0 } else { x / right[n] }),
        Binary::Pow => each(out, |n, x| tame(fundsp::math::pow(x, right[n]))),
        Binary::Min => each(out, |n, x| x.min(right[n])),
        Binary::Max => each(out, |n, x| x.max(right[n])),
        Binary::Above => each(out, |n, x| (x > right[n]).into()),
        Binary::And => each(out, |n, x| ((x > 0.0) & (right[n] > 0.0)).into()),
        Binary::Or => each(out, |n, x| ((x > 0.0) | (right[n] > 0.0)).into()),
        Binary::Xor => each(out, |n, x| ((x > 0.0) ^ (right[n] > 0.0)).into()),
    }
}
