//! The steps that a signal is made of.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// One step of a signal. It takes its inputs from a stack, and leaves its output there.
///
/// Every number that may glide is a `Number`, and all else is structure. The methods of
/// [`Signal`](crate::Signal) describe each step, and its inputs are listed here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Op {
    Number(f64),
    /// Hertz, phase and reset.
    Oscillator(Wave),
    Noise(Option<u64>),
    Elapsed,
    /// Attack, decay, sustain, release and reset.
    Envelope,
    /// Two operands.
    Binary(Binary),
    Abs,
    Not,
    Saturate,
    /// The input, and so many coefficients from the constant up.
    Polynomial(u16),
    /// The input. The table spans −1 to 1.
    Table(Arc<[f32]>),
    /// The input, hertz and Q.
    Filter(Pass),
    /// The input, so many `b` from `b0`, and so many `a` from `a1`, all over `a0`.
    Iir(u16, u16),
    /// The input and its seconds, which are at most this many.
    Delay(u16),
    Rises,
    Since,
    /// The input and the window's seconds.
    Within,
    /// One input for each of its parameters.
    Graph(Graph),
    /// What a mistake left in place of a signal.
    Bad(Mistake),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Wave {
    Sine,
    Saw,
    Square,
    Triangle,
    Phasor,
    Impulse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Min,
    Max,
    Above,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Pass {
    Lowpass,
    Highpass,
    Bandpass,
    Notch,
}

/// A way of building a signal that cannot work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Mistake {
    TooLarge,
    Unstable,
    LongDelay,
    Misplaced,
    Table,
}

/// A hand-written graph. Two with the same names are taken to be the same.
#[derive(Clone, Serialize, Deserialize)]
pub struct Graph {
    /// Stands for its structure.
    pub name: String,
    /// The names of its inputs.
    pub parameters: Vec<String>,
    /// What builds it, of a type that the compiler of signals knows. Code is not serialised.
    #[serde(skip)]
    pub maker: Option<Arc<dyn Any + Send + Sync>>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Graph) -> bool {
        (&self.name, &self.parameters) == (&other.name, &other.parameters)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.name.escape_debug())
    }
}

impl Op {
    /// How many inputs it takes.
    pub fn arity(&self) -> usize {
        match self {
            Op::Number(_) | Op::Noise(_) | Op::Elapsed | Op::Bad(_) => 0,
            Op::Abs | Op::Not | Op::Saturate | Op::Table(_) | Op::Rises | Op::Since => 1,
            Op::Binary(_) | Op::Delay(_) | Op::Within => 2,
            Op::Oscillator(_) | Op::Filter(_) => 3,
            Op::Envelope => 5,
            Op::Polynomial(terms) => 1 + usize::from(*terms),
            Op::Iir(b, a) => 1 + usize::from(*b) + usize::from(*a),
            Op::Graph(graph) => graph.parameters.len(),
        }
    }

    /// Its text, given that of its inputs.
    pub(super) fn text(&self, mut inputs: Vec<String>) -> String {
        let word = match self {
            Op::Number(number) => return crate::text::Value::text(number),
            Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul | Binary::Div)) => {
                return format!("({})", inputs.join(["+", "-", "*", "/"][*op as usize]));
            }
            Op::Binary(op) => format!("{op:?}"),
            Op::Oscillator(wave) => format!("{wave:?}"),
            Op::Filter(pass) => format!("{pass:?}"),
            Op::Envelope => "adsr".to_owned(),
            Op::Graph(graph) => return format!("{graph:?}({})", inputs.join(",")),
            Op::Noise(seed) => {
                inputs.extend(seed.map(|seed| seed.to_string()));
                "noise".to_owned()
            }
            other => format!("{other:?}").split('(').take(1).collect(),
        };
        // A phase and a reset of 0 are defaults.
        let required = if let Op::Envelope = self { 4 } else { 1 };
        while matches!(self, Op::Oscillator(_) | Op::Envelope)
            && inputs.len() > required
            && inputs.pop_if(|last| last == "0").is_some()
        {}
        format!("{}({})", word.to_lowercase(), inputs.join(","))
    }
}
