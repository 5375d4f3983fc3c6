//! A bell.

use sonorama_dsl::Rng;

use super::Synth;
use super::modes::{Mode, Modes, mode};
use crate::block::MidSide;

/// The note that is heard: the A above concert A.
const PRIME: f32 = 880.0;

/// The prime and the twin that beats against it; then the hum an octave down, the minor third,
/// the fifth, the octave, and two clangs that die first.
const BELL: [Mode; 8] = [
    mode(PRIME, 0.17, 2.8),
    mode(PRIME * 1.003, 0.025, 2.4),
    mode(PRIME * 0.5, 0.03, 3.2),
    mode(PRIME * 1.19, 0.04, 1.6),
    mode(PRIME * 1.505, 0.02, 1.2),
    mode(PRIME * 2.005, 0.065, 1.4),
    mode(PRIME * 3.01, 0.035, 0.8),
    mode(PRIME * 4.16, 0.025, 0.5),
];

pub struct Chime {
    modes: Modes,
    /// What makes this bell unlike any other. It leaves the prime in tune.
    casting: [f32; 8],
}

impl Chime {
    pub fn new(mut rng: Rng) -> Chime {
        let casting = std::array::from_fn(|n| if n == 0 { 1.0 } else { rng.range(0.998..1.002) });
        Chime { modes: Modes::new(BELL), casting }
    }
}

impl Synth for Chime {
    fn seconds(&self) -> Option<f32> {
        Some(2.5)
    }

    fn skip(&mut self, blocks: u64) {
        self.modes.skip(blocks);
    }

    fn play(&mut self, index: u64, pitch: f32, [mid, _]: &mut MidSide) {
        // The first block is the same for every seed, so the onset is too.
        if index == 1 {
            self.modes.detune(self.casting);
        }
        *mid = self.modes.ring(pitch);
    }
}
