//! Signals that are made from another.

use super::Signal;
use super::op::{Binary, Mistake, Op, Pass};

/// Points in the table that a function is sampled into.
const POINTS: u16 = 513;

macro_rules! filters {
    ($($(#[$doc:meta])* $name:ident $pass:ident)*) => {$(
        $(#[$doc])*
        ///
        /// It has two poles. A `q` of 0.7 is flat, and more rings; it is held between 0.05 and 100.
        pub fn $name(self, hertz: impl Into<Signal>, q: impl Into<Signal>) -> Signal {
            Signal::of(Op::Filter(Pass::$pass), [self, hertz.into(), q.into()])
        }
    )*};
}

macro_rules! pairs {
    ($($(#[$doc:meta])* $name:ident $op:ident)*) => {$(
        $(#[$doc])*
        pub fn $name(self, other: impl Into<Signal>) -> Signal {
            Signal::of(Op::Binary(Binary::$op), [self, other.into()])
        }
    )*};
}

/// Settings, each for the oscillator, envelope or graph that it comes straight after.
impl Signal {
    /// Moves an oscillator on by this share of a cycle. Another signal here is phase modulation.
    pub fn phase(self, cycles: impl Into<Signal>) -> Signal {
        self.replacing(cycles.into(), |op| matches!(op, Op::Oscillator(_)).then_some(1))
    }

    /// Starts an oscillator or an envelope again, each time that `trigger` becomes true.
    pub fn reset(self, trigger: impl Into<Signal>) -> Signal {
        self.replacing(trigger.into(), |op| {
            matches!(op, Op::Oscillator(_) | Op::Envelope).then(|| op.arity() - 1)
        })
    }

    /// Makes an envelope take this many seconds to rise: `decay(0.3).attack(0.002)`.
    pub fn attack(self, seconds: impl Into<Signal>) -> Signal {
        self.replacing(seconds.into(), |op| (*op == Op::Envelope).then_some(0))
    }

    /// Gives a value to a named parameter of a hand-written graph.
    pub fn parameter(self, name: &str, value: impl Into<Signal>) -> Signal {
        let (Op::Graph(mut graph), mut inputs) = self.split() else {
            return Signal::bad(Mistake::Misplaced);
        };
        graph.parameters.push(name.to_owned());
        inputs.push(value.into());
        Signal::of(Op::Graph(graph), inputs)
    }

    fn replacing(self, input: Signal, which: impl Fn(&Op) -> Option<usize>) -> Signal {
        let (op, mut inputs) = self.split();
        match (which(&op), op) {
            (Some(which), op) => {
                inputs[which] = input;
                Signal::of(op, inputs)
            }
            (None, Op::Bad(earlier)) => Signal::bad(earlier),
            (None, _) => Signal::bad(Mistake::Misplaced),
        }
    }
}

/// Filters and delay.
impl Signal {
    filters! {
        /// Keeps what is below `hertz`.
        lowpass Lowpass
        /// Keeps what is above `hertz`.
        highpass Highpass
        /// Keeps what is near `hertz`, where its gain is 1.
        bandpass Bandpass
        /// Takes out what is near `hertz`.
        notch Notch
    }

    /// The filter `a[0] y[n] = b[0] x[n] + b[1] x[n−1] + … − a[1] y[n−1] − …`, at 48 kHz. With an
    /// `a` of `[1.0]` it is a weighted sum of a window of past samples.
    pub fn iir(self, b: &[f64], a: &[f64]) -> Signal {
        let Some((a0, rest)) = a.split_first().filter(|_| !b.is_empty() && is_stable(a)) else {
            return Signal::bad(Mistake::Unstable);
        };
        let coefficients = b.iter().chain(rest).map(|coefficient| (coefficient / a0).into());
        Signal::of(
            Op::Iir(b.len() as u16, rest.len() as u16),
            [self].into_iter().chain(coefficients),
        )
    }

    /// What it was so many seconds ago: a number up to 16, or a signal, which is held between 0
    /// and 1.
    pub fn delay(self, seconds: impl Into<Signal>) -> Signal {
        let seconds = seconds.into();
        let longest = match seconds.ops[..] {
            [Op::Number(fixed @ 0.0..=16.0)] => (fixed.ceil() as u16).next_power_of_two(),
            [Op::Number(_)] => return Signal::bad(Mistake::LongDelay),
            _ => 1,
        };
        Signal::of(Op::Delay(longest), [self, seconds])
    }
}

/// Shaping.
impl Signal {
    pairs! {
        /// The lesser of the two.
        min Min
        /// The greater of the two.
        max Max
        /// It, raised to a power.
        pow Pow
    }

    /// Its size, with no sign.
    pub fn abs(self) -> Signal {
        Signal::of(Op::Abs, [self])
    }

    /// Squeezes it smoothly into −1 to 1, by `tanh`.
    pub fn saturate(self) -> Signal {
        Signal::of(Op::Saturate, [self])
    }

    /// Maps −1 to `low`, and 1 to `high`.
    pub fn range(self, low: f64, high: f64) -> Signal {
        self * (0.5 * (high - low)) + 0.5 * (high + low)
    }

    /// `c[0] + c[1] x + c[2] x² + …`.
    pub fn polynomial(self, c: &[f64]) -> Signal {
        let coefficients = c.iter().map(|coefficient| (*coefficient).into());
        Signal::of(Op::Polynomial(c.len() as u16), [self].into_iter().chain(coefficients))
    }

    /// Passes it through a function, which is sampled here at 513 points from −1 to 1. An input
    /// beyond those is held to them. A changed function glides, as a number does.
    pub fn shape(self, function: impl Fn(f32) -> f32) -> Signal {
        let point = |n: u16| function(2.0 * f32::from(n) / f32::from(POINTS - 1) - 1.0);
        match (0..POINTS).map(|n| Some(point(n)).filter(|y| y.is_finite())).collect() {
            Some(table) => Signal::of(Op::Table(table), [self]),
            None => Signal::bad(Mistake::Table),
        }
    }
}

/// Conditions, which are 1 when true and otherwise 0.
impl Signal {
    pairs! {
        /// True while it is greater.
        above Above
    }

    /// True while it is less.
    pub fn below(self, other: impl Into<Signal>) -> Signal {
        other.into().above(self)
    }

    /// True for the one sample at which it becomes true.
    pub fn rises(self) -> Signal {
        Signal::of(Op::Rises, [self])
    }

    /// True if it is true now, or has been in the last so many seconds.
    pub fn within(self, seconds: impl Into<Signal>) -> Signal {
        Signal::of(Op::Within, [self, seconds.into()])
    }

    /// True if it is true now, and has been for all of the last so many seconds.
    pub fn throughout(self, seconds: impl Into<Signal>) -> Signal {
        let seconds = seconds.into();
        !((!self).within(seconds.clone()) | super::elapsed().below(seconds))
    }

    /// Not a condition, but the seconds since it was last true, or since its node started.
    pub fn since(self) -> Signal {
        Signal::of(Op::Since, [self])
    }
}

/// Whether every pole is inside the unit circle, by the Schur-Cohn recursion.
fn is_stable(a: &[f64]) -> bool {
    let mut a = a.to_vec();
    while let [first, .., last] = a[..] {
        let reflection = last / first;
        if !(0.0..1.0).contains(&reflection.abs()) {
            return false;
        }
        a = a.iter().zip(a[1..].iter().rev()).map(|(x, mirror)| x - reflection * mirror).collect();
    }
    a.first().is_some_and(|a0| a0.is_normal())
}
