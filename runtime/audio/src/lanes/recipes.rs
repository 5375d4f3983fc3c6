//! The recipes. The gains put each at −24 LUFS at rest.

use sonorama_dsl::Rng;

use super::LANES;
use super::recipe::{Band, Recipe, Wander};

/// Four unequal cylinders fire into an exhaust that booms and rings, with a rasp at each firing.
pub const ENGINE: Recipe = Recipe {
    hz: 80.0,
    bright: 0.91,
    uneven: 0.42,
    dry: 0.028,
    noise_hz: 1800.0,
    rasp: 6.0,
    bands: [
        Band { hz: 110.0, width: 0.7, pulses: 0.1, noise: 0.2 },
        Band { hz: 400.0, width: 0.25, pulses: 0.135, noise: 0.2 },
        Band { hz: 1600.0, width: 1.0, pulses: 0.035, noise: 0.055 },
    ],
    wanders: [
        Wander { hz: 1.3, level: 0.05, pulses: 0.003, bands: [0.0, 0.02, 0.0] },
        Wander { hz: 11.0, level: 0.1, pulses: 0.005, bands: [0.0, 0.02, 0.05] },
        Wander { hz: 70.0, level: 0.18, pulses: 0.008, bands: [0.0, 0.0, 0.0] },
    ],
};

/// The rumble of the carcass, the boom of the air inside it, and the roar of the tread near 1 kHz.
pub const TYRES: Recipe = Recipe {
    hz: 44.0,
    bright: 0.5,
    uneven: 0.0,
    dry: 0.0,
    noise_hz: 1100.0,
    rasp: 0.25,
    bands: [
        Band { hz: 85.0, width: 0.9, pulses: 0.0, noise: 1.15 },
        Band { hz: 220.0, width: 0.2, pulses: 0.0, noise: 0.7 },
        Band { hz: 900.0, width: 0.7, pulses: 0.0, noise: 0.5 },
    ],
    wanders: [
        Wander { hz: 0.8, level: 0.06, pulses: 0.0, bands: [0.05, 0.0, 0.04] },
        Wander { hz: 9.0, level: 0.1, pulses: 0.0, bands: [0.1, 0.0, 0.03] },
        Wander { hz: 60.0, level: 0.15, pulses: 0.0, bands: [0.0, 0.0, 0.0] },
    ],
};

/// Rubber that sticks and slips: an unsteady tone with a few harmonics, over a scrape.
pub const BRAKES: Recipe = Recipe {
    hz: 1250.0,
    bright: 0.42,
    uneven: 0.04,
    dry: 0.06,
    noise_hz: 4000.0,
    rasp: 1.0,
    bands: [
        Band { hz: 1170.0, width: 0.08, pulses: 0.0, noise: 0.42 },
        Band { hz: 2380.0, width: 0.09, pulses: 0.0, noise: 0.19 },
        Band { hz: 3400.0, width: 0.8, pulses: 0.0, noise: 0.028 },
    ],
    wanders: [
        Wander { hz: 2.5, level: 0.15, pulses: 0.035, bands: [0.035, 0.035, 0.0] },
        Wander { hz: 23.0, level: 0.3, pulses: 0.018, bands: [0.02, 0.02, 0.0] },
        Wander { hz: 190.0, level: 0.35, pulses: 0.03, bands: [0.0, 0.0, 0.0] },
    ],
};

/// A low rush and two whistles, which all rise in each gust.
pub const WIND: Recipe = Recipe {
    hz: 0.0,
    bright: 0.0,
    uneven: 0.0,
    dry: 0.0,
    noise_hz: 500.0,
    rasp: 0.0,
    bands: [
        Band { hz: 230.0, width: 1.3, pulses: 0.0, noise: 0.85 },
        Band { hz: 560.0, width: 0.09, pulses: 0.0, noise: 1.6 },
        Band { hz: 1040.0, width: 0.06, pulses: 0.0, noise: 0.95 },
    ],
    wanders: [
        Wander { hz: 0.75, level: 0.42, pulses: 0.0, bands: [0.4, 0.3, 0.27] },
        Wander { hz: 1.7, level: 0.27, pulses: 0.0, bands: [0.18, 0.1, 0.13] },
        Wander { hz: 8.0, level: 0.12, pulses: 0.0, bands: [0.08, 0.02, 0.02] },
    ],
};

/// The people too far off to tell apart.
const HUBBUB: Recipe = Recipe {
    hz: 0.0,
    bright: 0.0,
    uneven: 0.0,
    dry: 0.0,
    noise_hz: 900.0,
    rasp: 0.0,
    bands: [
        Band { hz: 480.0, width: 0.7, pulses: 0.0, noise: 0.26 },
        Band { hz: 1250.0, width: 0.5, pulses: 0.0, noise: -0.11 },
        Band { hz: 2600.0, width: 0.3, pulses: 0.0, noise: 0.06 },
    ],
    wanders: [
        Wander { hz: 0.4, level: 0.2, pulses: 0.0, bands: [0.08, 0.05, 0.0] },
        Wander { hz: 4.0, level: 0.15, pulses: 0.0, bands: [0.12, 0.0, 0.05] },
        Wander { hz: 6.0, level: 0.1, pulses: 0.0, bands: [0.0, 0.15, 0.0] },
    ],
};

/// Fifteen people, from low voices to high, and the hubbub behind them.
pub fn crowd(rng: &mut Rng) -> [Recipe; LANES] {
    std::array::from_fn(|n| match n {
        0 => HUBBUB,
        _ => talker((n as f32 - rng.unit()) / (LANES - 1) as f32),
    })
}

/// One wander makes phrases, one syllables and the opening of the mouth, and one the vowels.
/// `height` goes from 0 for the lowest voice to 1 for the highest.
fn talker(height: f32) -> Recipe {
    let formant = |hz: f32, width: f32, gain: f32| Band {
        hz: hz * (0.92 + 0.25 * height),
        width,
        pulses: 0.042 * gain,
        noise: 0.06 * gain,
    };
    Recipe {
        hz: 95.0 * 2.6_f32.powf(height),
        bright: 0.88 - 0.14 * height,
        uneven: 0.02,
        dry: 0.0,
        noise_hz: 1500.0,
        rasp: 1.0,
        bands: [formant(500.0, 0.3, 1.0), formant(1400.0, 0.14, -0.9), formant(2600.0, 0.1, 0.7)],
        wanders: [
            Wander { hz: 1.1, level: 0.7, pulses: 0.14, bands: [0.0, 0.0, 0.0] },
            Wander { hz: 8.0, level: 1.3, pulses: 0.05, bands: [0.45, 0.0, 0.0] },
            Wander { hz: 5.5, level: 0.0, pulses: 0.08, bands: [-0.1, 0.42, 0.1] },
        ],
    }
}
