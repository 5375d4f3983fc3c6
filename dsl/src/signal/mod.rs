//! Signals: expressions with a value at every sample.

mod make;
mod note;
pub mod op;
mod shape;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::make::*;
pub use self::note::{IntoNote, note};
use self::op::{Binary, Mistake, Op};
use crate::check::{FAR, Fault};

/// A value at every sample, as plain data: `saw(110.0).lowpass(900.0, 1.0) * adsr(0.01, 0.2, 0.5, 0.3)`.
///
/// It can be the voice of a [`sound`](crate::sound()), its pitch or volume, or a source of messages
/// such as a [`trigger`](crate::trigger). Wherever one takes a number it takes another signal too.
/// Where it is a condition, above zero is true.
///
/// Signals combine with `+ - * /`, and as conditions with `& | ^ !`. One has at most 1,024 parts,
/// numbers included, and a part that is used twice counts twice.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Signal {
    /// In postfix order, so nothing that reads them recurses.
    ops: Vec<Op>,
}

const LARGEST: usize = 1024;

impl From<f64> for Signal {
    fn from(number: f64) -> Signal {
        Signal { ops: vec![Op::Number(number)] }
    }
}

impl From<f32> for Signal {
    fn from(number: f32) -> Signal {
        f64::from(number).into()
    }
}

impl From<&Signal> for Signal {
    fn from(signal: &Signal) -> Signal {
        signal.clone()
    }
}

impl Signal {
    /// `op` of some inputs.
    #[doc(hidden)]
    pub fn of(op: Op, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        let mut inputs = inputs.into_iter();
        let mut ops = inputs.next().map(|first| first.ops).unwrap_or_default();
        inputs.for_each(|input| ops.extend(input.ops));
        ops.push(op);
        if ops.len() > LARGEST { Signal::bad(Mistake::TooLarge) } else { Signal { ops } }
    }

    fn bad(mistake: Mistake) -> Signal {
        Signal { ops: vec![Op::Bad(mistake)] }
    }

    /// Its last step and that step's inputs.
    fn split(mut self) -> (Op, Vec<Signal>) {
        let op = self.ops.pop().unwrap_or(Op::Number(0.0));
        let mut inputs: Vec<Signal> = Vec::new();
        for _ in 0..op.arity() {
            let mut wanted = 1;
            let start = self.ops.iter().rposition(|op| {
                wanted += op.arity();
                wanted -= 1;
                wanted == 0
            });
            inputs.insert(0, Signal { ops: self.ops.split_off(start.unwrap_or(0)) });
        }
        (op, inputs)
    }

    /// Works from the leaves up. `None` if the steps do not make one expression.
    #[doc(hidden)]
    pub fn fold<T>(&self, mut step: impl FnMut(usize, &Op, Vec<T>) -> T) -> Option<T> {
        let mut stack = Vec::new();
        for (index, op) in self.ops.iter().enumerate() {
            let inputs = stack.split_off(stack.len().checked_sub(op.arity())?);
            stack.push(step(index, op, inputs));
        }
        stack.pop().filter(|_| stack.is_empty())
    }

    #[doc(hidden)]
    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// Whether only numbers and tables differ.
    #[doc(hidden)]
    pub fn has_structure_of(&self, other: &Signal) -> bool {
        let alike = |pair: (&Op, &Op)| match pair {
            (Op::Number(_), Op::Number(_)) => true,
            (Op::Table(mine), Op::Table(theirs)) => mine.len() == theirs.len(),
            (mine, theirs) => mine == theirs,
        };
        self.ops.len() == other.ops.len() && self.ops.iter().zip(&other.ops).all(alike)
    }

    /// Whether it falls silent when its envelopes close.
    #[doc(hidden)]
    pub fn dies(&self) -> bool {
        let dies = self.fold(|_, op, inputs: Vec<bool>| match op {
            Op::Envelope => true,
            Op::Number(number) => *number == 0.0,
            Op::Binary(Binary::Mul) => inputs.contains(&true),
            Op::Binary(Binary::Add | Binary::Sub | Binary::Min | Binary::Max) => {
                !inputs.contains(&false)
            }
            Op::Binary(Binary::Div | Binary::Pow) | Op::Abs | Op::Saturate | Op::Delay(_) => {
                inputs[0]
            }
            Op::Filter(_) | Op::Iir(..) => inputs[0],
            Op::Polynomial(_) => inputs[0] && inputs.get(1) != Some(&false),
            Op::Table(table) => {
                inputs[0] && table.get(table.len() / 2).is_none_or(|y| y.abs() < 1e-6)
            }
            _ => false,
        });
        dies == Some(true) && self.ops.contains(&Op::Envelope)
    }

    /// The place among its steps of the outermost oscillator, or of the first of several.
    #[doc(hidden)]
    pub fn lead(&self) -> Option<usize> {
        self.fold(|index, op, inputs: Vec<Option<usize>>| match op {
            Op::Oscillator(_) => Some(index),
            _ => inputs.into_iter().flatten().next(),
        })?
    }

