//! When an effect with a tail wakes, and when it falls quiet.

use crate::block::BLOCK;

#[derive(Clone, Copy, Default)]
pub struct Activity {
    awake: bool,
    /// Samples since the start of the last block that had sound in it.
    hush: usize,
}

impl Activity {
    pub fn is_quiet(&self) -> bool {
        !self.awake
    }

    /// Notes that this block has sound in it.
    pub fn stir(&mut self) {
        *self = Activity { awake: true, hush: 0 };
    }

    /// Notes some input, and says whether it woke the effect.
    pub fn hear(&mut self, input: &[f32]) -> bool {
        let was_quiet = self.is_quiet();
        if input.iter().any(|&sample| sample != 0.0) {
            self.stir();
        }
        was_quiet && self.awake
    }

    /// Ends a block, and says whether the effect fell quiet. Sound can stay in it unheard for
    /// `memory` samples.
    pub fn falls_quiet(&mut self, memory: usize) -> bool {
        self.hush += BLOCK;
        self.awake = self.hush < memory + BLOCK;
        !self.awake
    }
}
