//! Signals that have no input but their settings.
//!
//! Each starts when its node does. Its phase is kept as its numbers change.

use super::Signal;
use super::op::{Op, Wave};

macro_rules! oscillators {
    ($($(#[$doc:meta])* $name:ident $wave:ident)*) => {$(
        $(#[$doc])*
        pub fn $name(hertz: impl Into<Signal>) -> Signal {
            Signal::of(Op::Oscillator(Wave::$wave), [hertz.into(), 0.0.into(), 0.0.into()])
        }
    )*};
}

oscillators! {
    /// A sine from −1 to 1, which starts at 0 and rises.
    sine Sine
    /// A saw from −1 to 1, which starts at 0 and rises. Above 20 Hz it is band-limited.
    saw Saw
    /// A square that is 1 for the first half of each cycle, and then −1. Above 20 Hz it is
    /// band-limited.
    square Square
    /// A triangle from −1 to 1, which starts at 0 and rises. Above 20 Hz it is band-limited.
    triangle Triangle
    /// The share of the cycle that is done, from 0 up to 1.
    phasor Phasor
    /// 1 for the first sample of each cycle, and otherwise 0.
    impulse Impulse
}

/// White noise from −1 to 1, seeded by its node's name and starting time. No two are alike.
pub fn noise() -> Signal {
    Signal::of(Op::Noise(None), [])
}

/// White noise from −1 to 1 that is the same wherever this seed is used.
pub fn seeded_noise(seed: u64) -> Signal {
    Signal::of(Op::Noise(Some(seed)), [])
}

/// The seconds since its node started.
pub fn elapsed() -> Signal {
    Signal::of(Op::Elapsed, [])
}

/// An envelope that rises to 1 when its name arrives, falls to `sustain`, and falls to 0 when the
/// name goes. The three times are seconds. The rise is straight, and each falls as a cube.
pub fn adsr(
    attack: impl Into<Signal>,
    decay: impl Into<Signal>,
    sustain: impl Into<Signal>,
    release: impl Into<Signal>,
) -> Signal {
    let inputs = [attack.into(), decay.into(), sustain.into(), release.into(), 0.0.into()];
    Signal::of(Op::Envelope, inputs)
}

/// The envelope of a blow: 1 at once, falling as a cube to 0 over these seconds.
pub fn decay(seconds: impl Into<Signal>) -> Signal {
    let seconds = seconds.into();
    adsr(0.0, seconds.clone(), 0.0, seconds)
}