    pub(crate) fn fault(&self, attribute: &'static str) -> Option<Fault> {
        let mut depth = Some(0_usize);
        let need = self.ops.iter().find_map(|op| {
            depth = depth.and_then(|depth| Some(depth.checked_sub(op.arity())? + 1));
            match op {
                Op::Number(number) if number.abs() <= FAR.into() => None,
                Op::Number(_) => Some("made of numbers within ±1e9 and real notes, not NaN"),
                Op::Bad(Mistake::TooLarge) => Some("made of at most 1024 parts"),
                Op::Bad(Mistake::Unstable) => {
                    Some("given `iir` coefficients that make a stable filter")
                }
                Op::Bad(Mistake::LongDelay) | Op::Delay(17..) => Some("delayed by 0 to 16 seconds"),
                Op::Bad(Mistake::Misplaced) => Some(
                    "given `phase`, `reset`, `attack` or `parameter` straight after what takes it",
                ),
                Op::Bad(Mistake::Table) => {
                    Some("shaped by a function that is a number from −1 to 1")
                }
                _ => None,
            }
        });
        let whole = depth == Some(1) && self.ops.len() <= LARGEST;
        need.or((!whole).then_some("one whole expression")).map(|need| Fault { attribute, need })
    }
}

/// An expression, with no spaces: `(sine(440)*adsr(0.01,0.2,0.5,0.3))`.
impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.fold(|_, op, inputs| op.text(inputs)).unwrap_or_default())
    }
}

impl fmt::Debug for Signal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl crate::text::Value for &Signal {
    fn text(&self) -> String {
        self.to_string()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        impl<T: Into<Signal>> std::ops::$trait<T> for Signal {
            type Output = Signal;

            fn $method(self, other: T) -> Signal {
                Signal::of(Op::Binary(Binary::$op), [self, other.into()])
            }
        }

        impl std::ops::$trait<Signal> for f64 {
            type Output = Signal;

            fn $method(self, other: Signal) -> Signal {
                Signal::of(Op::Binary(Binary::$op), [self.into(), other])
            }
        }
    )*};
}

operators! {
    Add add Add,
    Sub sub Sub,
    Mul mul Mul,
    Div div Div,
    BitAnd bitand And,
    BitOr bitor Or,
    BitXor bitxor Xor,
}

impl std::ops::Neg for Signal {
    type Output = Signal;

    fn neg(self) -> Signal {
        -1.0 * self
    }
}

impl std::ops::Not for Signal {
    type Output = Signal;

    fn not(self) -> Signal {
        Signal::of(Op::Not, [self])
    }
}

impl std::iter::Sum for Signal {
    fn sum<I: Iterator<Item = Signal>>(signals: I) -> Signal {
        signals.reduce(|sum, signal| sum + signal).unwrap_or_else(|| 0.0.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_prints_compares_and_survives_serde() {
        let made = |hz| {
            sine(hz + 3.0 * saw(5.0).reset(impulse(1.0))).phase(0.25) * adsr(0.0, 1.0, 0.5, 2.0)
        };
        let text = "(sine((440+(3*saw(5,0,impulse(1)))),0.25)*adsr(0,1,0.5,2))";
        assert_eq!(made(440.0).to_string(), text);
        assert!(made(440.0) != made(441.0) && made(440.0).has_structure_of(&made(441.0)));
        assert!(!sine(1.0).has_structure_of(&saw(1.0)));
        let json = serde_json::to_string(&made(440.0)).unwrap();
        assert_eq!(serde_json::from_str::<Signal>(&json).unwrap(), made(440.0));
    }

    #[test]
    fn only_an_envelope_on_its_amplitude_makes_a_signal_die() {
        let envelope = || decay(1.0);
        assert!((saw(99.0) * envelope() + noise() * envelope()).lowpass(500.0, 1.0).dies());
        assert!(!(saw(99.0) * envelope() + noise()).dies());
        assert!(!saw(99.0).lowpass(500.0 * envelope(), 1.0).dies());
        assert!(!(saw(99.0) * 0.0).dies());
        assert!(envelope().shape(f32::sin).polynomial(&[0.0, 2.0]).dies());
        assert!(!envelope().shape(f32::cos).dies() && !envelope().polynomial(&[0.1, 2.0]).dies());
    }

    #[test]
    fn each_mistake_is_a_fault() {
        let doubled = (0..40).fold(noise(), |signal, _| signal.clone() + signal);
        let torn: Signal = serde_json::from_str(r#"{"ops":["Abs"]}"#).unwrap();
        for (signal, need) in [
            (doubled, "at most 1024 parts"),
            (torn, "one whole expression"),
            (sine(note("H4")), "real notes"),
            (noise().iir(&[1.0], &[1.0, -1.9, 0.89]), "stable filter"),
            (noise().iir(&[1.0], &[]), "stable filter"),
            (noise().delay(17.0), "0 to 16 seconds"),
            ((sine(1.0) * 2.0).reset(1.0), "straight after"),
            (noise().shape(f32::sqrt), "a number from"),
        ] {
            assert!(signal.fault("").unwrap().need.contains(need), "{signal}");
        }
        assert_eq!(noise().iir(&[1.0], &[2.0, -3.6, 1.7]).fault(""), None);
    }
}
